"""The funnel's numbers and the near misses, for authors and verifiers alike."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

import streamlit as st

from app.desk import Desk
from app.widgets.actions import act, eventually, forget, gradually
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, note
from authoring.inversion.funnel import PENDING, Funnel, count_again, funnel_updates, named
from authoring.inversion.gaps import unknown_counts
from authoring.inversion.problems import offer, problems, take
from authoring.questions.views import QuestionView
from authoring.review.rivals import raise_rival
from authoring.rules.gate.keys import digest
from authoring.rules.text.words import counted
from authoring.rules.trail.patterns import not_counted, pattern
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.pattern import Count
from schemas.records import Rival, Tally

_TOP = 5


def count_text(count: Count) -> str:
    return "…" if count == PENDING else count.label


def explain_bounds(counts: Iterable[Count | None]) -> str:
    """A sentence to put beneath these counts, if any of them is only a lower bound."""
    is_needed = any(count and count.capped for count in counts)
    return "“Over” is as far as counting went: there may be many more." if is_needed else ""


def count_cell(count: Count | None, beside: Iterable[Count | None]) -> Cell:
    """A count, with a bar on a logarithmic scale."""
    if not count:
        return Cell("")
    most = max((other.number or 0 for other in beside if other), default=0)
    return Cell(
        count_text(count), bar=min(math.log1p(count.number or 0) / math.log1p(most or 1), 1)
    )


def live_funnel(desk: Desk, view: QuestionView) -> tuple[Funnel, list[Finding]] | None:
    """As far as it has been counted. Call this once for each run of the page."""
    here = (desk.workspace, desk.actor, view.set.name, view.draft)

    def work() -> Iterator[tuple[Funnel, list[Finding]]]:
        found = Funnel()
        for found in funnel_updates(*here):
            yield found, []
        yield found, problems(*here, found)

    st.session_state.funnel = result = gradually("funnel", _key(view), work, "Counting candidates…")
    return result


def _key(view: QuestionView) -> str:
    draft = view.draft
    shape = [(clue.id, clue.links) for clue in draft.clues]
    return digest(view.id, pattern(draft, draft.clues), shape, draft.answer_node, view.case.graph)


def draw_summary(desk: Desk, view: QuestionView, found: Funnel, findings: list[Finding]) -> None:
    if found.tally and found.tally.count.number is not None:
        note(_summary(view.draft, found, found.tally))
    if gaps := unknown_counts(view.draft, found):
        for gap in gaps:
            note(gap.message)

        def again() -> None:
            count_again(desk.workspace, desk.actor, view.set.name)
            forget("funnel")

        if any(gap.may_pass for gap in gaps):
            st.button("Count again", size="medium", on_click=act, args=[again])
    for finding in findings:
        html('<div class="problem advice">{}</div>', finding.message)


def _summary(draft: Draft, found: Funnel, tally: Tally) -> str:
    whole = len(draft.clues) - len(not_counted(draft))
    matches = "match" if tally.count.number == 1 else "matches"
    parts = [
        f"{tally.count.label} {matches} in {tally.graph}",
        f"{whole} of {counted(len(draft.clues), 'clue')} counted",
    ]
    if found.near and found.near.lacks:
        near = counted(len(found.near.lacks), "near miss", "near misses")
        parts.append(f"at least {near}" if found.near.partial else near)
    return " · ".join(parts)


def draw_near_misses(desk: Desk, view: QuestionView, *, offers: bool = False) -> None:
    """Of the funnel that `live_funnel` gave in this run."""
    if not (result := st.session_state.get("funnel")):
        return
    found: Funnel = result[0]
    if found.near is None:
        note("The near misses are looked for once the counts have arrived.")
        return
    here = (desk.workspace, desk.actor, view.set.name)
    number = {clue.id: str(n) for n, clue in enumerate(view.draft.clues, 1)}

    def unknown(lacks: tuple[str, ...]) -> str:
        which = ", ".join(number[key] for key in lacks)
        return (
            f"not known to fit clue{'s' * (len(lacks) > 1)} {which}"
            if lacks
            else "fits each clue, but not together"
        )

    if found.near.partial and not (found.others or found.near.lacks):
        note("The near misses are unknown: the items that fit two clues could not be listed.")
        return
    if not (found.others or found.near.lacks):
        note(
            "The graph shows no other item that matches two clues without contradicting one."
            if len(found.steps) > 2
            else "Near misses appear once three clues are counted."
        )
        return
    groups = found.near.groups.most_common()
    note(
        "A near miss fits two clues or more, and the graph cannot rule it out."
        + "".join(f" The largest group: {size} {unknown(lacks)}." for lacks, size in groups[:1])
    )
    shown = dict.fromkeys(found.others[:_TOP], "fits every counted clue")
    wanted = None
    if len(groups) > 1 and offers:
        labels = {lacks: f"{size} {unknown(lacks)}" for lacks, size in groups}
        wanted = st.selectbox(
            "Group",
            labels,
            None,
            labels.__getitem__,
            placeholder="The nearest five",
            label_visibility="collapsed",
        )
    ids = [item for item, lacks in found.near.lacks.items() if wanted in (None, lacks)]
    shown |= {
        item: unknown(found.near.lacks[item]) for item in ids[: _TOP if wanted is None else 25]
    }
    items = eventually("near", tuple(shown), partial(named, *here, list(shown)), "Naming them…")
    raised = {rival.answer for rival in view.case.bodies(Rival)}
    rows = [
        Row(
            item.label,
            " · ".join(filter(None, (item.description, shown[key]))),
            cells=[Cell("raised" * (item.label in raised), "warn")],
            actions={
                "Make it a rival": partial(
                    raise_rival, desk.workspace, desk.actor, view.id, item.label
                )
            },
            id=key,
        )
        for key, item in (items or {}).items()
    ]
    table("Near misses", rows, height=300)
    work = partial(offer, *here, view.draft, found)
    if offers and (
        best := eventually("offer", _key(view), work, "Looking for a clue against them…")
    ):
        told = best.blur.label if best.blur else best.fact.value.label
        html(
            "<div><b>{}: {}</b> would rule out {} of them, and alone leaves {}.</div>",
            best.fact.property.label,
            told,
            best.contradicts,
            best.alone.label,
        )
        add = partial(take, desk.workspace, desk.actor, view.id, best)
        st.button("Add that clue", on_click=act, args=[add])
