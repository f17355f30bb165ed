"""FACT's figures, from what became of each citation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, get_args

from authoring.rules.text.words import pluralise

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
"""The outcomes that are not final. The next run tries these citations again."""
OUTCOME_LABELS: dict[Outcome, str] = {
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
"""The words that people are shown for each outcome."""


@dataclass(frozen=True)
class Totals:
    """The FACT figures of a system's reports. A figure is None while its denominator is 0."""

    reports: int
    citing_reports: int
    unread_reports: int
    """The number of reports whose citations only a model can find, and none has yet."""
    counts: dict[Outcome, int]
    accuracy: float | None
    """Supported citations over judged ones, pooled over all reports, as FACT was published."""
    accuracy_per_report: float | None
    effective_citations: float | None
    total_citations: float | None
    dead_link_share: float | None
    """The share of dead links among the distinct addresses that were saved or found dead."""
    accuracy_with_dead_links: float | None

    @property
    def unfinished(self) -> int:
        """The number of reports and citations that the next run will take up."""
        return self.unread_reports + sum(self.counts[outcome] for outcome in UNFINISHED)

    @property
    def summary(self) -> str:
        parts = [tally(outcome, count) for outcome, count in self.counts.items() if count]
        if self.unread_reports:
            parts.append(f"citations not yet found in {self.unread_reports:,} of its reports")
        return ", ".join(parts) or "no citations"


def tally(outcome: Outcome, count: int) -> str:
    """Put a count of one outcome into words, such as "2 dead links"."""
    return (
        pluralise(count, OUTCOME_LABELS[outcome])
        if outcome == "dead"
        else f"{count:,} {OUTCOME_LABELS[outcome]}"
    )


def totals_of(
    reports: Sequence[Sequence[Outcome]], dead: int = 0, saved: int = 0, unread: int = 0
) -> Totals:
    """Compute totals from each report's outcomes and the numbers of dead and saved addresses."""
    per_report = [Counter(outcomes) for outcomes in reports]
    counts = {outcome: sum(report[outcome] for report in per_report) for outcome in OUTCOMES}
    supported, judged = counts["supported"], counts["supported"] + counts["unsupported"]
    citing = sum(report.total() > report["no_address"] for report in per_report)
    begun = sum(counts.values()) > sum(counts[outcome] for outcome in (*UNFINISHED, "no_address"))
    shares = [
        _ratio(report["supported"], report["supported"] + report["unsupported"])
        for report in per_report
    ]
    known = [share for share in shares if share is not None]
    return Totals(
        reports=len(reports),
        citing_reports=citing,
        unread_reports=unread,
        counts=counts,
        accuracy=_ratio(supported, judged),
        accuracy_per_report=fmean(known) if known else None,
        effective_citations=_ratio(supported, citing) if begun else None,
        total_citations=_ratio(judged, citing) if begun else None,
        dead_link_share=_ratio(dead, dead + saved),
        accuracy_with_dead_links=_ratio(supported, judged + counts["dead"]),
    )


def figures(totals: Totals) -> dict[str, str]:
    """Format the totals for display, under labels that say which definition each figure uses."""

    def show(value: float | None, form: str) -> str:
        return "–" if value is None else format(value, form)

    return {
        "Accuracy, pooled": show(totals.accuracy, ".1%"),
        "Effective citations": show(totals.effective_citations, ".2f"),
        "Dead links": show(totals.dead_link_share, ".1%"),
        "Accuracy with dead links": show(totals.accuracy_with_dead_links, ".1%"),
        "Accuracy, per report": show(totals.accuracy_per_report, ".1%"),
    }


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
