"""This module draws the funnel's counts and the near misses, for authors and for verifiers."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import forget_load, load_in_background, run_action, stream_in_background
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, note
from authoring.inversion.count_failures import unknown_counts
from authoring.inversion.funnel import PENDING, Funnel, count_again, funnel_updates, named_items
from authoring.inversion.problems import funnel_problems, offer_clue, take_offered_clue
from authoring.questions.views import QuestionView
from authoring.review.rivals import raise_rival
from authoring.rules.gate.keys import digest
from authoring.rules.text.words import pluralise
from authoring.rules.trail.patterns import pattern, uncounted_clues
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.pattern import Count
from schemas.records import Rival, Tally

_NEAREST_SHOWN = 5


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
        "funnel", _funnel_key(view), work, "Counting candidates…"
    )
    return result


def _funnel_key(view: QuestionView) -> str:
    """Return a digest of all that the counts depend on. They are counted again when it changes."""
    draft = view.draft
    shape = [(clue.id, clue.links) for clue in draft.clues]
    return digest(view.id, pattern(draft, draft.clues), shape, draft.answer_node, view.case.graph)


def draw_summary(
    context: PageContext, view: QuestionView, funnel: Funnel, findings: list[Finding]
) -> None:
    """Draw the number of matches, why any count is unknown, and the funnel's problems."""
    if funnel.tally and funnel.tally.count.number is not None:
        note(_summary(view.draft, funnel, funnel.tally))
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


def draw_near_misses(context: PageContext, view: QuestionView, *, for_author: bool = False) -> None:
    """Draw the near misses of the funnel that `live_funnel` returned earlier in this run.

    With `for_author`, they can be browsed by group, and a clue that rules some out is offered.
    """
    if not (result := st.session_state.get("funnel")):
        return
    funnel: Funnel = result[0]
    if funnel.near is None:
        note("The near misses are looked for once the counts have arrived.")
        return
    arguments = (context.workspace, context.actor, view.set.name)
    clue_numbers = {clue.id: str(n) for n, clue in enumerate(view.draft.clues, 1)}

    def describe_gaps(lacks: tuple[str, ...]) -> str:
        """Say which clues, of those with these ids, a near miss is not known to fit."""
        if not lacks:
            return "fits each clue, but not together"
        numbers = ", ".join(clue_numbers[clue_id] for clue_id in lacks)
        return f"not known to fit {'clues' if len(lacks) > 1 else 'clue'} {numbers}"

    if funnel.near.partial and not (funnel.others or funnel.near.lacks):
        note("The near misses are unknown: the items that fit two clues could not be listed.")
        return
    if not (funnel.others or funnel.near.lacks):
        note(
            "The graph shows no other item that matches two clues without contradicting one."
            if len(funnel.steps) > 2
            else "Near misses appear once three clues are counted."
        )
        return
    groups = funnel.near.groups.most_common()
    note(
        "A near miss fits two clues or more, and the graph cannot rule it out."
        + "".join(
            f" The largest group: {size} {describe_gaps(lacks)}." for lacks, size in groups[:1]
        )
    )
    reasons = dict.fromkeys(funnel.others[:_NEAREST_SHOWN], "fits every counted clue")
    chosen_group = None
    if len(groups) > 1 and for_author:
        labels = {lacks: f"{size} {describe_gaps(lacks)}" for lacks, size in groups}
        chosen_group = st.selectbox(
            "Group",
            labels,
            None,
            labels.__getitem__,
            placeholder="The nearest five",
            label_visibility="collapsed",
        )
    ids = [item for item, lacks in funnel.near.lacks.items() if chosen_group in (None, lacks)]
    reasons |= {
        item: describe_gaps(funnel.near.lacks[item])
        for item in ids[: _NEAREST_SHOWN if chosen_group is None else 25]
    }
    items = load_in_background(
        "near", tuple(reasons), partial(named_items, *arguments, list(reasons)), "Naming them…"
    )
    raised = {rival.answer for rival in view.case.bodies(Rival)}
    rows = [
        Row(
            item.label,
            " · ".join(filter(None, (item.description, reasons[key]))),
            cells=[Cell("raised" if item.label in raised else "", "warn")],
            actions={
                "Make it a rival": partial(
                    raise_rival, context.workspace, context.actor, view.id, item.label
                )
            },
            id=key,
        )
        for key, item in (items or {}).items()
    ]
    table("Near misses", rows)
    work = partial(offer_clue, *arguments, view.draft, funnel)
    if for_author and (
        best := load_in_background(
            "offer", _funnel_key(view), work, "Looking for a clue against them…"
        )
    ):
        value = best.blur.label if best.blur else best.fact.value.label
        html(
            "<div><b>{}: {}</b> would rule out {} of them, and alone leaves {}.</div>",
            best.fact.property.label,
            value,
            best.contradicts,
            best.alone.label,
        )
        add = partial(take_offered_clue, context.workspace, context.actor, view.id, best)
        st.button("Add that clue", on_click=run_action, args=[add])
