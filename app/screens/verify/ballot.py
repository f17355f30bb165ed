"""The checklist, and approving, returning or rejecting."""

from contextlib import nullcontext
from functools import partial

import streamlit as st

from app.desk import Desk, choose
from app.screens.verify.proof import comment_key
from app.screens.verify.queue import go_on
from app.widgets.actions import act
from app.widgets.practice import plays_every_role
from app.widgets.text import heading, html, note
from authoring.practice.samples import SOLVER
from authoring.questions.guidance import is_ready_for_solvers
from authoring.review.verification import CHECKLIST, vote
from authoring.review.verifier_queue import Review, to_verify
from authoring.rules.gate.verification import objection
from schemas.records import Point, Vote


def draw(desk: Desk, review: Review) -> None:
    view, practice = review.view, plays_every_role(desk)
    skip = partial(go_on, desk, ("", view.id))
    if "verification" not in view.gate:
        note("This set's protocol asks for no approval. Settle what is open here.")
        st.button("Next question", shortcut="n", on_click=act, args=[skip])
        return
    ticked: set[Point] = st.session_state.setdefault(f"ticked {view.id} {view.revision}", set())

    def cast(*, approves: bool, rejects: bool = False) -> None:
        ballot = Vote(
            approves=approves,
            rejects=rejects,
            comment=st.session_state[comment_key(view)],
            on_clues={c.id: st.session_state[comment_key(view, c.id)] for c in view.draft.clues},
            ticked=tuple(point for point in CHECKLIST if point in ticked),
            settles=review.settles,
        )
        vote(desk.workspace, desk.actor, view.id, ballot, seen_revision=view.revision)
        if approves and view.id in to_verify(desk.workspace, desk.actor, view.set.name):
            st.toast("It still needs you: see what is open below.")
        elif not (practice and approves):
            skip()

    if review.settles:
        heading("The verifiers disagree: your vote settles it")
    for person, one in review.votes.items():
        said = f"approved it. {one.comment}" if one.approves else objection(one, view.draft)
        html('<div class="{}"><b>{}</b> {}</div>', "" if one.approves else "problem", person, said)
    mine = review.votes.get(desk.actor.name)
    if approved := bool(mine and mine.approves and not review.settles):
        with st.container(horizontal=True, gap="xsmall"):
            if practice and is_ready_for_solvers(view):
                switch = partial(choose, "solve", person=SOLVER.name, q=view.id)
                st.button("Go on as the solver", type="primary", on_click=switch)
            st.button("Next question", shortcut="n", on_click=act, args=[skip])
    with st.expander("Change my vote", type="compact") if approved else nullcontext():
        _checklist(ticked)
        st.text_area(
            "Comment for the author", key=comment_key(view), height=70, persist_state="session"
        )
        with st.container(horizontal=True, gap="xsmall"):
            approve = [partial(cast, approves=True), "Approved."]
            st.button("Approve", type="primary", shortcut="a", on_click=act, args=approve)
            send_back = [partial(cast, approves=False), "Returned."]
            st.button("Return", shortcut="b", on_click=act, args=send_back)
            reject = [partial(cast, approves=False, rejects=True), "Rejected."]
            st.button("Reject", shortcut="x", on_click=act, args=reject)
            if not approved:
                st.button("Skip", shortcut="n", on_click=act, args=[skip])
        note("Return it to be mended. Reject it if it cannot be: that retires it.")


@st.fragment
def _checklist(ticked: set[Point]) -> None:
    if st.session_state.get("acted"):  # a vote's key came in the same run as a tick's
        st.rerun()
    with st.container(gap=None, key="checklist"):
        for number, (point, text) in enumerate(CHECKLIST.items(), 1):
            st.button(
                text,
                key=f"point {point}",
                type="tertiary",
                icon=":material/check_box:"
                if point in ticked
                else ":material/check_box_outline_blank:",
                shortcut=str(number),
                on_click=ticked.symmetric_difference_update,
                args=[{point}],
            )
