"""The `inbox` command, which lists, takes and rejects the co-author's drafts."""

from typing import Annotated

from typer import Option

from app.cli import checks
from app.cli.command import Invocation, SetName
from app.cli.output import CommandResult, Line, table
from authoring.errors import InputError, NotFoundError
from authoring.rules.text.words import pluralise


def inbox(
    call: Invocation,
    set_name: SetName,
    take: Annotated[
        str | None,
        Option(metavar="ID", help="Become its author, run its checks, and send it to review."),
    ] = None,
    reject: Annotated[str | None, Option(metavar="ID", help="Reject it for good.")] = None,
) -> CommandResult:
    """List the topics of the co-author's waiting drafts, or take or reject one."""
    from authoring.coauthor.inbox_claims import list_inbox, reject_draft

    if take is not None and reject is not None:
        raise InputError("Give either --take or --reject.")
    if (chosen := reject if take is None else take) is None:
        return _list(call, set_name)
    if chosen not in (draft.id for draft in list_inbox(call.workspace, call.actor, set_name)):
        raise NotFoundError(
            f"No draft {chosen!r} is waiting in {set_name}. "
            f"See those that are: {call.hint('inbox', '--set', set_name)}"
        )
    if take is not None:
        return _take(call, take)
    reject_draft(call.workspace, call.actor, chosen)
    return CommandResult({"rejected": chosen}, [f"Rejected {chosen}."])


def _list(call: Invocation, set_name: str) -> CommandResult:
    from authoring.coauthor.inbox_claims import list_inbox

    waiting = list_inbox(call.workspace, call.actor, set_name)
    drafts = [
        {
            "id": draft.id,
            "topic": draft.topic,
            "arrived_at": draft.arrived_at.isoformat(),
            "held_by": draft.held_by or None,
        }
        for draft in waiting
    ]
    rows = [
        (
            draft.id,
            f"{draft.arrived_at:%Y-%m-%d %H:%M} UTC",
            draft.topic,
            f"{draft.held_by} is reading it" if draft.held_by else "",
        )
        for draft in waiting
    ]
    lines: list[Line] = [*table(list(rows)), f"{pluralise(len(waiting), 'draft')} in the inbox."]
    if free := [draft for draft in waiting if draft.is_open_to(call.actor.name)]:
        lines.append(f"Read one, with its answer: {call.hint('show', free[0].id)}")
    return CommandResult({"drafts": drafts}, lines)


def _take(call: Invocation, question_id: str) -> CommandResult:
    """Take a draft, and then do what `check` does, with its output and its exit status."""
    from authoring.coauthor.inbox_claims import open_draft, take_draft
    from authoring.questions.views import show

    arguments = (call.workspace, call.actor, question_id)
    open_draft(*arguments)
    take_draft(*arguments, seen_revision=show(*arguments).revision, send=True)
    checked = checks.check(call, [question_id])
    lines = [f"Took {question_id}, which is now yours.", *checked.lines]
    return CommandResult({"taken": question_id, **checked.fields}, lines, checked.status)
