"""This module draws the box in which a question is written, which saves as the author types."""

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
    """Draw the question's text for editing, with its clues and its findings highlighted.

    `on_text` is called with the new text, and the earlier texts that it may have been typed over.
    `on_tie` is called when the author ties selected words to a clue, with the words and the clue's
    id. The id is empty if the words are to become a new clue.
    """
    marks = [
        {"span": finding.span, "kind": "blocks" if finding.blocks_release else "warns"}
        for finding in findings
        if finding.span
    ] + [
        {"span": span, "kind": "clue", "number": number}
        for number, clue in enumerate(draft.clues, 1)
        if (span := stretch_of(draft, clue))
    ]

    def on_typed() -> None:
        if sent := st.session_state.get(key, {}).get("typed"):
            on_text(sent["text"], sent["bases"])

    def on_tied() -> None:
        if tie := st.session_state.get(key, {}).get("tie"):
            on_tie(tie["words"], tie["clue"])

    data = {
        "key": key,
        "text": draft.question,
        "marks": marks,
        "clues": [{"id": clue.id, "text": clue.text} for clue in draft.clues],
    }
    _editor(key=key, data=data, on_typed_change=on_typed, on_tie_change=on_tied)
