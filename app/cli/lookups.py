"""The `search` and `facts` commands, with which a script finds what to write an outline from."""

from typing import Annotated

from typer import Argument

from app.cli.command import Invocation
from app.cli.output import CommandResult, Line, table
from authoring.rules.text.words import collapse_spaces


def search(
    call: Invocation, text: Annotated[str, Argument(help="What to search for.")]
) -> CommandResult:
    """Ask the workspace's search engine, and list its first page."""
    from authoring.evidence.lookups import search_freely

    hits = search_freely(call.workspace, call.actor, text).hits
    lines: list[Line] = []
    for hit in hits:
        lines += [collapse_spaces(hit.title), f"  {hit.url}", f"  {collapse_spaces(hit.snippet)}"]
    return CommandResult(
        {"hits": [hit.model_dump() for hit in hits]},
        lines or ["Nothing was found. Try fewer words, or others."],
    )


def facts(
    call: Invocation, item: Annotated[str, Argument(help="An item's id, from 'resolve'.")]
) -> CommandResult:
    """List the graph's statements about an item."""
    from authoring.evidence.lookups import statements_about

    found = [
        {
            "property": statement.property.id,
            "label": statement.property.label,
            "value": statement.value.label,
            "item": statement.value.id if statement.value.kind == "item" else None,
        }
        for statement in statements_about(call.workspace, call.actor, item)
    ]
    columns = ("property", "label", "item", "value")
    rows = table([tuple(fact[column] or "" for column in columns) for fact in found])
    return CommandResult({"facts": found}, [*rows] or [f"The graph has no statement about {item}."])
