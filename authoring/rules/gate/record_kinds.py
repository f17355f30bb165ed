"""This module declares how the rest of Backtrail treats each kind of record in `schemas/`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from schemas import grid, records
from schemas.hardening import HardeningStep

THE_JUDGE = "the judge"
AGENTS_ENGINE = "the agent's search engine"


@dataclass(frozen=True, kw_only=True)
class RecordKind:
    """How the rest of Backtrail treats one kind of record.

    No field has a default, so that a new kind of record cannot overlook one.
    """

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


def _no_services(body: records.Body) -> list[str]:
    return []


def _solver_services(body: records.Reply | records.Guess) -> list[str]:
    services = [body.solver.model or f"{body.solver.name} (by hand)"]
    if body.solver.mode == "agent":
        services.append(AGENTS_ENGINE)
    return services


def _loop_solver_services(body: records.LoopTry) -> list[str]:
    return _solver_services(body.reply)


def _search_services(body: records.ResultsPage) -> list[str]:
    page = body.page
    if page is None:
        return ["the search engine"]
    # An engine that refused was still sent the search.
    refused = page.degraded if page.backend else ()
    return [*(page.but(backend=name).engine_label for name in refused), page.engine_label]


def _judge_service(body: records.Support) -> list[str]:
    return [THE_JUDGE]


def _grader_services(body: records.Verdict) -> list[str]:
    return [THE_JUDGE] if body.grader == "judge" else []


def _named_service(body: records.Sent) -> list[str]:
    return [body.service]


RECORD_KINDS: dict[type[records.Body], RecordKind] = {
    records.Reply: RecordKind(
        is_check=True, starts_checking=True, in_team_figures=False, shown_to=_solver_services
    ),
    records.ReverseTest: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.ProbeReply: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.LoopTry: RecordKind(
        is_check=True, starts_checking=True, in_team_figures=False, shown_to=_loop_solver_services
    ),
    records.Sent: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_named_service
    ),
    records.Guess: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_solver_services
    ),
    records.ResultsPage: RecordKind(
        is_check=True, starts_checking=True, in_team_figures=False, shown_to=_search_services
    ),
    records.ClockStart: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Attempt: RecordKind(
        is_check=True, starts_checking=True, in_team_figures=True, shown_to=_no_services
    ),
    records.Tally: RecordKind(
        is_check=True, starts_checking=True, in_team_figures=False, shown_to=_no_services
    ),
    records.Verdict: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=True, shown_to=_grader_services
    ),
    records.Support: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_judge_service
    ),
    records.Tick: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Recheck: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Submission: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Vote: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=True, shown_to=_no_services
    ),
    records.PassVerdict: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=True, shown_to=_no_services
    ),
    records.Assignment: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Hunt: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Dismissal: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Waiver: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Rival: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Ruling: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    grid.GridEntry: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    grid.GridCell: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    grid.GridSearch: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    HardeningStep: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Carry: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=True, shown_to=_no_services
    ),
    records.Arrival: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.History: RecordKind(
        is_check=True, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Acceptance: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
    records.Retirement: RecordKind(
        is_check=False, starts_checking=False, in_team_figures=False, shown_to=_no_services
    ),
}
