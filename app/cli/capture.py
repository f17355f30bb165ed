"""The `capture` command, which saves and reads one source."""

from typing import Annotated

from typer import Argument, Option

from app.cli.command import Invocation
from app.cli.output import DONE, REFUSED, Coloured, CommandResult, Line
from authoring.errors import InputError


def capture(
    call: Invocation,
    where: Annotated[str, Argument(metavar="URL|FILE", help="What to save.")],
    quote: Annotated[str | None, Option(help="Words that it must hold.")] = None,
    *,
    text: Annotated[bool, Option("--text", help="Print what was read.")] = False,
) -> CommandResult:
    """Save and read a source. Exits with 1 if the quote is not in it."""
    from authoring.evidence import sources
    from authoring.rules.text.quotes import find_quote

    if quote is not None and not quote.strip():
        raise InputError("The quote is empty. Give some words, or leave out --quote.")
    source, reading = sources.capture(call.workspace, call.actor, where)
    found = find_quote(reading.passages, quote) if quote else None
    fields = {
        **source.model_dump(include={"format", "modality", "publisher", "sha256", "access"}),
        **source.model_dump(include={"title", "final_url", "via"}),
        "quote_found": bool(found) if quote else None,
        "locator": found.locator if found else None,
        "problem": reading.problem,
    }
    lines: list[Line] = [
        f"Saved {source.title}: {source.format}, {source.modality}, from {source.publisher}.",
        f"SHA-256 {source.sha256}",
    ]
    if text:
        fields["text"] = "\n".join(passage.text for passage in reading.passages)
        lines.append(fields["text"])
    if reading.problem:
        lines.append(Coloured(reading.problem, "yellow"))
    if found:
        lines.append(Coloured(f"The quote is there: {found.locator}.", "green"))
    elif quote:
        lines.append(Coloured("The quote is not in what could be read.", "red"))
    return CommandResult(fields, lines, REFUSED if quote and not found else DONE)
