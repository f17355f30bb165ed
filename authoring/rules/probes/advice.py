"""The results of probes in plain words, and the weakest point that they show."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from authoring.rules.probes.results import ProbeResult
from authoring.rules.text.words import join_with_and, name_clues
from schemas.trail import Node

_SWAP = "swap it for one from a source beyond Wikipedia"
_NO_SYNONYMS = "Synonyms will not help."
_MOST_OTHERS = 3


class WeakPoint(NamedTuple):
    """What most needs mending, with what to do about it."""

    text: str
    part: str
    """The id of the clue or node that it is about."""
    broaden: tuple[int, ...] = ()
    """The numbers of the clues of which one should be broadened, if that is the advice."""


def subject_in_words(result: ProbeResult) -> str:
    """Say what a probe is about, such as "Clue 3" or "From Olaf Berg to Ada Lind"."""
    probe = result.probe
    if probe.kind == "clue":
        return f"Clue {probe.numbers[0]}"
    if probe.kind == "evidence":
        return "The evidence"
    assert probe.asked
    if probe.given:
        return f"From {probe.given.label} to {probe.asked.label}"
    return f"All that is said of {probe.asked.label}"


def result_in_words(result: ProbeResult) -> str:
    """Say in a few words what a probe showed."""
    if not result.is_answered:
        return result.outcome
    if result.probe.kind == "evidence":
        is_right = result.outcome == "named"
        return "the quotes lead to the answer" if is_right else "the quotes led elsewhere"
    if result.probe.kind == "link":
        is_known = result.outcome != "not named"
        return "the model knows this link" if is_known else "it must look this up"
    if result.guessed:
        return f"gives {_names((*result.guessed, *result.listed))} away"
    if result.listed:
        return f"{_names(result.listed)} among its guesses"
    return "holds a hidden name" if result.probe.is_masked else "broad"


def giveaways_in_brief(results: Sequence[ProbeResult]) -> str:
    """Say in one sentence which clues gave a name away. It is empty if no probe has a result."""
    if not any(result.is_answered for result in results):
        return ""
    found: dict[tuple[int, ...], str] = {}
    for result in results:
        if result.probe.seeks_giveaway and (result.guessed or result.listed):
            what = _names(result.guessed) if result.guessed else "a near guess"
            found.setdefault(
                result.probe.numbers, f"{what} from {name_clues(result.probe.numbers)}"
            )
    due = sum(result.is_due for result in results)
    gaps = f" ({due} without a result)" if due else ""
    return f"Probes got {'; '.join(found.values()) or 'no giveaway'}{gaps}."


def remark_on(result: ProbeResult) -> str:
    """Say what else the reply named, or why there is none, and whether a name was masked."""
    others = "; ".join(result.others[:_MOST_OTHERS])
    also = "also " if result.guessed or result.listed else ""
    remarks = (
        result.reason,
        f"It {also}named {others}." if others else "",
        "A hidden name in its words was masked." if result.probe.is_masked else "",
    )
    return " ".join(filter(None, remarks))


def weakest_point(results: Sequence[ProbeResult]) -> WeakPoint | None:
    """Return the most pressing thing that the probes found, or None if they found nothing."""

    def having(kind: str, *outcomes: str) -> list[ProbeResult]:
        found = [one for one in results if one.probe.kind == kind and one.outcome in outcomes]
        return sorted(found, key=_how_telling, reverse=True)

    if found := having("clue", "named"):
        probe = found[0].probe
        text = (
            f"A model names {_names(found[0].guessed)} from clue {probe.numbers[0]} alone. "
            f"Broaden it, or {_SWAP}. {_NO_SYNONYMS}"
        )
        return WeakPoint(text, probe.part, probe.numbers)
    if found := having("node", "named"):
        return _weak_node(found[0], having("clue", "listed"))
    if found := having("evidence", "not named", "listed"):
        assert found[0].reply
        text = (
            f"Given your quotes, a model answers “{found[0].reply.answer[:80]}”. Check that they "
            "lead to your answer, and to no other."
        )
        return WeakPoint(text, found[0].probe.part)
    links = [one for one in results if one.probe.kind == "link" and one.outcome != "skipped"]
    if links and len(having("link", "named", "listed")) == len(links):
        text = (
            "The model knows every link that it was asked, so one recognised clue may solve it. "
            "Rest a link, or the answer, on a source beyond Wikipedia."
        )
        return WeakPoint(text, links[-1].probe.part)
    if found := having("clue", "listed") or having("node", "listed"):
        text = (
            f"A model has {_names(found[0].listed)} among its guesses for "
            f"{name_clues(found[0].probe.numbers)}. Broaden "
            f"{'it' if len(found[0].probe.numbers) == 1 else 'one'}, or {_SWAP}. {_NO_SYNONYMS}"
        )
        return WeakPoint(text, found[0].probe.part, found[0].probe.numbers)
    return None


def _weak_node(result: ProbeResult, close_clues: Sequence[ProbeResult]) -> WeakPoint:
    """Advise on a node that its clues name together, starting from one that came close alone."""
    numbers = result.probe.numbers
    close = next((one.probe for one in close_clues if one.probe.numbers[0] in numbers), None)
    if len(numbers) == 1:
        how, which = "and the words around it", "that clue"
    else:
        how = "together"
        which = f"clue {close.numbers[0]}" if close else "the most telling one"
    text = (
        f"A model names {_names(result.guessed)} from {name_clues(numbers)} {how}. "
        f"Broaden {which}, or {_SWAP}. {_NO_SYNONYMS}"
    )
    weakest = close or result.probe
    return WeakPoint(text, weakest.part, weakest.numbers)


def _how_telling(result: ProbeResult) -> tuple[int, float]:
    """Rank a result by how many hidden things its reply named, and then by its confidence."""
    confidence = result.reply.confidence if result.reply else None
    return len(result.guessed) + len(result.listed), confidence or 0


def _names(nodes: Iterable[Node]) -> str:
    return join_with_and([node.label for node in nodes])
