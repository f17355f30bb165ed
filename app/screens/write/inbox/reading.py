"""This module draws one of the inbox's drafts beside its proof, to be taken, edited or rejected."""

from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens.verify import proof
from app.screens.write.inbox.loop_findings import draw_loop_findings
from app.widgets.actions import run_action, set_state
from app.widgets.candidates import draw_summary, live_funnel
from app.widgets.ease_warnings import draw_ease_warnings
from app.widgets.evidence import draw_doubts
from app.widgets.inbox_button import go_to_inbox
from app.widgets.results import draw_gate
from app.widgets.text import escape_markdown, heading, note
from authoring.coauthor.inbox_claims import (
    give_back,
    open_draft,
    opened_draft,
    reject_draft,
    take_draft,
)
from authoring.errors import BacktrailError
from authoring.jobs.definitions import CHECK_QUESTION
from authoring.questions.views import QuestionView

EXPOSURE_WARNING = "Once you have opened a draft, you can never attempt it blind."
LAST_TAKEN, GIVEN_BACK = "draft_last_taken", "drafts_given_back"
"""The keys under which the session remembers what this person did with the drafts."""


def open_and_show(context: PageContext, question_id: str) -> None:
    """Claim a draft, and have the next run of the page show it."""
    open_draft(context.workspace, context.actor, question_id)
    go_to_screen("write", draft=question_id)


def draw(context: PageContext, question_id: str) -> None:
    """Draw a draft that the person has opened. An address alone never opens one."""
    try:
        view = opened_draft(context.workspace, context.actor, question_id)
    except BacktrailError as error:
        st.info(escape_markdown(str(error)))
        st.button("Back to the inbox", type="primary", on_click=go_to_inbox)
        return
    if view is None:
        st.warning(EXPOSURE_WARNING)
        with st.container(horizontal=True, gap="xsmall"):
            open_it = partial(open_and_show, context, question_id)
            st.button("Open it", on_click=run_action, args=[open_it])
            st.button("Back to the inbox", on_click=go_to_inbox)
        return
    context.switch_to_set(view.set.name)
    left, right = st.columns([11, 9], gap="medium")
    with left, st.container(gap="xsmall"):
        proof.draw_question(view, in_pass=False)
        counts = live_funnel(context, view)
        proof.draw_evidence(context, view, counts[0] if counts else None, with_comments=False)
        if view.draft.links and counts:
            heading("Candidates")
            draw_summary(context, view, *counts)
        draw_ease_warnings(context, view)
    with right, st.container(gap="xsmall"):
        with st.container(border=True, gap="xsmall"):
            _draw_decisions(context, view)
        draw_loop_findings(view)
        draw_doubts(context, view)
        heading("Checks that it faces")
        draw_gate(view)


def _draw_decisions(context: PageContext, view: QuestionView) -> None:
    arguments = (context.workspace, context.actor, view.id)

    def take() -> None:
        take_draft(*arguments, seen_revision=view.revision, send=True)
        set_state(**{LAST_TAKEN: view.id})
        go_to_inbox()
        context.jobs.enqueue(CHECK_QUESTION, context.actor, view.id)

    def edit() -> None:
        take_draft(*arguments, seen_revision=view.revision, send=False)
        go_to_screen("write", q=view.id)

    def reject() -> None:
        reject_draft(*arguments)
        go_to_inbox()

    def put_back() -> None:
        give_back(*arguments)
        st.session_state.setdefault(GIVEN_BACK, set()).add(view.id)
        go_to_inbox()

    heading(f"A draft on {view.draft.topic}")
    with st.container(horizontal=True, gap="xsmall"):
        for label, key, action, message in (
            ("Take", "t", take, "It is yours."),
            ("Edit", "e", edit, "It is yours."),
            ("Reject", "x", reject, "Rejected."),
            ("Give back", "b", put_back, "It is back in the inbox."),
        ):
            st.button(
                label,
                key=f"{label} {view.id}",
                type="primary" if action is take else "secondary",
                shortcut=key,
                on_click=run_action,
                args=[action, message],
            )
    note(
        "Take it or edit it, and you are its author: somebody else must verify it. "
        "Take also runs its checks, and sends it to review if it passes them."
    )
