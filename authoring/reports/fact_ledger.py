"""What is known of a set's citations: each report's claims, joined to the stored notes."""

import re
from dataclasses import dataclass
from typing import TypeVar

from sqlmodel import Session

from authoring.reports.access import notes_in
from authoring.reports.citations import CitationMark, Target, parse
from authoring.reports.fact_extraction import marks_of, needs_model
from authoring.reports.fact_scores import UNFINISHED, Outcome, Totals, totals_of
from authoring.reports.models import judge_name
from authoring.rules.gate.keys import digest
from authoring.rules.text.addresses import without_tracking
from authoring.rules.text.words import fold
from authoring.settings import Settings
from schemas.base import Model
from schemas.fact import CitedPage, Extracted, Judged

M = TypeVar("M", bound=Model)
PAGE, JUDGED, EXTRACTED = "cited page", "cited support", "cited pairs"


@dataclass(frozen=True)
class CitedClaim:
    """A statement in a report, with one address cited for it. Repeats are the same claim."""

    statement: str
    url: str
    page: CitedPage | None
    judged: Judged | None

    @property
    def outcome(self) -> Outcome:
        """What became of the claim: the judge's verdict, or the reason why there is none."""
        if not self.url:
            return "no_address"
        if self.page and self.page.outcome != "saved":
            return self.page.outcome
        if not self.judged:
            return "unchecked"
        return "judge_failed" if self.judged.support.problem else self.judged.support.verdict

    @property
    def why(self) -> str:
        """The judge's reason for the outcome, or the problem with the judge or the page."""
        if self.judged:
            return self.judged.support.problem or self.judged.support.reason
        return self.page.problem if self.page else ""


@dataclass(frozen=True)
class CheckedReport:
    """One report's citations, with what is known so far about each."""

    body: str
    marks: list[tuple[CitationMark, list[tuple[str, int]]]]
    """Each citation mark, with a (label, index into `claims`) pair for each source that it cites.
    """
    claims: list[CitedClaim]
    extracted: Extracted | None
    unread: bool
    """Whether a model has yet to find this report's citations."""

    @property
    def problem(self) -> str:
        """The first reason why the report's figures are not final, or an empty text."""
        reasons = [claim.why for claim in self.claims if claim.outcome in UNFINISHED]
        return (self.extracted and self.extracted.problem) or next(filter(None, reasons), "")


class Ledger:
    """A set's latest stored pages, verdicts and extractions. Only the current judge's are used."""

    def __init__(self, db: Session, settings: Settings, set_name: str) -> None:
        def latest(kind: str, body: type[M]) -> dict[str, M]:
            return {key: notes[-1][1] for key, notes in notes_in(db, set_name, kind, body).items()}

        self._judge = judge_name(settings)
        self.pages = latest(PAGE, CitedPage)
        self.verdicts = latest(JUDGED, Judged)
        self.extractions = latest(EXTRACTED, Extracted)

    def verdict_key(self, page: CitedPage | None, statement: str) -> str:
        return digest(self._judge, page and page.source and page.source.reading, statement)

    def extraction_key(self, article: str) -> str:
        return digest(self._judge, article)

    def check(self, article: str) -> CheckedReport:
        """Parse a report, and join each of its claims to the stored page and verdict."""
        parsed = parse(article)
        needed = needs_model(parsed)
        extracted = self.extractions.get(self.extraction_key(article)) if needed else None
        claims: list[CitedClaim] = []
        numbers: dict[tuple[str, str], int] = {}

        def number(statement: str, target: Target) -> int:
            url = _address(target.url)
            identity = (fold(statement), url or target.label)
            if identity not in numbers:
                numbers[identity], page = len(claims), self.pages.get(digest(url))
                judged = self.verdicts.get(self.verdict_key(page, statement)) if page else None
                claims.append(CitedClaim(statement, url, page, judged))
            return numbers[identity]

        marks = [
            (mark, [(target.label, number(mark.statement, target)) for target in mark.targets])
            for mark in marks_of(parsed, extracted or Extracted())
            if fold(mark.statement)
        ]
        unread = needed and (not extracted or bool(extracted.problem))
        return CheckedReport(parsed.body, marks, claims, extracted, unread)


def add_up_reports(reports: list[CheckedReport]) -> Totals:
    """Add up the FACT totals of these reports."""
    pages = {
        claim.url: claim.page.outcome for report in reports for claim in report.claims if claim.page
    }
    found = list(pages.values())
    return totals_of(
        [[claim.outcome for claim in report.claims] for report in reports],
        dead=found.count("dead"),
        saved=found.count("saved"),
        unread=sum(report.unread for report in reports),
    )


def _address(url: str) -> str:
    """Strip tracking parameters and the fragment from an address.

    A fragment that picks a script's view, such as `#/page` or `#!page`, stays.
    """
    return without_tracking(re.sub(r"#(?![/!]).*|:~:text=.*", "", url))
