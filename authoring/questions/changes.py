"""The differences between two revisions of a question, described for a reader."""

from collections.abc import Iterator
from typing import NamedTuple

from authoring.rules.gate.keys import review_key
from authoring.rules.text.differences import changed_spans
from authoring.rules.trail.stretches import is_on_graph, words_of
from schemas.draft import Draft

Span = tuple[int, int]


class Change(NamedTuple):
    """One part of a question, such as a clue, with its text in two revisions.

    `before` is empty if the part was added, and `after` is empty if it was removed.
    """

    what: str
    before: str
    after: str

    def spans(self) -> tuple[list[Span], list[Span]]:
        """Return the character ranges that were removed from `before` and added to `after`."""
        return changed_spans(self.before, self.after)


def changes(old: Draft, new: Draft) -> list[Change]:
    """List the parts that differ between two drafts.

    A difference that voids votes but is in no listed part is reported as "Other details".
    """
    in_both = {clue.id for clue in old.clues} & {clue.id for clue in new.clues}
    before, after = dict(_parts(old, in_both)), dict(_parts(new, in_both))
    found = [
        Change(key[0], before.get(key, ""), after.get(key, ""))
        for key in {**after, **before}
        if before.get(key, "") != after.get(key, "")
    ]
    if not found and review_key("", old) != review_key("", new):
        return [Change("Other details", "", "The trail or a source changed. Read them again.")]
    return found


def _parts(draft: Draft, in_both: set[str]) -> Iterator[tuple[tuple[str, str], str]]:
    """Yield the comparable parts of a draft, each as ((its label, its id), its text).

    A clue that was added or removed is one part. One whose id is `in_both` drafts has several.
    """
    yield ("Question", ""), draft.question
    yield ("Answer", ""), draft.answer
    yield ("Other answers", ""), "; ".join(draft.aliases)
    yield ("Why only one", ""), draft.why_one
    if anchor := draft.video:
        cues = "; ".join(cue.what for cue in (anchor.seen, anchor.heard) if cue)
        yield ("Video", ""), f"{anchor.video.name}, {anchor.start:g} to {anchor.end:g} s: {cues}"
    for clue in draft.clues:
        yield ("Clue", clue.id), words_of(draft, clue)
        yield ("Working", clue.id), clue.working
        if clue.id not in in_both:
            continue
        if clue.stretch and is_on_graph(draft, clue):
            yield ("Fact counted", clue.id), clue.text
        if not clue.links:
            about = " → ".join(draft.node(end).label for end in (clue.node, clue.to) if end)
            kind = "A worked step" if clue.kind == "step" else "A sentence"
            yield ("Clue's place", clue.id), f"{kind} about {about or 'no node'}"
    for link in draft.links:
        yield ("Link", link.id), draft.says(link)
    for citation in draft.citations:
        text = f"{citation.quote} ({draft.source(citation.source).title})"
        yield ("Citation", f"{citation.supports} {text}"), text
