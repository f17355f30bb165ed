"""On the Questions screen: what a lead can do to the questions that are ticked."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.desk import Desk
from app.screens import bulk
from app.widgets.actions import put, start
from app.widgets.text import html, note
from authoring.people.permissions import Action
from authoring.rules.text.words import counted
from authoring.sets.bulk_actions import Done, ask_to_verify, hand_over, people_who_may, retire_many

_ANYBODY = "(any verifier)"


def draw(desk: Desk, chosen: set[str], total: int | None, every: Callable[[], list[str]]) -> None:
    """`total` is None where a search has not counted all that match."""
    here, ids = (desk.workspace, desk.actor, desk.set.name), frozenset(chosen)

    def run(did: str, work: Callable[[], Done], *, undoable: bool = False) -> None:
        def tell(done: Done) -> None:
            left = "".join(f" Left {n:,}: {reason}." for reason, n in done.left.items())
            chosen.clear()
            text = f"{did}: {counted(len(done.ids), 'question')}.{left}"
            put(outcome=(text, done.ids if undoable else []), doing=None)

        start("Working through them…", work, tell)

    def bring_back(which: frozenset[str]) -> None:
        run("Brought back", partial(retire_many, *here, which, retired=False))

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
            st.button(label, on_click=lambda: chosen.update(every()))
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
            bulk.draw(desk, ids)
        elif doing == "Assign":
            _assign(desk, ids, run)
        else:
            note("Retired questions leave every queue and later release. Nothing is deleted.")
            with st.container(horizontal=True, gap="xsmall"):
                retire = partial(run, "Retired", partial(retire_many, *here, ids), undoable=True)
                st.button(f"Retire {len(ids):,}", type="primary", on_click=retire)
                st.button("Bring back", on_click=bring_back, args=[ids])


def _assign(
    desk: Desk, ids: frozenset[str], run: Callable[[str, Callable[[], Done]], None]
) -> None:
    here = (desk.workspace, desk.actor, desk.set.name)
    left, right = st.columns(2, gap="large")
    with left, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        author = st.selectbox("New author", people_who_may(*here, Action.WRITE), index=None)
        work = partial(hand_over, *here, ids, author or "")
        st.button("Hand over", disabled=not author, on_click=run, args=[f"Now {author}’s", work])
    with right, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        name = st.selectbox("Verifier", [*people_who_may(*here, Action.VERIFY), _ANYBODY], None)
        work = partial(ask_to_verify, *here, ids, "" if name == _ANYBODY else name or "")
        st.button("Ask to verify", disabled=not name, on_click=run, args=[f"Asked {name}", work])
