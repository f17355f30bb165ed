"""The `publishers` command, which groups web addresses by who publishes them."""

from typing import Annotated

from typer import Argument

from app.cli.command import Call
from app.cli.output import Line, Report


def publishers(
    call: Call, urls: Annotated[list[str], Argument(metavar="URL…", help="Web addresses.")]
) -> Report:
    """Group addresses by who stands behind them, without fetching."""
    from authoring.evidence.publishers import explain, group
    from authoring.rules.text.words import counted
    from schemas.sources import UNKNOWN_ORIGIN

    groups = group(urls)
    independent = len(groups.keys() - {UNKNOWN_ORIGIN})
    lines: list[Line] = [f"{counted(independent, 'independent publisher')}."]
    for name, members in groups.items():
        lines += [name, *(f"  {url}\n    {explain(url)}" for url in members)]
    return Report(
        {"independent": independent, "groups": [*groups.values()], "publishers": [*groups]}, lines
    )
