"""What every command shares: the --workspace and --json options, and how its result is printed.

A command is a function that takes the context of its invocation, and then its own parameters, and
returns its result. It imports its use cases in its body, so that `backtrail --help` loads none of
them. Its docstring is its help.
"""

import contextlib
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.output import CommandResult, suggestion, write
from authoring.errors import InputError

if TYPE_CHECKING:
    from authoring.people.permissions import Actor
    from authoring.workspace import Workspace

Command = Callable[..., CommandResult]
SetName = Annotated[str, typer.Option("--set", metavar="SET", help="The set's name.")]
QuestionId = Annotated[str, typer.Argument(metavar="ID", help="The question's id, from 'list'.")]

DEFAULT_WORKSPACE = "backtrail-workspace"


@dataclass(frozen=True)
class Invocation:
    """The context in which a command runs: its workspace, opened on first use, and its actor."""

    root: Path

    @cached_property
    def workspace(self) -> "Workspace":
        from authoring.workspace import open_workspace

        return open_workspace(self.root)

    @property
    def actor(self) -> "Actor":
        """The owner account, as which every command acts."""
        from authoring.people.permissions import OWNER

        return OWNER

    def hint(self, *words: str) -> str:
        """Return a `backtrail` command line to suggest, naming the workspace if need be."""
        elsewhere = self.root != Path(DEFAULT_WORKSPACE)
        return suggestion(*words, *(("--workspace", str(self.root)) if elsewhere else ()))


def _shared_options(
    *,
    workspace: Annotated[
        str, typer.Option(metavar="DIR", envvar="BACKTRAIL_WORKSPACE", help="The workspace.")
    ] = DEFAULT_WORKSPACE,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Declare the options that every command takes. Only this function's signature is used."""


def add_command(group: typer.Typer, name: str, command: Command) -> None:
    """Register a command with Typer, adding the shared options and the printing of its result."""

    def run(workspace: str, as_json: bool, **arguments: Any) -> int:
        if not workspace:
            raise InputError("--workspace is empty. Name a folder, or leave the option out.")
        # Whatever a dependency prints must not end up in the JSON.
        with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
            report = command(Invocation(Path(workspace)), **arguments)
        write(report, as_json=as_json)
        return report.status

    _, *own = inspect.signature(command).parameters.values()
    parameters = [*own, *inspect.signature(_shared_options).parameters.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    group.command(name, help=command.__doc__)(run)
