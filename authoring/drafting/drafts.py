"""Builds a whole draft, with its wording and citations, from statements of the graph."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from authoring.drafting.supporting_sentences import SupportFinder
from authoring.evidence.graph_facts import with_fact
from authoring.outside.graph.vocabulary import is_item_id
from authoring.rules.gate.wording import lint
from authoring.rules.text.properties import Rules
from authoring.rules.trail.clues import other_names
from authoring.rules.trail.links import link_for, node_for
from authoring.rules.trail.phrases import phrase, question_from
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item, Statement
from schemas.pattern import Count
from schemas.sets import OTHER_TOPIC
from schemas.trail import Clue, Kind, Link, Node, SeedAnchor
from schemas.values import DateRange

_TOPICS = {
    "Video games": r"video game",
    "Film and TV": r"film|movie|television|tv|actor|actress|screenwriter|sitcom|cinemat\w+",
    "Music": r"music\w*|singer|composer|band|album|song\w*|rapper|pianist|guitarist|conductor",
    "Sports": r"\w*ball\w*|soccer|cycl\w+|athlete|player|sports?|racing|olympic\w*|tennis|hockey",
    "Politics": r"politic\w+|president|minister|diplomat|statesman|senator",
    "Science and technology": r"\w+(?:logist|icist)|scien(?!ce.fiction)\w+|chemist|botanist"
    r"|mathematician|engineer|inventor|astronomer|economist|physician|software|naval architect",
    "Art": r"painter|artist|sculptor|architect|writer|poet|novel\w*|author|book|playwright",
    "History": r"histor\w+|war|battle|king|queen|emperor|general|officer",
    "Geography": r"city|town|village|municipality|commune|county|river|lake|island|capital",
}


@dataclass(frozen=True)
class Suggestion:
    """A suggested question, with figures that show how broad its clues are."""

    draft: Draft
    counts: dict[str, Count]
    """How many candidates each clue leaves by itself, by the clue's id."""
    space: int = 1
    """How many candidates the two strongest clues leave together."""


@dataclass(frozen=True)
class Branch:
    """The statements of one clue, in order from the answer, and how the last value is presented."""

    statements: Sequence[Statement]
    blur: DateRange | None = None
    """The range that is given in place of the last value, if that is a date."""
    within: bool = False
    """Whether the last value is a place, and anywhere inside it counts too."""


@dataclass(frozen=True)
class Drafter:
    """Turns chosen statements into drafts for one set."""

    workspace: Workspace
    table: Rules
    support: SupportFinder
    set_language: str

    def draft(
        self, anchor: Item, branches: Sequence[Branch], *, kind: Kind | None, as_path: bool = False
    ) -> Draft | None:
        """Build a draft with one clue for each branch, which is a chain of the anchor's facts.

        The answer is the anchor. With `as_path`, it is instead the value of the only branch's first
        statement. Returns None if the wording would give something away, or if an item has no
        label.
        """
        start = node_for(anchor)
        draft = Draft(anchor=SeedAnchor(seed=anchor.label, node=start.id), nodes=(start,))
        chains: list[list[Link]] = []
        for branch in branches:
            chains.append([])
            for statement in branch.statements:
                draft = with_fact(self.workspace, draft, statement)
                link = link_for(draft, statement) or draft.links[-1]
                draft = self.support.cite(draft, link.id, statement)
                chains[-1].append(link)
        draft = self._with_names_in_set_language(draft)
        answer = draft.node(chains[0][0].object if as_path else start.id)
        nodes = {node.id: node for node in draft.nodes}
        nodes[answer.id] = answer.but(hidden=True, kind=kind)
        for branch, links in zip(branches, chains, strict=True):
            node_id = answer.id
            for link in links:
                node_id = link.object if link.subject == node_id else link.subject
                nodes[node_id] = nodes[node_id].but(hidden=link is not links[-1])
            nodes[node_id] = _presented(nodes[node_id], branch)
        if any(is_item_id(node.label) for node in nodes.values()):
            return None
        draft = draft.but(
            nodes=tuple(nodes.values()),
            answer_node=answer.id,
            answer=answer.label,
            aliases=other_names(answer),
            topic=_guess_topic((anchor.description, kind.label if kind else "")),
            machine_drafted=True,
        )
        for links in chains:
            text, ids = phrase(draft, links, self.table), tuple(link.id for link in links)
            draft = draft.but(clues=(*draft.clues, Clue(kind="fact", text=text, links=ids)))
        draft = draft.but(question=question_from(draft, self.table))
        return None if any(finding.blocking for finding in lint(draft)) else draft

    def _with_names_in_set_language(self, draft: Draft) -> Draft:
        """Add each item's names in the set's language. Labels stay English, as the wording is."""
        if self.set_language == "en":
            return draft
        ids = [node.item for node in draft.nodes if node.item]
        items = self.workspace.graph.items(ids, language=self.set_language)

        def with_names(node: Node) -> Node:
            if not (item := items.get(node.item or "")):
                return node
            names = (item.label, *item.aliases)
            return node.but(aliases=[name for name in names if name != node.label])

        return draft.but(nodes=[with_names(node) for node in draft.nodes])


def _presented(node: Node, branch: Branch) -> Node:
    """Return a branch's last node as the clue gives it: widened to an area, blurred or plain."""
    if branch.within and node.item:
        return node.but(kind=Kind(item=node.item, label=node.label, how="somewhere_in"))
    return node.but(blur=branch.blur)


def _guess_topic(texts: Iterable[str]) -> str:
    """Return the topic whose keyword comes first in the texts.

    For example, "American singer and actor" is about music.
    """
    text = " ".join(texts).lower()
    found = [
        (match.start(), topic)
        for topic, words in _TOPICS.items()
        if (match := re.search(rf"\b(?:{words})\b", text))
    ]
    return min(found)[1] if found else OTHER_TOPIC
