"""This module draws the forms for a question in a verification pass.

The verifier keeps the question, repairs it or rejects it, and can add citations to it.
"""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.verify.proof import draw_changes
from app.screens.verify.queue import open_next
from app.widgets.actions import run_action, set_state, show_success, start_in_background
from app.widgets.text import heading, note
from authoring.questions.views import QuestionView
from authoring.review.passes import add_citation, conclude, open_in_pass, to_recheck

_CITATION_FIELDS = {
    "What it supports": "Words of the question, or the answer",
    "Address of the page": "https://…",
    "The page's own words": "Copy them exactly",
}


def draw(context: PageContext, view: QuestionView, pass_id: str) -> bool:
    """Draw the form that keeps, repairs or rejects a question, and what has changed in it.

    The result is True if the question came without a trail, and so may need citations.
    """
    arguments = (context.workspace, context.actor, view.id, pass_id)
    changed, lacks_trail = open_in_pass(*arguments)
    comment_key, text_key, answer_key = (
        f"pass {name} {view.id}" for name in ("comment", "text", "answer")
    )
    skip = partial(open_next, context, (pass_id, view.id))

    def record_outcome(*, rejects: bool) -> None:
        state = st.session_state
        outcome = conclude(
            *arguments,
            state[comment_key],
            seen_revision=view.revision,
            rejects=rejects,
            repair=(state[text_key], state[answer_key]),
        )
        show_success(f"Recorded as {outcome}.")
        skip()

    waiting = to_recheck(context.workspace, context.actor, view.set.name)
    left = sum(waiting_pass == pass_id for waiting_pass, _ in waiting)
    # Enter must not submit: it would press Keep just after the verifier had typed what is wrong.
    with st.form("pass", enter_to_submit=False):
        heading(f"Verification pass · {left:,} left")
        note(
            "Keep it if the answer is right, the only one, and will not change. If not, repair "
            "it and keep it, or reject it, which retires it."
        )
        with st.expander("Repair it first", type="compact", key=f"repair {view.id}"):
            st.text_area("Repaired question", view.draft.question, key=text_key)
            st.text_input("Repaired answer", view.draft.answer, key=answer_key)
        st.text_input("What was wrong, or a note for the author", key=comment_key)
        with st.container(horizontal=True, gap="xsmall"):
            keep, reject = (
                partial(record_outcome, rejects=False),
                partial(record_outcome, rejects=True),
            )
            st.form_submit_button(
                "Keep", type="primary", shortcut="a", on_click=run_action, args=[keep]
            )
            st.form_submit_button("Reject", shortcut="x", on_click=run_action, args=[reject])
            st.form_submit_button("Skip", shortcut="n", on_click=run_action, args=[skip])
    if changed := [change for change in changed if change.what not in ("Clue", "Citation")]:
        heading("Changed since the pass's version")
        draw_changes(changed)
    return lacks_trail


def draw_citing(context: PageContext, view: QuestionView, pass_id: str) -> None:
    """Draw the form that saves a page and cites it, for a question that came without a trail."""
    arguments = (context.workspace, context.actor, view.id, pass_id)
    keys = [f"cite {view.id} {label}" for label in _CITATION_FIELDS]

    def on_cited(_: None) -> None:
        set_state(**dict.fromkeys(keys, ""))
        show_success("Saved and cited.")

    def cite() -> None:
        work = partial(add_citation, *arguments, *(st.session_state[key] for key in keys))
        start_in_background("Saving the page…", work, on_cited)

    with st.expander("Add a citation", key=f"citing {view.id}"), st.form("cite", border=False):
        for key, (label, placeholder) in zip(keys, _CITATION_FIELDS.items(), strict=True):
            st.text_input(label, key=key, placeholder=placeholder)
        st.form_submit_button("Save and cite", on_click=cite)
