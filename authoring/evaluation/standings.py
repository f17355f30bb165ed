"""The leaderboard's figures for a run or for people. They hold no question or answer."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from authoring.evaluation.behaviour import Behaviour, behaviour
from authoring.evaluation.calibration import Calibration, calibration
from authoring.evaluation.results import QuestionSamples, RunResults
from authoring.evaluation.scores import Rates, Scores, Share, pass_rates, score, share, spread
from authoring.evaluation.trail_coverage import evidence, recall
from authoring.evaluation.votes import curves
from authoring.rules.coauthor.provenance import CoAuthoringCounter, part_of_model
from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import attempt_outcomes
from authoring.rules.text.words import pluralise
from schemas.protocol import Protocol
from schemas.records import Reply
from schemas.runs import Run
from schemas.sets import CoAuthoring

FACETS: dict[str, Callable[[QuestionSamples], set[str]]] = {
    "topic": lambda tried: {tried.entry.draft.topic},
    "tier": lambda tried: {tried.entry.tier or ""},
    "modality": lambda tried: {(s.correction or s).modality for s in evidence(tried.entry.draft)},
    "format": lambda tried: {source.format for source in evidence(tried.entry.draft)},
}
"""The ways to group questions.

Each function returns the groups that a question is in. A question counts under each modality and
format of its evidence.
"""


@dataclass(frozen=True)
class LeaderboardRow:
    """One row of the leaderboard: the accuracy of a run or of people, overall and by facet."""

    name: str
    accuracy: Share
    groups: dict[str, dict[str, Share]]
    filtered: int
    """The number of questions that were filtered against this solver, which biases its score low.
    """
    title: str
    """What screens call the row. Commands and files use `name`."""


@dataclass(frozen=True)
class Involvement:
    """The part that a run's model, and all models, had in making the run's questions."""

    wrote: int
    hardened_against: int
    of_all_models: CoAuthoring

    @property
    def warning(self) -> str:
        """What a reader of this model's score must know, or "" if it had no part."""
        sentences = []
        if self.wrote:
            sentences.append(
                f"This model helped to write {pluralise(self.wrote, 'question')} here, so its "
                "score may not compare fairly with others."
            )
        if count := self.hardened_against:
            sentences.append(
                f"{pluralise(count, 'question was', 'questions were')} hardened against this "
                "model, so its score is biased low."
            )
        return " ".join(sentences)


def involvement(results: RunResults) -> Involvement:
    """Find the models' part in a run's questions. A file's model goes by the run's name."""
    run, entries = results.run, [tried.entry for tried in results.questions]
    wrote, hardened = part_of_model(run.solver.model if run.solver else run.name, entries)
    return Involvement(wrote, hardened, CoAuthoringCounter(entries).total)


@dataclass(frozen=True)
class RunStanding:
    """All the statistics of one run, with people's results on the same questions."""

    run: Run
    key_release: int | None
    line: LeaderboardRow
    scores: Scores
    rates: Rates
    spread: list[int]
    curves: dict[int, dict[str, float]]
    calibration: Calibration | None
    behaviour: Behaviour
    recall: float | None
    people: tuple[LeaderboardRow, ...]
    involvement: Involvement

    @property
    def missing(self) -> int:
        """The number of samples that the run has no reply for."""
        replies = sum(count.samples for count in self.behaviour.endings.values())
        return len(self.rates) * self.run.samples - replies

    @property
    def unscored(self) -> float:
        """The share of samples that are missing, failed or ungraded.

        The run's accuracy can rise by at most this much.
        """
        left = self.missing + self.scores.errors + self.scores.ungraded
        return left / (len(self.rates) * self.run.samples)


def standing(results: RunResults, protocol: Protocol) -> RunStanding:
    """Compute a run's statistics. The protocol says which people's attempts at the gate count."""
    run, rates = results.run, pass_rates(results)
    samples = [sample for tried in results.questions for sample in tried.samples[: run.samples]]
    pairs = list(zip(results.questions, map(float, rates.values()), strict=True))
    return RunStanding(
        run=run,
        key_release=results.key_release,
        line=_line(run.name, pairs, sum(_on_panel(run, tried) for tried in results.questions)),
        scores=score(results),
        rates=rates,
        spread=spread(results),
        curves=curves(results),
        calibration=calibration(samples),
        behaviour=behaviour(samples),
        recall=recall(results),
        people=_people(results, protocol),
        involvement=involvement(results),
    )


def lines(standings: Sequence[RunStanding]) -> list[LeaderboardRow]:
    """Return the leaderboard's rows for runs of one release: the runs first, and then people."""
    return [*(entry.line for entry in standings), *(standings[0].people if standings else ())]


def _line(
    name: str, rates: Sequence[tuple[QuestionSamples, float]], filtered: int, title: str = ""
) -> LeaderboardRow:
    groups = {}
    for facet, values in FACETS.items():
        by_value = defaultdict(list)
        for tried, rate in rates:
            for value in values(tried) - {""}:
                by_value[value].append(rate)
        groups[facet] = {value: share(by_value[value]) for value in sorted(by_value)}
    return LeaderboardRow(name, share([rate for _, rate in rates]), groups, filtered, title or name)


def _on_panel(run: Run, tried: QuestionSamples) -> bool:
    """Say whether the run's model tried this question in its checks, in any mode or by any name."""
    bodies = (record.body for record in tried.entry.records)
    model = run.solver.model if run.solver else None
    return any(isinstance(body, Reply) and body.solver.model == model for body in bodies)


def _people(results: RunResults, protocol: Protocol) -> tuple[LeaderboardRow, ...]:
    """Return the rows for people in a study and at the gate, leaving out any that is empty."""
    study = [
        (tried, tried.people[0] / tried.people[1]) for tried in results.questions if tried.people
    ]
    gate = []
    for tried in results.questions:
        case = Case(protocol, tried.entry.draft, tried.entry.records)
        if first_outcomes := list(attempt_outcomes(case).values())[: protocol.attempts or None]:
            gate.append((tried, first_outcomes.count("solve") / len(first_outcomes)))
    both = (
        _line("People, in a study", study, 0),
        _line("People, at the gate", gate, len(gate), "People, solving blind"),
    )
    return tuple(line for line in both if line.accuracy.questions)
