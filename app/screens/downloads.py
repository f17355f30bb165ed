"""This module draws the parts of Release that download a set, and that list who has a copy."""

from functools import partial
from typing import Literal

import streamlit as st

from app.context import PageContext
from app.widgets.actions import set_state, start_in_background
from app.widgets.copy import copyable_text
from app.widgets.download import download_button
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, note
from authoring.releases.canaries import list_canaries
from authoring.rules.text.canary_marks import marks_in
from exports.deep_research import TASKS_FORMAT
from exports.downloads import DownloadOptions, PreparedDownload, prepare_download
from exports.formats import FORMATS
from schemas.sets import Edition, Split

_SPLIT_LABELS: dict[Split | None, str] = {
    None: "Both parts",
    "public": "Public part",
    "private": "Private part",
}
_ENCRYPTIONS: dict[str, Literal["none", "passphrase", "public keys"]] = {
    "None": "none",
    "Passphrase": "passphrase",
    "Public key": "public keys",
}


def draw(context: PageContext, past: list[Edition]) -> None:
    """Draw the form that prepares a download. `past` holds the set's releases, oldest first."""
    holds_tasks = context.set.kind == "reports"
    options, is_requested = _draw_form(past, holds_tasks=holds_tasks)
    # A prepared file is offered only while every field still describes it.
    request = (context.actor, context.set.name, options)
    if is_requested:
        set_state(prepared=None)
        prepare = partial(prepare_download, context.workspace, *request)
        start_in_background(
            "Writing…", prepare, lambda download: set_state(prepared=(request, download))
        )
        st.rerun()
    prepared_for, download = st.session_state.get("prepared") or (None, None)
    if download and prepared_for == request:
        _offer(download, "tasks" if holds_tasks else "questions, a datasheet")
        if options.release is None:  # drafts change, so their copy is offered only once
            set_state(prepared=None)


def _draw_form(past: list[Edition], *, holds_tasks: bool) -> tuple[DownloadOptions, bool]:
    """Draw the export form. Return the chosen options, and whether it was just submitted."""
    editions = {
        number: f"Release {number}, {edition.made_at:%d %b %Y}"
        for number, edition in reversed(list(enumerate(past, 1)))
    }
    editions[0] = "Unchecked drafts, with systems' reports" if holds_tasks else "Unchecked drafts"
    format_name, split = "", None
    with st.container(horizontal=True):
        number = st.selectbox(
            "What to download", editions, format_func=editions.__getitem__, key="edition"
        )
        if not holds_tasks:
            format_name = st.selectbox("Format", list(FORMATS), width=170)
        if number and past[number - 1].public_share is not None:
            split = st.selectbox(
                "Part", _SPLIT_LABELS, format_func=_SPLIT_LABELS.__getitem__, width=140
            )
        encryption = _ENCRYPTIONS[st.selectbox("Encryption", list(_ENCRYPTIONS), width=140)]
    note(TASKS_FORMAT.about if holds_tasks else FORMATS[format_name].about)
    if not number:
        html('<div class="problem advice">This is no release: it includes what is held back.</div>')
    passphrase = public_keys = ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        recipient = st.text_input(
            "Who gets it", placeholder="Optional: a name lets you trace this copy", key="recipient"
        )
        if encryption == "passphrase":
            passphrase = st.text_input("Passphrase, 12 characters or more", type="password")
    if encryption == "public keys":
        public_keys = st.text_area("Public keys, one a line", placeholder="age1… or ssh-ed25519 …")
    with st.container(horizontal=True, vertical_alignment="center"):
        is_next = number and not st.session_state.get("prepared")
        is_requested = st.button("Prepare the download", type="primary" if is_next else "secondary")
        with_answers = holds_tasks or st.checkbox("With answers", value=True, key="with answers")
    options = DownloadOptions(
        release=number or None,
        format_name=format_name,
        split=split,
        with_answers=with_answers,
        recipient=recipient,
        encryption=encryption,
        passphrase=passphrase,
        public_keys=public_keys,
    )
    return options, is_requested


def _offer(download: PreparedDownload, contents: str) -> None:
    """Draw the button that saves a prepared file, and say how to open it if it is encrypted."""
    name = download.file_name
    download_button(
        f"Download {name}", name, lambda: download.content, kind="primary", has_icon=True
    )
    note(f"It holds the {contents} and a manifest of hashes.")
    if download.decrypt_command:
        copyable_text(download.decrypt_command)
        note("That command opens it. The program age is free, from age-encryption.org.")


def draw_copies(context: PageContext) -> None:
    """List the copies of the set that were exported, and trace pasted text to one by its canary."""
    if not (copies := list_canaries(context.workspace, context.actor, context.set.name)):
        return
    with (part := st.expander("Who has a copy", on_change="rerun")):
        if not part.open:
            return
        if found := st.text_input(
            "Trace a leak",
            placeholder="Paste leaked text: each copy has its own marker, its canary",
        ):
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
