"""This module finds a person's name as indexes and registers write it.

The grader accepts neither "Lind, Ada" nor "Ada Marie Lind" for Ada Lind, since they may be a list
or somebody else. A text that has them still gives the answer away.
"""

import re
from collections.abc import Iterator

from authoring.rules.grading.phrases import NAME_MODIFIERS, same_person
from authoring.rules.text.names import ORDINARY_WORDS, find_names, starts_sentence
from authoring.rules.text.rewriting import Span
from authoring.rules.text.short_names import GENERIC, PARTICLES, TITLES, surname
from authoring.rules.text.words import fold

_PART = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
_WORD_BEFORE = re.compile(rf"(?<![\w'’-])({_PART}) \Z")
_WORD_AFTER = re.compile(rf" ({_PART})")
_GIVEN_AFTER = re.compile(rf", ?(\w\.|(?!\w\b){_PART})")
_LONGEST_WORD = 30


def rearranged_spans(text: str, name: str) -> Iterator[Span]:
    """Yield each span that has a person's surname first, or a middle name more or fewer."""
    parts = [part for part in name.split() if fold(part) not in TITLES]
    last = surname(name, person=False)
    if len(parts) < 2 or parts[-1] != last or fold(parts[0]) in NAME_MODIFIERS:
        return
    given, has_middle = parts[0], any(len(fold(part)) > 1 for part in parts[1:-1])
    for _, start, end in find_names(text, [last]):
        if text[start].islower():
            continue
        before = _word_before(text, start)
        after = _GIVEN_AFTER.match(text, end)
        if after and after[1][0].isupper() and same_person(f"{given} {last}", f"{after[1]} {last}"):
            if not _is_between_two_people(text, before, after.end()):
                yield start, after.end()
        elif before and _is_name_part(before[1]):
            first = before if has_middle else _word_before(text, before.start())
            if not (first and first[1][0].isupper() and fold(first[1]) == fold(given)):
                continue
            # A middle initial in the name must agree with the middle name in the text.
            if has_middle or len(parts) == 2 or same_person(name, text[first.start() : end]):
                yield first.start(), end


def _word_before(text: str, offset: int) -> re.Match[str] | None:
    return _WORD_BEFORE.search(text, max(offset - _LONGEST_WORD, 0), offset)


def _is_name_part(word: str) -> bool:
    folded = fold(word)
    return word[0].isupper() and not any(
        folded in others for others in (ORDINARY_WORDS, GENERIC, PARTICLES, TITLES)
    )


def _is_between_two_people(text: str, before: re.Match[str] | None, end: int) -> bool:
    """Tell whether a comma only parts two names of a list, as in "Eva Lind, Ada Berg"."""
    if not (before and _is_name_part(before[1])):
        return False
    after = _WORD_AFTER.match(text, end)
    return not starts_sentence(text, before.start()) or bool(after and _is_name_part(after[1]))
