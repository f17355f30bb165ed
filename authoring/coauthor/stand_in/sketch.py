"""An outline that the stand-in is working on, and the edits that it can make to one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from authoring.coauthor.stand_in.traits import STORY, Trait
from authoring.rules.text.clauses import clauses_of
from authoring.rules.text.quotes import find_phrase, sentences
from authoring.rules.text.words import fold, join_with_and, keywords
from schemas.outline import Outline, OutlineClue

_ORDER = ("P569", "P19", "P69", "P106", "P108", "P50", "P57", "P287", "P463", "P166", "", "P570")
"""The order in which a life is told. Whatever has no place of its own comes before the death."""
_OWN_WORDS = {"woman", "man", "person", "who", "what", "she", "he", "it", "this", "also"}
_SUBJECT = re.compile(
    r"^(?:who|she|he|it|(?:this|which|an?) (?:woman|man|person)(?: who)?) (?:also )?", re.IGNORECASE
)
_VERBLESS = re.compile(r"[A-Z\d]|(?:the|an?|in|at|on|between) ")
_MOST_IN_A_SENTENCE = 3
_FINITE_VERBS = ("is ", "was ", "dates ", "came ", "has ", "had ")


class CannotError(Exception):
    """The stand-in cannot do a task. The message tells the author why, and what it can do."""


@dataclass(frozen=True)
class Remark:
    """One thing that the question says of its subject, with any clues about what that leads to."""

    clues: tuple[OutlineClue, ...]
    words: str

    @property
    def topic(self) -> str:
        return self.clues[0].property or STORY


@dataclass(frozen=True)
class Sketch:
    """An outline, with the words by which its question refers to the subject."""

    outline: Outline
    name: str
    """The name of the subject's node."""
    noun: str
    pronoun: str

    @property
    def remarks(self) -> list[Remark]:
        """Group the clues, so that "studied at a college" keeps its "founded in the 1760s"."""
        groups: list[list[OutlineClue]] = []
        for clue in self.outline.clues:
            leading = (group for group in groups if clue.about in (one.to for one in group))
            if clue.about not in ("", self.name) and (group := next(leading, None)):
                group.append(clue)
            else:
                groups.append([clue])
        return [Remark(tuple(group), self._words_of(group)) for group in groups]

    @property
    def is_plain(self) -> bool:
        """Whether the question says nothing but its clues, so that rewording it loses nothing."""
        rest = self.outline.question
        for remark in self.remarks:
            if span := find_phrase(rest, remark.words):
                rest = f"{rest[: span[0]]} {rest[span[1] :]}"
        return self.asks_for_subject and set(map(fold, keywords(rest))) <= {*_OWN_WORDS, self.noun}

    @property
    def asks_for_subject(self) -> bool:
        return self.outline.answer == self.name

    def numbers_of(self, remark: Remark) -> list[int]:
        return [number for number, one in enumerate(self.outline.clues, 1) if one in remark.clues]

    def adding(self, traits: Sequence[Trait]) -> Self:
        """Add traits in a sentence of their own, leaving the question's words as they are."""
        if not traits:
            return self
        parts = sentences(self.outline.question.strip())
        closing = [parts.pop()] if len(parts) > 1 and parts[-1].endswith("?") else []
        said = f"This {self.noun} {_listed([trait.words for trait in traits])}."
        grown = self._with_clues([*self.outline.clues, *_clues_of(traits)], traits)
        if self.asks_for_subject and not self.outline.question.strip():
            return grown.worded()
        return grown._with_question(" ".join(map(str.strip, (*parts, said, *closing))))

    def swapping(self, remark: Remark, trait: Trait | None) -> Self:
        """Put a trait in the place of a remark or, with None, drop the remark."""
        clues: list[OutlineClue] = []
        for clue in self.outline.clues:
            if clue == remark.clues[0] and trait:
                clues += trait.clues
            elif clue not in remark.clues:
                clues.append(clue)
        question = self.outline.question
        if span := find_phrase(question, remark.words):
            before, after = question[: span[0]], question[span[1] :]
            question = before + trait.words + after if trait else _closed_up(before, after)
        return self._with_clues(clues, [trait] if trait else [])._with_question(question)

    def worded(self) -> Self:
        """Write the question afresh from its clues."""
        if not (remarks := self.remarks):
            raise CannotError("There is no clue to word yet. Add one first.")
        said = [remark.words for remark in sorted(remarks, key=_place_in_a_life)]
        size = len(said) if len(said) <= _MOST_IN_A_SENTENCE else 2
        text = f"This {self.noun} {_listed(said[:size])}."
        for start in range(size, len(said), _MOST_IN_A_SENTENCE):
            more = _listed(said[start : start + _MOST_IN_A_SENTENCE])
            text += f" {self.pronoun.capitalize()} {more}."
        clues = [clue.but(words=_without_subject(clue.words)) for clue in self.outline.clues]
        return self._with_clues(clues, ())._with_question(f"{text} {self._closing()}")

    def _closing(self) -> str:
        if self.asks_for_subject:
            return "What is it called?" if self.pronoun == "it" else f"Who was {self.pronoun}?"
        for sentence in reversed(sentences(self.outline.question)):
            is_bare = not any(find_phrase(sentence, one.words) for one in self.outline.clues)
            if sentence.strip().endswith("?") and is_bare:
                return sentence.strip()
        raise CannotError("End the question with a sentence that only asks, and I will keep it.")

    def _words_of(self, clues: Sequence[OutlineClue]) -> str:
        """Return the stretch of the question that holds these clues, or else their own words."""
        gaps = r"\W+(?:\w+\W+){0,3}?".join(re.escape(clue.words) for clue in clues)
        if found := re.search(gaps, self.outline.question):
            return _without_subject(self._with_its_verb(found[0], clues))
        first, *others = (clue.words for clue in clues)
        joint = " that " if others and others[0].startswith(_FINITE_VERBS) else " "
        return f"{first}{joint}{join_with_and(others)}" if others else first

    def _with_its_verb(self, words: str, own: Sequence[OutlineClue]) -> str:
        """Widen words that are only a name or a date to their clause, if no other clue is in it."""
        others = [clue.words for clue in self.outline.clues if clue not in own]
        for clause in clauses_of(self.outline.question) if _VERBLESS.match(words) else ():
            if words in clause and not any(other in clause for other in others):
                return clause
        return words

    def _with_question(self, question: str) -> Self:
        return replace(self, outline=self.outline.but(question=question))

    def _with_clues(self, clues: Sequence[OutlineClue], traits: Sequence[Trait]) -> Self:
        """Set the clues, add the traits' nodes, and drop the nodes that only lost clues needed."""
        outline = self.outline
        unused = (
            _ends(outline.clues) - _ends(clues) - {self.name, outline.answer, outline.answer_of}
        )
        unused -= {node.name for node in outline.nodes[:1]}
        nodes = {node.name: node for node in outline.nodes if node.name not in unused}
        for node in (node for trait in traits for node in trait.nodes):
            nodes[node.name] = nodes.get(node.name, node).but(named=node.named)
        return replace(self, outline=outline.but(clues=clues, nodes=tuple(nodes.values())))


def _without_subject(words: str) -> str:
    return _SUBJECT.sub("", words)


def _listed(said: Sequence[str]) -> str:
    """Join remarks, with a comma before the last if it could be misread as part of another."""
    if len(said) > 2 or (len(said) > 1 and any(" and " in words for words in said)):
        return f"{', '.join(said[:-1])}, and {said[-1]}"
    return join_with_and(said)


def _clues_of(traits: Iterable[Trait]) -> list[OutlineClue]:
    return [clue for trait in traits for clue in trait.clues]


def _ends(clues: Iterable[OutlineClue]) -> set[str]:
    return {end for clue in clues for end in (clue.about, clue.to)}


def place_of_topic(topic: str) -> int:
    """Return a topic's place in the order in which a life is told."""
    return _ORDER.index(topic if topic in _ORDER else "")


def _place_in_a_life(remark: Remark) -> int:
    return place_of_topic(remark.topic)


def _closed_up(before: str, after: str) -> str:
    """Join the text on either side of a clue that was cut, without its "and" or its comma."""
    if joint := re.search(r"(?:,? and|,) $", before):
        return before[: joint.start()] + after
    if joint := re.match(r"(?:,? and|,) ", after):
        return before + after[joint.end() :]
    return re.sub(r" ?(?:This \w+(?: also)?|She|He|It) \.", "", before + after).strip()
