"""What a co-author's draft changes in the one that it began from, in an annotator's words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from authoring.rules.text.differences import changed_spans
from authoring.rules.text.rewriting import Span
from authoring.rules.trail.implied import is_implied
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.stretches import words_of
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Citation, Source
from schemas.trail import Clue, Node

Part = Literal["question", "answer", "clue", "node", "citation", "source", "detail"]


@dataclass(frozen=True)
class Quote:
    """A cited quote, with the source that has it."""

    text: str
    source: Source


@dataclass(frozen=True)
class ProposedChange:
    """One thing that differs between two drafts.

    `before` is empty if the thing was added, and `after` is empty if it was removed.
    """

    part: Part
    heading: str
    """What happened, such as "Clue 2 reworded" or "New source"."""
    before: str
    after: str
    about: str = ""
    """For a clue, the node that it is about and any that it leads to: "Olaf Berg → Ada Lind"."""
    quotes: tuple[Quote, ...] = ()
    """The quotes of a new or reworded clue, or the one quote that was cited or is cited no more."""
    is_uncited: bool = False
    """Whether it is a new or reworded clue that lacks a verified quote."""

    def spans(self) -> tuple[list[Span], list[Span]]:
        """Return the character ranges that were removed from `before` and added to `after`."""
        return changed_spans(self.before, self.after)

    @property
    def sentence(self) -> str:
        """The whole change in one line of plain text."""
        texts = (f"“{text}”" for text in (self.before, self.after) if text)
        return ": ".join(filter(None, (self.heading, " → ".join(texts))))


def changes_between(old: Draft, new: Draft) -> list[ProposedChange]:
    """List what differs: the wording, the answer, then the clues, nodes, citations and sources.

    A clue has its number in `new` or, if it was removed, in `old`.
    """
    changes = [
        *_of_text("question", "Wording", old.question, new.question),
        *_of_text("answer", "Answer", old.answer, new.answer),
        *_of_text("answer", "Other answers", "; ".join(old.aliases), "; ".join(new.aliases)),
        *_of_clues(old, new),
        *_of_nodes(old, new),
        *_of_citations(old, new),
        *_of_sources(old, new),
        *_of_text("detail", "Anchor", _anchor(old), _anchor(new)),
        *(
            replace(change, heading="Answer belongs to")
            for change in _of_text("detail", "", _answer_of(old), _answer_of(new))
        ),
        *_of_text("detail", "Why there is only one", old.why_one, new.why_one),
        *_of_text("detail", "Topic", old.topic, new.topic),
    ]
    if new.question.strip() and not (old.question.strip() or old.clues):
        return _as_new_question(changes, new)
    if not changes and _without_marks(old) != _without_marks(new):
        return [ProposedChange("detail", "The order or the details of the trail changed", "", "")]
    return changes


def quotes_of(draft: Draft, clue: Clue) -> tuple[Quote, ...]:
    """Return the quotes that are cited for a clue."""
    return tuple(_quote(draft, one) for one in draft.citations_of(*clue.needs_citing))


def place_of(draft: Draft, clue: Clue) -> str:
    """Name the node that a clue is about, and those that it leads to."""
    return " → ".join(draft.node(node_id).label for node_id in clue_path(draft, clue))


def _as_new_question(changes: list[ProposedChange], new: Draft) -> list[ProposedChange]:
    """Leave out the additions that a new question's clues and quotes show, and the word "added"."""
    cited = {_named(new.source(one.source)) for one in new.citations}
    labels = {node.label for node in new.nodes}

    def is_shown_elsewhere(change: ProposedChange) -> bool:
        is_of_trail = change.part == "node" or (change.part == "detail" and change.after in labels)
        return not change.before and (is_of_trail or change.after in cited)

    return [
        replace(change, heading=change.heading.removesuffix(" added"))
        for change in changes
        if not is_shown_elsewhere(change)
    ]


def _named(source: Source) -> str:
    return f"{source.title or source.name or source.url} ({source.publisher})"


def _of_text(part: Part, name: str, before: str, after: str) -> Iterator[ProposedChange]:
    if before != after:
        verb = "added" if not before else "changed" if after else "removed"
        yield ProposedChange(part, f"{name} {verb}", before, after)


def _of_clues(old: Draft, new: Draft) -> Iterator[ProposedChange]:
    formers, kept = {clue.id: clue for clue in old.clues}, {clue.id for clue in new.clues}
    for number, clue in enumerate(new.clues, 1):
        words, place, quotes = words_of(new, clue), place_of(new, clue), quotes_of(new, clue)
        name, is_uncited = f"Clue {number}", not all(map(new.citations_of, clue.needs_citing))
        if not (former := formers.get(clue.id)):
            yield ProposedChange("clue", f"{name} added", "", words, place, quotes, is_uncited)
        elif (former_words := words_of(old, former)) != words:
            yield ProposedChange(
                "clue", f"{name} reworded", former_words, words, place, quotes, is_uncited
            )
        if former and clue_path(old, former) != clue_path(new, clue):
            yield ProposedChange("clue", f"{name} moved", place_of(old, former), place)
        elif former and former.links and clue.links and former.text != clue.text != words:
            yield ProposedChange("clue", f"{name} counts another fact", former.text, clue.text)
        if former and (former.kind == "step") != (clue.kind == "step"):
            now = "now" if clue.kind == "step" else "no longer"
            yield ProposedChange("clue", f"{name} is {now} a worked step", "", "")
        former_working = former.working if former else ""
        yield from _of_text("detail", f"Working of clue {number}", former_working, clue.working)
    for number, clue in enumerate(old.clues, 1):
        if clue.id not in kept:
            heading = f"Clue {number} removed"
            yield ProposedChange("clue", heading, words_of(old, clue), "", place_of(old, clue))


def _of_nodes(old: Draft, new: Draft) -> Iterator[ProposedChange]:
    """Yield the changes of nodes, but not of values and implied ones, which their clues show."""

    def described(nodes: Iterable[Node]) -> dict[str, str]:
        return {node.id: _described(node) for node in nodes if not (node.value or is_implied(node))}

    before, after = described(old.nodes), described(new.nodes)
    for node_id in after | before:
        yield from _of_text("node", "Node", before.get(node_id, ""), after.get(node_id, ""))


def _described(node: Node) -> str:
    details = ["hidden" if node.hidden else "named in the question"]
    details += [f"{node.item} in the graph"] if node.item else []
    details += [f"also called {', '.join(node.aliases)}"] if node.aliases else []
    return f"{node.label} ({'; '.join(details)})"


def _of_citations(old: Draft, new: Draft) -> Iterator[ProposedChange]:
    """Yield the citations that came or went, unless a change of their clue shows them already."""
    before, after = ({clue.id: words_of(one, clue) for clue in one.clues} for one in (old, new))
    same = {id_ for id_, words in after.items() if before.get(id_) == words}
    for draft, other, clue_ids in ((new, old, same), (old, new, after.keys() & before)):
        names = {THE_ANSWER: "the answer"} | {
            part: f"clue {list(after).index(clue.id) + 1}"
            for clue in draft.clues
            if clue.id in clue_ids
            for part in clue.needs_citing
        }
        for citation in draft.citations_of(*names):
            if citation not in other.citations:
                name, quotes = names[citation.supports], (_quote(draft, citation),)
                if draft is new:
                    yield ProposedChange(
                        "citation", f"Cited for {name}", "", citation.quote, "", quotes
                    )
                else:
                    heading = f"No longer cited for {name}"
                    yield ProposedChange("citation", heading, citation.quote, "", "", quotes)


def _of_sources(old: Draft, new: Draft) -> Iterator[ProposedChange]:
    before, after = (
        {source.id: _named(source) for source in draft.sources if source.format != GRAPH_STATEMENT}
        for draft in (old, new)
    )
    for source_id in after | before:
        yield from _of_text("source", "Source", before.get(source_id, ""), after.get(source_id, ""))


def _quote(draft: Draft, citation: Citation) -> Quote:
    return Quote(citation.quote, draft.source(citation.source))


def _anchor(draft: Draft) -> str:
    node = draft.anchor_node
    return node.label if node and not is_implied(node) else ""


def _answer_of(draft: Draft) -> str:
    bare = (link for link in draft.links if not link.label and link.object == draft.answer_node)
    return ", ".join(draft.node(link.subject).label for link in bare)


def _without_marks(draft: Draft) -> Draft:
    return draft.but(co_authors=(), clues=[clue.but(written_by="") for clue in draft.clues])
