"""The sources on Delivery's Quality tab: how varied the sources are, and if they still exist."""

from collections import Counter
from functools import partial
from typing import get_args

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.actions import run_action
from app.widgets.catching_up import when_counted
from app.widgets.lists import question_texts
from app.widgets.running_job import draw_running_job
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.evidence.source_rechecks import SourceSurvey, survey
from authoring.jobs.definitions import RECHECK_SOURCES
from authoring.rules.text.words import pluralise
from schemas.sources import Access, Modality

# A publisher is over-used if more than this share of the citing questions use it.
_OVERUSED_SHARE = 0.3
# With fewer citing questions than this, no publisher is marked as over-used.
_MIN_CITING = 5
_MAX_ROWS = 12
_KINDS = {
    "publishers": (),
    "modalities": get_args(Modality),
    "formats": (),
    "kinds of access": get_args(Access),
}
_TONES = {
    "unchanged": "good",
    "changed but still quoted": "good",
    "quote gone": "bad",
    "dead": "bad",
}


def draw(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    if not (found := when_counted(partial(survey, *scope))):
        return
    if not found.citing:
        note("No question cites a source yet.")
        return
    note(f"How many of the {pluralise(found.citing, 'question')} with citations use each.")
    for column, (name, known) in zip(st.columns(4, gap="medium"), _KINDS.items(), strict=True):
        counts = Counter(dict.fromkeys(known, 0) | found.spread[name])
        marks_overuse = name == "publishers" and found.citing >= _MIN_CITING
        rows = [
            Row(
                value,
                "over-used" if marks_overuse and n > _OVERUSED_SHARE * found.citing else "",
                cells=[Cell(f"{n:,}", bar=n / found.citing)],
            )
            for value, n in counts.most_common(_MAX_ROWS)
        ]
        with column:
            heading(name)
            table(name.capitalize(), rows)
    _draw_recheck(context, found)


def _draw_recheck(context: PageContext, found: SourceSurvey) -> None:
    """Draw the button that fetches every source again, and list the sources that have changed."""
    progress = context.jobs.progress(RECHECK_SOURCES, context.actor, context.set.name)
    counts = found.statuses
    heading("Are they still there?")
    with st.container(horizontal=True, vertical_alignment="center"):
        run = partial(context.jobs.enqueue, RECHECK_SOURCES, context.actor, context.set.name)
        st.button(
            "Re-check the sources",
            disabled=progress.running or not counts,
            on_click=run_action,
            args=[run],
        )
        note(
            " · ".join(f"{status}: {n:,}" for status, n in counts.items()) or "None has an address."
        )
    if progress.running:
        draw_running_job(context, RECHECK_SOURCES)
    elif progress.problem:
        html('<div class="problem">{}</div>', progress.problem)
    texts = question_texts(context, (change.question_id for change in found.changed))
    rows = [
        Row(
            change.url or change.publisher,
            f"{change.at:%d %b %Y} · {texts[change.question_id]}",
            cells=[Cell(change.status, _TONES.get(change.status, "warn"))],
            actions={"Open the question": partial(go_to_screen, "verify", q=change.question_id)},
            id=f"{n} {change.question_id}",
        )
        for n, change in enumerate(found.changed)
    ]
    table("Sources that changed", rows, height=300)
