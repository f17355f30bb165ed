"""How the rest of Backtrail treats each kind of record in `schemas/records.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from schemas import records

THE_JUDGE = "the judge"
AGENTS_ENGINE = "the agent's search engine"


@dataclass(frozen=True, kw_only=True)
class RecordKind:
    """The decisions that every kind of record needs. None has a default, so none is overlooked."""

    is_check: bool
    """Whether the record says something about the question, and so counts once a lead accepts an
    import. Records that only ran another workspace's queues and rounds do not."""
    starts_checking: bool
    """Whether the record takes a question out of the `draft` stage."""
    in_team_figures: bool
    """Whether the record is loaded when people's work on a set is counted."""
    shown_to: Callable[[Any], list[str]]
    """The function that lists the outside services that a record says were shown the question."""


def kind_of(body: records.Body) -> RecordKind:
    return RECORD_KINDS[type(body)]


def _nobody(body: records.Body) -> list[str]:
    return []


def _solver(body: records.Reply | records.Guess) -> list[str]:
    services = [body.solver.model or f"{body.solver.name} (by hand)"]
    if body.solver.mode == "agent":
        services.append(AGENTS_ENGINE)
    return services


def _engines(body: records.ResultsPage) -> list[str]:
    page = body.page
    if page is None:
        return ["the search engine"]
    # An engine that refused was still sent the search.
    refused = page.degraded if page.backend else ()
    return [*(page.but(backend=name).engine_label for name in refused), page.engine_label]


def _judge(body: records.Support) -> list[str]:
    return [THE_JUDGE]


def _grader(body: records.Verdict) -> list[str]:
    return [THE_JUDGE] if body.grader == "judge" else []


def _named(body: records.Sent) -> list[str]:
    return [body.service]


RECORD_KINDS: dict[type[records.Body], RecordKind] = {
    records.Reply: RecordKind(
        is_check=True, starts_checking=True, in_team_figures=False, shown_to=_solver
    ),
    records.ReverseTest: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Sent: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_named
    ),
    records.Guess: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_solver
    ),
    records.ResultsPage: RecordKind(
        is_check=True, starts_checking=True, in_team_figures=False, shown_to=_engines
    ),
    records.ClockStart: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Attempt: RecordKind(
        is_check=True, starts_checking=True, in_team_figures=True, shown_to=_nobody
    ),
    records.Tally: RecordKind(
        is_check=True, starts_checking=True, in_team_figures=False, shown_to=_nobody
    ),
    records.Verdict: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=True, shown_to=_grader
    ),
    records.Support: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_judge
    ),
    records.Tick: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Recheck: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Submission: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Vote: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=True, shown_to=_nobody
    ),
    records.PassVerdict: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=True, shown_to=_nobody
    ),
    records.Assignment: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Hunt: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Dismissal: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Waiver: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Rival: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Ruling: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Carry: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=True, shown_to=_nobody
    ),
    records.Arrival: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.History: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Acceptance: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
    records.Retirement: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_nobody
    ),
}
