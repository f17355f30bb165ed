"""Downloading a release of questions or of report tasks, and who has been given one."""

import re
from typing import NamedTuple

import streamlit as st

from app.desk import Desk
from app.widgets.actions import put, start
from app.widgets.copy import to_copy
from app.widgets.download import download_button
from app.widgets.table import Cell, Row, table
from app.widgets.text import note
from authoring.releases.canaries import list_canaries
from authoring.releases.releases import drafts, release
from authoring.reports.releases import bundle_tasks
from authoring.rules.text.canary_marks import marks_in
from exports.deep_research import FOLDER, export_tasks
from exports.encryption import Lock
from exports.formats import FORMATS
from exports.shipping import export
from schemas.sets import Edition, Split

_PARTS: dict[Split | None, str] = {
    None: "Both parts",
    "public": "Public part",
    "private": "Private part",
}


class _Prepared(NamedTuple):
    chosen: object
    name: str
    content: bytes
    opened_by: str


def draw(desk: Desk, past: list[Edition]) -> None:
    here = (desk.workspace, desk.actor, desk.set.name)
    of_tasks = desk.set.kind == "reports"
    editions = {
        number: f"Release {number}, {edition.made_at:%d %b %Y}"
        for number, edition in reversed(list(enumerate(past, 1)))
    } | {0: "Unchecked drafts" + ", with systems' reports" * of_tasks}
    name, split = "tasks", None
    with st.container(horizontal=True):
        number = st.selectbox(
            "What to download", editions, format_func=editions.__getitem__, key="edition"
        )
        if not of_tasks:
            name = st.selectbox("Format", list(FORMATS), width=170)
        if number and past[number - 1].public_share is not None:
            split = st.selectbox("Part", _PARTS, format_func=_PARTS.__getitem__, width=140)
        how = st.selectbox("Encryption", ["None", "Passphrase", "Public key"], width=140)
    form = FOLDER if of_tasks else FORMATS[name]
    note(form.about)
    passphrase = keys = ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        to = st.text_input(
            "Who gets it", placeholder="Optional: a name lets you trace this copy", key="recipient"
        )
        if how == "Passphrase":
            passphrase = st.text_input("Passphrase, 12 characters or more", type="password")
    if how == "Public key":
        keys = st.text_area("Public keys, one a line", placeholder="age1… or ssh-ed25519 …")
    with st.container(horizontal=True, vertical_alignment="center"):
        asks = st.button("Prepare the download")
        answers = of_tasks or st.checkbox("With answers", value=True, key="with answers")
    # A copy is offered only while every field still describes it.
    chosen = (desk.actor, desk.set.name, number, name, split, how, to, passphrase, keys, answers)

    def prepare() -> _Prepared:
        lock = None if how == "None" else Lock(passphrase, (*filter(str.strip, keys.splitlines()),))
        words = (desk.set.name, number or "unchecked", name, split or "", to)
        file_name = re.sub(r"\W+", "-", " ".join(map(str, words))).strip("-")
        file_name += "" if answers else "-no-answers"
        file_name += ".zip.age" if lock else ".zip"
        with desk.workspace.files.incoming() as folder:
            path = folder / "export.zip"
            if of_tasks:
                tasks = bundle_tasks(*here, number or None)
                export_tasks(desk.workspace, desk.actor, tasks, path, to, lock)
            else:
                bundle = release(*here, number) if number else drafts(*here)
                export(
                    *(desk.actor, bundle, form, path),
                    recipient=to,
                    split=split,
                    answers=answers,
                    lock=lock,
                )
            return _Prepared(
                chosen, file_name, path.read_bytes(), lock.command(file_name) if lock else ""
            )

    if asks:
        put(prepared=None)
        start("Writing…", prepare, lambda made: put(prepared=made))
        st.rerun()
    if (made := st.session_state.get("prepared")) and made.chosen == chosen:
        _offer(made, "tasks" if of_tasks else "questions, a datasheet")
        if not number:  # drafts change, so their copy is offered once
            put(prepared=None)


def _offer(made: _Prepared, contents: str) -> None:
    download_button(
        f"Download {made.name}", made.name, lambda: made.content, kind="primary", has_icon=True
    )
    note(f"It holds the {contents} and a manifest of hashes.")
    if made.opened_by:
        to_copy(made.opened_by)
        note("That command opens it. The program age is free, from age-encryption.org.")


def draw_copies(desk: Desk) -> None:
    if not (copies := list_canaries(desk.workspace, desk.actor, desk.set.name)):
        return
    with st.expander("Who has a copy"):
        if found := st.text_input("Trace a leak", placeholder="Paste text that holds a canary"):
            copies = [copy for copy in copies if copy.mark in marks_in(found)]
        rows = [
            Row(
                copy.recipient or "No recipient named",
                detail=copy.mark,
                cells=[
                    Cell(f"{copy.release or 'drafts'} {copy.split or ''}"),
                    Cell(f"{copy.made_at:%d %B %Y}"),
                ],
            )
            for copy in copies
        ]
        if rows:
            table("Copies", rows, ["Recipient and canary", "Release", "First exported"])
        else:
            st.info("That text holds no canary of this set.")
