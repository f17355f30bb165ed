"""This module carries each clue's words along when the author types in the question."""

import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from rapidfuzz import fuzz

from authoring.rules.text.language import takes_no_spaces
from authoring.rules.text.words import COMMON_WORDS
from authoring.rules.trail.stretches import (
    PAUSES,
    SENTENCE_ENDS,
    Span,
    find_words,
    overlap,
    own_span,
    with_words,
)
from schemas.draft import Draft
from schemas.trail import Clue

_SHARE_KEPT_BY_AN_EDIT = 0.7
"""If less of the text around a clue is kept, the question was rewritten and not merely edited."""
_MAX_PAIRS_COMPARED = 4_000_000


def retype_question(draft: Draft, text: str, typed_over: Draft | None = None) -> Draft:
    """Set the question's text, and change the words of each clue that was typed in.

    Letters that are joined to a clue's first or last word become part of it, and new words beside
    it do not. A clue whose words are gone, or cannot be followed, keeps them and its citations.

    `typed_over` is the draft as it was before this burst of typing. Comparing with that follows a
    word that was rubbed out and then replaced.
    """
    retyped = draft.but(question=text, clues=_carried_clues(draft, text))
    if not typed_over:
        return retyped
    overall = {clue.id: clue for clue in _carried_clues(typed_over, text)}

    def better(clue: Clue) -> Clue:
        other = overall.get(clue.id, clue)
        other = clue.but(text=other.text, stretch=other.stretch)
        return other if own_span(retyped, other) or not own_span(retyped, clue) else clue

    return retyped.but(clues=list(map(better, retyped.clues)))


def _carried_clues(draft: Draft, text: str) -> list[Clue]:
    """Return the draft's clues, each with the words that it has in a new text of the question."""
    old = draft.question
    spans = {clue.id: span for clue in draft.clues if (span := own_span(draft, clue))}
    intact = {name: new for name, span in spans.items() if (new := _found_again(old, span, text))}
    carried: dict[str, Span | None] = dict(intact)
    if edited := spans.keys() - intact.keys():
        comparison = _Comparison(
            _tokens(old, {name: spans[name] for name in intact}), _tokens(text, intact)
        )
        carried |= {name: comparison.follow(spans[name]) for name in edited}

    def in_new_words(clue: Clue) -> Clue:
        if not (span := carried.get(clue.id)):
            return clue
        said = text[slice(*span)]
        return clue if said == old[slice(*spans[clue.id])] else with_words(clue, said)

    return list(map(in_new_words, draft.clues))


def _found_again(old: str, span: Span, new: str) -> Span | None:
    """Return where a span's words stand in the new text, unless that may be only their repeat."""
    said = old[slice(*span)]
    found = find_words(new, said)
    if found and find_words(old[span[1] :], said) and not find_words(new[found[1] :], said):
        return None
    return found


class _Token(NamedTuple):
    """A word or a punctuation mark. In a script without spaces, each character is a word."""

    text: str
    clues: frozenset[str]
    """The unchanged clues that it lies in, which keeps their words from matching any others."""
    span: Span

    @property
    def key(self) -> tuple[str, frozenset[str]]:
        return self.text, self.clues

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum()

    @property
    def has_meaning(self) -> bool:
        return self.is_word and self.text not in COMMON_WORDS


def _tokens(text: str, intact: dict[str, Span]) -> list[_Token]:
    spans: list[Span] = []
    is_in_word = False
    for at, character in enumerate(text):
        kind = unicodedata.category(character)[0]
        is_letter = kind in "LN" and not takes_no_spaces(character)
        if (kind == "M" and spans) or (is_letter and is_in_word):
            spans[-1] = (spans[-1][0], at + 1)
            continue
        is_in_word = is_letter
        if not character.isspace():
            spans.append((at, at + 1))
    return [
        _Token(
            text[slice(*span)].casefold(),
            frozenset(name for name, own in intact.items() if overlap(span, own)),
            span,
        )
        for span in spans
    ]


class _Run(NamedTuple):
    """A run of the old text's tokens, and the run that stands for it in the new text."""

    is_kept: bool
    old: Sequence[_Token]
    new: Sequence[_Token]


class _Comparison:
    """The differences between two texts of a question, through which a span can be followed."""

    def __init__(self, old: list[_Token], new: list[_Token]) -> None:
        self._old, self._new = old, new
        self._runs = list(_runs(old, new))

    def follow(self, span: Span) -> Span | None:
        """Return the span of the new text that a span of the old became, or None if in doubt."""
        own = {token for token in self._old if overlap(token.span, span)}
        removed = {token for run in self._runs if not run.is_kept for token in run.old} - own
        around = [token for token in self._old if token.is_word and token not in own]
        still_around = sum(token not in removed for token in around)
        is_edit = bool(around) and still_around >= _SHARE_KEPT_BY_AN_EDIT * len(around)
        moved = {token.key for token in removed if token.has_meaning}
        found: list[_Token] = []
        is_replaced_in_place = False
        for run in self._runs:
            if run.is_kept:
                found += (new for old, new in zip(run.old, run.new, strict=True) if old in own)
            elif not own.isdisjoint(run.old):
                typed = _typed_over(run, own)
                is_too_long = not is_edit and len(typed) > len(run.old) + 2
                if typed and not is_too_long and moved.isdisjoint(token.key for token in typed):
                    found += typed
                    is_replaced_in_place |= not _strays(run, own)
        found = [token for token in found if token.text not in SENTENCE_ENDS + PAUSES]
        if not any(token.is_word for token in found):
            return None
        new_span = found[0].span[0], found[-1].span[1]
        meant = [token for token in own if token.has_meaning] or own
        surviving = sum(any(_are_alike(old, new) for new in found) for old in meant)
        if is_edit:
            return new_span if surviving or is_replaced_in_place else None
        length = sum(overlap(token.span, new_span) for token in self._new)
        return new_span if 2 * surviving >= len(meant) and length <= 2 * len(own) + 2 else None


def _runs(old: list[_Token], new: list[_Token]) -> Iterator[_Run]:
    """Cut two texts into the runs that are the same in both, and those that differ."""
    if len(old) * len(new) > _MAX_PAIRS_COMPARED:  # A whole document was pasted into the box.
        yield _Run(False, old, new)
        return
    keys = [token.key for token in old], [token.key for token in new]
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
        yield _Run(tag == "equal", old[i1:i2], new[j1:j2])


def _typed_over(run: _Run, own: set[_Token]) -> Sequence[_Token]:
    """Return the new tokens of a changed run that take the place of a clue's own."""
    old, new = run.old, run.new
    if not new:
        return ()
    if _strays(run, own):
        if len(old) == len(new):
            return [after for before, after in zip(old, new, strict=True) if before in own]
        return [new[end] for end in (0, -1) if old[end] in own and _are_alike(old[end], new[end])]
    has_first = min(own, key=lambda token: token.span) in old
    has_last = max(own, key=lambda token: token.span) in old
    if len(old) == 1 and has_last and new[0].text.startswith(old[0].text):
        return new[:1]
    if len(old) == 1 and has_first and new[-1].text.endswith(old[0].text):
        return new[-1:]
    stops = SENTENCE_ENDS if has_first and has_last else SENTENCE_ENDS + PAUSES
    if has_last:
        return list(takewhile(lambda token: token.text not in stops, new))
    if has_first:
        return list(takewhile(lambda token: token.text not in stops, new[::-1]))[::-1]
    return new


def _strays(run: _Run, own: set[_Token]) -> bool:
    """Tell whether a changed run also takes in words from outside a clue."""
    return any(token.is_word and token not in own for token in run.old)


def _are_alike(old: _Token, new: _Token) -> bool:
    """Tell whether two tokens are the same word, allowing for another ending or a slip."""
    return fuzz.ratio(old.text, new.text) >= 65
