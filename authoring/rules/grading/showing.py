"""The one way to ask whether a text shows an answer.

This module only proposes stretches of a text. The grader's own rules say which are the answer,
and a few spellings of dates and names that leave the grader unsure count too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from authoring.rules.grading.amounts import Amount, amount_spans, read_amount, without_range
from authoring.rules.grading.days import Day, date_readings, date_spans, loose_date_spans
from authoring.rules.grading.doubts import signs
from authoring.rules.grading.notation import MARKUP, NUMBERS, SYMBOLS, plain
from authoring.rules.grading.personal_names import rearranged_spans
from authoring.rules.grading.phrases import (
    SEPARATOR,
    answer_forms,
    grading_terms,
    list_items,
    place_without_region,
    same_person,
    same_words,
)
from authoring.rules.text.names import (
    APOSTROPHES,
    ORDINARY_WORDS,
    Mention,
    find_names,
    without_overlaps,
)
from authoring.rules.text.rewriting import Rewrites, Span, original_spans, rewrite
from authoring.rules.text.short_names import TITLES
from authoring.rules.text.words import Word, collapse_spaces, fold, folded_words, words

_DIGITS = re.compile("[0-9]+")
_HAS_MARKUP = re.compile(r"[\\&<*`_|\[]")
_QUOTED = r"""'([^']+)'|"([^"]+)\""""
_LIST_LITERAL = re.compile(rf"\[\s*(?:(?:{_QUOTED})[,\s]*)+\]")
_SIGNS_BEFORE = re.compile(r"[^\w\s]{0,4}\Z")
_SIGNS_AFTER = re.compile(r" ?(?:[^\w\s] ?){0,4}(?:(?:sharp|flat)\b)?")
_ANOTHER_NAME = re.compile(r"\+(?!\w)|[ -](?:sharp|flat)\b")
"""After a letter or two, these make another name: "C++" is not "C", nor "B flat" "B"."""
_MOST_BETWEEN_ITEMS = 60
_PIECE, _MARGIN = 10_000, 600
"""A long text is searched in pieces, each with a margin, so that only those with a hit are slow."""


class _Key(NamedTuple):
    """An accepted answer, parsed once for all the texts that are searched for it."""

    names: tuple[str, ...]
    items: tuple[str, ...] = ()
    """The items of a list, which must all be shown, in any order."""
    amount: Amount | None = None
    days: tuple[Day, ...] = ()


def find_answer(text: str, answers: Iterable[str]) -> list[Mention]:
    """List the places where a text shows one of these answers, in any form that grades correct.

    They are in order and do not overlap, and each is named for the answer that it shows. Markup is
    seen through. An answer made of everyday words, such as "CAN" or "It", needs its capitals.
    """
    return without_overlaps(every_mention(text, answers))


def every_mention(text: str, answers: Iterable[str]) -> Iterator[Mention]:
    """Yield what `find_answer` finds, in no order, and with the mentions that overlap others."""
    distinct = tuple(dict.fromkeys(answers))
    margin = _MARGIN + max(map(len, distinct), default=0)
    for at in range(0, len(text), _PIECE):
        first = max(at - margin, 0)
        for answer, start, end in _mentions(text[first : at + _PIECE + margin], distinct):
            if at <= first + start < at + _PIECE:
                yield Mention(answer, first + start, first + end)


@lru_cache(maxsize=64)  # Several checks look for the same answer in the same quotes.
def _mentions(text: str, answers: tuple[str, ...]) -> Sequence[Mention]:
    has_markup = bool(_HAS_MARKUP.search(text))
    found: list[Mention] = []
    for answer in answers:
        searched = set()
        for with_markup, with_numbers in _ways_to_read(answer, has_markup):
            reading = _read(text, with_markup, with_numbers)
            for key in _keys(answer, with_numbers):
                if (reading, key) not in searched and (spans := list(_spans(reading, key))):
                    if reading != text:
                        spans = original_spans(text, _rules(with_markup, with_numbers), spans)
                    found += (Mention(answer, *span) for span in spans)
                searched.add((reading, key))
    return found


@lru_cache(maxsize=4096)
def _ways_to_read(answer: str, has_markup: bool) -> list[tuple[bool, bool]]:
    """List whether to remove markup, and whether to rewrite numbers, for each search of a text.

    The text is also searched as it stands, since a tag may hold the answer, and "46 120" may be two
    numbers. Rewriting numbers is slow, and is left out for an answer that has none.
    """
    has_number = any(map(str.isdigit, plain(answer))) or date_readings(plain(answer))
    ways = [(False, False), (False, True)] if has_number else [(False, False)]
    return [*ways, (True, bool(has_number))] if has_markup else ways


def _rules(with_markup: bool, with_numbers: bool) -> Rewrites:
    return (MARKUP if with_markup else ()) + SYMBOLS + (NUMBERS if with_numbers else ())


@lru_cache(maxsize=64)
def _read(text: str, with_markup: bool, with_numbers: bool) -> str:
    if with_numbers:
        return rewrite(_read(text, with_markup, False), NUMBERS)
    return rewrite(text, _rules(with_markup, False))


@lru_cache(maxsize=4096)
def _keys(answer: str, with_numbers: bool) -> tuple[_Key, ...]:
    """Parse an answer. One that was stored as a list, "['A', 'B']", is shown by any part."""
    if _LIST_LITERAL.fullmatch(answer.strip()):
        parts = ("".join(quoted) for quoted in re.findall(_QUOTED, answer))
        return tuple(key for part in parts for key in _keys(part, with_numbers))
    digits = plain(answer)
    text = digits if with_numbers else rewrite(collapse_spaces(answer), SYMBOLS).strip()
    amount, days = read_amount(digits), date_readings(digits)
    if amount or days:
        names = (without_range(text),)
        return (_Key(names, (), amount, days) if with_numbers else _Key(names),)
    forms = {*answer_forms(without_range(text)), place_without_region(text)}
    # A plural is found as a variant, which keeps the "'s" of a possessive out of the mention.
    forms -= {f"{form}s" for form in forms if same_words(form, f"{form}s")}
    items = list_items(text)
    return (_Key(tuple(sorted(filter(None, forms))), items if len(items) > 1 else ()),)


def _spans(text: str, key: _Key) -> Iterator[Span]:
    for name in key.names:
        yield from _name_spans(text, name)
    if key.amount:
        yield from amount_spans(text, key.amount, None)
    if key.days:
        yield from date_spans(text, key.days, certain=False)
        yield from loose_date_spans(text, key.days)
    if key.items:
        yield from _list_spans(text, key.items)


def _name_spans(text: str, name: str) -> Iterator[Span]:
    """Yield each span that shows a name. One with a number is sought only around that number."""
    if not (digits := _DIGITS.search(name)):
        yield from _worded_spans(text, name)
        return
    reach = 2 * len(name) + 20
    for found in _DIGITS.finditer(text) if digits[0] in text else ():
        if found[0] != digits[0]:
            continue
        first = max(found.start() - reach, 0)
        for start, end in _worded_spans(text[first : found.end() + reach], name):
            if start <= found.start() - first < end:
                yield first + start, first + end


def _worded_spans(text: str, name: str) -> Iterator[Span]:
    """Yield each span that has a name's words and its signs."""
    if not fold(name):
        alone = (
            rf"(?<![^\w\s(\"“]){re.escape(name)}" if signs(name) else rf"(?<!\S){re.escape(name)}"
        )
        yield from (found.span() for found in re.finditer(alone, text))
        return
    # Every form of a name has its last word, which most texts do not hold at all.
    if not (count := _letters(text).count(_last_stem(name))) and name.isascii():
        return
    spelt = [(start, end) for _, start, end in find_names(text, [name])]
    variants: list[Span] = []
    if count > len(spelt):
        variants += _variant_spans(text, name, {end for _, end in spelt})
        variants += rearranged_spans(text, name)
    for span in (*spelt, *variants):
        if with_signs := _with_signs(text, span, name):
            yield with_signs


def _with_signs(text: str, span: Span, name: str) -> Span | None:
    """Widen a span of a name's words to its signs. Return None if it has not the name's signs."""
    start, end = span
    wanted = Counter(signs(name))
    if wanted - Counter(signs(text[start:end])):
        before = _SIGNS_BEFORE.search(text, max(start - 4, 0), start)
        after = _SIGNS_AFTER.match(text, end)
        wider = [
            (first, last)
            for first in range(start, (before.start() if before else start) - 1, -1)
            for last in range(end, (after.end() if after else end) + 1)
            if not wanted - Counter(signs(text[first:last]))
        ]
        if not wider:
            return None
        start, end = min(wider, key=lambda found: found[1] - found[0])
    is_short = len(fold(name).rpartition(" ")[2]) <= 2 and not name[-1].isdigit()
    is_negative = name[0].isdigit() and re.fullmatch(r"[\s(]?-", text[max(start - 2, 0) : start])
    if is_negative or (is_short and _ANOTHER_NAME.match(text, end)):
        return None
    return start, end


def _variant_spans(text: str, name: str, known_ends: set[int]) -> Iterator[Span]:
    """Yield each run of words that is the name with other articles, plurals or initials."""
    terms, parts = grading_terms(name), fold(name).split()
    if not terms or ORDINARY_WORDS.issuperset(parts):
        return
    stem = _last_stem(name)
    untitled = next((part for part in parts if part not in TITLES), parts[0])
    first_letters = {parts[0][0], terms[0][0], untitled[0]}
    text_words = words(text)
    for last, word in enumerate(text_words):
        if word.end in known_ends or word.folded not in (stem, f"{stem}s"):
            continue
        is_possessive = re.match(r"['’]s\b", text[word.end : word.end + 3])
        end = word.end + 2 if is_possessive else word.end
        for first in reversed(text_words[max(last - 2 * len(parts) - 1, 0) : last + 1]):
            if first.folded[:1] in first_letters and (
                found := next((e for e in (word.end, end) if _is_variant(text, first, e, name)), 0)
            ):
                yield first.start, found
                break


def _is_variant(text: str, first: Word, end: int, name: str) -> bool:
    written = text[first.start : end]
    if fold(written) == fold(name):
        return False  # `find_names` has seen these words, and refused them.
    if same_words(name, written):
        return not ORDINARY_WORDS.issuperset(fold(written).split())
    # "a Lind" and "at Lind" do not name Ada Lind or A. Lind.
    is_plain_word = first.folded in ORDINARY_WORDS | {"s"} and written[0].islower()
    return same_person(name, written) and not (is_plain_word and text[first.end] != ".")


@lru_cache(maxsize=16)
def _letters(text: str) -> str:
    """Return a text's folded letters and digits, with nothing between them."""
    letters = "".join(folded_words(text))
    return letters if letters.isascii() else letters.translate(APOSTROPHES)


@lru_cache(maxsize=4096)
def _last_stem(name: str) -> str:
    """Return a name's last folded word, without the "s" of a plural or a possessive."""
    return fold(name).removesuffix(" s").rpartition(" ")[2].removesuffix("s")


def _list_spans(text: str, items: tuple[str, ...]) -> Iterator[Span]:
    """Yield each span in which all of a list's items stand near each other."""
    found: list[Mention] = []
    for item in items:
        bare = re.sub(r"(?i)^(?:the|an?) ", "", item)
        if not (spans := list(_name_spans(text, bare))):
            return
        found += (Mention(item, *span) for span in spans)
    # Single letters and small numbers are near each other by chance, so they must be in a list.
    is_weak = any(len(item) < 2 or (item.isdigit() and len(item) < 3) for item in items)
    starts: dict[str, int] = {}
    previous_end = 0
    for item, start, end in without_overlaps(found):
        between = text[previous_end:start]
        if len(between) > _MOST_BETWEEN_ITEMS or (is_weak and fold(SEPARATOR.sub("", between))):
            starts.clear()
        starts[item], previous_end = start, end
        if len(starts) == len(items):
            yield min(starts.values()), end
            starts.clear()
