"""This module draws the boxes for a question and its answer, which save as the author types."""

from collections.abc import Callable, Mapping

import streamlit as st

from app.widgets.actions import save_typing
from app.widgets.text import component
from app.widgets.typed_text import SaveText, expect_typing
from authoring.rules.trail.stretches import stretch_of, words_of
from schemas.draft import Draft
from schemas.gate import Finding

_editor = component("editor", "typed_text.js")


def question_box(
    key: str,
    draft: Draft,
    findings: tuple[Finding, ...],
    on_text: SaveText,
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

    def on_tied() -> None:
        if tie := st.session_state.get(key, {}).get("tie"):
            on_tie(tie["words"], tie["clue"])

    data = {
        "label": "Question",
        "placeholder": "Write the question here. It must not name its answer.",
        "text": draft.question,
        "marks": marks,
        "clues": [{"id": clue.id, "text": words_of(draft, clue)} for clue in draft.clues],
    }
    _draw(key, data, on_text, on_tie_change=on_tied)


def answer_box(key: str, answer: str, on_text: Callable[[str], object]) -> None:
    """Draw the answer for editing. `on_text` is called with each new text."""
    data = {
        "label": "Answer",
        "placeholder": "One short answer",
        "text": answer,
        "marks": [],
        "oneLine": True,
    }
    _draw(key, data, lambda text, _: on_text(text))


def _draw(
    key: str,
    data: Mapping[str, object],
    on_text: SaveText,
    **callbacks: Callable[[], None],
) -> None:
    typing = expect_typing(key, {"": on_text})
    _editor(key=key, data={**data, "typing": typing}, on_typed_change=save_typing, **callbacks)
