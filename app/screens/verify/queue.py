"""Moving from one question to the next."""

import streamlit as st

from app.desk import Desk, go
from authoring.review.passes import to_recheck
from authoring.review.verifier_queue import to_verify


def waiting(desk: Desk) -> list[tuple[str, str]]:
    """The ids of a pass and a question. The gate's come first, and have no pass."""
    here = (desk.workspace, desk.actor, desk.set.name)
    return [("", question_id) for question_id in to_verify(*here)] + to_recheck(*here)


def open_one(pass_id: str, question_id: str) -> None:
    st.session_state.opening = question_id
    go("verify", q=question_id, **({"pass": pass_id} if pass_id else {}))


def go_on(desk: Desk, after: tuple[str, str]) -> None:
    passed = st.session_state.setdefault("passed over", set())
    passed.add(after)
    if others := [one for one in waiting(desk) if one not in passed]:
        open_one(*others[0])
    else:
        passed.clear()
        go("verify")
