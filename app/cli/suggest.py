"""The `suggest` and `draft` commands, which find candidate questions in the graph."""

from typing import Annotated, Any

from typer import Argument, Option

from app.cli.command import Invocation, SetName
from app.cli.output import Coloured, CommandResult, Line, note, table

Floor = Annotated[int, Option(min=1, help="The fewest candidates that one clue alone may leave.")]


def suggest(
    call: Invocation,
    items: Annotated[list[str], Argument(metavar="ITEM...", help="Item ids, from 'resolve'.")],
    floor: Floor = 20,
    paths: Annotated[
        bool, Option("--paths", help="Lead away from the item, to a different answer.")
    ] = False,
) -> CommandResult:
    """Propose questions whose answer is the item, best first."""
    from authoring import drafting as suggesting
    from authoring.rules.trail.patterns import pattern
    from schemas.draft import Draft
    from schemas.trail import Clue

    def sparql(draft: Draft, *clues: Clue) -> str:
        query = pattern(draft, clues)
        return call.workspace.graph.sparql(query) if query else ""

    find = suggesting.suggest_paths if paths else suggesting.suggest
    rows: list[dict[str, Any]] = []
    lines: list[Line] = []
    for item in dict.fromkeys(item.strip().upper() for item in items):
        found = find(call.workspace, call.actor, item, floor=floor)
        if not found:
            advice = "another item" if paths else "a lower --floor, --paths, or another item"
            lines += [Coloured(f"No good suggestion for {item}. Try {advice}.", "yellow"), ""]
        for suggestion in found:
            draft, counts = suggestion.draft, suggestion.counts
            clues = [
                {
                    "text": clue.text,
                    "candidates": counts[clue.id].number,
                    "capped": counts[clue.id].capped,
                    "sparql": sparql(draft, clue),
                }
                for clue in draft.clues
            ]
            rows.append(
                {
                    "item": item,
                    "question": draft.question,
                    "answer": draft.answer,
                    "sparql": sparql(draft, *draft.clues),
                    "clues": clues,
                }
            )
            clue_lines = table([("", counts[clue.id].label, clue.text) for clue in draft.clues])
            lines += [draft.question, Coloured(f"  {draft.answer}", "green"), *clue_lines, ""]
    return CommandResult({"suggestions": rows}, lines[:-1])


def draft(
    call: Invocation,
    set_name: SetName,
    count: Annotated[int, Option(min=1, help="How many drafts to add.")],
    floor: Floor = 20,
) -> CommandResult:
    """Add drafts on little-known subjects to a set. They are only starting points."""
    from authoring.drafting.batches import STARTING_POINTS, TOO_FEW_FOUND, fill
    from authoring.rules.text.words import pluralise

    ids = []
    for question_id, _ in fill(call.workspace, call.actor, set_name, count, floor=floor):
        ids.append(question_id)
        note(f"Drafted {len(ids)} of {count}.")
    lines: list[Line] = [f"Added {pluralise(len(ids), 'machine-drafted question')} to {set_name}."]
    if len(ids) < count:
        reason = f"That is fewer than {count}. {TOO_FEW_FOUND} A lower --floor may find more."
        lines.append(Coloured(reason, "yellow"))
    if ids:
        lines.append(STARTING_POINTS)
        lines.append(f"Next: read them in the app, or {call.hint('list', '--set', set_name)}")
    return CommandResult({"drafted": len(ids), "ids": ids}, lines)
