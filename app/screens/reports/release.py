"""The Release screen for a set of report tasks: freezing the approved tasks, and downloading."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens import downloads
from app.screens.reports.tasks import task_row
from app.widgets.actions import set_state, show_success, start_in_background
from app.widgets.table import table
from app.widgets.text import heading, html, note
from authoring.people.permissions import Action
from authoring.releases.releases import list_releases
from authoring.reports.releases import release_tasks
from authoring.reports.tasks import list_tasks
from authoring.rules.text.words import pluralise
from schemas.sets import Edition


def draw(context: PageContext) -> None:
    st.title("Release")
    if not context.may(Action.LEAD):
        st.info("Only a lead makes and downloads releases.")
        return
    scope = (context.workspace, context.actor, context.set.name)
    states, past = list_tasks(*scope).values(), list_releases(*scope)
    ready = sum(state.stage == "ready" for state in states)

    def made(edition: Edition) -> None:
        set_state(edition=edition.release)
        if edition.release == len(past):
            st.toast(f"Nothing has changed since release {edition.release}.")
        else:
            show_success(f"Made release {edition.release}. Download it on the right.")

    left, right = st.columns([2, 3], border=True)
    with left:
        html('<div class="figure">{} ready</div>', pluralise(ready, "task"))
        note("A release is a frozen, numbered list of the approved tasks.")
        if st.button("Make a release", type="primary", disabled=not ready):
            start_in_background("Freezing…", partial(release_tasks, *scope), made)
            st.rerun()
        if past:
            note(f"The latest is release {len(past)}, of {past[-1].made_at:%d %B %Y}.")
        elif not ready:
            note("None is approved yet. Write or import some under Tasks, and send them to review.")
    with right:
        downloads.draw(context, past)
    downloads.draw_copies(context)
    if held := [state for state in states if state.needs]:
        heading(f"Held back: {len(held):,}")
        rows = [task_row(state) for state in held[:100]]
        table("Held back", rows, ["Task", "Stage"])
