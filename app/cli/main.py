"""The list of commands, and the one place where a failure becomes an exit status."""

import contextlib
import gc
import io
import os
import sys

import typer

from app.cli import (
    backups,
    capture,
    checks,
    draft,
    evaluation,
    exporting,
    fact,
    grade,
    harden,
    importing,
    inbox,
    lint,
    lookups,
    outlines,
    probes,
    publishers,
    questions,
    race,
    report_files,
    sets,
    subjects,
    suggest,
    workspace,
)
from app.cli.command import Command, add_command
from app.cli.interrupts import INTERRUPTED, explained_interrupts
from app.cli.output import INCONCLUSIVE, WRONG_INPUT, CommandResult, note, write
from authoring.errors import BacktrailError, InputError, OutsideError

COMMANDS: dict[str, Command] = {
    "serve": workspace.serve,
    "worker": workspace.worker,
    "init": workspace.init,
    "doctor": workspace.doctor,
    "backup": backups.backup,
    "restore": backups.restore,
    "graph load": workspace.load_graph,
    "corpus load": workspace.load_corpus,
    "resolve": questions.resolve,
    "subjects": subjects.subjects,
    "facts": lookups.facts,
    "search": lookups.search,
    "suggest": suggest.suggest,
    "draft": draft.draft,
    "inbox": inbox.inbox,
    "capture": capture.capture,
    "publishers": publishers.publishers,
    "set create": sets.create,
    "set services": sets.services,
    "user add": sets.add_user,
    "user invite": sets.invite_user,
    "user deactivate": sets.deactivate_user,
    "add": outlines.add,
    "import": importing.import_,
    "accept": importing.accept,
    "list": questions.list_,
    "show": questions.show,
    "edit": questions.edit,
    "lint": lint.lint,
    "probe": probes.probe,
    "harden": harden.harden,
    "check": checks.check,
    "attempt": checks.attempt,
    "grade": grade.grade,
    "export": exporting.export,
    "diff": exporting.diff,
    "trace": exporting.trace,
    "eval run": evaluation.run,
    "eval score": evaluation.score,
    "eval resume": evaluation.resume,
    "eval list": evaluation.list_,
    "report import": report_files.import_,
    "report export": report_files.export,
    "report race": race.race,
    "report summary": race.summary,
    "report fact": fact.fact,
}
GROUPS = {
    "graph": "Load your own graph.",
    "corpus": "Load documents to search in place of the web.",
    "set": "Make a set of questions, and limit what outside services see of it.",
    "user": "Add, invite and deactivate people.",
    "eval": "Run solvers over a release, and score them.",
    "report": "Import and score research reports.",
}
ABOUT = """Write questions that are hard to answer and easy to verify.

With no command, the app starts. Every command takes --workspace and --json after its name.
"""

BUG, PIPE_CLOSED = 70, 141


def main() -> None:
    """Run the command line that the process was started with, and exit with its status."""
    gc.set_threshold(100_000)  # collect rarely: it is slow, and documents hold no cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with explained_interrupts(as_json="--json" in sys.argv):
            status = run(sys.argv[1:])
    except BrokenPipeError:
        # Python flushes both streams at exit, and would print an error about the closed pipe.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        status = PIPE_CLOSED
    gc.freeze()  # this spares a last garbage collection at exit
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        return _dispatch(arguments)
    except typer.Exit as stop:
        return stop.exit_code
    except BrokenPipeError:
        raise
    except (Exception, KeyboardInterrupt) as error:
        if os.environ.get("BACKTRAIL_DEBUG"):
            raise
        status, message = _status_and_message(error)
    note(message)
    # Standard output may be the very thing that failed.
    with contextlib.suppress(OSError):
        write(CommandResult({"error": message}), as_json="--json" in arguments)
    return status


def _dispatch(arguments: list[str]) -> int:
    """Parse the arguments and run their command, which is `serve` if none is named."""
    for argument in arguments:
        if any("\ud800" <= character <= "\udfff" for character in argument):
            raise InputError(f"{os.fsencode(argument)!r} is not UTF-8 text. Type it again.")
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["serve", *arguments]
    # Typer's own entry point would turn a closed pipe into status 1, which means "refused" here.
    program = typer.main.get_command(_program())
    with program.make_context("backtrail", list(arguments)) as context:
        return int(program.invoke(context))


def _program() -> typer.Typer:
    """Build the Typer application, with every command in its group."""
    program = typer.Typer(
        help=ABOUT,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    groups = {name: typer.Typer(help=about) for name, about in GROUPS.items()}
    for words, command in COMMANDS.items():
        group, _, name = words.rpartition(" ")
        checked = command if group in ("report", "user", "set") else sets.for_questions(command)
        add_command(groups[group] if group else program, name, checked)
    for name, commands in groups.items():
        program.add_typer(commands, name=name)
    return program


def _status_and_message(error: BaseException) -> tuple[int, str]:
    """Return the exit status for an error, and the message to show for it."""
    match error:
        case KeyboardInterrupt():
            return INTERRUPTED, "Stopped. What had finished is kept."
        case OutsideError():
            return INCONCLUSIVE, str(error)
        case BacktrailError():
            return WRONG_INPUT, str(error)
        case typer.TyperException():
            path = getattr(getattr(error, "ctx", None), "command_path", "backtrail")
            return WRONG_INPUT, f"{error.format_message()}\nSee '{path} --help'."
        case OSError(strerror=str(reason)):
            where = f"{error.filename}: " if error.filename else ""
            return WRONG_INPUT, f"{where}{reason}. Check the path, the permissions and the disk."
    detail = str(error).partition("\n")[0]
    return BUG, (
        f"Backtrail has a bug ({type(error).__name__}: {detail}). "
        "Run this again with BACKTRAIL_DEBUG=1, and report what it prints."
    )
