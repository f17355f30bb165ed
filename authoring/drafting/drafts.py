"""From statements to a whole draft, worded and cited."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from authoring.drafting.passages import Library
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
    draft: Draft
    counts: dict[str, Count]
    """By clue id: how many candidates that clue leaves alone."""
    space: int = 1
    """How many its two strongest clues leave."""


@dataclass(frozen=True)
class Branch:
    """One clue's statements, read outward from the answer, and how its far end is given."""

    statements: Sequence[Statement]
    blur: DateRange | None = None
    within: bool = False


@dataclass(frozen=True)
class Drafter:
    workspace: Workspace
    table: Rules
    library: Library
    set_language: str

    def draft(
        self, anchor: Item, branches: Sequence[Branch], *, kind: Kind | None, away: bool = False
    ) -> Draft | None:
        """The answer is the anchor or, if `away`, the value that the one branch starts from.

        None if the wording would give something away, or name an item that has no label.
        """
        start = node_for(anchor)
        draft = Draft(anchor=SeedAnchor(seed=anchor.label, node=start.id), nodes=(start,))
        chains: list[list[Link]] = []
        for branch in branches:
            chains.append([])
            for statement in branch.statements:
                draft = with_fact(self.workspace, draft, statement)
                link = link_for(draft, statement) or draft.links[-1]
                draft = self.library.cite(draft, link.id, statement)
                chains[-1].append(link)
        draft = self._with_names_in_set_language(draft)
        answer = draft.node(chains[0][0].object if away else start.id)
        nodes = {node.id: node for node in draft.nodes}
        nodes[answer.id] = answer.but(hidden=True, kind=kind)
        for branch, links in zip(branches, chains, strict=True):
            here = answer.id
            for link in links:
                here = link.object if link.subject == here else link.subject
                nodes[here] = nodes[here].but(hidden=link is not links[-1])
            nodes[here] = _far_end(nodes[here], branch)
        if any(is_item_id(node.label) for node in nodes.values()):
            return None
        draft = draft.but(
            nodes=tuple(nodes.values()),
            answer_node=answer.id,
            answer=answer.label,
            aliases=other_names(answer),
            topic=_topic((anchor.description, kind.label if kind else "")),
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


def _far_end(node: Node, branch: Branch) -> Node:
    if branch.within and node.item:
        return node.but(kind=Kind(item=node.item, label=node.label, how="somewhere_in"))
    return node.but(blur=branch.blur)


def _topic(texts: Iterable[str]) -> str:
    """The topic of the first telling word: "American singer and actor" is about music."""
    text = " ".join(texts).lower()
    found = [
        (match.start(), topic)
        for topic, words in _TOPICS.items()
        if (match := re.search(rf"\b(?:{words})\b", text))
    ]
    return min(found)[1] if found else OTHER_TOPIC
