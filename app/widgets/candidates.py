"""This module draws the funnel's counts, for authors and for verifiers."""

import math
from collections.abc import Iterable, Iterator

import streamlit as st

from app.context import PageContext
from app.widgets.actions import forget_load, run_action, stream_in_background
from app.widgets.table import Cell
from app.widgets.text import html, note
from authoring.inversion.count_failures import unknown_counts
from authoring.inversion.funnel import PENDING, Funnel, count_again, funnel_updates
from authoring.inversion.problems import funnel_problems
from authoring.questions.views import QuestionView
from authoring.rules.gate.keys import digest
from authoring.rules.text.words import pluralise
from authoring.rules.trail.patterns import pattern, uncounted_clues
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.pattern import Count
from schemas.records import Tally


def count_text(count: Count) -> str:
    """Return a count as text, or an ellipsis while it is still being counted."""
    return "…" if count == PENDING else count.label


def explain_bounds(counts: Iterable[Count | None]) -> str:
    """Return a sentence that explains “over” if any count is a lower bound, or else no text."""
    is_needed = any(count and count.capped for count in counts)
    return "“Over” is as far as counting went: there may be many more." if is_needed else ""


def count_cell(count: Count | None, scale: Iterable[Count | None]) -> Cell:
    """Return a table cell with a count and a logarithmic bar relative to the largest in `scale`."""
    if not count:
        return Cell("")
    largest = max((other.number or 0 for other in scale if other), default=0)
    return Cell(
        count_text(count), bar=min(math.log1p(count.number or 0) / math.log1p(largest or 1), 1)
    )


def live_funnel(context: PageContext, view: QuestionView) -> tuple[Funnel, list[Finding]] | None:
    """Count the candidates in the background, and return the funnel so far and its problems.

    The result is None until the first update arrives, and the problems are empty until the last.
    Call this once for each run of the page.
    """
    arguments = (context.workspace, context.actor, view.set.name, view.draft)

    def work() -> Iterator[tuple[Funnel, list[Finding]]]:
        funnel = Funnel()
        for funnel in funnel_updates(*arguments):
            yield funnel, []
        yield funnel, funnel_problems(*arguments, funnel)

    st.session_state.funnel = result = stream_in_background(
        "funnel", funnel_key(view), work, "Counting candidates…"
    )
    return result


def funnel_key(view: QuestionView) -> str:
    """Return a digest of all that the counts depend on. They are counted again when it changes."""
    draft = view.draft
    shape = [(clue.id, clue.links) for clue in draft.clues]
    return digest(view.id, pattern(draft, draft.clues), shape, draft.answer_node, view.case.graph)


def draw_summary(
    context: PageContext, view: QuestionView, funnel: Funnel, findings: list[Finding]
) -> None:
    """Draw the number of matches, why any count is unknown, and the funnel's problems."""
    if funnel.tally and funnel.tally.count.number is not None:
        summary = _summary(view.draft, funnel, funnel.tally)
        if funnel.tally.count.number > 1 and funnel.tally.fits is not False:
            which = " the counted clues" if uncounted_clues(view.draft) else ""
            html('<div class="problem others"><b>Others fit{} too.</b> {}</div>', which, summary)
        else:
            note(summary)
    if gaps := unknown_counts(view.draft, funnel):
        for gap in gaps:
            note(gap.message)

        def recount() -> None:
            count_again(context.workspace, context.actor, view.set.name)
            forget_load("funnel")

        if any(gap.is_worth_retrying for gap in gaps):
            st.button("Count again", size="medium", on_click=run_action, args=[recount])
    for finding in findings:
        html('<div class="problem advice">{}</div>', finding.message)


def _summary(draft: Draft, funnel: Funnel, tally: Tally) -> str:
    """Return a line such as “1 match in Wikidata · 3 of 4 clues counted · 2 near misses”."""
    fully_counted = len(draft.clues) - len(uncounted_clues(draft))
    matches = "match" if tally.count.number == 1 else "matches"
    parts = [
        f"{tally.count.label} {matches} in {tally.graph}",
        f"{fully_counted} of {pluralise(len(draft.clues), 'clue')} counted",
    ]
    if funnel.near and funnel.near.lacks:
        near = pluralise(len(funnel.near.lacks), "near miss", "near misses")
        parts.append(f"at least {near}" if funnel.near.partial else near)
    return " · ".join(parts)
