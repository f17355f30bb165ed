"""Telling the repeated rows in a file of predictions from samples.

Repeated rows would become samples, which every other question would lack and lose marks for.

A file is refused if some ids have more rows than others and all the extra rows are copies, if at
least half the ids have one row and others have more, or if a few ids have more rows than most.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from authoring.errors import InputError
from authoring.rules.text.words import pluralise

RowsById = Mapping[str, Sequence[int]]
"""The hashes of each question's rows, in the file's order."""


def refuse_repeats(rows_by_id: RowsById) -> None:
    """Refuse predictions in which some ids have extra rows that are not samples.

    A file in which some samples are merely missing is accepted.
    """
    ids_by_count = Counter(map(len, rows_by_id.values()))
    usual = min(ids_by_count, key=lambda count: (-ids_by_count[count], count))
    for count in (usual, min(ids_by_count)):
        longer = {id_: rows for id_, rows in rows_by_id.items() if len(rows) > count}
        if longer and _are_repeats(longer, count, ids_by_count):
            named = ", ".join(f"{id_} ({len(longer[id_]):,} rows)" for id_ in list(longer)[:10])
            more = f" and {len(longer) - 10:,} more" if len(longer) > 10 else ""
            raise InputError(
                f"Other ids have {pluralise(count, 'row')}, but these are repeated: {named}{more}. "
                "Remove the extra rows. If they are samples, give every question as many, with an "
                "empty answer where one is missing."
            )


def _are_repeats(longer: RowsById, count: int, ids_by_count: Counter[int]) -> bool:
    """Tell whether the ids with more than `count` rows have too many, and not the rest too few."""
    total, with_count = ids_by_count.total(), ids_by_count[count]
    few = max(total // 10, 1)
    are_copies = all(len(set(rows)) <= count for rows in longer.values())
    if count == 1:
        return are_copies or with_count * 2 >= total
    # Samples often agree, so a few ids that fall short of all the rest have only lost some.
    return (are_copies and with_count > few) or (with_count * 2 > total and len(longer) <= few)
