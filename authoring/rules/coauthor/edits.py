"""Whether an edit changes what a question tells the solver, or only how it says so.

A solver's luck varies, so a loop that may reword can go on until it is lucky. An edit therefore
counts only with proof. Words alone cannot tell "a northern town" for "Orvane", which is broader,
from "tunesmith" for "composer", which is not. Such a change is a doubt, for a model to judge.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from authoring.rules.gate.answer_evidence import citations_showing_answer
from authoring.rules.gate.sightings import answers_shown
from authoring.rules.grading.grader import grade
from authoring.rules.grading.showing import find_answer
from authoring.rules.probes.hidden_names import hidden_nodes, is_value
from authoring.rules.text.blurred import NUMBER_WORDS, blurred_ranges
from authoring.rules.text.quotes import sentences
from authoring.rules.text.words import fold, keywords, words
from authoring.rules.trail.patterns import clue_path, paths_from
from authoring.rules.trail.stretches import stretch_of
from schemas.draft import Draft
from schemas.trail import Clue

_LEAST_WIDENING = 1.5
"""A range must grow by this factor, or "1950 to 1960" would pass for broader than "the 1950s"."""
_NUMBER = re.compile(r"(?<![\d,])\d{1,9}(?:,\d{3})*(?!\d)")
WHAT_COUNTS = "An edit must add, remove, swap or broaden a clue, hide a name or move the answer."
ONLY_REWORDS = f"It only rewords the question. {WHAT_COUNTS}"
MAY_BE_SYNONYMS = f"Nothing shows that its new words are more than synonyms. {WHAT_COUNTS}"


class Rewording(NamedTuple):
    """Words that were replaced, where no rule can tell whether the new ones mean the same."""

    old: str
    new: str


@dataclass(frozen=True)
class EditEffect:
    """What an edit is proven to do, and what it may do. With neither, it only rewords."""

    moves: tuple[str, ...]
    """Each proven change, in words that follow "It", such as "hides Olaf Berg"."""
    doubts: tuple[Rewording, ...]
    tells_more: bool
    """Whether it is proven to add a clue or to move the answer, which can rule out a rival."""


@dataclass(frozen=True)
class _SaidClue:
    """A clue as the question says it, with what it rests on."""

    text: str
    keywords: frozenset[str]
    ends: tuple[str, ...]
    """The names of the nodes that it joins."""
    properties: tuple[str | None, ...]
    quotes: frozenset[frozenset[str]]
    """The keywords of each of its quotes."""


def compare(old: Draft, new: Draft) -> EditEffect:
    """Work out what the new question tells a solver that the old one did not, and the reverse."""
    before, after = _said_clues(old), _said_clues(new)
    gone = [clue for clue in before if all(clue.keywords != one.keywords for one in after)]
    come = [clue for clue in after if all(clue.keywords != one.keywords for one in before)]
    pairs = _pairs(gone, come)
    removed = [clue for clue in gone if all(clue is not one for one, _ in pairs)]
    added = [clue for clue in come if all(clue is not one for _, one in pairs)]
    lost = _keywords(old.question) - _keywords(new.question)
    gained = _keywords(new.question) - _keywords(old.question)
    # A clue may have been moved into words that belong to no clue, or out of them.
    other_lost = lost.difference(*(clue.keywords for clue in removed))
    other_gained = gained.difference(*(clue.keywords for clue in added))
    really_removed = [clue for clue in removed if _is_all_of_it(clue, lost, other_gained)]
    really_added = [
        clue
        for clue in added
        if _is_all_of_it(clue, gained, other_lost) and _has_own_evidence(clue, before)
    ]
    broadened = [(was, now) for was, now in pairs if _is_broader(was, now, lost, other_gained)]
    has_moved = is_answer_moved(old, new)
    moves = [
        *(f"broadens “{was.text}” to “{now.text}”" for was, now in broadened),
        *(f"removes “{clue.text}”" for clue in really_removed),
        *(f"adds “{clue.text}”" for clue in really_added),
        *(f"hides {name}" for name in _newly_hidden(old, new)),
        *([f"moves the answer to {new.answer}"] if has_moved else []),
    ]
    doubts = [Rewording(was.text, now.text) for was, now in pairs if (was, now) not in broadened]
    if (lost or gained) and (removed != really_removed or added != really_added):
        doubts.append(Rewording(old.question, new.question))
    return EditEffect(tuple(moves), tuple(doubts), tells_more=bool(really_added) or has_moved)


def is_answer_moved(old: Draft, new: Draft) -> bool:
    """Tell whether the question now asks for another thing, which lies on the same trail."""
    if fold(old.question) == fold(new.question):
        return False
    grades = {grade(new.question, old.answers, answer) for answer in new.answers}
    if "correct" in grades or ("unsure" in grades and not _asks_for_another_fact(old, new)):
        return False
    linked = paths_from(new.answer_node, new.connections) if new.answer_node else ()
    reached = [*new.answers, *(name for node in linked for name in new.node(node).names)]
    known = [*old.answers, *(name for node in old.nodes for name in node.names)]
    return not set(map(fold, reached)).isdisjoint(map(fold, known))


def _asks_for_another_fact(old: Draft, new: Draft) -> bool:
    """Tell two answers apart where the grader cannot, by what is asked and what is quoted.

    The closing sentences must share few words, and neither answer's quotes may show the other.
    """
    for one, other in ((old, new), (new, old)):
        quotes = [citation.quote for citation in citations_showing_answer(one)]
        if not quotes or any(answers_shown(quote, other.answers) for quote in quotes):
            return False
    was, now = (_keywords("".join(sentences(draft.question)[-1:])) for draft in (old, new))
    return 2 * len(was & now) < min(len(was), len(now))


def harm_done(old: Draft, new: Draft, rivals: Collection[str]) -> str:
    """Say how an edit tampers with the answer or gives a name away, or return "" if it does not.

    `rivals` are the other answers that have been found to fit.
    """
    if any(grade(new.question, new.answers, rival) == "correct" for rival in rivals):
        return "It accepts a second answer as right. Add a clue that rules it out."
    has_moved = is_answer_moved(old, new)
    if not has_moved:
        if fold(old.answer) != fold(new.answer):
            return "It changes the answer without moving it along the trail."
        # An alias that the question spells out is a problem, which dropping it mends.
        dropped = set(map(fold, old.answers)) - set(map(fold, new.answers))
        if any(not find_answer(old.question, [alias]) for alias in dropped):
            return (
                "It drops an accepted spelling of the answer, which would turn a solve to a miss."
            )
    spellings = _known_spellings(old, new.answer) if has_moved else old.answers
    for alias in new.aliases:
        is_known = fold(alias) in map(fold, spellings)
        if not is_known and grade(new.question, spellings, alias) != "correct":
            return f"It accepts “{alias}”, which nothing shows to be the same answer. Leave it out."
    for node in hidden_nodes(old).values():
        is_named = not is_value(node) and find_answer(new.question, node.names)
        if is_named and not find_answer(old.question, node.names):
            return f"It names {node.label}, which the question had hidden."
    return ""


def _known_spellings(old: Draft, answer: str) -> tuple[str, ...]:
    """Return an answer with the other names that it had as a node before the edit."""
    nodes = (node for node in old.nodes if fold(answer) in map(fold, node.names))
    return (answer, *(name for node in nodes for name in node.names))


def _keywords(text: str) -> frozenset[str]:
    return frozenset(fold(" ".join(keywords(text))).split())


def _said_clues(draft: Draft) -> list[_SaidClue]:
    """List the clues that the question says. One that it does not say tells a solver nothing."""
    spans = ((clue, stretch_of(draft, clue)) for clue in draft.clues)
    return [_said(draft, clue, draft.question[slice(*span)]) for clue, span in spans if span]


def _said(draft: Draft, clue: Clue, text: str) -> _SaidClue:
    return _SaidClue(
        text=text,
        keywords=_keywords(text),
        ends=tuple(fold(draft.node(end).label) for end in clue_path(draft, clue)),
        properties=tuple(draft.link(link).property for link in clue.links),
        quotes=frozenset(_keywords(one.quote) for one in draft.citations_of(*clue.needs_citing)),
    )


def _pairs(
    gone: Sequence[_SaidClue], come: Sequence[_SaidClue]
) -> list[tuple[_SaidClue, _SaidClue]]:
    """Pair each new clue with an old one that may state the same fact, the most alike first."""
    possible = [(was, now) for was in gone for now in come if _may_be_same_fact(was, now)]
    possible.sort(key=lambda pair: _share(pair[0].keywords, pair[1].keywords), reverse=True)
    pairs: list[tuple[_SaidClue, _SaidClue]] = []
    for was, now in possible:
        if all(was is not one and now is not other for one, other in pairs):
            pairs.append((was, now))
    return pairs


def _may_be_same_fact(was: _SaidClue, now: _SaidClue) -> bool:
    """Tell whether a new clue lacks the other evidence that would make it a swap."""
    if was.properties and now.properties:
        return (was.ends, was.properties) == (now.ends, now.properties)
    return (
        not (was.quotes and now.quotes)
        or (len(was.ends) > 1 and set(was.ends) == set(now.ends))
        or not set(_ranges(was.text)).isdisjoint(_ranges(now.text))
        or _share(was.keywords, now.keywords.union(*now.quotes)) >= 1 / 2
        or _share(now.keywords, was.keywords.union(*was.quotes)) >= 1 / 2
        or any(_are_alike(one, other) for one in was.quotes for other in now.quotes)
    )


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / max(len(part), 1)


def _are_alike(quote: frozenset[str], other: frozenset[str]) -> bool:
    return max(_share(quote, other), _share(other, quote)) > 1 / 2


def _is_all_of_it(clue: _SaidClue, changed: frozenset[str], opposite: frozenset[str]) -> bool:
    """Tell whether a clue's words really went or came, with too few others to stand for them."""
    own = clue.keywords & changed
    return 2 * len(own) >= len(clue.keywords) and 2 * len(opposite) < len(own)


def _has_own_evidence(clue: _SaidClue, others: Sequence[_SaidClue]) -> bool:
    """Tell whether a new clue rests on a quote that no earlier clue had."""
    return bool(clue.quotes.difference(*(other.quotes for other in others)))


def _is_broader(
    was: _SaidClue, now: _SaidClue, lost: frozenset[str], gained: frozenset[str]
) -> bool:
    """Tell whether a clue has a wider range, or has lost a name or a number and gained nothing."""
    dropped = was.keywords - now.keywords
    if _is_wider(_ranges(was.text), _ranges(now.text)):
        return all(word in lost for word in dropped if word[0].isdigit())
    specifics = {
        word.folded
        for word in words(was.text)
        if word.folded[:1].isdigit() or (word.start and was.text[word.start].isupper())
    }
    return bool(dropped & specifics & lost) and not gained


def _ranges(text: str) -> list[tuple[int, int]]:
    """List the ranges that a text gives. An exact number is a range of one."""
    blurred = blurred_ranges(text)
    exact = [(found.start(), int(found[0].replace(",", ""))) for found in _NUMBER.finditer(text)]
    exact += [(w.start, NUMBER_WORDS[w.folded]) for w in words(text) if w.folded in NUMBER_WORDS]
    return [(one.low, one.high) for one in blurred] + [
        (number, number)
        for at, number in exact
        if not any(one.start <= at < one.end for one in blurred)
    ]


def _is_wider(old: Sequence[tuple[int, int]], new: Sequence[tuple[int, int]]) -> bool:
    """Tell whether each new range holds an old one, and one of them is much wider."""
    widenings = [
        [
            (high - low + 1) / (last - first + 1)
            for first, last in old
            if low <= first <= last <= high
        ]
        for low, high in new
    ]
    return all(widenings) and any(min(factors) >= _LEAST_WIDENING for factors in widenings)


def _newly_hidden(old: Draft, new: Draft) -> Iterator[str]:
    """Yield the things that the old question named, and that the new one only describes."""
    hidden = {fold(name) for node in hidden_nodes(new).values() for name in node.names}
    for node in old.trail_nodes:
        was_named = not is_value(node) and find_answer(old.question, node.names)
        if was_named and fold(node.label) in hidden and not find_answer(new.question, node.names):
            yield node.label
