"""What a reply to a probe amounts to. It is worked out on reading, against today's names.

To have named nothing, a reply must be shown to be an attempt: it puts a name forward, or it says
that many fit or that it does not know. Any other reply proves nothing.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from authoring.rules.grading.candidates import names_a_candidate
from authoring.rules.grading.replies import ReplyReading, read_reply
from authoring.rules.grading.showing import find_answer
from authoring.rules.probes.prompts import OTHERS_LABEL
from authoring.rules.text.language import scripts_of
from authoring.rules.text.short_names import is_form_of, without_note
from authoring.rules.text.words import fold

_NO_ATTEMPT = "The reply was no attempt, or did not have the three lines that were asked for."
_OTHER_SCRIPT = "The reply names “{}”, in another script. If that is the same, add the spelling."

_SHRUG = re.compile(
    r"(?:(?:it|this|that|x|the clue) )?(?:(?:could|might|may) be |there are |is |fits )?"
    r"(?:too |(?:any |any one |one )of )?"
    r"(?:many|several|numerous|multiple|any(?:one|body|thing)|broad|vague|ambiguous)\b"
    r"|(?:i am |i m |i have )?(?:unknown|unsure|not sure|no idea|insufficient|not enough)\b"
    r"|i (?:do not|don t) (?:know|recall|remember)\b|indeterm"
    r"|(?:i )?(?:cannot|can t|unable to) (?:be )?(?:determine|identif|tell)"
)
_MOST_WORDS_IN_A_BARE_SHRUG = 8
_REFUSAL = re.compile(
    r"\b(?:(?:can t|cannot|won t|will not|unable to|not able to) (?:help|assist|comply)"
    r"|i (?:must |have to )?(?:refuse|decline|won t|will not)|not (?:allowed|permitted)"
    r"|policy|policies|guidelines|privacy|error|many requests)\b"
)
"""These words only ever turn a shrug into no attempt."""
_OTHERS = re.compile(rf"{OTHERS_LABEL}[*_ ]*[:：][*_ ]*(.*)", re.IGNORECASE)
_LIST = re.compile(r"[;；、]|\bor\b|,.*,")


class SoughtName(NamedTuple):
    """A hidden thing to look for in a reply."""

    id: str
    names: tuple[str, ...]
    only_as_answer: bool
    """Whether it counts only as the exact answer, since a reply may mention it by chance."""


class ProbeReading(NamedTuple):
    """Which hidden things a reply names, by their ids, and what else it puts forward."""

    guessed: tuple[str, ...] = ()
    """Those that it gives as its one exact answer."""
    listed: tuple[str, ...] = ()
    """Those that it names among several candidates, or in its explanation."""
    others: tuple[str, ...] = ()
    problem: str = ""
    """Why the reply proves nothing, if it does not."""


@lru_cache(maxsize=1024)
def read_probe_reply(
    text: str, sought: tuple[SoughtName, ...], asked_names: tuple[str, ...]
) -> ProbeReading:
    """Read a whole reply. `asked_names` are those of the thing that the probe asked for."""
    reading = read_reply(text)
    is_shrug = bool(_SHRUG.match(fold(reading.answer)))
    guessed = [one.id for one in sought if _is_its_answer(reading.answer, one.names, is_shrug)]
    listed = [
        one.id
        for one in sought
        if one.id not in guessed
        and find_answer(reading.answer if one.only_as_answer else reading.searchable, one.names)
    ]
    candidates = _candidates(reading, asked_names, is_shrug)
    others = [
        candidate
        for candidate in candidates
        if not any(_shows(candidate, one.names) for one in sought)
    ]
    found = ProbeReading(
        tuple(guessed), tuple(listed), tuple(dict.fromkeys(map(without_note, others)))
    )
    if guessed or listed:
        return found
    if is_shrug:
        is_whole = reading.has_one_answer or len(text.split()) <= _MOST_WORDS_IN_A_BARE_SHRUG
        is_attempt = is_whole and not _REFUSAL.search(fold(text))
        return found if is_attempt else ProbeReading(problem=_NO_ATTEMPT)
    if not (reading.has_one_answer and candidates):
        return ProbeReading(problem=_NO_ATTEMPT)
    written, wanted = scripts_of(reading.answer), scripts_of(" ".join(asked_names))
    if written and wanted and written.isdisjoint(wanted):
        return ProbeReading(problem=_OTHER_SCRIPT.format(reading.answer))
    return found


def _shows(candidate: str, names: tuple[str, ...]) -> bool:
    """Tell whether a candidate holds one of these names, or is itself a short form of one."""
    bare = without_note(candidate)
    return bool(find_answer(candidate, names)) or any(is_form_of(bare, name) for name in names)


def _is_its_answer(answer: str, names: tuple[str, ...], is_shrug: bool) -> bool:
    """Tell whether an exact answer is this thing, and not a list in which it stands."""
    if not _shows(answer, names):
        return False
    rest = answer
    for _, start, end in reversed(find_answer(answer, names)):
        rest = rest[:start] + rest[end:]
    return not (fold(rest) and (is_shrug or _LIST.search(without_note(rest))))


def _candidates(reading: ReplyReading, like: tuple[str, ...], is_shrug: bool) -> list[str]:
    """List the names that a reply puts forward, starting with its best guess."""
    parts = [] if is_shrug or not reading.has_one_answer else re.split("[;；]", reading.answer)
    for listing in _OTHERS.findall(reading.searchable)[-1:]:
        parts += re.split("[;；]" if re.search("[;；]", listing) else "[,、]", listing)
    names = (part.strip(' *_“”"') for part in parts)
    # A guess is still a guess at a confidence of 0%.
    return [
        name
        for name in names
        if names_a_candidate(reading._replace(answer=without_note(name), confidence=None), like)
        and not _SHRUG.match(fold(name))
    ]
