"""The lines that tell a lead which questions stopped passing at an upgrade."""

from dataclasses import asdict
from typing import Any

from app.cli.command import Invocation
from app.cli.output import Coloured, Line, table


def lost_passes_notice(call: Invocation, set_name: str) -> tuple[dict[str, Any], list[Line]]:
    """Return the notice as a JSON field and as lines. There are no lines if nothing was lost."""
    from authoring.sets.lost_passes import lost_passes, summary_of

    lost = lost_passes(call.workspace, call.actor, set_name)
    rows = table([(one.id, one.checks_label, one.releases_label) for one in lost])
    lines: list[Line] = [Coloured(summary_of(lost), "yellow"), *rows] if lost else []
    return {"no_longer_pass": list(map(asdict, lost))}, lines
