"""Reads a model's replies to the hardening loop's own prompts. An unclear reply is no proof."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, StrictBool

from authoring.rules.coauthor.edits import Rewording
from authoring.rules.grading.grader import grade
from authoring.rules.text.json_replies import last_object_in
from authoring.rules.text.words import collapse_spaces, fold, name_clues
from schemas.draft import Draft

_MOST_CHARACTERS = 400


class HuntReport(NamedTuple):
    """What a hunt for a second answer found against a draft."""

    second_answers: dict[str, str]
    """Each other answer that fits, with the reason given."""
    objections: tuple[str, ...] = ()


class _Candidate(BaseModel):
    number: int
    why: str
    fits: StrictBool


class _OtherAnswer(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    answer: str
    why: str = ""


class _HuntReply(BaseModel):
    candidates: list[_Candidate]
    other_answers: list[_OtherAnswer]
    unsupported_clues: list[int]
    fair: StrictBool
    natural: StrictBool
    objection: str | None = None


class _Judgement(BaseModel):
    number: int
    verdict: Literal["broader", "other fact", "same"]


class _JudgementReply(BaseModel):
    changes: list[_Judgement]


def read_hunt(text: str, draft: Draft, candidates: Sequence[str]) -> HuntReport | None:
    """Read the reply to a hunt. It is None unless it rules on every candidate, with a reason."""
    if not (reply := last_object_in(text, _HuntReply)):
        return None
    found = {}
    for number, candidate in enumerate(candidates, 1):
        if not (rulings := [one for one in reply.candidates if one.number == number]):
            return None
        if fitting := [one for one in rulings if one.fits]:
            found[candidate] = _shortened(fitting[0].why)
        elif not fold(rulings[0].why):
            return None
    for other in reply.other_answers:
        is_key = grade(draft.question, draft.answers, other.answer) == "correct"
        if fold(other.answer) not in ("", "none", *map(fold, found)) and not is_key:
            found[_shortened(other.answer)] = _shortened(other.why)
    objections = []
    if reply.unsupported_clues:
        objections.append(f"The quotes do not support {name_clues(reply.unsupported_clues)}.")
    if not reply.fair:
        objections.append("The question is not fair.")
    if not reply.natural:
        objections.append("The question does not read naturally.")
    if objections and reply.objection:
        objections[-1] += f" {_shortened(reply.objection)}"
    return HuntReport(found, tuple(objections))


def read_real_changes(text: str, doubts: Sequence[Rewording]) -> list[Rewording] | None:
    """Return the doubts that a reply finds to be real changes, or None if it skips any."""
    if not (reply := last_object_in(text, _JudgementReply)):
        return None
    verdicts = [
        {one.verdict for one in reply.changes if one.number == number}
        for number in range(1, len(doubts) + 1)
    ]
    if not all(verdicts):
        return None
    return [doubt for doubt, said in zip(doubts, verdicts, strict=True) if "same" not in said]


def _shortened(text: str) -> str:
    return collapse_spaces(text)[:_MOST_CHARACTERS]
