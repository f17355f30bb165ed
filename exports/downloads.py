"""This module exports a set's questions or report tasks as one ZIP file, for a browser to save."""

import re
from dataclasses import dataclass, field
from typing import Literal

from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set
from authoring.releases.releases import drafts, release
from authoring.reports.releases import bundle_tasks
from authoring.workspace import Workspace
from exports.deep_research import export_tasks
from exports.encryption import Encryption
from exports.exporter import export
from exports.formats import FORMATS
from schemas.sets import Split


@dataclass(frozen=True)
class DownloadOptions:
    """What a lead chooses about a download.

    Report tasks have one format and no parts, and always go out whole. So `format_name`, `split`
    and `with_answers` apply only to questions.
    """

    release: int | None = None
    """The number of the release, or None for the unchecked drafts."""
    format_name: str = "jsonl"
    split: Split | None = None
    """The public or the private part of the release, or None for both."""
    with_answers: bool = True
    recipient: str = ""
    """Who gets the copy. Each recipient has a canary of their own, so that a leak can be traced."""
    encryption: Literal["none", "passphrase", "public keys"] = "none"
    passphrase: str = field(default="", repr=False)
    public_keys: str = ""
    """The age or SSH keys that may open the file, one a line."""


@dataclass(frozen=True)
class PreparedDownload:
    """An export that is ready to be sent to the browser."""

    file_name: str
    content: bytes = field(repr=False)
    decrypt_command: str
    """The shell command that opens the file, or an empty string if it is not encrypted."""


def prepare_download(
    workspace: Workspace, actor: Actor, set_name: str, options: DownloadOptions
) -> PreparedDownload:
    """Export a release, or the drafts, as a ZIP file in memory, and encrypt it if asked to."""
    with workspace.database.transaction(writes=False) as db:
        holds_tasks = find_set(db, actor, set_name, Action.LEAD).kind == "reports"
    lock = _lock(options)
    with workspace.files.incoming() as folder:
        path = folder / "export.zip"
        if holds_tasks:
            tasks = bundle_tasks(workspace, actor, set_name, options.release)
            export_tasks(workspace, actor, tasks, path, options.recipient, lock)
        else:
            bundle = (
                release(workspace, actor, set_name, options.release)
                if options.release
                else drafts(workspace, actor, set_name)
            )
            export(
                actor,
                bundle,
                FORMATS[options.format_name],
                path,
                recipient=options.recipient,
                split=options.split,
                answers=options.with_answers,
                lock=lock,
            )
        content = path.read_bytes()
    file_name = _file_name(set_name, options, holds_tasks=holds_tasks)
    return PreparedDownload(file_name, content, lock.command(file_name) if lock else "")


def _lock(options: DownloadOptions) -> Encryption | None:
    if options.encryption == "passphrase":
        return Encryption(passphrase=options.passphrase)
    if options.encryption == "public keys":
        return Encryption(
            keys=tuple(key for key in options.public_keys.splitlines() if key.strip())
        )
    return None


def _file_name(set_name: str, options: DownloadOptions, *, holds_tasks: bool) -> str:
    """Return a name that says what the file holds, such as `pilot-2-csv-public-Acme.zip`."""
    contents = "tasks" if holds_tasks else f"{options.format_name} {options.split or ''}"
    words = f"{set_name} {options.release or 'unchecked'} {contents} {options.recipient}"
    stem = re.sub(r"\W+", "-", words).strip("-")
    if not (holds_tasks or options.with_answers):
        stem += "-no-answers"
    return f"{stem}.zip" if options.encryption == "none" else f"{stem}.zip.age"
