"""FACT's figures, from what became of each citation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, get_args

from authoring.rules.text.words import counted

Outcome = Literal[
    "supported",
    "unsupported",
    "unknown",
    "dead",
    "refused",
    "unreachable",
    "judge_failed",
    "no_address",
    "unchecked",
]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
UNFINISHED: tuple[Outcome, ...] = ("unchecked", "unreachable", "judge_failed")
"""The next run takes these up again."""
SAID: dict[Outcome, str] = {
    "supported": "supported",
    "unsupported": "unsupported",
    "unknown": "no real content",
    "dead": "dead link",
    "refused": "refused",
    "unreachable": "site unreachable",
    "judge_failed": "judge failed",
    "no_address": "no address",
    "unchecked": "not checked",
}


@dataclass(frozen=True)
class Totals:
    """A figure is None while there is nothing to divide by."""

    reports: int
    citing_reports: int
    unread_reports: int
    """Only a model can find their citations, and it has not yet."""
    counts: dict[Outcome, int]
    accuracy: float | None
    """As published: supported over judged, pooled over reports."""
    accuracy_per_report: float | None
    effective_citations: float | None
    total_citations: float | None
    dead_link_share: float | None
    """Of the different addresses that were saved or found dead."""
    accuracy_with_dead_links: float | None

    @property
    def unfinished(self) -> int:
        return self.unread_reports + sum(self.counts[outcome] for outcome in UNFINISHED)

    @property
    def summary(self) -> str:
        parts = [tally(outcome, count) for outcome, count in self.counts.items() if count]
        if self.unread_reports:
            parts.append(f"citations not yet found in {self.unread_reports:,} of its reports")
        return ", ".join(parts) or "no citations"


def tally(outcome: Outcome, count: int) -> str:
    return counted(count, SAID[outcome]) if outcome == "dead" else f"{count:,} {SAID[outcome]}"


def totals_of(
    reports: Sequence[Sequence[Outcome]], dead: int = 0, saved: int = 0, unread: int = 0
) -> Totals:
    """From each report's outcomes, and the numbers of dead and saved addresses."""
    each = [Counter(outcomes) for outcomes in reports]
    counts = {outcome: sum(one[outcome] for one in each) for outcome in OUTCOMES}
    supported, judged = counts["supported"], counts["supported"] + counts["unsupported"]
    citing = sum(one.total() > one["no_address"] for one in each)
    begun = sum(counts.values()) > sum(counts[one] for one in (*UNFINISHED, "no_address"))
    shares = [_over(one["supported"], one["supported"] + one["unsupported"]) for one in each]
    known = [share for share in shares if share is not None]
    return Totals(
        reports=len(reports),
        citing_reports=citing,
        unread_reports=unread,
        counts=counts,
        accuracy=_over(supported, judged),
        accuracy_per_report=fmean(known) if known else None,
        effective_citations=_over(supported, citing) if begun else None,
        total_citations=_over(judged, citing) if begun else None,
        dead_link_share=_over(dead, dead + saved),
        accuracy_with_dead_links=_over(supported, judged + counts["dead"]),
    )


def figures(totals: Totals) -> dict[str, str]:
    """As people read them. Each label says which definition it is."""

    def show(value: float | None, form: str) -> str:
        return "–" if value is None else format(value, form)

    return {
        "Accuracy, pooled": show(totals.accuracy, ".1%"),
        "Effective citations": show(totals.effective_citations, ".2f"),
        "Dead links": show(totals.dead_link_share, ".1%"),
        "Accuracy with dead links": show(totals.accuracy_with_dead_links, ".1%"),
        "Accuracy, per report": show(totals.accuracy_per_report, ".1%"),
    }


def _over(part: int, whole: int) -> float | None:
    return part / whole if whole else None
