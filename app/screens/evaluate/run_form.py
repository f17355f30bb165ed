"""The form that starts a run, either of a model or from a file of predictions."""

from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from app.context import PageContext, go_to_screen
from app.screens.uploads import as_temporary_files
from app.widgets.actions import (
    background_button,
    load_in_background,
    set_state,
    show_success,
    start_in_background,
)
from app.widgets.text import escape_markdown, note
from authoring.errors import InputError
from authoring.evaluation import runs
from authoring.jobs.definitions import EVALUATE
from authoring.releases.releases import list_releases
from exports.predictions import LoadedPredictions, load_predictions, prediction_columns
from schemas.protocol import Mode

_MODES: dict[Mode, str] = {
    "closed-book": "No tools, or its own",
    "web-search": "Its provider's search",
    "agent": "Backtrail's tools",
}


def draw_first(context: PageContext) -> None:
    """Draw the form with an introduction, for a set that has no run yet."""
    note("Put a release's questions to a model or your own agent, and compare the results here.")
    with st.container(border=True):
        draw(context, 0)


def draw(context: PageContext, made: int) -> None:
    """Draw the form.

    `made` is the number of runs so far, and the form is emptied when it changes.
    """
    if not (release := len(list_releases(context.workspace, context.actor, context.set.name))):
        note("There is no release yet.")
        st.button("Go to Release", type="primary", on_click=partial(go_to_screen, "release"))
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kind = st.radio("Solver", ["A model", "A file of predictions"], horizontal=True)
        if release > 1:
            release = st.selectbox("Release", range(release, 0, -1), width=110)
        name = st.text_input(
            "Name on the leaderboard", placeholder="Optional", key=f"run {made}", width=320
        )
    if kind == "A model":
        _ask_model(context, release, name)
    else:
        _upload(context, release, name, made)


def _ask_model(context: PageContext, release: int, name: str) -> None:
    """Draw the fields and the button that start a run of a configured model."""
    workspace = context.workspace
    if not workspace.settings.models:
        note("Add a model in Settings first. Your own agent is a model at its own address.")
        return
    with st.container(horizontal=True):
        model = st.selectbox("Model", list(workspace.settings.models))
        usual = runs.usual_mode(workspace, model)
        modes = {label: mode for mode, label in _MODES.items()}
        mode = modes[st.selectbox("Tools", list(modes), list(modes).index(_MODES[usual]))]
        samples = st.number_input("Samples of each question", 1, runs.MOST_SAMPLES, 1)
        default_cap = workspace.settings.spending_cap
        cap = st.number_input(
            "Spending cap, in dollars", 0.0, value=default_cap, placeholder="None"
        )

    def begin() -> None:
        here = (workspace, context.actor, context.set.name)
        run = runs.new_run(*here, model, mode, release=release, samples=samples, cap=cap, name=name)
        context.jobs.enqueue(EVALUATE, context.actor, run.id)

    note("The model's service will see every question. The cap counts the judge's calls too.")
    background_button(
        "Start the run", begin, lambda: set_state(**{"open run": None}), type="primary"
    )


def _upload(context: PageContext, release: int, name: str, made: int) -> None:
    """Draw the upload of a file of predictions, and the button that stores it as a run."""
    upload = st.file_uploader(
        "A table of id, answer and confidence, with the ids of the release's download",
        help="Rows that share an id are samples. OpenDS's predictions.csv and a ZIP of a "
        "BrowseComp-Plus run also work.",
        key=f"predictions {context.set.name} {made}",
    )

    if not upload:
        st.button("Score the file", type="primary", disabled=True)
        return
    here = (context.workspace, context.actor, context.set.name)
    id_column, answer_column = _choose_columns(context, upload, release)
    refusal_key = f"refusal {upload.file_id}"

    def load(file: UploadedFile) -> LoadedPredictions | InputError:
        try:
            with as_temporary_files([file]) as (path,):
                loaded = load_predictions(
                    *(*here, path, name),
                    release=release,
                    id_column=id_column,
                    answer_column=answer_column,
                )
        except InputError as error:
            return error  # It stays on the page while the person chooses a column.
        if context.workspace.settings.judge.model:
            context.jobs.enqueue(EVALUATE, context.actor, loaded.run.id)
        return loaded

    def done(loaded: LoadedPredictions | InputError) -> None:
        if isinstance(loaded, InputError):
            st.session_state[refusal_key] = str(loaded)
            return
        st.session_state.pop(refusal_key, None)
        st.session_state[f"notes {loaded.run.id}"] = loaded.notes
        set_state(**{"open run": loaded.run.id})
        show_success("The predictions are stored.")

    if refusal := st.session_state.get(refusal_key):
        st.warning(escape_markdown(refusal))
    if st.button("Score the file", type="primary"):
        start_in_background("Reading the predictions…", partial(load, upload), done)
        st.rerun()


def _choose_columns(context: PageContext, upload: UploadedFile, release: int) -> tuple[str, str]:
    """Offer a file's columns, and return those chosen for the ids and the predictions, or ""."""

    def read() -> list[str]:
        with as_temporary_files([upload]) as (path,):
            here = (context.workspace, context.actor, context.set.name)
            return prediction_columns(*here, path, release=release)

    columns = load_in_background("columns", (upload.file_id, release), read, "Reading the file…")
    if not columns:
        return "", ""
    with st.container(horizontal=True):
        id_column, answer_column = (
            st.selectbox(
                label, columns, None, key=f"{label} {upload.file_id}", placeholder="Find it for me"
            )
            for label in ("Column of ids", "Column of predictions")
        )
    return id_column or "", answer_column or ""
