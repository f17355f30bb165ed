"""On the Set screen: the spread of its sources, and whether they are still there."""

from collections import Counter
from functools import partial
from typing import get_args

import streamlit as st

from app.desk import Desk, go
from app.widgets.actions import act, afresh, watch
from app.widgets.lists import question_texts
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.evidence.source_rechecks import Survey, survey
from authoring.jobs.definitions import RECHECK_SOURCES
from authoring.rules.text.words import counted
from schemas.sources import Access, Modality

_OVERUSED, _ENOUGH_TO_TELL, _MOST = 0.3, 5, 12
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


def draw(desk: Desk) -> None:
    here = (desk.workspace, desk.actor, desk.set.name)
    found = afresh("sources", desk.set.name, partial(survey, *here), "Counting the sources…")
    if not found:
        return
    if not found.citing:
        note("No question cites a source yet.")
        return
    note(f"How many of the {counted(found.citing, 'question')} with citations use each.")
    for column, (name, known) in zip(st.columns(4, gap="medium"), _KINDS.items(), strict=True):
        counts = Counter(dict.fromkeys(known, 0) | found.spread[name])
        watched = name == "publishers" and found.citing >= _ENOUGH_TO_TELL
        rows = [
            Row(
                value,
                "over-used" * (watched and n > _OVERUSED * found.citing),
                cells=[Cell(f"{n:,}", bar=n / found.citing)],
            )
            for value, n in counts.most_common(_MOST)
        ]
        with column:
            heading(name)
            table(name.capitalize(), rows)
    _recheck(desk, found)


def _recheck(desk: Desk, found: Survey) -> None:
    progress = desk.jobs.progress(RECHECK_SOURCES, desk.actor, desk.set.name)
    counts = found.statuses
    heading("Are they still there?")
    with st.container(horizontal=True, vertical_alignment="center"):
        run = partial(desk.jobs.enqueue, RECHECK_SOURCES, desk.actor, desk.set.name)
        st.button(
            "Re-check the sources",
            disabled=progress.running or not counts,
            on_click=act,
            args=[run],
        )
        note(
            " · ".join(f"{status}: {n:,}" for status, n in counts.items()) or "None has an address."
        )
    if progress.running:
        watch(
            lambda: desk.jobs.progress(RECHECK_SOURCES, desk.actor, desk.set.name).running,
            "Fetching each source again. You may leave.",
        )
    elif progress.problem:
        html('<div class="problem">{}</div>', progress.problem)
    texts = question_texts(desk, (one.question_id for one in found.changed))
    rows = [
        Row(
            one.url or one.publisher,
            f"{one.at:%d %b %Y} · {texts[one.question_id]}",
            cells=[Cell(one.status, _TONES.get(one.status, "warn"))],
            actions={"Open the question": partial(go, "verify", q=one.question_id)},
            id=f"{n} {one.question_id}",
        )
        for n, one in enumerate(found.changed)
    ]
    table("Sources that changed", rows, height=300)
