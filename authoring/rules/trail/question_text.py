"""This module holds the edits that change a clue and its words in the question together."""

import re

from authoring.errors import InputError
from authoring.rules.text.language import (
    has_unbroken_words,
    is_english,
    languages_of,
    takes_no_spaces,
)
from authoring.rules.text.quotes import sentences
from authoring.rules.text.words import collapse_spaces, fold, folded_words, is_unspaced, words
from authoring.rules.trail.clues import remove_clue, with_clue
from authoring.rules.trail.fact_words import generated_clues, regenerate
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.phrases import sentence_from
from authoring.rules.trail.retyping import retype_question
from authoring.rules.trail.stretches import (
    PAUSES,
    SENTENCE_ENDS,
    Span,
    find_words,
    is_on_graph,
    overlap,
    own_span,
    sayable_words,
    stretch_of,
    with_words,
)
from schemas.draft import Draft
from schemas.trail import Clue

_ENDS_SENTENCE = re.compile(rf"[{SENTENCE_ENDS}][\"”’»)」』]*$")
_BREAK_IN_OTHER_SCRIPTS = re.compile(r"(?<=[।؟])\s+|(?<=[.!?])\s+(?=[^\x00-\x7f])")
_JOINS_BEFORE = re.compile(rf"(?:[\s{PAUSES}]|\b(?:and|but|or|who|which|that)\b)*$")
_JOINS_AFTER = re.compile(rf"(?:[\s{PAUSES}]|(?:and|but|or)\b)*")
_ENCLOSING = ("()", "（）", "“”", '""', "[]", "「」")
_MAX_WORDS_OF_A_REMNANT = 3
"""A sentence that a deletion leaves with so few words, such as "He also.", is deleted too."""


def reword_clue(draft: Draft, clue_id: str, words: str) -> Draft:
    """Give a clue other words, in the question too. Its citations stay."""
    if not fold(words):
        raise InputError("Write what the clue says, or remove it.")
    clue = draft.clue(clue_id)
    reworded = with_words(clue, words)
    if not (span := own_span(draft, clue)):
        return _put_in_question(with_clue(draft, reworded), reworded)
    left, right = draft.question[: span[0]], draft.question[span[1] :]
    said = collapse_spaces(words)
    if right.strip():  # The question has its own punctuation there.
        said = said.rstrip(SENTENCE_ENDS + PAUSES)
    if draft.question[span[0]].isupper() and _is_between_sentences(left):
        said = _capitalised(said)
    text = left + _gap_between_words(left, said) + said + _gap_between_words(said, right) + right
    return with_clue(retype_question(draft, text), reworded)


def tie_clue(draft: Draft, clue_id: str, words: str) -> Draft:
    """Record that these words, which the question already has, are the ones that say a clue."""
    span = find_words(draft.question, collapse_spaces(words))
    if not (span := span or _whole_words(draft.question, words.strip())):
        raise InputError("The question does not have those words. Select them in the question.")
    return with_clue(draft, with_words(draft.clue(clue_id), draft.question[slice(*span)]))


def takes_generated_words(draft: Draft, language: str) -> bool:
    """Tell whether a fact's generated words, which are English, may go into the question.

    `language` is the set's. The question must not be in another language either.
    """
    if language.partition("-")[0] != "en":
        return False
    return "en" in languages_of(draft.question) or bool(generated_clues(draft))


def say_clue(draft: Draft, clue_id: str, language: str = "en") -> Draft:
    """Put a clue's words into the question, unless it says the clue already.

    A question that is empty, or still as it was generated, is generated again. In any other, the
    words become a sentence before the closing question. `language` is the set's, and matters only
    for a fact that the author has not worded.
    """
    clue = draft.clue(clue_id)
    named_at = stretch_of(draft, clue)
    spans = filter(None, (own_span(draft, other) for other in draft.clues))
    if named_at and not any(overlap(named_at, span) for span in spans):
        return draft  # The author has given the fact's name or range in words of their own.
    is_unworded = clue.links and not (clue.stretch or own_span(draft, clue))
    if is_unworded and not takes_generated_words(draft, language):
        raise InputError("Backtrail words facts only in English. Write it in your own words.")
    return _put_in_question(draft, clue)


def delete_clue(draft: Draft, clue_id: str) -> Draft:
    """Remove a clue and its own citations, and take out of the question the words only it uses."""
    span, generated = own_span(draft, draft.clue(clue_id)), generated_clues(draft)
    draft = remove_clue(draft, clue_id)
    if clue_id in generated:
        return regenerate(draft, generated)
    if not span:
        return draft
    for start, end in reversed(_parts_outside(span, _stretches(draft))):
        if fold(draft.question[start:end]):
            draft = draft.but(question=_cut(draft.question, (start, end), _stretches(draft)))
    return draft


def _stretches(draft: Draft) -> list[Span]:
    return [span for clue in draft.clues if (span := stretch_of(draft, clue))]


def _put_in_question(draft: Draft, clue: Clue) -> Draft:
    if own_span(draft, clue):
        return draft
    if not fold(said := sayable_words(draft, clue)):
        raise InputError("This clue has no words yet. Write it in your own words.")
    question, generated = draft.question.strip(), generated_clues(draft)
    is_generated = is_on_graph(draft, clue) and not clue.stretch
    is_phrase = clue.kind != "step" and not clue.to and said.isascii() and said[0].islower()
    is_of_answer = draft.answer_node and clue.node in (None, draft.answer_node)
    if is_of_answer and ((is_generated and not question) or (generated and is_phrase)):
        return regenerate(draft, {*generated, clue.id})
    if is_generated and (not question or is_english(question)):
        about = clue_path(draft, clue)[0]
        again = any(about in clue_path(draft, c) and stretch_of(draft, c) for c in draft.clues)
        said = sentence_from(draft, clue, again=again)
    at = _start_of_closing_question(draft)
    head, tail = draft.question[:at].strip(), draft.question[at:].strip()
    sentence = _as_sentence(_capitalised(said))
    return draft.but(question=_joined(_joined(head and _as_sentence(head), sentence), tail))


def _start_of_closing_question(draft: Draft) -> int:
    """Return the offset of the sentence that asks, or the text's length if none closes it."""
    question = draft.question.rstrip()
    if not question.endswith(("?", "？", "؟")):
        return len(question)
    at = len(question) - len(_BREAK_IN_OTHER_SCRIPTS.split(sentences(question)[-1])[-1])
    # A clue may run over a full stop, and must not be parted.
    return 0 if any(start < at < end for start, end in _stretches(draft)) else at


def _as_sentence(text: str) -> str:
    """Return a text that ends in the full stop of its script. Thai has none."""
    if _ENDS_SENTENCE.search(text) or has_unbroken_words(text):
        return text
    is_devanagari = "\u0900" <= text[-1] <= "\u09ff"
    said = folded_words(text)
    is_mostly_unspaced = 2 * sum(map(is_unspaced, said)) > len(said)
    return text.rstrip(PAUSES) + ("。" if is_mostly_unspaced else "।" if is_devanagari else ".")


def _joined(left: str, right: str) -> str:
    """Join two texts, with a space between them if their script and punctuation take one."""
    if not (left and right):
        return left or right
    is_wide = is_unspaced(left[-1] + right[0]) or left[-1] in "。！？，；：、（「"
    is_closed_up = right[0] in f"{SENTENCE_ENDS}{PAUSES})”" or left[-1] in "(“"
    return (
        left + right if is_closed_up or (is_wide and left[-1] not in ".?!,") else f"{left} {right}"
    )


def _gap_between_words(left: str, right: str) -> str:
    """Return a space if the two texts would otherwise run together into one word."""
    edges = left[-1:] + right[:1]
    return " " if len(edges) == 2 and edges.isalnum() and not takes_no_spaces(edges) else ""


def _capitalised(text: str) -> str:
    """Return a text with a capital first letter, unless its first word is one like "iPhone"."""
    first_word = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first_word.islower() else text


def _is_between_sentences(left: str) -> bool:
    return not left.strip() or bool(_ENDS_SENTENCE.search(left.rstrip()))


def _whole_words(text: str, selected: str) -> Span | None:
    """Return the span of the words that a selection touches, when it cuts one in two."""
    if not fold(selected) or (at := text.find(selected)) < 0:
        return None
    touched = [word for word in words(text) if overlap(word[1:], (at, at + len(selected)))]
    return touched[0].start, touched[-1].end


def _parts_outside(span: Span, others: list[Span]) -> list[Span]:
    """Return the parts of a span that none of the others covers, in order."""
    start, end = span
    parts = []
    for other in sorted(other for other in others if overlap(other, span)):
        parts.append((start, other[0]))
        start = max(start, other[1])
    return [part for part in (*parts, (start, end)) if part[0] < part[1]]


def _cut(text: str, span: Span, kept: list[Span]) -> str:
    """Cut a span out of a text, with the commas and joining words that only served it.

    Nothing inside the `kept` spans is touched.
    """
    start, end = span
    floor = max((stop for _, stop in kept if stop <= start), default=0)
    ceiling = min((first for first, _ in kept if first >= end), default=len(text))
    if floor < start and end < ceiling and text[start - 1] + text[end] in _ENCLOSING:
        start, end = start - 1, end + 1
    found_before = _JOINS_BEFORE.search(text, floor, start)
    found_after = _JOINS_AFTER.match(text, end, ceiling)
    before, after = (found[0] if found else "" for found in (found_before, found_after))
    left, right = text[: start - len(before)], text[end + len(after) :]
    opening = "" if _is_between_sentences(left) else sentences(left)[-1]
    follows_clue = floor > len(left) - len(opening)
    if not right or right[0] in SENTENCE_ENDS:
        is_remnant = len(folded_words(opening)) <= _MAX_WORDS_OF_A_REMNANT and not follows_clue
        if not opening or (is_remnant and not right.startswith(("?", "？", "؟"))):
            left, right = left.removesuffix(opening), right.lstrip(SENTENCE_ENDS)
        return _joined(left.rstrip(), right.lstrip())
    if not opening:
        return _joined(left, _capitalised(right))
    if follows_clue:
        joiner = after if fold(after) or not before.strip() else before
    else:
        joiner = before if fold(before) or not after.strip() else ""
    return _joined(_joined(left, joiner.strip()), right)
