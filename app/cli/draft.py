"""The `draft` command, which makes questions from the graph or has the co-author write them."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from app.cli.command import Invocation, SetName
from app.cli.output import (
    DONE,
    INCONCLUSIVE,
    REFUSED,
    Coloured,
    CommandResult,
    Line,
    note,
    progress_notes,
)
from app.cli.suggest import Floor
from authoring.errors import InputError, OutsideError


def draft(
    call: Invocation,
    set_name: SetName,
    count: Annotated[int, Option(min=1, help="How many drafts to add.")],
    floor: Floor = 20,
    about: Annotated[
        str | None,
        Option(metavar="TEXT", help="One of the set's topics, a few words, or an address."),
    ] = None,
    co_author: Annotated[
        bool, Option("--co-author", help="Have the co-author write and harden them, for the inbox.")
    ] = False,
    documents: Annotated[
        str | None, Option(metavar="DIR", help="With --co-author: write one from each file here.")
    ] = None,
) -> CommandResult:
    """Draft questions on little-known subjects. Those from the graph are only starting points."""
    if about is not None and not about.strip():
        raise InputError("--about is empty. Give a few words, or leave the option out.")
    about = about or ""
    if documents == "":
        raise InputError("--documents is empty. Name a folder, or leave the option out.")
    if co_author:
        return _by_co_author(call, set_name, count, about, Path(documents) if documents else None)
    if documents:
        raise InputError("Only the co-author can write from documents. Add --co-author.")
    return _from_graph(call, set_name, count, floor, about)


def _from_graph(
    call: Invocation, set_name: str, count: int, floor: int, about: str
) -> CommandResult:
    from authoring.drafting.batches import STARTING_POINTS, TOO_FEW_FOUND, fill
    from authoring.rules.text.words import pluralise

    ids = []
    for question_id, _ in fill(
        call.workspace, call.actor, set_name, count, floor=floor, about=about
    ):
        ids.append(question_id)
        note(f"Drafted {len(ids)} of {count}.")
    lines: list[Line] = [f"Added {pluralise(len(ids), 'machine-drafted question')} to {set_name}."]
    if len(ids) < count:
        reason = f"That is fewer than {count}. {TOO_FEW_FOUND} A lower --floor may find more."
        lines.append(Coloured(reason, "yellow"))
    if ids:
        lines.append(STARTING_POINTS)
        lines.append(f"Next: read them in the app, or {call.hint('list', '--set', set_name)}")
    return CommandResult({"drafted": len(ids), "ids": ids, "dropped": [], "cost": 0.0}, lines)


def _by_co_author(
    call: Invocation, set_name: str, count: int, about: str, folder: Path | None
) -> CommandResult:
    from authoring.coauthor.batch_figures import dropped_subjects, show_batch
    from authoring.coauthor.batches import continue_batch, plan_batch, request_batch
    from authoring.rules.text.words import collapse_spaces, pluralise

    workspace, actor = call.workspace, call.actor
    batch_id = plan_batch(workspace, actor, set_name, count, about=about, folder=folder)
    if (before := show_batch(workspace, actor, batch_id).figures).subjects:
        note(f"Going on with the unfinished batch, which has {before.delivered} of {count}.")
    request_batch(workspace, actor, batch_id)
    with suppress(OutsideError):  # The batch's notice says what failed.
        continue_batch(workspace, actor, batch_id, progress_notes())
    batch = show_batch(workspace, actor, batch_id)
    dropped = dropped_subjects(workspace, actor, batch_id)
    ids, figures, cost = batch.question_ids, batch.figures, batch.figures.cost

    lines: list[Line] = [
        collapse_spaces(f"Dropped {one.subject} ({one.step}): {one.reason}") for one in dropped
    ]
    tried = pluralise(figures.subjects, "subject")
    lines.append(f"The co-author drafted {len(ids)} of {count} from {tried}: {cost.label}.")
    if batch.notice:
        lines.append(Coloured(batch.notice, "yellow"))
    if ids:
        lines.append(
            f"The drafts wait in the inbox of {set_name}, and are in no list until an author takes "
            f"them. Next: open the inbox in the app, with {call.hint('serve')}"
        )
    fields = {
        "drafted": len(ids),
        "ids": ids,
        "dropped": [asdict(one) for one in dropped],
        "cost": cost.dollars,
        "calls": int(cost.calls),
        "input_tokens": int(cost.input_tokens),
        "output_tokens": int(cost.output_tokens),
        "problem": batch.notice,
    }
    status = DONE if ids else REFUSED
    return CommandResult(fields, lines, status if batch.is_finished else INCONCLUSIVE)
