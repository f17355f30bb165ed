"""The actions on the Questions screen that a lead can apply to the selected questions."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens import bulk_checks
from app.widgets.actions import set_state, start_in_background
from app.widgets.text import html, note
from authoring.people.permissions import Action
from authoring.rules.text.words import pluralise
from authoring.sets.bulk_actions import (
    BulkOutcome,
    ask_to_verify,
    hand_over,
    people_who_may,
    retire_many,
)

_ANYBODY = "(any verifier)"


def draw(
    context: PageContext, chosen: set[str], total: int | None, matching_ids: Callable[[], list[str]]
) -> None:
    """Draw the actions for the questions in `chosen`, and the buttons that select all or none.

    `total` is the number of questions that match the filters, or None if a search has not counted
    them all. `matching_ids` lists those questions.
    """
    scope, ids = (context.workspace, context.actor, context.set.name), frozenset(chosen)

    def run(past_tense: str, work: Callable[[], BulkOutcome], *, undoable: bool = False) -> None:
        def show_outcome(done: BulkOutcome) -> None:
            skipped = "".join(f" Left {n:,}: {reason}." for reason, n in done.left.items())
            chosen.clear()
            text = f"{past_tense}: {pluralise(len(done.ids), 'question')}.{skipped}"
            set_state(outcome=(text, done.ids if undoable else []), doing=None)

        start_in_background("Working through them…", work, show_outcome)

    def bring_back(retired_ids: frozenset[str]) -> None:
        run("Brought back", partial(retire_many, *scope, retired_ids, retired=False))

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        doing = st.segmented_control(
            "With the selected",
            ["Assign", "Check", "Retire"],
            label_visibility="collapsed",
            disabled=not ids,
            key="doing",
        )
        if total is None or len(ids) < total:
            label = "Select all that match" if total is None else f"Select all {total:,}"
            st.button(label, on_click=lambda: chosen.update(matching_ids()))
        if ids:
            st.button("Select none", on_click=chosen.clear)
            st.session_state.pop("outcome", None)
            note(f"{len(ids):,} selected")
        elif outcome := st.session_state.get("outcome"):
            if outcome[1]:
                st.button("Undo", on_click=bring_back, args=[frozenset(outcome[1])])
            html('<div role="status">{}</div>', outcome[0])
    if not (ids and doing):
        return
    with st.container(border=True):
        if doing == "Check":
            bulk_checks.draw(context, ids)
        elif doing == "Assign":
            _draw_assign_form(context, ids, run)
        else:
            note("Retired questions leave every queue and later release. Nothing is deleted.")
            with st.container(horizontal=True, gap="xsmall"):
                retire = partial(run, "Retired", partial(retire_many, *scope, ids), undoable=True)
                st.button(f"Retire {len(ids):,}", type="primary", on_click=retire)
                st.button("Bring back", on_click=bring_back, args=[ids])


def _draw_assign_form(
    context: PageContext, ids: frozenset[str], run: Callable[[str, Callable[[], BulkOutcome]], None]
) -> None:
    """Draw the fields that give questions to another author, or ask a person to verify them."""
    scope = (context.workspace, context.actor, context.set.name)
    left, right = st.columns(2, gap="large")
    with left, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        author = st.selectbox("New author", people_who_may(*scope, Action.WRITE), index=None)
        work = partial(hand_over, *scope, ids, author or "")
        st.button("Hand over", disabled=not author, on_click=run, args=[f"Now {author}’s", work])
    with right, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        name = st.selectbox("Verifier", [*people_who_may(*scope, Action.VERIFY), _ANYBODY], None)
        work = partial(ask_to_verify, *scope, ids, "" if name == _ANYBODY else name or "")
        st.button("Ask to verify", disabled=not name, on_click=run, args=[f"Asked {name}", work])
