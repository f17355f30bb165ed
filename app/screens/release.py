"""Release: what goes out, what is held back and why, the downloads and what changed."""

from functools import partial

import streamlit as st

from app.desk import Desk, go
from app.screens import downloads
from app.widgets.actions import afresh, eventually, put, start, tell
from app.widgets.lists import question_texts
from app.widgets.table import Cell, Row, status, table
from app.widgets.text import heading, html, note
from authoring.people.permissions import Action
from authoring.questions.duplicates import duplicates_in
from authoring.questions.lists import Filter, find_questions
from authoring.releases.differences import compare
from authoring.releases.releases import list_releases, make_release
from authoring.rules.text.words import counted
from authoring.sets.sets import what_is_lacking
from schemas.sets import Edition

_MOST, _NEWEST = 100, 20
_TONES = {"erratum": "warn", "removed": "bad", "added": "good"}
_HELD = Filter(stages=("draft", "checking", "in_review", "needs_work"))


def draw(desk: Desk) -> None:
    st.title("Release")
    if not desk.may(Action.LEAD):
        st.info("Only a lead makes and downloads releases.")
        return
    here = (desk.workspace, desk.actor, desk.set.name)
    held, past = find_questions(*here, _HELD, size=_NEWEST), list_releases(*here)
    ready = find_questions(*here, Filter(stages=("ready",)), size=1).total
    left, right = st.columns([2, 3], border=True)
    with left:
        _make(desk, ready, held.total, past)
    with right:
        downloads.draw(desk, past)
    if len(past) > 1:
        _changes(desk, len(past))
    downloads.draw_copies(desk)
    if ready or held.total:
        _repeats(desk)
    if held.total:
        heading(f"Held back: {held.total:,}")
        rows = [
            Row(
                one.question or "(not written yet)",
                cells=[Cell(", ".join(one.unmet)), status(one.stage)],
                actions={"See why": partial(go, "write", q=one.id)},
                id=one.id,
            )
            for one in held.questions
        ]
        table("Held back", rows, ["Question", "Checks not met", "Stage"])
        if held.total > _NEWEST:
            note(f"The newest {_NEWEST} are listed. Under Questions, filter by the check not met.")


def _repeats(desk: Desk) -> None:
    with (part := st.expander("Look for repeated questions", on_change="rerun")):
        if not part.open:
            return
        work = partial(duplicates_in, desk.workspace, desk.actor, desk.set.name)
        if (found := afresh("repeats", desk.set.name, work, "Comparing the questions…")) is None:
            return
        note(f"{counted(len(found), 'question')} may repeat another.")
        rows = [
            Row(
                text,
                " ".join(finding.message for finding in found[key]),
                actions={"Open": partial(go, "write", q=key)},
                id=key,
            )
            for key, text in question_texts(desk, list(found)[:_MOST]).items()
        ]
        table("Repeats", rows, height=400)


def _make(desk: Desk, ready: int, held: int, past: list[Edition]) -> None:
    html('<div class="figure">{} ready</div>', counted(ready, "question"))
    note("A release is a frozen, numbered list of the questions that pass every check.")
    before = past[-1].public_share if past else None
    share = None
    if before is not None or st.toggle("Split into a public and a private part"):
        percent = 20 if before is None else round(before * 100)
        share = st.number_input("Public part, in per cent", 0, 100, percent, 5, width=200) / 100
        note("Both parts get the same mix of topics and tiers. What was public stays public.")

    def made(edition: Edition) -> None:
        put(edition=edition.release or 0)
        if edition.release == len(past):
            st.toast(f"Nothing has changed since release {edition.release}.")
        elif edition.release:
            tell(f"Made release {edition.release}. Download it on the right.")

    work = partial(make_release, desk.workspace, desk.actor, desk.set.name, share)
    if st.button("Make a release", type="primary", disabled=not ready):
        start("Freezing…", work, made)
        st.rerun()
    if past:
        note(f"The latest is release {len(past)}, of {past[-1].made_at:%d %B %Y}.")
    elif held and not ready:
        note("None passes yet. The list below shows which checks hold each one back.")
        if lacking := what_is_lacking(desk.workspace, desk.actor, desk.set.name):
            note(f"The set still needs {', '.join(lacking)}, or an easier protocol: see Settings.")
    elif not ready:
        note("There are no questions yet. Write some, or import some under Questions.")


def _changes(desk: Desk, latest: int) -> None:
    with st.expander("What changed between releases"):
        numbers = range(1, latest + 1)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            old = st.selectbox("From release", numbers, latest - 2, width=130)
            new = st.selectbox("To release", numbers, latest - 1, width=130)
            if not st.toggle("Show the changes, with their answers"):
                return
        work = partial(compare, desk.workspace, desk.actor, desk.set.name, old, new)
        if not (
            found := eventually(
                "changes", (desk.actor, desk.set.name, old, new), work, "Comparing…"
            )
        ):
            return
        note(found.summary)
        kinds = found.by_kind
        rows = [
            Row(
                found.questions[id_],
                " · ".join(
                    f"{one.what}: {one.before or 'nothing'} → {one.after or 'nothing'}"
                    for one in found.changed.get(id_, ())
                ),
                cells=[Cell(kind, _TONES.get(kind, "info"))],
                actions={"Open": partial(go, "write", q=id_)},
                id=id_,
            )
            for kind, ids in kinds.items()
            for id_ in ids[:_MOST]
        ]
        if len(rows) < sum(map(len, kinds.values())):
            note(f"The first {_MOST} of each kind are listed.")
        if rows:
            table("Changes", rows, height=400)
