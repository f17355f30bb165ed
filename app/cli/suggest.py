"""The `suggest` command, which finds candidate questions in the graph."""

from typing import Annotated, Any

from typer import Argument, Option

from app.cli.command import Invocation
from app.cli.output import Coloured, CommandResult, Line, table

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
