"""This module keeps the generated words of facts, and the question that holds them, up to date."""

import re
from collections.abc import Collection

from authoring.rules.text.language import is_english
from authoring.rules.text.words import folded_words
from authoring.rules.trail.phrases import noun_phrase, phrase, question_from
from authoring.rules.trail.retyping import retype_question
from authoring.rules.trail.stretches import (
    Span,
    find_words,
    is_on_graph,
    overlap,
    own_span,
    stretch_of,
    with_words,
)
from schemas.draft import Draft
from schemas.trail import Clue, Node
from schemas.values import Date

_DETERMINERS = frozenset(("a", "an", "the", "his", "her", "its", "their", "this", "s"))
_PREPOSITIONS = frozenset(("at", "by", "for", "from", "in", "of", "on", "to", "with"))


def reword_fact_clues(draft: Draft) -> Draft:
    """Return the draft with each fact clue's text written afresh from its links and nodes."""
    return draft.but(
        clues=[
            clue.but(text=phrase(draft, [*map(draft.link, clue.links)], about=clue.node))
            if clue.links
            else clue
            for clue in draft.clues
        ]
    )


def generated_clues(draft: Draft) -> set[str]:
    """Return the ids of the clues that generate the question, or none if it has been edited."""
    said = [clue for clue in draft.clues if own_span(draft, clue)]
    if not any(is_on_graph(draft, clue) and not clue.stretch for clue in said):
        return set()
    clue_ids = {clue.id for clue in said}
    return clue_ids if regenerate(draft, clue_ids).question == draft.question else set()


def regenerate(draft: Draft, clue_ids: Collection[str]) -> Draft:
    """Return the draft with its question generated afresh from these clues."""
    said = [clue for clue in draft.clues if clue.id in clue_ids]
    return draft.but(question=question_from(draft.but(clues=said, citations=())))


def renew_fact_words(before: Draft, after: Draft) -> Draft:
    """Finish an edit of the trail, by rewording the facts that it changed.

    Where the question holds a fact's generated words, it gets the new ones. The author's own words
    stay, except that a name or range in them is swapped where that is sure to read well.
    """
    former = {clue.id: clue.text for clue in reword_fact_clues(before).clues}
    fresh = {
        clue.id: clue
        for clue in reword_fact_clues(after).clues
        if clue.links and clue.text != former.get(clue.id)
    }
    swaps: dict[Span, str] = {}
    for old in sorted(before.clues, key=lambda clue: -len(clue.text)):
        if old.id in fresh and (found := _new_words(before, after, old, fresh[old.id])):
            span, said = found
            if swaps.get(span) == said or not any(overlap(span, taken) for taken in swaps):
                swaps[span] = said
                fresh[old.id] = with_words(fresh[old.id], said)
    question = after.question
    for (start, end), said in sorted(swaps.items(), reverse=True):
        question = question[:start] + said + question[end:]
    after = retype_question(after, question)
    after = after.but(clues=[fresh.get(clue.id, clue) for clue in after.clues])
    generated = generated_clues(before)
    can_be_generated = all(
        clue.links or clue.node in (None, after.answer_node)
        for clue in after.clues
        if clue.id in generated
    )
    return regenerate(after, generated) if generated and can_be_generated else after


def _new_words(before: Draft, after: Draft, old: Clue, new: Clue) -> tuple[Span, str] | None:
    """Return the span of the question that says a changed fact, and the words to put there."""
    question = before.question
    if not (span := stretch_of(before, old)):
        return None
    if span == find_words(question, old.text):
        if not is_on_graph(after, new):
            return span, question[slice(*span)]
        is_capitalised = question[span[0]].isupper() and not old.text[0].isupper()
        return span, new.text[:1].upper() + new.text[1:] if is_capitalised else new.text
    for node in before.nodes_of(old) if is_english(question) else ():
        changed = next((other for other in after.nodes if other.id == node.id), node)
        wording = noun_phrase(after, changed)
        if wording in (noun_phrase(before, node), "a thing"):
            continue
        if (name := _swappable_name(question, node)) and overlap(name, span):
            start, end = min(span[0], name[0]), max(span[1], name[1])
            return (start, end), question[start : name[0]] + wording + question[name[1] : end]
    return None


def _swappable_name(question: str, node: Node) -> Span | None:
    """Return the one span that gives a node's name or range, if other words could stand there."""
    if node.blur:
        wording = re.escape(node.blur.label)
    elif isinstance(date := node.value, Date):
        wording = re.escape(date.within(date.precision).label)
    else:
        wording = f"(?:the )?{re.escape(node.label)}"
    # What follows must not carry on the name, as in "Orvane College's" or "Orvane College Press".
    found = list(re.finditer(rf"(?<![\w-]){wording}(?![\w'’-]| [A-Z(])", question))
    if node.hidden or node.called or len(found) != 1:
        return None
    lead = question[: found[0].start()]
    last_words = folded_words(lead)[-2:]
    if not last_words or not lead.endswith(" ") or lead.split()[-1][0].isupper():
        return None
    is_modified = last_words[-1] not in _PREPOSITIONS and not _DETERMINERS.isdisjoint(last_words)
    return None if is_modified and not node.value else found[0].span()
