"""The `set` and `user` commands, which make sets and manage the people who work on them."""

from functools import wraps
from typing import Annotated, Any, Literal

from typer import Argument, Option

from app.cli.command import Command, Invocation, SetName
from app.cli.output import Coloured, CommandResult, Line, table
from authoring.errors import InputError


def for_questions(command: Command) -> Command:
    """Wrap a command so that it refuses a --set that holds report tasks and not questions."""

    @wraps(command)
    def checked(call: Invocation, **arguments: Any) -> CommandResult:
        if name := arguments.get("set_name"):
            from authoring.sets.sets import require_questions

            require_questions(call.workspace, call.actor, name)
        return command(call, **arguments)

    return checked


def create(
    call: Invocation,
    name: Annotated[str, Argument(help="The new set's name.")],
    protocol: Annotated[
        str,
        Option(help="browsecomp, opends, difficulty-only, small-team, solo, or a TOML file."),
    ] = "browsecomp",
    language: Annotated[str, Option(help="The code of the questions' language.")] = "en",
    kind: Annotated[
        Literal["questions", "reports"], Option(help="Short-answer questions, or report tasks.")
    ] = "questions",
) -> CommandResult:
    """Make a set, and say what its protocol still lacks."""
    from authoring.sets.protocols import find_protocol
    from authoring.sets.sets import create_set, what_is_lacking

    made = create_set(call.workspace, call.actor, name, find_protocol(protocol), language, kind)
    lacking = what_is_lacking(call.workspace, call.actor, made.name)
    lines: list[Line] = [f"Made the set {made.name}, under the protocol {made.protocol.name}."]
    if lacking:
        models = "models in backtrail.toml, and " if kind == "questions" else ""
        lines += [
            Coloured(f"That protocol still needs: {', '.join(lacking)}.", "yellow"),
            f"Add {models}people with 'backtrail user add'.",
        ]
    command = ("report", "import") if kind == "reports" else ("import",)
    lines.append(f"Next: write in the app, or {call.hint(*command, 'FILE', '--set', made.name)}")
    fields = {"set": made.name, "language": made.language, "protocol": made.protocol.model_dump()}
    return CommandResult({**fields, "kind": kind, "lacking": lacking}, lines)


def services(
    call: Invocation,
    set_name: SetName,
    forbid: Annotated[
        list[str] | None, Option(metavar="SERVICE", help="It may see nothing of the set.")
    ] = None,
    questions_only: Annotated[
        list[str] | None,
        Option(metavar="SERVICE", help="It may see questions, but no answers or trails."),
    ] = None,
    allow: Annotated[
        list[str] | None, Option(metavar="SERVICE", help="It may see everything.")
    ] = None,
) -> CommandResult:
    """Show or limit what models and search engines may see of a set."""
    from authoring.sets.privacy import MAY_SEE, limit_services, list_services
    from schemas.sets import ServiceLimit

    wanted: dict[ServiceLimit | None, list[str]] = {
        "nothing": forbid or [],
        "questions": questions_only or [],
        None: allow or [],
    }
    changes: dict[str, ServiceLimit | None] = {}
    for limit, names in wanted.items():
        for name in names:
            if changes.setdefault(name, limit) != limit:
                raise InputError(f"{name} was given two different limits. Give it one.")
    limit_services(call.workspace, call.actor, set_name, changes)
    listed = list_services(call.workspace, call.actor, set_name)
    rows = [(use.service, MAY_SEE[use.limit], ", ".join(use.uses)) for use in listed]
    lines: list[Line] = [*table([("Service", "May see", "Used for"), *rows])]
    fields = [
        {"service": use.service, "sees": use.limit or "everything", "uses": use.uses}
        for use in listed
    ]
    nothing = ["No model or outside search engine is set up, so there is nothing to limit."]
    return CommandResult({"set": set_name, "services": fields}, lines if listed else [*nothing])


def add_user(
    call: Invocation,
    name: Annotated[str, Argument(help="The person's name.")],
    role: Annotated[str, Option(help="lead, author or reviewer.")],
    set_name: Annotated[
        str | None, Option("--set", metavar="SET", help="Only in this set, not in all.")
    ] = None,
) -> CommandResult:
    """Add a person, or give them another role."""
    from authoring.team.members import add_person

    added = add_person(call.workspace, call.actor, name, role, set_name)
    lines: list[Line] = [f"{added.name} now has the role of {role} in {set_name or 'every set'}."]
    if not added.is_active:
        notice = (
            f"But {added.name} is deactivated, and cannot use it. To bring them back, open "
            "Settings, People in the app, and choose Manage and then Reactivate."
        )
        lines.append(Coloured(notice, "yellow"))
    fields = {"name": added.name, "role": role, "set": set_name, "active": added.is_active}
    return CommandResult(fields, lines)


def invite_user(
    call: Invocation,
    name: Annotated[str, Argument(help="The person's name. A new workspace has 'owner'.")],
) -> CommandResult:
    """Print a link at which to choose a password. The first one turns accounts on."""
    from authoring.people.logins import LINK_LASTS
    from authoring.team.accounts import invite

    public = call.workspace.settings.server.url
    link = (public or "http://127.0.0.1:8501") + invite(call.workspace, call.actor, name)
    lines: list[Line] = [f"Send this to {name}. It works once, for {LINK_LASTS.days} days.", link]
    if not public:
        lines.append("If the app is at another address, set url under [server] in backtrail.toml.")
    return CommandResult({"name": name, "link": link}, lines)


def deactivate_user(
    call: Invocation, name: Annotated[str, Argument(help="The person's name.")]
) -> CommandResult:
    """End a person's logins and deny them everything. Their work stays."""
    from authoring.team.accounts import set_active

    set_active(call.workspace, call.actor, name, active=False)
    return CommandResult(
        {"name": name}, [f"{name} is deactivated. A lead can undo that in Settings."]
    )
