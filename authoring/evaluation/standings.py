"""All that the leaderboard says of a run, or of people. It holds no question or answer."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from authoring.evaluation.behaviour import Behaviour, behaviour
from authoring.evaluation.calibration import Calibration, calibration
from authoring.evaluation.results import Results, Tried
from authoring.evaluation.scores import Rates, Scores, Share, pass_rates, score, share, spread
from authoring.evaluation.trail_coverage import evidence, recall
from authoring.evaluation.votes import curves
from authoring.rules.gate.case import Case
from authoring.rules.gate.reviewers import outcomes
from schemas.protocol import Protocol
from schemas.records import Reply
from schemas.runs import Run

FACETS: dict[str, Callable[[Tried], set[str]]] = {
    "topic": lambda tried: {tried.entry.draft.topic},
    "tier": lambda tried: {tried.entry.tier or ""},
    "modality": lambda tried: {(s.correction or s).modality for s in evidence(tried.entry.draft)},
    "format": lambda tried: {source.format for source in evidence(tried.entry.draft)},
}
"""A question counts under each modality and format of its evidence."""


@dataclass(frozen=True)
class Line:
    name: str
    accuracy: Share
    groups: dict[str, dict[str, Share]]
    filtered: int
    """How many of the questions were filtered against this solver, which biases it low."""


@dataclass(frozen=True)
class Standing:
    run: Run
    key_release: int | None
    line: Line
    scores: Scores
    rates: Rates
    spread: list[int]
    curves: dict[int, dict[str, float]]
    calibration: Calibration | None
    behaviour: Behaviour
    recall: float | None
    people: tuple[Line, ...]

    @property
    def missing(self) -> int:
        replies = sum(count.samples for count in self.behaviour.endings.values())
        return len(self.rates) * self.run.samples - replies

    @property
    def unscored(self) -> float:
        """The share of its samples that are missing, failed or ungraded: the most it can rise."""
        left = self.missing + self.scores.errors + self.scores.ungraded
        return left / (len(self.rates) * self.run.samples)


def standing(results: Results, protocol: Protocol) -> Standing:
    """The protocol says which attempts at the gate count."""
    run, rates = results.run, pass_rates(results)
    samples = [sample for tried in results.questions for sample in tried.samples[: run.samples]]
    pairs = list(zip(results.questions, map(float, rates.values()), strict=True))
    return Standing(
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
    )


def lines(standings: Sequence[Standing]) -> list[Line]:
    """The runs of one release, and then people."""
    return [*(one.line for one in standings), *(standings[0].people if standings else ())]


def _line(name: str, rates: Sequence[tuple[Tried, float]], filtered: int) -> Line:
    groups = {}
    for facet, values in FACETS.items():
        held = defaultdict(list)
        for tried, rate in rates:
            for value in values(tried) - {""}:
                held[value].append(rate)
        groups[facet] = {value: share(held[value]) for value in sorted(held)}
    return Line(name, share([rate for _, rate in rates]), groups, filtered)


def _on_panel(run: Run, tried: Tried) -> bool:
    """In any mode, and under any name."""
    bodies = (record.body for record in tried.entry.records)
    model = run.solver.model if run.solver else None
    return any(isinstance(body, Reply) and body.solver.model == model for body in bodies)


def _people(results: Results, protocol: Protocol) -> tuple[Line, ...]:
    study = [(one, one.people[0] / one.people[1]) for one in results.questions if one.people]
    gate = []
    for tried in results.questions:
        case = Case(protocol, tried.entry.draft, tried.entry.records)
        if first := list(outcomes(case).values())[: protocol.attempts or None]:
            gate.append((tried, first.count("solve") / len(first)))
    both = _line("People, in a study", study, 0), _line("People, at the gate", gate, len(gate))
    return tuple(line for line in both if line.accuracy.questions)
