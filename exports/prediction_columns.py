"""Reading a file of predictions as a table, and finding its columns by their names."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from authoring.errors import InputError, UnclearColumnError
from authoring.reading import jsonl
from authoring.reading.encoding import encoding_of
from authoring.reading.tables import SAMPLE_LENGTH, cell_text
from exports.incoming.columns import normalise_name
from exports.incoming.tables import Row, Table, TableShape, flatten, tables_in

_SURE_NAMES = "modelanswer prediction predictedanswer pred"
"""No harness gives one of these names to its answer key."""
_NAMES = {  # each role's likeliest name comes first
    "id": "id queryid questionid qid taskid",
    "answer": f"{_SURE_NAMES} exactanswer finalanswer response output answer result",
    "confidence": "confidence",
    "status": "status",
    "error": "error",
    "cost": "cost",
    "seconds": "seconds",
    "input_tokens": "inputtokens usageinputtokens",
    "output_tokens": "outputtokens usageoutputtokens",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}


@dataclass(frozen=True)
class PredictionTable:
    """A table of predictions, with the column that has each role."""

    file: Path
    table: Table
    columns: dict[str, str]

    def rows(self) -> Iterator[tuple[Row, Row, str]]:
        """Yield each row, with its cells by role and its place for use in messages."""
        for number, row in self.table.rows():
            where = f"Row {number} of {self.file.name}"
            if isinstance(row, str):
                raise InputError(f"{where}: {row}. Mend it, and try again.")
            yield row, {role: row.get(column) for role, column in self.columns.items()}, where


def prediction_tables(
    files: Iterable[Path], ids: Collection[str], chosen: Mapping[str, str]
) -> Iterator[PredictionTable]:
    """Yield the table of each file that is not empty.

    `ids` are those of the questions, and `chosen` holds the columns that a person named, by role.
    """
    for file in files:
        if table := table_of(file, ids, chosen):
            yield PredictionTable(file, table, _columns_by_role(file, table, chosen))


def table_of(file: Path, ids: Collection[str], chosen: Mapping[str, str]) -> Table | None:
    """Return the one table of predictions in a file, or None if the file is empty."""

    def has(role: str, names: list[str]) -> bool:
        return bool(_columns_for(role, names, chosen))

    if keyed := _keyed_by_id(file, ids, chosen):
        return keyed
    shape = TableShape(
        is_header=lambda names: has("id", names) and has("answer", names), prepare_row=_prepare_row
    )
    tables = [table for table in tables_in(file, shape=shape) if table.columns]
    if tables and tables[0].kind == "own":
        raise InputError(f"{file.name} is an export of questions. Give a file of predictions.")
    with_ids = [table for table in tables if has("id", table.columns)]
    if len(with_ids) > 1:
        raise InputError(f"{file.name} has predictions on several sheets. Save each on its own.")
    return next(iter(with_ids or tables), None)


def id_in(cells: Row) -> str:
    return cell_text(cells["id"]).strip(" \t\r\n\xa0\ufeff\u200b")


def is_answer_name(column: str) -> bool:
    """Tell whether a column has one of the names under which predictions are looked for."""
    return _ROLES.get(normalise_name(column)) == "answer"


def is_sure_name(column: str) -> bool:
    """Tell whether a column has a name that harnesses give to predictions alone."""
    return normalise_name(column).removesuffix("s") in _SURE_NAMES.split()


def _columns_for(role: str, columns: list[str], chosen: Mapping[str, str]) -> list[str]:
    """Return the columns that could have a role, likeliest first."""
    if name := chosen.get(role):
        same = [column for column in columns if column.casefold() == name.strip().casefold()]
        return [name] if name in columns else same
    taken = {name.strip().casefold() for name in chosen.values()}
    return [
        column
        for wanted in _NAMES[role].split()
        for column in columns
        if normalise_name(column) == wanted and column.casefold() not in taken
    ]


def _plural_answer_columns(columns: Iterable[str]) -> list[str]:
    """Return the columns with a name such as "predictions", likeliest first."""
    names = {normalise_name(column): column for column in columns}
    return [names[f"{name}s"] for name in _NAMES["answer"].split() if f"{name}s" in names]


def _columns_by_role(file: Path, table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    found = {role: _columns_for(role, table.columns, chosen) for role in _NAMES}
    if not (found["answer"] or "answer" in chosen):
        found["answer"] = _plural_answer_columns(table.columns)
    for role in ("id", "answer"):
        if not found[role]:
            name = chosen.get(role, role)
            raise ask_for_column(f"{file.name} has no column named {name!r}.", role, table)
    if found["id"][0] == found["answer"][0]:
        raise InputError("The id and the answer cannot be the same column. Choose two.")
    return {role: columns[0] for role, columns in found.items() if columns}


def ask_for_column(problem: str, role: str, table: Table) -> UnclearColumnError:
    """Return the error that states a problem, and asks a person to choose among the columns."""
    what = "questions' ids" if role == "id" else "predictions"
    return UnclearColumnError(
        f"{problem} Choose the column that holds the {what}. "
        f"Its columns are: {listed_columns(table.columns, ', ')}.",
        role,
    )


def listed_columns(columns: list[str], separator: str) -> str:
    more = ["others"] if columns[30:] else []
    return separator.join([*(repr(column[:60]) for column in columns[:30]), *more])


def _prepare_row(row: Row) -> Row:
    """Flatten a row, and lift the fields of its `usage` to the top.

    An object in a column that has a role is also kept whole, so that it is reported and not lost.
    """
    objects = {name: cell for name, cell in row.items() if isinstance(cell, dict)}
    with_role = {name: cell for name, cell in objects.items() if normalise_name(name) in _ROLES}
    usage: Row = objects.get("usage", {})
    return usage | flatten(row) | with_role


def _keyed_by_id(file: Path, ids: Collection[str], chosen: Mapping[str, str]) -> Table | None:
    """Read a JSON object whose keys are questions' ids, or return None for any other file.

    Such objects may be inside another. Each is then a column under its own name, as pandas writes
    them, unless a list of rows with ids stands beside them.
    """

    def is_keyed(names: Iterable[str]) -> bool:
        return any(name in ids or name.lower() in ids for name in names)

    if file.suffix.lower() not in (".json", ".jsonl"):
        return None
    with file.open(encoding=encoding_of(file), errors="surrogateescape") as stream:
        start = stream.read(SAMPLE_LENGTH).lstrip("\ufeff \t\r\n")
        if not (start.startswith("{") and is_keyed(re.findall(r'"([\w-]+)"\s*:', start))):
            return None
        text = start + stream.read()
    try:
        document, end = jsonl.DECODER.raw_decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.name} is not valid JSON: {error}. Save it again.") from error
    parts = {k: v for k, v in document.items() if isinstance(v, dict) and is_keyed(v)}
    if text[end:].strip() or not (is_keyed(document) or parts):
        return None
    column = "answer"
    if not is_keyed(document):
        if _has_list_of_predictions(file, document, list(parts), chosen):
            return None
        (column, document), *others = parts.items()
        if others:
            every_id = dict.fromkeys(id_ for part in parts.values() for id_ in part)
            document = {i: {name: part.get(i) for name, part in parts.items()} for i in every_id}
    rows = [
        _keyed_row(sample, column) | {"id": id_}
        for id_, value in document.items()
        for sample in (value if isinstance(value, list) else [value])
    ]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return Table(file.name, columns, lambda: enumerate(rows, 1), "records")


def _has_list_of_predictions(
    file: Path, document: Row, maps: list[str], chosen: Mapping[str, str]
) -> bool:
    """Tell whether a document's predictions are in a list of rows, and not in its `maps` by id.

    If a map is named for predictions, the list may hold the key, and the file is refused.
    """
    lists = {
        name: list(rows[0])
        for name, rows in document.items()
        if isinstance(rows, list) and rows and isinstance(rows[0], dict)
        if _columns_for("id", list(rows[0]), chosen)
    }
    if not lists:
        return False
    if "answer" in chosen:
        return not _columns_for("answer", maps, chosen)
    name, columns = next(iter(lists.items()))
    rivals = [*filter(is_answer_name, maps), *_plural_answer_columns(maps)]
    if rivals and not any(map(is_sure_name, (name, *columns))):
        raise UnclearColumnError(
            f"The predictions in {file.name} could be in {name[:60]!r} or in {rivals[0][:60]!r}. "
            "Save them in a file of their own.",
            "answer",
        )
    return True


def _keyed_row(sample: Any, column: str) -> Row:
    if not isinstance(sample, dict):
        return {column: sample}
    return _prepare_row({name.strip().lower(): cell for name, cell in sample.items()})
