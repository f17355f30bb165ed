"""The `report import` and `report export` commands, for DeepResearch Bench's files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from app.cli.command import Invocation, SetName
from app.cli.export_options import Keys, Passphrase, Recipient, lock_for
from app.cli.output import REFUSED, WRONG_INPUT, Coloured, CommandResult, Line, note
from authoring.errors import InputError
from authoring.rules.text.words import pluralise


def import_(
    call: Invocation,
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="JSONL files of queries, criteria or articles."),
    ],
    set_name: SetName,
    system: Annotated[
        str | None,
        Option(metavar="NAME", help="What wrote the articles. Default: the file's name."),
    ] = None,
    reference: Annotated[
        bool, Option("--reference", help="The articles are the reference reports.")
    ] = False,
) -> CommandResult:
    """Import report tasks, criteria and reports: all or nothing. A missing set is made."""
    from authoring.reports.importing import BadRowsError, import_report_rows
    from exports.deep_research import read_files

    workspace = call.workspace
    try:
        read = read_files([file.expanduser() for file in files], system, reference=reference)
        done = import_report_rows(workspace, call.actor, set_name, *read)
    except BadRowsError as error:
        note(str(error))
        return CommandResult({"error": str(error), "bad_rows": error.rows}, [], WRONG_INPUT)
    lines: list[Line] = [f"Made the set {done.set_name}."] if done.made_set else []
    lines += [Coloured(done.warning, "yellow")] if done.warning else []
    fields = {"set": done.set_name, "tasks": done.tasks, "reports": done.reports}
    return CommandResult(fields | {"other_prompt": done.other_prompt}, [*lines, done.summary])


def export(
    call: Invocation,
    set_name: SetName,
    out: Annotated[Path, Option(help="The folder to write, or a .zip.")],
    release: Annotated[int | None, Option(help="Write this earlier release again.")] = None,
    drafts: Annotated[
        bool, Option("--drafts", help="Write every task and report, approved or not.")
    ] = False,
    recipient: Recipient = "",
    passphrase: Passphrase = False,
    key: Keys = None,
) -> CommandResult:
    """Freeze the approved tasks as a release, and write DeepResearch Bench's files."""
    from authoring.reports.releases import bundle_tasks, release_tasks
    from authoring.reports.tasks import list_tasks
    from authoring.rules.text.valid_names import valid_name
    from exports.deep_research import TASKS_FORMAT, export_tasks
    from exports.destination import check_destination

    if drafts and release is not None:
        raise InputError("Give only one of --release and --drafts.")
    # A release is permanent, so whatever can be refused is refused first.
    out, recipient = out.expanduser().resolve(), recipient and valid_name(recipient)
    lock = lock_for(passphrase, key)
    check_destination(call.workspace, TASKS_FORMAT, out, lock)
    scope, held = (call.workspace, call.actor, set_name), []
    lines: list[Line] = []
    if release is None and not drafts:
        states = list_tasks(*scope).values()
        if held := [
            {"id": state.task.id, "reasons": state.needs} for state in states if state.needs
        ]:
            lines.append(
                Coloured(f"Held back, not approved: {pluralise(len(held), 'task')}.", "yellow")
            )
        if not any(state.stage == "ready" for state in states):
            lines.append("No file was written. Approve tasks in the app, or export with --drafts.")
            nothing = {"exported": 0, "release": None, "files": [], "held_back": held}
            return CommandResult(nothing, lines, REFUSED)
        release = release_tasks(*scope).release
    bundle = bundle_tasks(*scope, release)
    names = export_tasks(call.workspace, call.actor, bundle, out, recipient, lock)
    count = len(bundle.tasks)
    lines.append(f"Wrote {pluralise(count, 'task')} ({bundle.edition.title}) to {out}.")
    lines.append(f"To open it: {lock.command(out.name)}" if lock else f"In it: {', '.join(names)}.")
    fields = {"exported": count, "release": release, "files": [str(out)], "held_back": held}
    return CommandResult(fields, lines)
