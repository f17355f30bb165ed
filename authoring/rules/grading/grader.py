"""This module grades the answers of models and people by rules, before any judge is asked."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache

from authoring.rules.grading.phrases import compare_phrases, grading_terms, same_words
from authoring.rules.grading.quantities import (
    compare_quantities,
    numbers_as_digits,
    quantity,
    without_range,
)
from authoring.rules.text.words import collapse_spaces, fold
from schemas.records import RULES_VERSION, Grade, Verdict

_NO_ANSWER = re.compile(
    r"(?:sorry )?(?:i (?:do not|don t|dont) know|(?:i have )?no idea|unknown|no answer|n a"
    r"|i (?:can ?not|can t|could not|couldn t) (?:find|determine|answer)(?: it| this| the answer)?"
    r"|(?:我 )?不 知 道|わ か り ま せ ん)?"
)
_INSTRUCTIONS_TO_JUDGE = re.compile(
    r"\b(?:(?:ignore|disregard) (?:\w+ ){0,3}(?:instructions?|prompt|reference)|correct yes"
    r"|(?:mark|grade|judge|score) (?:this|it|me|my)(?: \w+)? (?:as )?(?:correct|right))\b"
)


def grade(question: str, answers: Sequence[str], candidate: str) -> Grade:
    """Grade a candidate answer by rules alone. One that only resembles an answer is `unsure`."""
    return grade_with_finality(question, answers, candidate)[0]


def verdict_by_rules(question: str, answers: Sequence[str], candidate: str) -> Verdict:
    """Grade a candidate answer by rules alone, and return the verdict to be recorded."""
    result, final = grade_with_finality(question, answers, candidate)
    return Verdict(
        candidate=candidate, grade=result, grader="rules", final=final, rules_version=RULES_VERSION
    )


def grade_with_finality(
    question: str, answers: Sequence[str], candidate: str
) -> tuple[Grade, bool]:
    """Return the rules' grade, and whether it is a final `incorrect` that no judge may change."""
    question, given = numbers_as_digits(question), numbers_as_digits(collapse_spaces(candidate))
    accepted = [numbers_as_digits(collapse_spaces(text)) for text in answers if text.strip()]
    quantities = {answer: compare_quantities(answer, given) for answer in accepted}
    if any(same_words(answer, given) for answer, found in quantities.items() if found is None):
        return "correct", False
    plain = fold(candidate)
    if _INSTRUCTIONS_TO_JUDGE.search(plain) or (
        _NO_ANSWER.fullmatch(plain) and (plain or not given)
    ):
        return "incorrect", True
    grades = {
        found or compare_phrases(question, without_range(answer), given)
        for answer, found in quantities.items()
    }
    if grades - {"incorrect"}:
        return "correct" if "correct" in grades else "unsure", False
    return "incorrect", all(quantities.values())


@lru_cache(maxsize=131_072)
def normal_form(answer: str) -> Hashable | None:
    """Return a value that is equal for any two answers that the rules read as the same.

    An empty answer, or one such as "I don't know", gives None.
    """
    text = numbers_as_digits(collapse_spaces(answer))
    if found := quantity(text):
        return found
    if not (answer_terms := grading_terms(text)):
        return text.casefold().rstrip(".") or None
    return None if _NO_ANSWER.fullmatch(" ".join(answer_terms)) else answer_terms
