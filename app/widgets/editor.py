"""The box in which a question is written: it saves as one types, and highlights what matters."""

from collections.abc import Callable

import streamlit as st

from app.widgets.text import component
from authoring.rules.trail.stretches import stretch_of
from schemas.draft import Draft
from schemas.gate import Finding

_editor = component("editor")


def editor(
    key: str,
    draft: Draft,
    findings: tuple[Finding, ...],
    on_text: Callable[[str, list[str]], object],
    on_tie: Callable[[str, str], object],
) -> None:
    """`on_tie` is given the selected words, and the id of their clue; empty for a new one."""
    marks = [
        {"span": finding.span, "kind": "blocks" if finding.stands else "warns"}
        for finding in findings
        if finding.span
    ] + [
        {"span": span, "kind": "clue", "number": number}
        for number, clue in enumerate(draft.clues, 1)
        if (span := stretch_of(draft, clue))
    ]

    def typed() -> None:
        if sent := st.session_state.get(key, {}).get("typed"):
            on_text(sent["text"], sent["bases"])

    def tied() -> None:
        if tie := st.session_state.get(key, {}).get("tie"):
            on_tie(tie["words"], tie["clue"])

    data = {
        "key": key,
        "text": draft.question,
        "marks": marks,
        "clues": [{"id": clue.id, "text": clue.text} for clue in draft.clues],
    }
    _editor(key=key, data=data, on_typed_change=typed, on_tie_change=tied)
