"""The leaderboard as plain tables, for plots and downloads. Shares run from 0 to 1."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from authoring.evaluation.scores import Share, compare
from authoring.evaluation.standings import RunStanding, lines

Fields = dict[str, str | float | None]
Standings = Sequence[RunStanding]


def leaderboard(standings: Standings) -> Iterator[Fields]:
    """Yield a row of headline figures for each run, and then for each group of people."""
    for standing in standings:
        scores, solver, fit = standing.scores, standing.run.solver, standing.calibration
        yield {
            "run": standing.run.name,
            **_share(standing.line.accuracy),
            "filtered_against": standing.line.filtered,
            "model": solver.model if solver else None,
            "mode": solver.mode if solver else None,
            "release": standing.run.release,
            "key_release": standing.key_release,
            "samples": standing.run.samples,
            "questions_missing_samples": len(scores.missing),
            "errors": scores.errors,
            "ungraded": scores.ungraded,
            "contaminated": scores.contaminated,
            "clean_accuracy": scores.clean_accuracy,
            **scores.votes,
            "calibration_rms": fit.rms if fit else None,
            "calibration_ece": fit.ece if fit else None,
            "evidence_recall": standing.recall,
            "wrote": standing.involvement.wrote,
            "hardened_against": standing.involvement.hardened_against,
        }
    for line in lines(standings)[len(standings) :]:
        yield {"run": line.name, **_share(line.accuracy), "filtered_against": line.filtered}


def groups(standings: Standings) -> Iterator[Fields]:
    """Yield each leaderboard row's accuracy by topic, tier, modality and format."""
    for line in lines(standings):
        for facet, shares in line.groups.items():
            for value, share in shares.items():
                yield {"run": line.name, "by": facet, "group": value, **_share(share)}


def co_authoring(standings: Standings) -> Iterator[Fields]:
    """Yield each model that wrote some of a run's questions, or that some were hardened against."""
    for standing in standings:
        found = standing.involvement.of_all_models
        for model in found.written_by | found.hardened_against:
            yield {
                "run": standing.run.name,
                "model": model,
                "wrote": found.written_by.get(model, 0),
                "hardened_against": found.hardened_against.get(model, 0),
                "wordings_tried_on_all_models": found.wordings_tried,
            }


def comparisons(standings: Standings) -> Iterator[Fields]:
    """Yield a paired comparison for every two runs that share questions."""
    for first, second in combinations(standings, 2):
        if found := compare(first.rates, second.rates):
            yield {"run": first.run.name, "against": second.run.name, **found._asdict()}


def votes(standings: Standings) -> Iterator[Fields]:
    """Yield each run's accuracy under each way of voting, by the number of samples."""
    for standing in standings:
        for samples, shares in standing.curves.items():
            yield {"run": standing.run.name, "samples": samples, **shares}


def calibration(standings: Standings) -> Iterator[Fields]:
    """Yield a row for each confidence bin of each run."""
    for standing in standings:
        for bin_ in standing.calibration.bins if standing.calibration else ():
            yield {"run": standing.run.name, **bin_._asdict()}


def pass_rates(standings: Standings) -> Iterator[Fields]:
    for standing in standings:
        for (question_id, _), rate in standing.rates.items():
            yield {"run": standing.run.name, "id": question_id, "pass_rate": float(rate)}


def effort(standings: Standings) -> Iterator[Fields]:
    """Yield each run's mean tokens, cost, calls and seconds, beside its accuracy."""
    for standing in standings:
        yield {
            "run": standing.run.name,
            "accuracy": standing.scores.accuracy,
            **standing.behaviour.effort,
            "failed_share_of_calls": standing.behaviour.failed_calls,
            "failed_share_of_tool_time": standing.behaviour.failed_time,
        }


def endings(standings: Standings) -> Iterator[Fields]:
    """Yield how many of each run's samples ended in each way, and how many were right."""
    for standing in standings:
        for ending, count in standing.behaviour.endings.items():
            yield {"run": standing.run.name, "ended": ending, **count._asdict()}


def by_calls(standings: Standings) -> Iterator[Fields]:
    """Yield each run's samples and right answers, grouped by the number of tool calls."""
    for standing in standings:
        for calls, count in standing.behaviour.by_calls.items():
            yield {"run": standing.run.name, "calls": calls, **count._asdict()}


def tools(standings: Standings) -> Iterator[Fields]:
    """Yield each run's use of each kind of tool."""
    for standing in standings:
        for kind, use in standing.behaviour.tools.items():
            yield {"run": standing.run.name, "kind": kind, **use._asdict()}


def after_failure(standings: Standings) -> Iterator[Fields]:
    """Yield how often each run's solver made each kind of move after a failed call."""
    for standing in standings:
        for move, times in standing.behaviour.after_failure.items():
            yield {"run": standing.run.name, "then": move, "times": times}


TABLES: tuple[Callable[[Standings], Iterator[Fields]], ...] = (
    *(leaderboard, groups, comparisons, votes, calibration, pass_rates),
    *(effort, endings, by_calls, tools, after_failure, co_authoring),
)


def _share(share: Share) -> Fields:
    return dict(zip(("accuracy", "low", "high", "questions"), share, strict=True))
