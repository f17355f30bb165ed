"""Step 2: what has been cited, how independent it is, and how varied."""

from functools import partial

import streamlit as st

from app.screens.write.sheet import Sheet
from app.widgets.actions import ask
from app.widgets.evidence import UNRELATED, draw_doubts, draw_variety
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, note
from authoring.evidence.citations import call_sole, uncite
from authoring.evidence.expansion import is_unrelated
from authoring.evidence.sources import tell_apart
from authoring.rules.gate.evidence import publishers_of, support_of
from authoring.rules.gate.independence import merges
from schemas.sources import GRAPH_STATEMENT
from schemas.trail import Node

_TONES = {"supported": "good", "unsupported": "bad", "unknown": "warn"}


def draw(sheet: Sheet, _: Node | None) -> None:
    draft, case = sheet.draft, sheet.view.case
    if not draft.kept_citations:
        note("No clue is cited yet. Look under Sources.")
        return
    draw_variety(case, whole=True)
    rows = []
    for number, clue in enumerate(draft.clues, 1):
        for one in draft.citations_of(*clue.needs_citing):
            support = support_of(case, one)
            cell = Cell(support.verdict, _TONES[support.verdict]) if support else Cell("")
            source, warning = draft.source(one.source), f". {UNRELATED}" * is_unrelated(draft, one)
            title = source.title[:60] + "…" * (len(source.title) > 60)
            place = (
                source.format if source.format == GRAPH_STATEMENT else f"{title} · {one.locator}"
            )
            where = f"{source.publisher} · {place}{warning}"
            rows.append(
                Row(one.quote, where, str(number), [cell], {"Undo": sheet.edit(uncite, one)})
            )
    table("Citations", rows, height=300)
    draw_doubts(sheet.desk, sheet.view)
    for number, clue in enumerate(draft.clues, 1):
        for part in clue.needs_citing:
            if 0 < publishers_of(case, part) < case.protocol.publishers:
                with st.expander(f"Clue {number} has too few publishers", type="compact"):
                    _too_few(sheet, part)


def _too_few(sheet: Sheet, part: str) -> None:
    draft = sheet.draft
    citations = draft.citations_of(part)
    note(draft.claim(part))
    for one, other, why in merges(draft, (draft.source(c.source) for c in citations)):
        html("<div><b>{}</b> and <b>{}</b> count as one. {}</div>", one.title, other.title, why)
        overrule = sheet.edit(tell_apart, sheet.desk.actor, one.id, other.id)
        fields = {"Why are they independent?": ""}
        ask(sheet.state.key(f"apart {part} {one.id} {other.id}"), "Count both", fields, overrule)
    last = citations[-1]
    fields = {"Or: why can there be no second source?": "It is the parish's own register"}
    claim = partial(sheet.apply, call_sole, last)
    ask(sheet.state.key(f"sole {part}"), "It is the sole primary source", fields, claim)
