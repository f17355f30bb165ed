"""The Release screen: making and downloading releases, what is held back, and what changed."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from app.context import PageContext, go_to_screen
from app.screens import downloads, held_back
from app.widgets.actions import (
    load_in_background,
    reload_in_background,
    set_state,
    show_success,
    start_in_background,
)
from app.widgets.catching_up import without_waiting
from app.widgets.lists import question_texts
from app.widgets.lost_passes import draw_lost_passes
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, note
from authoring.people.permissions import Action
from authoring.questions.duplicates import duplicates_in
from authoring.releases.differences import compare
from authoring.releases.held_back import release_outlook
from authoring.releases.releases import list_releases, make_release
from authoring.rules.coauthor.provenance import describe_co_authoring
from authoring.rules.text.words import pluralise
from authoring.sets.sets import what_is_lacking
from schemas.sets import Edition

_MAX_ROWS = 100
_CHANGE_CELLS = {"erratum": Cell("correction", "warn"), "removed": Cell("removed", "warn")}


def draw(context: PageContext) -> None:
    st.title("Release")
    if not context.may(Action.LEAD):
        st.info("Only a lead makes and downloads releases.")
        return
    with without_waiting(context):  # Making a release asks the gate itself, and not the stages.
        _draw_for_lead(context)


def _draw_for_lead(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    ready, held = release_outlook(*scope)
    past = list_releases(*scope)
    with st.container():
        draw_lost_passes(context)
    left, right = st.columns([2, 3], border=True)
    with left, st.container(gap="xsmall"):
        _draw_release_form(context, ready, sum(held.values()), past)
    with right, st.container(gap="xsmall"):
        _draw_past(context, past)
    if held:
        held_back.draw(context, held)
    if len(past) > 1:
        _draw_changes(context, len(past))
    downloads.draw_copies(context)
    if ready or held:
        _draw_duplicates(context)


def _draw_past(context: PageContext, past: list[Edition]) -> None:
    """Name the latest release, and draw the form that downloads it once that is unfolded."""
    template = (
        '<div class="stacked"><h3 class="part">Releases so far</h3><div>{}</div>'
        '<div class="note">{}</div></div>'
    )
    if past:
        made = Markup("<b>Release {}</b> was made on {:%d %B %Y}.").format(
            len(past), past[-1].made_at
        )
        html(template, made, describe_co_authoring(past[-1].co_authoring))
    else:
        remark = "There is no release yet. Until there is, you can download only unchecked drafts."
        html(template, "", remark)
    # The form takes the browser longer to draw than the rest of the screen does.
    with (part := st.expander("Download", key="downloading", on_change="rerun")):
        if part.open:
            downloads.draw(context, past)


def _draw_duplicates(context: PageContext) -> None:
    with (part := st.expander("Look for repeated questions", on_change="rerun")):
        if not part.open:
            return
        work = partial(duplicates_in, context.workspace, context.actor, context.set.name)
        if (
            found := reload_in_background(
                "repeats", context.set.name, work, "Comparing the questions…"
            )
        ) is None:
            return
        note(f"{pluralise(len(found), 'question')} may repeat another.")
        rows = [
            Row(
                text,
                " ".join(finding.message for finding in found[key]),
                actions={"Open": partial(go_to_screen, "write", q=key)},
                id=key,
            )
            for key, text in question_texts(context, list(found)[:_MAX_ROWS]).items()
        ]
        table("Repeats", rows, height=400)


def _draw_release_form(context: PageContext, ready: int, held: int, past: list[Edition]) -> None:
    """Draw the button that makes a release. `ready` and `held` are numbers of questions."""
    html(
        '<div class="stacked"><h3 class="part">What goes out</h3>'
        '<div class="figure">{} ready</div><div class="note">'
        "A release freezes the questions whose checks are all passed or waived, with their "
        "answers and evidence. It never changes, and nothing leaves Backtrail until you "
        "download it.</div></div>",
        pluralise(ready, "question"),
    )
    if context.workspace.settings.practice:
        note("In practice, the counts on this screen include the sample questions.")
    before = past[-1].public_share if past else None
    share = None
    if before is not None or st.toggle("Split into a public and a private part"):
        percent = 20 if before is None else round(before * 100)
        share = st.number_input("Public part, in per cent", 0, 100, percent, 5, width=200) / 100
        note("Both parts get the same mix of topics and tiers. What was public stays public.")

    def made(edition: Edition) -> None:
        set_state(edition=edition.release or 0, downloading=True)
        if edition.release == len(past):
            st.toast(f"Nothing has changed since release {edition.release}.")
        elif edition.release:
            show_success(f"Made release {edition.release}. Download it on the right.")

    work = partial(make_release, context.workspace, context.actor, context.set.name, share)
    is_downloading = past and st.session_state.get("downloading")
    if st.button(
        "Make a release", type="secondary" if is_downloading else "primary", disabled=not ready
    ):
        start_in_background("Freezing…", work, made)
        st.rerun()
    if held and not ready:
        note("None passes yet. The list below says why, and what to do.")
        if lacking := what_is_lacking(context.workspace, context.actor, context.set.name):
            note(f"The set still needs {', '.join(lacking)}, or an easier protocol: see Settings.")
    elif not ready:
        note("There are no questions yet. Write some, or import some under Questions.")


def _draw_changes(context: PageContext, latest: int) -> None:
    """Let a lead compare two releases. `latest` is the number of the newest."""
    with (part := st.expander("What changed between releases", on_change="rerun")):
        if not part.open:
            return
        numbers = range(1, latest + 1)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            old = st.selectbox("From release", numbers, latest - 2, width=130)
            new = st.selectbox("To release", numbers, latest - 1, width=130)
            if not st.toggle("Show the changes, with their answers"):
                return
        work = partial(compare, context.workspace, context.actor, context.set.name, old, new)
        if not (
            found := load_in_background(
                "changes", (context.actor, context.set.name, old, new), work, "Comparing…"
            )
        ):
            return
        note(found.summary)
        kinds = found.by_kind
        changes = {erratum.id: [erratum.change] for erratum in found.errata} | found.changed
        rows = [
            Row(
                found.questions[id_],
                " · ".join(
                    f"{change.what}: {change.before or 'nothing'} → {change.after or 'nothing'}"
                    for change in changes.get(id_, ())
                    if kind not in ("added", "removed")
                ),
                cells=[_CHANGE_CELLS.get(kind, Cell(kind, "info"))],
                actions={"Open": partial(go_to_screen, "write", q=id_)},
                id=f"{kind} {id_}",
            )
            for kind, ids in kinds.items()
            for id_ in ids[:_MAX_ROWS]
        ]
        if len(rows) < sum(map(len, kinds.values())):
            note(f"The first {_MAX_ROWS} of each kind are listed.")
        if rows:
            table("Changes", rows, height=400)
