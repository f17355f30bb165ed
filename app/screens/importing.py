"""The import panel of the Questions screen.

It previews and imports a file, and then offers to accept the records and save the source addresses
that came with the questions.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from app.context import PageContext, go_to_screen
from app.screens.uploads import as_temporary_files
from app.widgets.actions import (
    confirm_button,
    forget_load,
    load_in_background,
    run_action,
    set_state,
    show_success,
    start_in_background,
)
from app.widgets.running_job import draw_running_job
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, heading, html, note
from authoring.errors import InputError
from authoring.jobs.definitions import PREPARE_VIDEO, SAVE_ADDRESSES
from authoring.rules.text.words import pluralise
from authoring.sets.import_outcome import ImportOutcome
from authoring.sets.imported_records import accept_history, unaccepted_records
from authoring.sets.imported_sources import drafts_with_unsaved_addresses
from authoring.sets.importing import import_questions, lack_trails
from exports.incoming.columns import CHOOSABLE_ROLES
from exports.incoming.import_reader import ENCODINGS, ImportChoices, OpenedImport, open_import
from exports.incoming.skipped import group_skipped_rows
from schemas.draft import Draft

_LABELS = {"addresses": "Source addresses"}
_RECORD_LABELS = {
    "reply": "model replies",
    "loop try": "model replies during hardening",
    "results": "searches",
    "attempt": "attempts by people",
    "vote": "verifiers' votes",
    "waiver": "waivers",
}


def draw(context: PageContext) -> None:
    panel = st.expander(
        "Import questions", icon=":material/upload:", key="importing", on_change="rerun"
    )
    if not panel.open:
        _forget_counts()
        return
    with panel:
        upload = st.file_uploader(
            "A spreadsheet, CSV, JSON or Parquet file with a question and an answer in each row. "
            "For a folder, such as one with videos, choose a ZIP of it.",
            key=f"upload {context.set.name} {st.session_state.get('imports', 0)}",
            on_change=lambda: set_state(corrections=ImportChoices(), imported=None),
        )
        if upload:
            _draw_preview(context, upload)
        elif (last := st.session_state.get("imported")) and last[0] == context.set.name:
            _draw_outcome(*last[1:])
        if not upload:
            _draw_unaccepted_records(context)
            _draw_unsaved_addresses(context)


def _draw_outcome(result: ImportOutcome, file_warnings: list[str]) -> None:
    """Draw what the last import added, and what it left behind."""
    if result.count:
        st.success(f"Imported {pluralise(result.count, 'question')}.")
        st.button("Go on to their checks", on_click=partial(go_to_screen, "set", show="Quality"))
    _draw_remarks(result, file_warnings)


@contextmanager
def _opened(upload: UploadedFile, choices: ImportChoices) -> Iterator[OpenedImport]:
    with as_temporary_files([upload]) as [path], open_import(path, choices) as found:
        yield found


def _draw_preview(context: PageContext, upload: UploadedFile) -> None:
    """Show what importing the upload would do, and draw the button that imports it."""
    scope = (context.workspace, context.actor, context.set.name)
    choices: ImportChoices = st.session_state.get("corrections", ImportChoices())

    def dry_run() -> tuple[OpenedImport, list[tuple[int, Draft]], ImportOutcome]:
        with _opened(upload, choices) as found:
            if found.problem:
                return found, [], ImportOutcome()
            try:
                plan = import_questions(*scope, found.questions(), dry_run=True)
            except InputError as error:  # such as too many topics, which another column may mend
                return replace(found, problem=str(error)), [], ImportOutcome()
            return found, found.preview(), plan

    def run() -> ImportOutcome:
        with _opened(upload, choices) as found:
            return import_questions(*scope, found.questions())

    def done(result: ImportOutcome) -> None:
        set_state(
            imported=(context.set.name, result, found.warnings),
            imports=st.session_state.get("imports", 0) + 1,
        )
        _forget_counts()
        for video_id in result.videos:
            context.jobs.enqueue(PREPARE_VIDEO, context.actor, video_id)

    undo = partial(
        st.button, "Undo my choices", on_click=lambda: set_state(corrections=ImportChoices())
    )
    key, on_error_button = (
        (upload.file_id, repr(choices)),
        undo if choices != ImportChoices() else None,
    )
    if not (
        outcome := load_in_background("import", key, dry_run, "Reading the file…", on_error_button)
    ):
        return
    found, preview, plan = outcome
    _draw_choices(found, choices, upload.file_id)
    if found.problem:
        st.warning(escape_markdown(f"Choose above. {found.problem}"))
        return
    rows = [
        Row(
            draft.question,
            " · ".join(draft.addresses)[:160],
            lead=f"Row {number}",
            cells=[Cell(" · ".join(draft.answers)[:80]), Cell(draft.topic[:40])],
        )
        for number, draft in preview
    ]
    table("Preview", rows, ["The first questions", "Answer", "Topic"])
    for line in found.notes:
        note(line)
    _draw_remarks(plan, found.warnings)
    if lack_trails(context.set.protocol, (draft for _, draft in preview)):
        st.warning(
            "This set demands a trail of evidence, so these questions will need work one by one. "
            "To check them as they are, import them into a set made as **difficulty-only**, "
            "with New set, in the corner menu."
        )
    st.button(
        f"Import {pluralise(plan.count, 'question')}",
        type="primary",
        disabled=not plan.count or bool(st.session_state.get("started")),
        on_click=start_in_background,
        args=[f"Importing {pluralise(plan.count, 'question')}…", run, done],
    )


def _draw_choices(found: OpenedImport, choices: ImportChoices, file_id: str) -> None:
    """Draw the boxes in which a person corrects the sheet, the columns and the encoding."""

    def box(label: str, options: dict[str, str], shown: str, role: str) -> None:
        key = f"import {role} {file_id} {choices!r}"

        def changed() -> None:
            value = st.session_state[key] or ""
            if role in CHOOSABLE_ROLES:
                set_state(corrections=replace(choices, columns={**choices.columns, role: value}))
            else:
                set_state(corrections=replace(choices, columns={}, **{role: value}))

        st.selectbox(
            label,
            list(options),
            index=list(options).index(shown) if shown in options else None,
            format_func=options.__getitem__,
            placeholder="Choose",
            key=key,
            on_change=changed,
            width=170,
        )

    with st.container(horizontal=True, gap="xsmall"):
        if len(found.sheets) > 1:
            sheet = "" if found.problem and not found.layout else found.table.name
            box("Sheet", {name: name for name in found.sheets}, sheet, "sheet")
        for role in CHOOSABLE_ROLES if found.layout else ():
            columns = {"": "(none)"} | {name: name[:60] for name in found.table.columns}
            label = f"{_LABELS.get(role, role.title())} from"
            box(label, columns, found.columns.get(role, ""), role)
        if encoding := choices.encoding or found.table.encoding:
            box("Text encoding", {encoding: encoding} | ENCODINGS, encoding, "encoding")


def _draw_remarks(result: ImportOutcome, file_warnings: list[str]) -> None:
    """Draw an import's warnings, and the rows that it left out."""
    if not result.count:
        st.warning(escape_markdown(result.why_empty))
    if warnings := [*file_warnings, *result.warnings]:
        st.warning("\n\n".join(map(escape_markdown, warnings)))
    if skipped := group_skipped_rows(result.skipped):
        more = " Only the first are listed." if len(skipped) > 200 else ""
        note(
            f"{pluralise(len(result.skipped), 'row')} left out.{more} "
            "You can mend the file and import it again: no question is added twice."
        )
        rows = [Row(reason, lead=where.capitalize()) for where, reason in skipped[:200]]
        table("Skipped", rows, height=200 if len(rows) > 5 else 0)


def _forget_counts() -> None:
    forget_load("history")
    forget_load("addresses")


def _draw_unaccepted_records(context: PageContext) -> None:
    """Offer to accept the check records that came with imported questions, if any are waiting."""
    scope = (context.workspace, context.actor, context.set.name)
    if not (
        waiting := load_in_background(
            "history", scope[1:], partial(unaccepted_records, *scope), "Counting…"
        )
    ):
        return
    kinds = sum(waiting.values(), Counter[str]())
    parts = ", ".join(f"{name}: {kinds[kind]:,}" for kind, name in _RECORD_LABELS.items())
    heading(f"Check records came with {pluralise(len(waiting), 'question')}")
    note(f"They were made elsewhere, and count only once you accept them. Among them, {parts}.")

    def accepted(count: int) -> None:
        forget_load("history")
        show_success(f"The records of {pluralise(count, 'question')} now count.")

    confirm_button(
        "Accept the records",
        "Anybody can edit such a file, so accept only what you trust. This cannot be undone.",
        partial(start_in_background, "Accepting…", partial(accept_history, *scope), accepted),
        "accept history",
    )


def _draw_unsaved_addresses(context: PageContext) -> None:
    """Offer to save imported addresses as sources, or show the progress of the job that does."""
    scope = (context.workspace, context.actor, context.set.name)
    progress = partial(context.jobs.progress, SAVE_ADDRESSES, *scope[1:])

    def count() -> tuple[int, dict[str, Draft]]:
        drafts = drafts_with_unsaved_addresses(*scope)
        return len(drafts), dict(itertools.islice(drafts.items(), 200))

    def save() -> None:
        context.jobs.enqueue(SAVE_ADDRESSES, *scope[1:])
        set_state(saving_for=context.set.name)
        forget_load("addresses")

    if (latest := progress()).running:
        forget_load("addresses")
        heading("Source addresses")
        draw_running_job(context, SAVE_ADDRESSES)
        return
    if not (found := load_in_background("addresses", scope[1:], count, "Counting…")):
        return
    due, first = found
    if not due:
        if st.session_state.get("saving_for") == context.set.name:
            st.success("Every address is saved. Open a question to see its sources.")
        return
    heading(f"Unsaved source addresses in {pluralise(due, 'question')}")
    if latest.problem:
        html('<div class="problem">{}</div>', latest.problem)
        note("Open a question to upload its page or give another address, or try again.")
        rows = [
            Row(draft.question, actions={"Open": partial(go_to_screen, "write", q=id_)}, id=id_)
            for id_, draft in first.items()
        ]
        table("Unsaved", rows, height=200 if len(rows) > 5 else 0)
    else:
        note("Pages change and vanish. Save a copy of each, to quote and verify from.")
    st.button("Save them as sources", on_click=run_action, args=[save])
