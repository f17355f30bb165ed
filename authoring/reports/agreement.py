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
    """How many pairs of preferences between two reports agree, out of how many."""

    agreeing: int
    total: int

    @property
    def share(self) -> float | None:
        return self.agreeing / self.total if self.total else None


@dataclass(frozen=True)
class Correlation:
    """The correlation over a number of points. A coefficient is None if it is undefined."""

    points: int
    pearson: float | None = None
    spearman: float | None = None


@dataclass(frozen=True)
class Figures:
    """The agreement on one measure: in pairwise preferences, and as correlations of scores."""

    with_judge: Pairs
    among_people: Pairs
    by_report: Correlation
    by_system: Correlation


@dataclass(frozen=True)
class AgreementStudy:
    """How far people's ratings of a set's reports agree with the judge and with each other."""

    scale: str
    raters: int
    ratings: int
    unjudged: int
    """The number of rated reports with no score from the judge. They count only among people."""
    figures: dict[str, Figures]
    """The agreement figures for each measure."""


@dataclass(frozen=True)
class _Text:
    """A report or reference, with the judge's scores and each person's rating."""

    key: str
    system: str | None
    """The system that wrote the text, or None for the reference."""
    judged: Scores
    ratings: Mapping[str, Rating]


def agreement_of(
    workspace: Workspace, actor: Actor, set_name: str, *, both_orders: bool = False
) -> AgreementStudy:
    """Compare people's blind ratings of a set's reports with the judge's RACE scores."""
    with workspace.database.transaction(writes=False) as db:
        task_set = report_set(db, actor, set_name, Action.LEAD)
        board = board_in(db, workspace.settings, task_set, both_orders=both_orders)
        ratings = ratings_in(db, set_name)
    tasks = _texts(board, ratings)
    all_texts = _distinct([text for _, texts in tasks for text in texts])
    return AgreementStudy(
        board.scale,
        raters=len({person for text in all_texts for person in text.ratings}),
        ratings=sum(len(text.ratings) for text in all_texts),
        unjudged=sum(bool(text.ratings and not text.judged) for text in all_texts),
        figures={measure: _figures(tasks, measure) for measure in MEASURES},
    )


def correlate(pairs: Sequence[tuple[float, float]]) -> Correlation:
    """Return the Pearson and Spearman correlations of the pairs.

    Both are undefined if one side never varies, and for two points, which always lie on a line.
    """
    xs, ys = ([round(pair[side], _DIGITS) for pair in pairs] for side in (0, 1))
    if len(pairs) < 3 or len(set(xs)) < 2 or len(set(ys)) < 2:
        return Correlation(len(pairs))
    return Correlation(len(pairs), correlation(xs, ys), correlation(_ranks(xs), _ranks(ys)))


def _ranks(values: Sequence[float]) -> list[float]:
    """Return each value's rank, from 1. Tied values share the mean of their ranks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, x) + bisect_right(ordered, x) + 1) / 2 for x in values]


def _texts(
    board: Board, ratings: Mapping[str, Mapping[str, Rating]]
) -> list[tuple[Task, list[_Text]]]:
    """Return each task with its texts: the reference first, and then the systems' reports."""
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
    """Drop repeated texts, because a text that two systems share was rated once and counts once."""
    return list({text.key: text for text in reversed(texts)}.values())


def _figures(tasks: Sequence[tuple[Task, list[_Text]]], measure: str) -> Figures:
    ballots: list[list[int]] = []
    matches: list[bool] = []
    systems: dict[str | None, list[tuple[float, float]]] = {}
    for task, texts in tasks:
        for first, second in combinations(_distinct(texts), 2):
            votes = [
                _sign(
                    _points(task, rating, measure) - _points(task, second.ratings[person], measure)
                )
                for person, rating in first.ratings.items()
                if person in second.ratings
            ]
            ballots.append(votes)
            if first.judged and second.judged:
                verdict = _sign(first.judged[measure] - second.judged[measure])
                matches += [vote == verdict for vote in votes]
        reference, *reports = texts
        for report in reports:
            human_scores = [
                relative(task, rating.points, reference.ratings[person].points)[measure]
                for person, rating in report.ratings.items()
                if person in reference.ratings
            ]
            if human_scores and report.judged:
                pair = report.judged[measure], fmean(human_scores)
                systems.setdefault(report.system, []).append(pair)
    people = agreement(ballots)
    means = [
        (fmean(x for x, _ in system_pairs), fmean(y for _, y in system_pairs))
        for system_pairs in systems.values()
    ]
    return Figures(
        Pairs(sum(matches), len(matches)),
        Pairs(people.agreeing, people.pairs),
        correlate([pair for system_pairs in systems.values() for pair in system_pairs]),
        correlate(means),
    )


def _points(task: Task, rating: Rating, measure: str) -> float:
    if measure == OVERALL:
        return sum(task.weights[name] * rating.points[name] for name in DIMENSIONS)
    return next(points for name, points in rating.points.items() if name == measure)


def _sign(difference: float) -> int:
    rounded = round(difference, _DIGITS)
    if rounded == 0:
        return 0
    return 1 if rounded > 0 else -1
