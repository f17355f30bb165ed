"""How far the judge agrees with people, and people with each other."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import correlation, fmean

from authoring.people.permissions import Action, Actor
from authoring.reports.access import report_set
from authoring.reports.human_ratings import rating_key, ratings_in
from authoring.reports.race import MEASURES, OVERALL, Board, Scores, board_in, lacking, relative
from authoring.rules.statistics import agreement
from authoring.workspace import Workspace
from schemas.race import Rating
from schemas.reports import DIMENSIONS, Task

_DIGITS = 9
"""Sums of weights that differ only past this digit are a tie."""


@dataclass(frozen=True)
class Pairs:
    agreeing: int
    total: int

    @property
    def share(self) -> float | None:
        return self.agreeing / self.total if self.total else None


@dataclass(frozen=True)
class Correlation:
    points: int
    pearson: float | None = None
    spearman: float | None = None


@dataclass(frozen=True)
class Figures:
    with_judge: Pairs
    among_people: Pairs
    by_report: Correlation
    by_system: Correlation


@dataclass(frozen=True)
class Study:
    scale: str
    raters: int
    ratings: int
    unjudged: int
    """Rated reports with no score from the judge. They count only among people."""
    figures: dict[str, Figures]
    """By measure."""


@dataclass(frozen=True)
class _Text:
    key: str
    system: str | None
    """None for the reference."""
    judged: Scores
    ratings: Mapping[str, Rating]


def agreement_of(
    workspace: Workspace, actor: Actor, set_name: str, *, both_orders: bool = False
) -> Study:
    with workspace.database.transaction(writes=False) as db:
        task_set = report_set(db, actor, set_name, Action.LEAD)
        board = board_in(db, workspace.settings, task_set, both_orders=both_orders)
        ratings = ratings_in(db, set_name)
    tasks = _texts(board, ratings)
    every = _distinct([text for _, texts in tasks for text in texts])
    return Study(
        board.scale,
        raters=len({person for text in every for person in text.ratings}),
        ratings=sum(len(text.ratings) for text in every),
        unjudged=sum(bool(text.ratings and not text.judged) for text in every),
        figures={measure: _figures(tasks, measure) for measure in MEASURES},
    )


def correlate(pairs: Sequence[tuple[float, float]]) -> Correlation:
    """Undefined for a side that never varies, and for two points, which always lie on a line."""
    xs, ys = ([round(pair[side], _DIGITS) for pair in pairs] for side in (0, 1))
    if len(pairs) < 3 or len(set(xs)) < 2 or len(set(ys)) < 2:
        return Correlation(len(pairs))
    return Correlation(len(pairs), correlation(xs, ys), correlation(_ranks(xs), _ranks(ys)))


def _ranks(values: Sequence[float]) -> list[float]:
    """Ties share the mean of their places."""
    ordered = sorted(values)
    return [(bisect_left(ordered, x) + bisect_right(ordered, x) + 1) / 2 for x in values]


def _texts(
    board: Board, ratings: Mapping[str, Mapping[str, Rating]]
) -> list[tuple[Task, list[_Text]]]:
    """For each task, the reference and then the reports."""
    found: dict[int, tuple[Task, list[_Text]]] = {}
    for entrant in board.entrants:
        for result in entrant.results:
            if not result.report or lacking(task := result.task):
                continue
            if task.id not in found:
                key, tie = rating_key(task, task.reference), dict.fromkeys(MEASURES, 0.5)
                found[task.id] = task, [_Text(key, None, tie, ratings.get(key, {}))]
            key, judged = rating_key(task, result.report.article), entrant.scores.get(task.id, {})
            found[task.id][1].append(_Text(key, entrant.system, judged, ratings.get(key, {})))
    return list(found.values())


def _distinct(texts: Sequence[_Text]) -> list[_Text]:
    """A text that two systems share was rated once, and counts once."""
    return list({text.key: text for text in reversed(texts)}.values())


def _figures(tasks: Sequence[tuple[Task, list[_Text]]], measure: str) -> Figures:
    ballots: list[list[int]] = []
    matches: list[bool] = []
    systems: dict[str | None, list[tuple[float, float]]] = {}
    for task, texts in tasks:
        for one, other in combinations(_distinct(texts), 2):
            votes = [
                _sign(_points(task, rating, measure) - _points(task, other.ratings[who], measure))
                for who, rating in one.ratings.items()
                if who in other.ratings
            ]
            ballots.append(votes)
            if one.judged and other.judged:
                verdict = _sign(one.judged[measure] - other.judged[measure])
                matches += [vote == verdict for vote in votes]
        reference, *reports = texts
        for report in reports:
            theirs = [
                relative(task, rating.points, reference.ratings[who].points)[measure]
                for who, rating in report.ratings.items()
                if who in reference.ratings
            ]
            if theirs and report.judged:
                pair = report.judged[measure], fmean(theirs)
                systems.setdefault(report.system, []).append(pair)
    people = agreement(ballots)
    means = [(fmean(x for x, _ in own), fmean(y for _, y in own)) for own in systems.values()]
    return Figures(
        Pairs(sum(matches), len(matches)),
        Pairs(people.agreeing, people.pairs),
        correlate([pair for own in systems.values() for pair in own]),
        correlate(means),
    )


def _points(task: Task, rating: Rating, measure: str) -> float:
    if measure == OVERALL:
        return sum(task.weights[name] * rating.points[name] for name in DIMENSIONS)
    return next(points for name, points in rating.points.items() if name == measure)


def _sign(difference: float) -> int:
    rounded = round(difference, _DIGITS)
    return (rounded > 0) - (rounded < 0)
