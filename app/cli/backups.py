"""The `backup` and `restore` commands, which save a workspace to one file and read it back."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from app.cli.command import Invocation
from app.cli.output import Coloured, CommandResult, Line, note, suggestion
from authoring.rules.text.words import pluralise

if TYPE_CHECKING:
    from authoring.store.backup.archive import BackupManifest


def backup(
    call: Invocation, file: Annotated[Path, Argument(help="The ZIP file to write.")]
) -> CommandResult:
    """Write the whole workspace to one file, while it is in use."""
    from authoring.team.backups import back_up

    workspace = call.workspace
    note("Backing up...")
    manifest = back_up(workspace, call.actor, file)
    return _report(
        manifest,
        {"file": str(file)},
        f"Backed up {{}} to {file}",
        "It holds every answer, unencrypted: keep it private.",
        f"To restore it: {suggestion('restore', str(file), '--workspace', 'NEW-FOLDER')}",
    )


def restore(
    call: Invocation, file: Annotated[Path, Argument(help="A file from 'backup'.")]
) -> CommandResult:
    """Make a workspace from a backup, in an empty folder.

    It uses SQLite, unless BACKTRAIL_DATABASE_URL names an empty PostgreSQL database.
    """
    from authoring.team import backups

    note("Restoring...")
    manifest = backups.restore(file, call.root)
    engine = call.workspace.database.engine.dialect.name
    return _report(
        manifest,
        {"workspace": str(call.workspace.root), "database": engine},
        f"Restored {{}} to {call.workspace.root}",
        f"Its database is {'SQLite' if engine == 'sqlite' else 'PostgreSQL'}, and holds the work "
        f"up to {manifest.made_at:%Y-%m-%d %H:%M} UTC.",
        f"Keys are not in a backup. Set them, then run: {call.hint('doctor')}",
    )


def _report(
    manifest: "BackupManifest", fields: dict[str, str], headline: str, *advice: str
) -> CommandResult:
    """Report on a backup or a restore.

    The "{}" in `headline` is replaced with what the backup holds, and the lines of `advice` come
    last.
    """
    from authoring.store.backup.archive import FILES

    files = sum(name.startswith(FILES) for name in manifest.sha256)
    what = f"the database and {pluralise(files, 'file')}"
    lines: list[Line] = [f"{headline.replace('{}', what, 1)}, with every hash verified."]
    left_out = [{"name": name, "reason": reason} for name, reason in manifest.left_out.items()]
    lines += [Coloured("Left out {name}: {reason}.".format(**file), "yellow") for file in left_out]
    about = manifest.model_dump(mode="json", include={"made_at", "migration"})
    return CommandResult(
        {**fields, **about, "stored_files": files, "left_out": left_out}, [*lines, *advice]
    )
