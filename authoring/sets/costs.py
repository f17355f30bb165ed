"""What a set's model calls have cost, by what they were for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlmodel import Session, select

from authoring.store.tables import SpendingRow

_PURPOSES = {
    "batch": "Batches",
    "proposal": "Proposals",
    "hardening of a question": "Hardening",
    "probes of a question": "Probes",
    "checks of a question": "Checks",
    "checks of questions": "Checks",
    "checks of a set": "Checks",
    "before 0.2.0": "Before the upgrade",
}
"""What each kind of `Work` is called. The rest, such as grading and the grid, is review."""
_REVIEW = "Review"
_AFTER_RELEASE = ("evaluation", "given the answer", "grading of a study")
"""The kinds of `Work` that use finished questions, and so are no part of making them."""


@dataclass(frozen=True)
class Cost:
    """Some calls to models. `dollars` covers only those whose price is known."""

    calls: int = 0
    dollars: float = 0
    unpriced_calls: int = 0
    unpriced_models: tuple[str, ...] = ()

    def label(self, shared_by: int = 1) -> str:
        """Write the cost of each of so many questions. An unknown price is never written as $0."""
        if not self.calls:
            return "no calls"
        each = self.dollars / shared_by
        if not self.unpriced_calls:
            return "under $0.01" if 0 < each < 0.01 else f"${each:,.2f}"
        if self.unpriced_calls == self.calls:
            return "unknown"
        for places in (2, 4):
            if least := int(each * 10**places + 1e-6) / 10**places:
                return f"at least ${least:,.{places}f}"
        return "partly unknown"


def total_of(costs: Iterable[Cost]) -> Cost:
    costs = list(costs)
    return Cost(
        sum(cost.calls for cost in costs),
        sum(cost.dollars for cost in costs),
        sum(cost.unpriced_calls for cost in costs),
        tuple(sorted({model for cost in costs for model in cost.unpriced_models})),
    )


def costs_of(db: Session, set_name: str) -> dict[str, Cost]:
    """Return the cost of making a set's questions, by purpose, with the dearest first."""
    parts = defaultdict(list)
    for row in db.exec(select(SpendingRow).filter_by(set_name=set_name)):
        if row.kind not in _AFTER_RELEASE:
            unpriced = (row.model,) if row.unpriced_calls else ()
            cost = Cost(row.calls, row.dollars, row.unpriced_calls, unpriced)
            parts[_PURPOSES.get(row.kind, _REVIEW)].append(cost)
    costs = {purpose: total_of(own) for purpose, own in parts.items()}
    return dict(sorted(costs.items(), key=lambda item: (-item[1].dollars, -item[1].calls)))
