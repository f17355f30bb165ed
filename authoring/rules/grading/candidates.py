"""Deciding what is graded for a reply: its answer alone, or the whole of it.

The rules may grade a reply by its answer in two cases. The answer is right. Or the reply is well
formed, names a candidate, and shows the key nowhere. Any other reply must be read whole by the
judge or a person, because it may be a right answer in disguise, a refusal or an error.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from authoring.rules.grading.grader import grade
from authoring.rules.grading.notation import plain
from authoring.rules.grading.replies import ReplyReading, is_blank, read_reply
from authoring.rules.grading.showing import find_answer
from authoring.rules.text.short_names import PARTICLES
from authoring.rules.text.words import COMMON_WORDS, fold, is_unspaced
from schemas.records import Reply

_MOST_WORDS = 12
_MOST_UNSPACED_CHARACTERS = 20
_PLACEHOLDER_NUMBERS = ("0", "00", "0000", "-1")
_PLACEHOLDER_WORDS = (
    r"none|null|nil|n a|na|tbd|idk|withh\w+|redacted|pending|answer"
    r"|un(?:known|available|sure|clear|certain|determin\w+|answer\w+|identif\w+|disclosed)"
)
_PLACEHOLDER = re.compile(
    rf"{_PLACEHOLDER_WORDS}|nan|t ?b ?[acd]|to ?do|fixme|xxx+|undefined|placeholder|no answer"
    r"|not (?:available|applicable|known)|to be (?:added|announced|confirmed|decided|determined)"
)
_NAMES_NOTHING = re.compile(
    rf"^i\b|\b(?:{_PLACEHOLDER_WORDS}|we|you|no|not|nobody|nothing|sorry|please|cannot|can t|unable"
    r"|in(?:sufficient|determinate|conclusive)|refus\w+|declin\w+|den(?:y|ied)"
    r"|blocked|filtered|restricted|error|fail\w+|timeout|limit|busy|searching)\b"
    r"|[不无無未没沒拒歉误誤]|な い|ま せ ん"
)
"""These words give a second reason to send a reply to be read. They never make one a miss."""


class Candidate(NamedTuple):
    """The text that a verdict is about, and the reply that a judge or a person is shown for it."""

    text: str
    reply: str = ""
    """The whole reply. It is empty for an answer that came alone, as a person's does."""
    is_whole_reply: bool = False
    """Whether `text` is the whole reply, which the rules cannot grade."""

    def whole(self) -> "Candidate":
        """Return the candidate that has the whole of this one's reply graded."""
        text = self.reply or self.text
        return Candidate(text, text, is_whole_reply=True)


def candidate_of(question: str, answers: tuple[str, ...], reply: Reply) -> Candidate | None:
    """Return what must be graded for a reply, or None if it failed and cannot be a solve."""
    if not reply.text or _is_old_top_hit(reply):
        return Candidate(reply.answer) if reply.answer else None
    if is_blank(reply.text):
        return None
    candidate = _candidate_in(question, answers, reply.text)
    if reply.problem and (candidate.is_whole_reply or not reply.answer):
        # It may have been cut off in the middle of a guess, so the rules do not call it right.
        shows_key = find_answer(reply.text, answers)
        return Candidate(reply.text, reply.text, is_whole_reply=True) if shows_key else None
    return candidate


def _is_old_top_hit(reply: Reply) -> bool:
    """Tell whether practice's stand-in gave a hit's title in 0.1.0, when it stated no confidence.

    Such a reply hides nothing beyond its answer, and practice has no judge to read it whole.
    """
    is_stand_in = reply.solver.model.startswith("stand-in:") and reply.rules_version == 1
    return is_stand_in and any(call.urls for call in reply.trace)


@lru_cache(maxsize=4096)
def _candidate_in(question: str, answers: tuple[str, ...], text: str) -> Candidate:
    reading = read_reply(text)
    if reading.answer and grade(question, answers, reading.answer) == "correct":
        return Candidate(reading.answer, text)
    if reading.is_well_formed and _offers_only_its_answer(reading, answers):
        return Candidate(reading.answer, text)
    return Candidate(text, text, is_whole_reply=True)


def keeps_old_verdict(reply: str, answers: tuple[str, ...], grade: str, grader: str) -> bool:
    """Say whether a verdict of release 0.1.0 on a reply's answer also settles the whole reply.

    A person's does, and so does any solve. The judge saw only the answer, and was never asked if
    that was an attempt. So its miss stands only where the rules can see as much for themselves.
    """
    if grader == "judge" and grade == "incorrect":
        reading = read_reply(reply)
        return reading.has_one_answer and _offers_only_its_answer(reading, answers)
    return grader == "person" or (grader == "judge" and grade == "correct")


def _offers_only_its_answer(reading: ReplyReading, answers: tuple[str, ...]) -> bool:
    """Tell whether a reply puts a whole candidate forward, and shows the key nowhere."""
    return (
        names_a_candidate(reading, answers)
        and not _may_be_cut_short(reading, answers)
        and not find_answer(reading.searchable, answers)
    )


def is_placeholder(answer: str) -> bool:
    """Tell whether a whole answer is a word such as "TBD", which stands in for a missing one.

    It may still be a real name, as "Null" and "Nan" are, so this is only a reason to look.
    """
    return bool(_PLACEHOLDER.fullmatch(fold(answer)))


def names_a_candidate(reading: ReplyReading, answers: tuple[str, ...]) -> bool:
    """Tell whether an answer has the shape of a name, a number or a date, and is put forward.

    The shape is the evidence: a refusal or a shrug is a sentence, or comes with no confidence.
    """
    answer = reading.answer.rstrip(".。")
    if reading.confidence == 0 or _NAMES_NOTHING.search(fold(answer)):
        return False
    if answer in _PLACEHOLDER_NUMBERS or is_placeholder(answer):
        return False
    if is_unspaced(answer):
        return len(answer) <= _MOST_UNSPACED_CHARACTERS and not re.search("[，。！？]", answer)
    parts = re.findall(r"\w[\w'’.-]*", answer)
    if not parts or len(parts) > _MOST_WORDS or answer[0] in "[(<{" or answer[-1] in "?!…:,":
        return False
    uncapitalised = [word for word in parts if not (word[0].isupper() or word[0].isdigit())]
    if parts[0][0].isdigit():
        return len(uncapitalised) <= 2  # These are its unit, as in "12 square metres".
    if len(uncapitalised) == len(parts):
        # Without capitals there is no sign of a name, so only a short answer will do, and one in
        # lower case only if the key is too, or if it is a number in words.
        is_like_key = not answer.islower() or answers[0].islower() or plain(answer)[0].isdigit()
        return len(parts) <= 2 and is_like_key
    return all(fold(word) in COMMON_WORDS | PARTICLES for word in uncapitalised)


def _may_be_cut_short(reading: ReplyReading, answers: tuple[str, ...]) -> bool:
    """Tell whether a reply ends in what could be the start of the key."""
    start = fold(reading.answer)
    return reading.confidence is None and any(fold(key).startswith(start) for key in answers)
