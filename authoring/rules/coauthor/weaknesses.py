"""What a draft's records show to give way, in words that the co-author can act on."""

from collections.abc import Sequence

from authoring.rules.gate.case import Case
from authoring.rules.probes.advice import weakest_point
from authoring.rules.probes.results import ProbeResult
from authoring.rules.text.words import collapse_spaces, join_with_and
from authoring.rules.tracing.solves import solve_by_model, solves_of
from schemas.hardening import Weakness
from schemas.records import Reply

TOO_EASY = ("giveaway", "memory", "search")
"""The kinds of weakness that make a question easy. The others make it unsound."""
_MOST_CHARACTERS_OF_REPLY = 1200
_POINTS_OF_CONFIDENCE = 25
"""A solver's confidence is rough, so only a fall into a lower band this wide is a gain."""


def weakness_in_evidence(results: Sequence[ProbeResult]) -> Weakness | None:
    """Return the weakness of a draft whose quotes are shown not to lead a model to its answer."""
    for result in results:
        if result.probe.kind != "evidence":
            continue
        if result.outcome == "skipped":
            return Weakness(kind="evidence", text=f"{result.reason} Cite each clue.")
        if point := weakest_point([result]):
            return Weakness(kind="evidence", text=point.text, detail=_what_it_said(result.reply))
    return None


def weakness_in_probes(results: Sequence[ProbeResult]) -> Weakness | None:
    """Return what the probes gave away outright. To be among a model's guesses is not enough."""
    named = [one for one in results if one.probe.seeks_giveaway and one.outcome == "named"]
    links = [one for one in results if one.probe.kind == "link" and one.outcome != "skipped"]
    knows_every_link = bool(links) and all(one.outcome == "named" for one in links)
    if not (named or knows_every_link):
        return None
    point = weakest_point([one for one in results if one.probe.kind != "evidence"])
    assert point
    replies = {one.probe.prompt: one for one in named or links}.values()
    detail = "\n".join(
        f"Shown only {join_with_and([f'“{words}”' for words in one.probe.words])}: "
        f"{_what_it_said(one.reply)}"
        for one in replies
    )
    return Weakness(kind="giveaway", text=point.text, detail=detail, resistance=-len(named))


def weakness_in_solves(case: Case) -> Weakness | None:
    """Return the easiest solve that is on record for the case's wording, whoever asked for it."""
    solved = [reply for reply in case.replies if case.outcome(reply) == "solved"]
    if solved:
        reply = min(solved, key=lambda one: (one.solver.mode != "closed-book", len(one.trace)))
        solve = solve_by_model(case.draft, reply)
        text = " ".join([solve.headline, *(step.sentence for step in solve.steps)])
        detail = _what_it_said(reply)
        if reply.solver.mode != "closed-book":
            return Weakness(kind="search", text=text, detail=detail, resistance=len(reply.trace))
        doubt = 0 if reply.confidence is None else int(100 - reply.confidence)
        resistance = doubt // _POINTS_OF_CONFIDENCE
        return Weakness(kind="memory", text=text, detail=detail, resistance=resistance)
    for solve in solves_of(case, quotes_people=False):
        text = " ".join([solve.headline, *(step.sentence for step in solve.steps)])
        return Weakness(kind="search", text=text)
    return None


def _what_it_said(reply: Reply | None) -> str:
    text = collapse_spaces(reply.text) if reply else ""
    if len(text) > _MOST_CHARACTERS_OF_REPLY:
        text = f"…{text[-_MOST_CHARACTERS_OF_REPLY:]}"  # Its conclusion is at the end.
    return f"It said: “{text}”" if text else ""
