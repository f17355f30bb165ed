"""This module follows an author who replaces one clue's words, over any number of autosaves.

A half-typed phrase cannot be matched to the words that it replaces. So the place where they were
taken out is remembered, and the clue is read from that place for as long as typing stays in it.
"""

from rapidfuzz.distance import Postfix, Prefix

from authoring.rules.text.sentence_ends import sentence_spans
from authoring.rules.text.words import fold, folded_words, words
from authoring.rules.trail.clues import with_clue
from authoring.rules.trail.stretches import (
    PAUSES,
    SENTENCE_ENDS,
    Span,
    find_words,
    overlap,
    own_span,
    with_words,
)
from schemas.base import Model
from schemas.draft import Draft
from schemas.trail import Clue

_MAX_STORY_WORDS = 6
"""So many words beside a clue, such as its subject, may be typed over along with it."""
_AROUND_A_CLUE = f" \t\r\n{SENTENCE_ENDS}{PAUSES}"


class Replacement(Model):
    """A clue whose words are being replaced. Every field is from before the replacing began."""

    question: str
    clue: Clue
    span: Span
    """The clue's words in the question."""
    gap: Span
    """The part of the question that has been typed over so far."""

    def gap_in(self, text: str) -> Span | None:
        """Return the span of a later text that fills the gap, or None if it differs elsewhere."""
        head, tail = self.question[: self.gap[0]], self.question[self.gap[1] :]
        is_same_around = text.startswith(head) and text[len(head) :].endswith(tail)
        return (len(head), len(text) - len(tail)) if is_same_around else None


def replacement_in(
    draft: Draft, text: str, ongoing: Replacement | None, *, after_pause: bool = False
) -> Replacement | None:
    """Return the replacement that a new text of the question carries on or begins, if any.

    One that is `ongoing` is finished by typing anywhere else. It is also finished when, after a
    pause, the author goes on with a comma or the like.
    """
    if ongoing and (carried_on := _carried_on(ongoing, draft, text, after_pause)):
        return carried_on
    begun = (_begun(draft, clue, text) for clue in draft.clues)
    return next(filter(None, begun), None)


def with_replacement(draft: Draft, text: str, replacement: Replacement) -> Draft:
    """Set the question's text, and give the clue the words that stand in its place.

    While there are none, it has the words that it began with.
    """
    began, said = replacement.clue, _words_in_place(replacement, draft, text)
    is_new = fold(said) and said != replacement.question[slice(*replacement.span)]
    worded = with_words(began, said) if is_new else began
    clue = draft.clue(began.id).but(text=worded.text, stretch=worded.stretch)
    return with_clue(draft.but(question=text), clue)


def _begun(draft: Draft, clue: Clue, text: str) -> Replacement | None:
    """Return the replacement of a clue, if the new text takes out some of its words."""
    old = draft.question
    if not (span := own_span(draft, clue)):
        return None
    start, end = _changed_part(old, text, span)
    is_slip_mended = any(word.start < start and end < word.end for word in words(old))
    if start == end or is_slip_mended or not overlap((start, end), span):
        return None
    begun = _over(Replacement(question=old, clue=clue, span=span, gap=(start, end)), draft)
    if begun and _story_words(begun):
        # If most of it is still there, these are small edits in several places.
        removed = folded_words(old[slice(*begun.gap)])
        typed = text[begun.gap[0] : len(text) - len(old) + begun.gap[1]]
        kept = set(folded_words(typed))
        is_mostly_kept = 2 * sum(word in kept for word in removed) > len(removed)
        if is_mostly_kept or find_words(typed, old[slice(*span)]):
            return None
    return begun


def _carried_on(
    ongoing: Replacement, draft: Draft, text: str, after_pause: bool
) -> Replacement | None:
    """Return the replacement with a gap that takes in the latest typing, if that touches it."""
    old = draft.question
    is_there = any(clue.id == ongoing.clue.id for clue in draft.clues)
    if not (is_there and (gap := ongoing.gap_in(old))):
        return None
    if new_gap := ongoing.gap_in(text):
        so_far, now = old[slice(*gap)].rstrip(), text[slice(*new_gap)]
        starts_story = now.startswith(tuple(so_far + mark for mark in PAUSES))
        return None if after_pause and fold(so_far) and starts_story else ongoing
    start, end = _changed_part(old, text, gap)
    if old[end : gap[0]].strip() or old[gap[1] : start].strip():
        return None
    wider = min(start, gap[0]), ongoing.gap[1] + max(end - gap[1], 0)
    return _over(ongoing.but(gap=wider), draft)


def _changed_part(old: str, new: str, near: Span) -> Span:
    """Return the span of a text that was changed. If there is a choice, it is the one `near`."""
    head, tail = Prefix.similarity(old, new), Postfix.similarity(old, new)
    shortest = min(len(old), len(new))
    if head + tail > shortest:
        head = max(shortest - tail, min(head, near[0]))
        tail = shortest - head
    return head, len(old) - tail


def _over(replacement: Replacement, draft: Draft) -> Replacement | None:
    """Widen a gap to whole words, or to the clue if it has most of it. None if it strays."""
    question, span = replacement.question, replacement.span
    touched = [word[1:] for word in words(question) if overlap(word[1:], replacement.gap)]
    own = [word for word in touched if overlap(word, span)]
    is_most = 2 * len(own) > len(folded_words(question[slice(*span)]))
    starts, ends = zip(replacement.gap, *touched, *([span] if is_most else []), strict=True)
    start, end = min(starts), max(ends)
    widened = replacement.but(gap=(start, end))
    before = draft.but(question=question)
    others = (own_span(before, clue) for clue in draft.clues if clue.id != replacement.clue.id)
    if not own or any(overlap(other, (start, end)) for other in others if other):
        return None
    if story := _story_words(widened):
        sentences = [one for one in sentence_spans(question) if overlap(one, span)]
        leaves_sentence = not all(any(overlap(word, one) for one in sentences) for word in story)
        is_whole_question = not fold(question[:start] + question[end:]) and (
            question.rstrip().endswith(("?", "？", "؟"))
        )
        if len(story) > _MAX_STORY_WORDS or leaves_sentence or is_whole_question:
            return None
    return widened


def _story_words(replacement: Replacement) -> list[Span]:
    """Return the words in the gap that were not the clue's."""
    spans = (word[1:] for word in words(replacement.question))
    return [
        one for one in spans if overlap(one, replacement.gap) and not overlap(one, replacement.span)
    ]


def _words_in_place(replacement: Replacement, draft: Draft, text: str) -> str:
    """Return what is left of the clue's words, together with those typed into the gap."""
    question, (first, last), (start, end) = replacement.question, replacement.span, replacement.gap
    typed = text[start : len(text) - len(question) + end]
    typed = _without_retyped_story(typed, question[start:first], question[last:end])
    before = draft.but(question=question)
    for other in draft.clues:  # Another clue may have been cut, and pasted here.
        is_missing = other.id != replacement.clue.id and not own_span(before, other)
        if is_missing and (found := own_span(draft.but(question=typed), other)):
            typed = typed[: found[0]]
    removed, new = folded_words(question[start:end]), words(typed)
    if len(removed) == 1 and new:  # A word that only got another ending takes no others with it.
        if end >= last and _shares_stem(new[0].folded, removed[0]):
            typed = typed[: new[0].end]
        elif start <= first and _shares_stem(new[-1].folded[::-1], removed[0][::-1]):
            typed = typed[new[-1].start :]
    said = (question[first:start] + typed + question[end:last]).strip(_AROUND_A_CLUE)
    if not (sentences := list(sentence_spans(said))):
        return ""
    allowed = len(list(sentence_spans(question[first:last])))
    if end >= last:
        said = said[: sentences[:allowed][-1][1]]
    elif start <= first:
        said = said[sentences[-allowed:][0][0] :]
    return said.strip(_AROUND_A_CLUE)


def _without_retyped_story(typed: str, before: str, after: str) -> str:
    """Return typed words without the story on either side that was only typed again."""
    if fold(before) and (found := find_words(typed, before)) and not fold(typed[: found[0]]):
        typed = typed[found[1] :]
    if fold(after) and (found := find_words(typed, after)) and not fold(typed[found[1] :]):
        typed = typed[: found[0]]
    return typed


def _shares_stem(one: str, other: str) -> bool:
    """Tell whether one word is the start of the other, and is more than a letter or two."""
    return Prefix.similarity(one, other) == min(len(one), len(other)) > 2
