"""This module moves a verifier from one waiting question to the next."""

import streamlit as st

from app.context import PageContext, go_to_screen
from authoring.review.passes import to_recheck
from authoring.review.verifier_queue import count_to_verify, to_verify


def waiting_questions(context: PageContext) -> list[tuple[str, str]]:
    """Return what waits for this verifier, each as a verification pass's id and a question's id.

    Questions in ordinary review come first, and their pass's id is empty.
    """
    arguments = (context.workspace, context.actor, context.set.name)
    return [("", question_id) for question_id in to_verify(*arguments)] + to_recheck(*arguments)


def count_waiting(context: PageContext) -> int:
    """Count the questions that wait for this verifier, listing them only if a pass is open."""
    arguments = (context.workspace, context.actor, context.set.name)
    if in_passes := {question_id for _, question_id in to_recheck(*arguments)}:
        return len(in_passes.union(to_verify(*arguments)))
    return count_to_verify(*arguments)


def count_questions_in(queue: list[tuple[str, str]]) -> int:
    """Count a queue's questions. One may wait both in review and in a pass, and counts once."""
    return len({question_id for _, question_id in queue})


def open_for_verifying(pass_id: str, question_id: str) -> None:
    """Open a question on Verify, with no further warning that its answer will be shown."""
    st.session_state.opening = question_id
    go_to_screen("verify", q=question_id, **({"pass": pass_id} if pass_id else {}))


def open_next(context: PageContext, after: tuple[str, str]) -> None:
    """Open the next waiting question that was not yet visited, or else the start of Verify.

    `after` holds the ids of the pass and the question that the verifier is leaving.
    """
    visited = st.session_state.setdefault("passed over", set())
    visited.add(after)
    if others := [entry for entry in waiting_questions(context) if entry not in visited]:
        open_for_verifying(*others[0])
    else:
        visited.clear()
        go_to_screen("verify")
