"""What differs between two revisions, in a reader's words."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from authoring.rules.gate.keys import review_key
from schemas.draft import Draft

Span = tuple[int, int]


class Change(NamedTuple):
    """Nothing before is an addition, and nothing after a removal."""

    what: str
    before: str
    after: str

    def spans(self) -> tuple[list[Span], list[Span]]:
        """The stretches of each text that the other lacks."""
        old, new = (list(re.finditer(r"[a-zA-Z0-9]+|\S", text)) for text in self[1:])
        matcher = SequenceMatcher(None, [m[0] for m in old], [m[0] for m in new], autojunk=False)
        edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
        return (
            [(old[i].start(), old[j - 1].end()) for _, i, j, _, _ in edits if i < j],
            [(new[i].start(), new[j - 1].end()) for _, _, _, i, j in edits if i < j],
        )


def changes(old: Draft, new: Draft) -> list[Change]:
    before, after = dict(_parts(old)), dict(_parts(new))
    found = [
        Change(key[0], before.get(key, ""), after.get(key, ""))
        for key in {**after, **before}
        if before.get(key, "") != after.get(key, "")
    ]
    if not found and review_key("", old) != review_key("", new):
        return [Change("Other details", "", "The trail or a source changed. Read them again.")]
    return found


def _parts(draft: Draft) -> Iterator[tuple[tuple[str, str], str]]:
    yield ("Question", ""), draft.question
    yield ("Answer", ""), draft.answer
    yield ("Other answers", ""), "; ".join(draft.aliases)
    yield ("Why only one", ""), draft.why_one
    if anchor := draft.video:
        cues = "; ".join(cue.what for cue in (anchor.seen, anchor.heard) if cue)
        yield ("Video", ""), f"{anchor.video.name}, {anchor.start:g} to {anchor.end:g} s: {cues}"
    for clue in draft.clues:
        yield ("Clue", clue.id), clue.text
    for link in draft.links:
        yield ("Link", link.id), draft.says(link)
    for citation in draft.citations:
        text = f"{citation.quote} ({draft.source(citation.source).title})"
        yield ("Citation", f"{citation.supports} {text}"), text
