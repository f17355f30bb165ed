"""The `publishers` command, which groups web addresses by who publishes them."""

from typing import Annotated

from typer import Argument

from app.cli.command import Invocation
from app.cli.output import CommandResult, Line


def publishers(
    call: Invocation, urls: Annotated[list[str], Argument(metavar="URL…", help="Web addresses.")]
) -> CommandResult:
    """Group addresses by who stands behind them, without fetching."""
    from authoring.evidence.publishers import explain_publisher, group_by_publisher
    from authoring.rules.text.words import pluralise
    from schemas.sources import UNKNOWN_ORIGIN

    groups = group_by_publisher(urls)
    independent = len(groups.keys() - {UNKNOWN_ORIGIN})
    lines: list[Line] = [f"{pluralise(independent, 'independent publisher')}."]
    for name, members in groups.items():
        lines += [name, *(f"  {url}\n    {explain_publisher(url)}" for url in members)]
    return CommandResult(
        {"independent": independent, "groups": [*groups.values()], "publishers": [*groups]}, lines
    )
