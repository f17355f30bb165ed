"""This module draws History: each wording with its results, and the revisions that have it."""

from collections.abc import Iterator, Sequence

from app.screens.write.screen import WriteScreen
from app.screens.write.state import SessionValue
from app.widgets.table import Cell, Row, table
from authoring.questions.changes import changes
from authoring.questions.views import Revision, history
from authoring.questions.wordings import Wording, wordings_of


def saved_revisions(screen: WriteScreen) -> Sequence[Revision]:
    """Return the question's revisions, oldest first. They are read again only after a new one."""
    kept = SessionValue[Sequence[Revision]](screen.state.key("revisions"), ())
    if len(kept.get()) != screen.view.revision:
        kept.set(history(*screen.arguments))
    return kept.get()


def draw_wordings(screen: WriteScreen) -> None:
    """Draw a row for each wording, newest first, and under it one for each older revision of it."""
    revisions = saved_revisions(screen)
    wordings = wordings_of(screen.view, revisions)
    table("Revisions", [row for wording in wordings for row in _rows(screen, wording)])


def _rows(screen: WriteScreen, wording: Wording) -> Iterator[Row]:
    removed, added = wording.change.spans() if wording.change else ([], [])
    lines = []
    if wording.change and removed:
        gone = (f"“{wording.change.before[start:end]}”" for start, end in removed)
        lines.append(f"Took out {', '.join(gone)}")
    if results := " ".join((*wording.tallies, wording.probed)).strip():
        lines.append(results)
    newest = wording.revisions[0] if wording.revisions else None
    lines.append(_saved(newest) if newest else "Your working copy, which is in no revision yet")
    # The tries of an unsolved wording may have proved nothing, so its tag claims no more.
    tag = Cell("tried", "info") if wording.tallies else Cell("not tried", "")
    yield Row(
        wording.text or "(not written yet)",
        "\n".join(lines),
        lead=str(newest.number) if newest else "now",
        cells=[Cell("solved", "bad") if wording.solves else tag],
        actions={"Restore": screen.edit_callback(lambda _, old: old, newest.draft)}
        if newest
        else {},
        marks=added,
    )
    for newer, older in zip(wording.revisions, wording.revisions[1:], strict=False):
        parts = dict.fromkeys(one.what.lower() for one in changes(older.draft, newer.draft))
        differences = f". Differs from {newer.number} in: {', '.join(parts)}" if parts else ""
        yield Row(
            "",
            f"The same wording{differences}\n{_saved(older)}",
            lead=str(older.number),
            cells=[Cell("")],
            actions={"Restore": screen.edit_callback(lambda _, old: old, older.draft)},
        )


def _saved(revision: Revision) -> str:
    saved = f"{revision.by}, {revision.at:%d %b %Y, %H:%M} UTC"
    return " · ".join(filter(None, (revision.draft.answer, saved)))
