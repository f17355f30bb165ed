"""The warnings that a question is probably easy, as its author and its verifier see them."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import load_in_background
from app.widgets.text import html, note
from authoring.questions.fame import look_up_fame_warnings
from authoring.questions.views import QuestionView
from authoring.rules.gate.ease import is_barely_begun, source_warnings
from authoring.rules.trail.fame import sought_items

_HEADLINES = {
    "only_wikipedia": "It has no source beyond Wikipedia.",
    "one_document": "One document supports every clue.",
    "famous_subject": "Its subject is famous.",
}


def draw_ease_warnings(context: PageContext, view: QuestionView) -> None:
    """Draw the warnings about a question's sources, and about fame once the graph has answered.

    Each is one line, which unfolds to give its reason.
    """
    draft = view.draft
    if is_barely_begun(draft):
        return
    with st.container(gap="xxsmall", key="ease"):
        warnings = source_warnings(draft)
        if sought := [(item, node.label) for item, node in sought_items(draft).items()]:
            key = (view.id, view.revision, view.case.graph, *sought)
            work = partial(
                look_up_fame_warnings, context.workspace, context.actor, view.set.name, draft
            )
            warnings += load_in_background("fame", key, work, "Looking up its fame…") or []
        for warning in warnings:
            if headline := _HEADLINES.get(warning.code):
                html(
                    '<details class="problem advice"><summary>{} <u>Why it matters</u></summary>'
                    "{}</details>",
                    headline,
                    warning.message,
                )
            else:
                note(warning.message)
