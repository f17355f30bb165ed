"""The Import tab for report tasks, where a lead uploads DeepResearch Bench's files."""

import streamlit as st

from app.context import PageContext
from app.screens.uploads import as_temporary_files
from app.widgets.actions import set_state, start_in_background
from app.widgets.table import Row, table
from app.widgets.text import escape_markdown, note
from authoring.errors import InputError
from authoring.reports.importing import BadRowsError, ReportImport, import_report_rows
from exports.deep_research import read_files


def draw(context: PageContext) -> None:
    with st.container(width=820):
        _draw_form(context)
        match st.session_state.get("report import"):
            case ReportImport() as done:
                st.success(
                    escape_markdown(f"{done.summary} See Tasks, or score reports under Evaluate.")
                )
                if done.warning:
                    st.warning(escape_markdown(done.warning))
            case BadRowsError(rows=rows):
                st.error("Nothing was imported. Mend or remove these rows, and try again.")
                table("Bad rows", [Row(row) for row in rows[:500]], height=300)
            case InputError() as error:
                st.error(escape_markdown(str(error)))


def _draw_form(context: PageContext) -> None:
    note("Bring in tasks, or a system's reports to score. Nothing is added twice.")
    imports_done = st.session_state.get("report imports", 0)
    uploads = st.file_uploader(
        "Queries, criteria or reports, as DeepResearch Bench's .jsonl files, in any order",
        accept_multiple_files=True,
        key=f"report files {imports_done}",
        on_change=lambda: set_state(**{"report import": None}),
    )
    if not uploads:
        return
    whose = st.radio("Any reports in them are", ["A system's", "The references"], horizontal=True)
    reference, system = whose == "The references", ""
    if not reference:
        system = st.text_input("Name of the system", placeholder="If empty, the name of each file")
        note("Among several files, one named reference.jsonl holds the references.")

    def run() -> ReportImport | InputError:
        try:
            with as_temporary_files(uploads) as paths:
                read = read_files(paths, system.strip() or None, reference=reference)
            return import_report_rows(context.workspace, context.actor, context.set.name, *read)
        except InputError as error:
            return error

    def ended(result: ReportImport | InputError) -> None:
        # The count is in the uploader's key, so raising it empties the uploader.
        count = imports_done + 1 if isinstance(result, ReportImport) else imports_done
        set_state(**{"report import": result, "report imports": count})

    if st.button("Import these files", type="primary"):
        start_in_background("Importing…", run, ended)
        st.rerun()
