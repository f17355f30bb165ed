"""This module draws the Cited tab of step 2: the citations, their independence and variety."""

from functools import partial

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.widgets.actions import text_form
from app.widgets.evidence import UNRELATED_WARNING, draw_doubts, draw_variety
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, note
from authoring.evidence.citations import mark_sole_source, uncite
from authoring.evidence.discovery import is_unrelated
from authoring.evidence.sources import rule_independent
from authoring.rules.gate.evidence import count_part_publishers, support_of
from authoring.rules.gate.independence import merged_sources
from authoring.rules.gate.quotes import standing_of
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Citation
from schemas.trail import Node

_VERDICT_TONES = {"supported": "good", "unsupported": "bad", "unknown": "warn"}
_STANDING_TONES = {"not in its source": "bad", "source not held": "warn"}


def draw(screen: WriteScreen, _: Node | None) -> None:
    draft, case = screen.draft, screen.view.case
    if not draft.used_citations:
        note("No clue is cited yet. Look under Sources.")
        return
    draw_variety(case, as_table=True)
    rows = [
        _citation_row(screen, str(number), citation)
        for number, clue in enumerate(draft.clues, 1)
        for citation in draft.citations_of(*clue.needs_citing)
    ]
    rows += [_citation_row(screen, "answer", one) for one in draft.citations_of(THE_ANSWER)]
    table("Citations", rows, height=300)
    draw_doubts(screen.context, screen.view)
    for number, clue in enumerate(draft.clues, 1):
        for part in clue.needs_citing:
            if 0 < count_part_publishers(case, part) < case.protocol.publishers:
                with st.expander(f"Clue {number} has too few publishers", type="compact"):
                    _draw_too_few_publishers(screen, part)


def _citation_row(screen: WriteScreen, cited_for: str, citation: Citation) -> Row:
    source, support = screen.draft.source(citation.source), support_of(screen.view.case, citation)
    title = f"{source.title[:60]}…" if len(source.title) > 60 else source.title
    place = source.format if source.format == GRAPH_STATEMENT else f"{title} · {citation.locator}"
    warning = f". {UNRELATED_WARNING}" if is_unrelated(screen.draft, citation) else ""
    verdict = Cell(support.verdict, _VERDICT_TONES[support.verdict]) if support else Cell("")
    if (standing := standing_of(screen.view.case, citation)) in _STANDING_TONES:
        verdict = Cell(standing, _STANDING_TONES[standing])
    return Row(
        citation.quote,
        f"{source.publisher} · {place}{warning}",
        cited_for,
        [verdict],
        {"Undo": screen.edit_callback(uncite, citation)},
    )


def _draw_too_few_publishers(screen: WriteScreen, part: str) -> None:
    """Draw the ways out when a link or sentence is cited from too few independent publishers.

    The author can say why two sources are independent, or why there can be only one.
    """
    draft = screen.draft
    citations = draft.citations_of(part)
    note(draft.claim(part))
    sources = (draft.source(citation.source) for citation in citations)
    for first, second, reason in merged_sources(draft, sources):
        html(
            "<div><b>{}</b> and <b>{}</b> count as one. {}</div>", first.title, second.title, reason
        )
        overrule = screen.edit_callback(rule_independent, screen.context.actor, first.id, second.id)
        fields = {"Why are they independent?": ""}
        text_form(
            screen.state.key(f"apart {part} {first.id} {second.id}"), "Count both", fields, overrule
        )
    last = citations[-1]
    fields = {"Or: why can there be no second source?": "It is the parish's own register"}
    claim = partial(screen.apply, mark_sole_source, last)
    text_form(screen.state.key(f"sole {part}"), "It is the sole primary source", fields, claim)
