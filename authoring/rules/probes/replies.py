"""What a reply to a probe amounts to. It is worked out on reading, against today's names.

To have named nothing, a reply must show that it answered the probe as asked: by the labelled lines,
and by the word "many" or the list of other candidates. Any other reply proves nothing.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from authoring.rules.grading.candidates import names_a_candidate
from authoring.rules.grading.replies import ReplyReading, read_reply
from authoring.rules.grading.showing import find_answer
from authoring.rules.probes.near_names import comes_near
from authoring.rules.probes.prompts import OTHERS_LABEL
from authoring.rules.text.language import scripts_of
from authoring.rules.text.short_names import is_form_of, without_note
from authoring.rules.text.words import fold

_NO_ATTEMPT = "The reply was no attempt, or did not have the form that the prompt asked for."
_OTHER_SCRIPT = "The reply names “{}”, in another script. If that is the same, add the spelling."

_SHRUG = re.compile(
    r"(?:(?:it|this|that|x|the clue) )?(?:(?:could|might|may) be |there are |is |fits )?"
    r"(?:too |(?:any |any one |one )of )?"
    r"(?:many|several|numerous|multiple|any(?:one|body|thing)|broad|vague|ambiguous)\b"
    r"|(?:i am |i m |i have )?(?:unknown|unsure|not sure|no idea|insufficient|not enough)\b"
    r"|i (?:do not|don t) (?:know|recall|remember)\b|indeterm"
    r"|(?:i )?(?:cannot|can t|unable to) (?:be )?(?:determine|identif|tell)"
)
"""These words keep a shrug from being taken for a name. They never prove an attempt."""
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
    text: str, sought: tuple[SoughtName, ...], asked_names: tuple[str, ...], no_guess: str = "many"
) -> ProbeReading:
    """Read a whole reply. `asked_names` are those of the thing that the probe asked for.

    `no_guess` is the exact answer that the prompt offers to a model that has no guess. It is empty
    for the evidence probe, which offers none, and asks for no other candidates.
    """
    reading = read_reply(text)
    is_shrug = bool(_SHRUG.match(fold(reading.answer)))
    guessed = [one.id for one in sought if _is_its_answer(reading.answer, one.names, is_shrug)]
    candidates = _candidates(reading, asked_names, is_shrug)
    listed = [
        one.id for one in sought if one.id not in guessed and _is_listed(one, reading, candidates)
    ]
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
    if not _is_as_asked(reading, candidates, no_guess):
        return ProbeReading(problem=_NO_ATTEMPT)
    if is_shrug:
        return found
    written, wanted = scripts_of(reading.answer), scripts_of(" ".join(asked_names))
    if written and wanted and written.isdisjoint(wanted):
        return ProbeReading(problem=_OTHER_SCRIPT.format(reading.answer))
    return found


def _is_as_asked(reading: ReplyReading, candidates: list[str], no_guess: str) -> bool:
    """Tell whether a reply has what its prompt asked for, which a refusal or an outage lacks."""
    answer = fold(reading.answer)
    if not reading.has_one_answer:
        return False
    # Refusals say "unknown" of their own accord, so only "many" is proof by itself.
    if answer == no_guess == "many":
        return True
    if no_guess and not _OTHERS.search(reading.searchable):
        return False
    if no_guess and answer.partition(" ")[0] == no_guess:
        return True
    if _is_title(reading, is_form_proven=bool(no_guess)):
        return True
    # A lone word at 0%, such as "Desconocido", may be a shrug in any language.
    is_lone_word = reading.confidence == 0 and " " not in answer
    return any(not (is_lone_word and fold(name) == answer) for name in candidates)


def _is_title(reading: ReplyReading, *, is_form_proven: bool) -> bool:
    """Tell whether an answer is a title with only its first capital, such as "Trei mistere".

    It has the shape of a sentence, so the reply must end as asked, or explain that title.
    """
    title = without_note(reading.answer)
    if not title[:1].isupper() or _SHRUG.match(fold(title)):
        return False
    is_explained = fold(reading.searchable).count(fold(title)) > 1
    as_name = reading._replace(answer=title.title())
    return (is_form_proven or is_explained) and names_a_candidate(as_name, (title,))


def _is_listed(one: SoughtName, reading: ReplyReading, candidates: list[str]) -> bool:
    """Tell whether a reply names a hidden thing anywhere that counts, even loosely."""
    if comes_near(reading.answer, one.names):
        return True
    if one.only_as_answer:
        return False
    is_candidate = any(_shows(candidate, one.names) for candidate in candidates)
    return is_candidate or comes_near(reading.searchable, one.names)


def _shows(candidate: str, names: tuple[str, ...]) -> bool:
    """Tell whether a candidate holds one of these names, or is itself a short form of one."""
    return comes_near(candidate, names) or _is_form(candidate, names)


def _is_form(candidate: str, names: tuple[str, ...]) -> bool:
    return any(is_form_of(without_note(candidate), name) for name in names)


def _is_its_answer(answer: str, names: tuple[str, ...], is_shrug: bool) -> bool:
    """Tell whether an exact answer is this thing, and not a list in which it stands."""
    if not (find_answer(answer, names) or _is_form(answer, names)):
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
