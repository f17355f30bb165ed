"""The `export`, `diff` and `trace` commands: writing and comparing releases, and tracing leaks."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from app.cli.command import Invocation, SetName
from app.cli.export_options import Keys, Passphrase, Recipient, lock_for
from app.cli.lost_passes import lost_passes_notice
from app.cli.output import DONE, REFUSED, Coloured, CommandResult, Line, table
from authoring.errors import InputError
from authoring.rules.text.words import pluralise

_FORMAT_HELP = "jsonl, browsecomp, csv, xlsx, huggingface, inspect, opends or browsecomp-plus."
_MAX_LINES = 200


def export(
    call: Invocation,
    set_name: SetName,
    format_name: Annotated[str, Option("--format", metavar="F", help=_FORMAT_HELP)],
    out: Annotated[Path, Option(help="The file or folder to write; a .zip holds everything.")],
    release: Annotated[int | None, Option(help="Write this earlier release again.")] = None,
    drafts: Annotated[
        bool, Option("--drafts", help="Write everything, marked as unchecked; make no release.")
    ] = False,
    public: Annotated[
        float | None,
        Option(metavar="PERCENT", min=0, max=100, help="Split the release, with this much public."),
    ] = None,
    split: Annotated[Literal["public", "private"] | None, Option(help="Write only this.")] = None,
    no_answers: Annotated[bool, Option("--no-answers", help="Write the questions alone.")] = False,
    recipient: Recipient = "",
    passphrase: Passphrase = False,
    key: Keys = None,
) -> CommandResult:
    """Freeze what passes the gate as a release, and write it."""
    from authoring.questions.duplicates import duplicates_in
    from authoring.releases import releases
    from authoring.rules.coauthor.provenance import describe_co_authoring
    from authoring.rules.text.valid_names import valid_name
    from exports import destination, exporter, formats

    if [drafts, release is not None, public is not None].count(True) > 1:
        raise InputError("Give only one of --release, --drafts and --public.")
    # A release is permanent, so whatever can be refused is refused first.
    file_format, out = formats.find_format(format_name), out.expanduser().resolve()
    lock = lock_for(passphrase, key)
    recipient = recipient and valid_name(recipient)
    destination.check_destination(call.workspace, file_format, out, lock)
    if out.suffix.lower() == ".xlsx" and (lock or file_format.suffix != ".xlsx"):
        raise InputError(
            f"{out.name} would not be a workbook, so Excel could not open it. End the name in "
            f"{'.age' if lock else file_format.suffix or '.zip'}."
        )
    scope = (call.workspace, call.actor, set_name)
    if split and public is None and release is None and not drafts:
        past = releases.list_releases(*scope)
        if not past or past[-1].public_share is None:
            raise InputError(f"{set_name} has not been split. Add --public 20, or another share.")
    if release is not None:
        bundle = releases.release(*scope, release)
        unmet = bundle.edition.held_back.items()
        held = {id_: [f"{name}: {status}" for name, status in why.items()] for id_, why in unmet}
    else:
        share = None if public is None else public / 100
        bundle = releases.drafts(*scope) if drafts else releases.freeze(*scope, share)
        held = releases.why_held_back(*scope, bundle.edition.held_back)
    written, count, co_authoring = [], bundle.entries.count(split), bundle.edition.co_authoring
    if bundle.entries:
        written = exporter.export(
            call.actor,
            bundle,
            file_format,
            out,
            recipient=recipient,
            split=split,
            answers=not no_answers,
            lock=lock,
        )
    # The index describes the latest revisions, which an earlier release may not hold.
    repeats = duplicates_in(*scope) if release is None else {}
    warnings = [(id_, finding) for id_, found in repeats.items() for finding in found]
    notes: list[tuple[str, ...]]
    notes = [(f"Held back {id_}", why) for id_, reasons in held.items() for why in reasons]
    notes += [(f"Warning {id_}", finding.message) for id_, finding in warnings]
    lines: list[Line] = [Coloured(row, "yellow") for row in table(notes[:_MAX_LINES])]
    if notes[_MAX_LINES:]:
        lines.append(f"…and {len(notes) - _MAX_LINES:,} more, which --json lists.")
    if written:
        lines.append(f"Wrote {pluralise(count, 'question')} ({bundle.edition.title}) to {out}.")
        if written[1:]:
            lines.append(f"Beside it: {', '.join(path.name for path in written[1:])}.")
        if models := describe_co_authoring(co_authoring):
            lines.append(f"The whole of {bundle.edition.title}: {models}")
        if lock:
            lines.append(f"To open it: {lock.command(out.name)}")
        elif file_format.scrambled:
            lines.append("Scrambling only deters crawlers. For privacy, add --passphrase or --key.")
    elif held:
        lines.append("Nothing passes the gate, so no file was written.")
        lines.append(f"Next: {call.hint('check', '--set', set_name)}, or export with --drafts.")
    else:
        lines.append(f"{set_name} has no questions, so no file was written.")
    fields = {
        "exported": count,
        "release": bundle.edition.release,
        "co_authoring": co_authoring.model_dump() if co_authoring else None,
        "files": list(map(str, written)),
        "held_back": [{"id": id_, "reasons": reasons} for id_, reasons in held.items()],
        "warnings": [
            {"id": k, "code": finding.code, "message": finding.message} for k, finding in warnings
        ],
    }
    lost, notice = lost_passes_notice(call, set_name)
    return CommandResult(fields | lost, notice + lines, DONE if written else REFUSED)


def diff(
    call: Invocation,
    old: Annotated[int, Argument(help="The earlier release's number.")],
    new: Annotated[int, Argument(help="The later one's.")],
    set_name: SetName,
) -> CommandResult:
    """Show what changed between two releases, with errata for corrected answers."""
    from authoring.questions.changes import Change
    from authoring.releases.differences import compare

    def describe(change: Change) -> str:
        before, after = (
            repr(value) if value else "nothing" for value in (change.before, change.after)
        )
        return f"{change.what}: {before} → {after}"

    found = compare(call.workspace, call.actor, set_name, old, new)
    changed = [(id_, change) for id_, changes in found.changed.items() for change in changes]
    rows: list[tuple[str, ...]] = [(f"Added {id_}", "") for id_ in found.added]
    rows += [(f"Removed {id_}", "") for id_ in found.removed]
    moves = Counter(c for _, c in changed if c.what in ("Split", "Tier"))
    rows += [(f"Changed {id_}", describe(c)) for id_, c in changed if c not in moves]
    rows += [
        (f"Corrected {erratum.id}", describe(erratum.change))
        for erratum in found.errata
        if erratum.id not in found.changed
    ]
    rows += [(f"Moved {pluralise(count, 'question')}", describe(c)) for c, count in moves.items()]
    fields = {
        "added": found.added,
        "removed": found.removed,
        "changed": [{"id": id_, **change._asdict()} for id_, change in changed],
        "errata": list(map(asdict, found.errata)),
    }
    return CommandResult(fields, [*table(rows), found.summary])


def trace(
    call: Invocation,
    file: Annotated[Path, Argument(help="A leaked copy, or any text that quotes its canary.")],
) -> CommandResult:
    """Say whose copy a file comes from, by its canary."""
    from authoring.releases import canaries

    found = canaries.trace(call.workspace, call.actor, canaries.texts_in(file))
    copies = [{"set": c.set_name, "release": c.release, "recipient": c.recipient} for c in found]
    lines: list[Line] = [canaries.whose(canary) for canary in found]
    nothing = "It holds no canary of this workspace. If it is encrypted, open it first."
    return CommandResult({"copies": copies}, lines or [nothing], DONE if found else REFUSED)
