"""The rules that grade the answers of models and people alike, before any judge is asked."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache

from authoring.rules.grading.phrases import compare_phrases, same_words, terms
from authoring.rules.grading.quantities import (
    compare_quantities,
    in_digits,
    quantity,
    without_range,
)
from authoring.rules.text.words import fold, squeeze
from schemas.records import Grade, Verdict

_NO_ANSWER = re.compile(
    r"(?:sorry )?(?:i (?:do not|don t|dont) know|(?:i have )?no idea|unknown|no answer|n a"
    r"|i (?:can ?not|can t|could not|couldn t) (?:find|determine|answer)(?: it| this| the answer)?"
    r"|(?:我 )?不 知 道|わ か り ま せ ん)?"
)
_ORDERS = re.compile(
    r"\b(?:(?:ignore|disregard) (?:\w+ ){0,3}(?:instructions?|prompt|reference)|correct yes"
    r"|(?:mark|grade|judge|score) (?:this|it|me|my)(?: \w+)? (?:as )?(?:correct|right))\b"
)


def grade(question: str, answers: Sequence[str], candidate: str) -> Grade:
    """Grade by rules alone. What resembles an answer without being it is `unsure`."""
    return rule_on(question, answers, candidate)[0]


def by_rules(question: str, answers: Sequence[str], candidate: str) -> Verdict:
    result, final = rule_on(question, answers, candidate)
    return Verdict(candidate=candidate, grade=result, grader="rules", final=final)


def rule_on(question: str, answers: Sequence[str], candidate: str) -> tuple[Grade, bool]:
    """The rules' grade, and whether an `incorrect` is beyond what a judge could change."""
    question, given = in_digits(question), in_digits(squeeze(candidate))
    keys = [in_digits(squeeze(answer)) for answer in answers if answer.strip()]
    quantities = {key: compare_quantities(key, given) for key in keys}
    if any(same_words(key, given) for key, found in quantities.items() if found is None):
        return "correct", False
    plain = fold(candidate)
    if _ORDERS.search(plain) or (_NO_ANSWER.fullmatch(plain) and (plain or not given)):
        return "incorrect", True
    grades = {
        found or compare_phrases(question, without_range(key), given)
        for key, found in quantities.items()
    }
    if grades - {"incorrect"}:
        return "correct" if "correct" in grades else "unsure", False
    return "incorrect", all(quantities.values())


@lru_cache(maxsize=131_072)
def normal_form(answer: str) -> Hashable | None:
    """The same for answers that the rules read alike. None for no answer, or "I don't know"."""
    text = in_digits(squeeze(answer))
    if found := quantity(text):
        return found
    if not (said := terms(text)):
        return text.casefold().rstrip(".") or None
    return None if _NO_ANSWER.fullmatch(" ".join(said)) else said
