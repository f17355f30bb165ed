"""This module draws the form that takes in a finished question or an outline, with its sources."""

from functools import partial

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.screens.write.state import Place
from app.widgets.actions import set_state, start_in_background
from authoring.outlines.pasting import start_from_finished
from authoring.outlines.problems import Problem

_SHOWN_ELSEWHERE = ("uncited", "answer_uncited")
"""The problems that the trail shows anyway, and that the proposed passages are there to mend."""


def draw(screen: WriteScreen) -> None:
    state, draft = screen.state, screen.draft
    keys = {name: state.key(f"finished {name}") for name in ("question", "answer", "addresses")}
    files_key = state.key(f"finished files {state.uploads.get()}")

    def take_in() -> None:
        question, answer, addresses = (st.session_state[key] for key in keys.values())
        work = partial(
            start_from_finished,
            *screen.arguments,
            question if question.strip() else draft.question,
            answer if answer.strip() or question.strip() else draft.answer,
            draft.topic,
            addresses.split(),
            [(file.name, file.getvalue()) for file in st.session_state.get(files_key) or []],
        )
        start_in_background("Saving and reading its sources…", work, show_clues)

    def show_clues(problems: list[Problem]) -> None:
        set_state(**dict.fromkeys(keys.values(), ""))
        state.uploads.set(state.uploads.get() + 1)
        state.start.set("fact")
        state.problems.set(
            tuple(
                f"Clue {problem.clue}: {problem.message}" if problem.clue else problem.message
                for problem in problems
                if problem.code not in _SHOWN_ELSEWHERE
            )
        )
        state.selected_clue.set(None)
        state.open_place(Place("clue"))

    with st.form("finished", border=False), st.container(gap="xsmall"):
        st.text_area(
            "The question, or an outline",
            key=keys["question"],
            placeholder="Leave this empty to use the question on the left"
            if draft.question.strip()
            else "Paste it here",
            height=150,
            persist_state="session",
        )
        st.text_input(
            "Its answer",
            key=keys["answer"],
            placeholder="An outline brings its own",
            persist_state="session",
        )
        st.text_area(
            "The addresses of its sources",
            key=keys["addresses"],
            placeholder="One on each line",
            height=90,
            persist_state="session",
        )
        st.file_uploader("Its files", key=files_key, accept_multiple_files=True)
        st.form_submit_button("Find its clues", type="primary", on_click=take_in)
