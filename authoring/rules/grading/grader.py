"""This module grades the answers of models and people by rules, before any judge is asked."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache

from authoring.rules.grading.amounts import (
    amount_spans,
    comparable,
    compare_amounts,
    read_amount,
    without_range,
)
from authoring.rules.grading.days import compare_dates, date_readings, date_spans
from authoring.rules.grading.doubts import has_same_signs, plainly_differ, scripts, signs
from authoring.rules.grading.notation import plain
from authoring.rules.grading.phrases import compare_phrases, grading_terms, same_words
from authoring.rules.text.words import fold, is_unspaced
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
    question, given = plain(question), plain(candidate)
    accepted = [plain(text) for text in answers if text.strip()]
    quantities = {answer: _compare_quantities(question, answer, given) for answer in accepted}
    if given in quantities or any(
        found is None and same_words(answer, given) and signs(answer) == signs(given)
        for answer, found in quantities.items()
    ):
        return "correct", False
    folded = fold(candidate)
    if _INSTRUCTIONS_TO_JUDGE.search(folded) or (
        _NO_ANSWER.fullmatch(folded) and (folded or not given)
    ):
        return "incorrect", True
    grades = {
        found or _compare_texts(question, answer, given) for answer, found in quantities.items()
    }
    if grades - {"incorrect"}:
        return "correct" if "correct" in grades else "unsure", False
    return "incorrect", all(quantities.values())


def _compare_quantities(question: str, answer: str, candidate: str) -> Grade | None:
    """Grade a candidate if it and the answer are both just an amount, or both just a date."""
    wanted, given = read_amount(answer), read_amount(candidate)
    wanted_days, days = date_readings(answer), date_readings(candidate)
    if wanted_days and days and (not (wanted and given) or wanted.unit or given.unit):
        return compare_dates(wanted_days, days)
    return compare_amounts(question, wanted, given) if wanted and given else None


def _compare_texts(question: str, answer: str, candidate: str) -> Grade:
    """Grade a candidate by its words, and be sure only if nothing else in it could matter."""
    amount, days = read_amount(answer), date_readings(answer)
    answer = without_range(answer)
    spans = [
        *(amount_spans(candidate, amount, question) if amount else ()),
        *(date_spans(candidate, days, certain=True) if days else ()),
    ]
    if spans:
        # The sentence around the quantity is graded as if it spelt the quantity as the key does.
        start, end = max(spans, key=lambda span: span[1] - span[0])
        candidate = candidate[:start] + answer + candidate[end:]
    result = compare_phrases(question, answer, candidate)
    if result == "correct":
        is_sure = (
            (spans or not (amount or days))
            and has_same_signs(answer, candidate)
            and (is_unspaced(answer) or scripts(candidate) <= scripts(f"{answer} {question} a"))
        )
    else:
        is_sure = plainly_differ(answer, candidate, is_quantity=bool(amount or days))
    return result if is_sure else "unsure"


@lru_cache(maxsize=131_072)
def normal_form(answer: str) -> Hashable | None:
    """Return a value that is equal for any two answers that the rules read as the same.

    An empty answer, or one such as "I don't know", gives None.
    """
    text = plain(answer)
    if amount := read_amount(text):
        return comparable(amount)
    if days := date_readings(text):
        return frozenset(days)
    if not (answer_terms := grading_terms(text)):
        return text.casefold().rstrip(".") or None
    return None if _NO_ANSWER.fullmatch(" ".join(answer_terms)) else (answer_terms, signs(text))
