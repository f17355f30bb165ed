"""Summarising the rows that an import left out."""

import itertools
from collections.abc import Mapping


def group_skipped_rows(skipped: Mapping[int, str]) -> list[tuple[str, str]]:
    """Group consecutive rows that were skipped for the same reason.

    Returns a label for each group, such as "rows 2–500", with its reason.
    """
    found = []
    rows = enumerate(sorted(skipped))
    for (_, why), run in itertools.groupby(rows, lambda at: (at[1] - at[0], skipped[at[1]])):
        first, *rest = (row for _, row in run)
        found.append((f"rows {first}–{rest[-1]}" if rest else f"row {first}", why))
    return found
