"""Reading a file of predictions as a table, and deciding which column holds the predictions.

Harnesses often copy the answer key into their output, under any name. So a name alone never decides
that a column is graded: its cells are compared with the keys as well.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.reading import jsonl
from authoring.reading.encoding import encoding_of
from authoring.reading.tables import SAMPLE_LENGTH, cell_text
from authoring.rules.grading.grader import grade
from authoring.rules.grading.replies import is_bare_answer, read_reply
from authoring.rules.text.words import collapse_spaces
from exports.incoming.columns import normalise_name
from exports.incoming.tables import Row, Table, TableShape, flatten, tables_in
from schemas.draft import Draft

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
_BOOKKEEPING = re.compile(
    r"question|query|problem|prompt|input|aliases|topic|tier|split|canary|model(name)?|sample|epoch"
    r"|index|timestamp|latency|explanation|reasoning|trace|retrieveddocids|(usage|toolcallcounts).*"
)
"""Columns that hold no prediction, unless their cells are replies. Any other column may."""
_QUESTIONS_COMPARED = 200
_MOST_DIFFERENCES = 0.1
"""The share of its cells in which a copy of the key may be wrong, as after a spreadsheet."""

DraftsOf = Callable[[str], list[Draft]]
"""This returns every revision of the question that has some id, or none if the id is unknown."""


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

    if keyed := _keyed_by_id(file, ids):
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


def check_answer_column(
    tables: Callable[[], Iterable[PredictionTable]], drafts_of: DraftsOf
) -> list[str]:
    """Refuse to grade a column that may be the key, if another column could be the predictions.

    If no other could, return a warning. The tables are judged together, since a harness may write a
    file for each question.
    """
    if not _may_be_key(filter(_is_in_doubt, tables()), drafts_of):
        return []
    in_any_file = dict.fromkeys(found.columns["answer"] for found in tables())
    for found in filter(_is_in_doubt, tables()):
        column = found.columns["answer"]
        others = _other_possible_answers(found, drafts_of)
        if others := others or [name for name in in_any_file if name not in found.table.columns]:
            raise InputError(
                f"The column {column!r} of {found.file.name} may be the answer key, and the "
                f"predictions could be in {_listed(others, ' or ')}. "
                f"{_ask_for('answer', found.table)}"
            )
    return ["Nearly all the predictions match the key. Check that they are not a copy of it."]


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


def _columns_by_role(file: Path, table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    found = {role: _columns_for(role, table.columns, chosen) for role in _NAMES}
    for role in ("id", "answer"):
        if not found[role]:
            name = chosen.get(role, role)
            raise InputError(f"{file.name} has no column named {name!r}. {_ask_for(role, table)}")
    if found["id"][0] == found["answer"][0]:
        raise InputError("The id and the answer cannot be the same column. Choose two.")
    return {role: columns[0] for role, columns in found.items() if columns}


def _ask_for(role: str, table: Table) -> str:
    what = "questions' ids" if role == "id" else "predictions"
    return (
        f"Choose the column that holds the {what} (--{role} COLUMN on the command line). "
        f"Its columns are: {_listed(table.columns, ', ')}."
    )


def _listed(columns: list[str], separator: str) -> str:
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


def _keyed_by_id(file: Path, ids: Collection[str]) -> Table | None:
    """Read a JSON object whose keys are questions' ids, or return None for any other file.

    Such an object may be inside another. If several are, each is a column, as pandas writes them.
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
    if not is_keyed(document):
        document, *others = parts.values()
        if others:
            every_id = dict.fromkeys(id_ for part in parts.values() for id_ in part)
            document = {i: {name: part.get(i) for name, part in parts.items()} for i in every_id}
    rows = [
        _keyed_row(sample) | {"id": id_}
        for id_, value in document.items()
        for sample in (value if isinstance(value, list) else [value])
    ]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return Table(file.name, columns, lambda: enumerate(rows, 1), "records")


def _keyed_row(sample: Any) -> Row:
    if not isinstance(sample, dict):
        return {"answer": sample}
    return _prepare_row({name.strip().lower(): cell for name, cell in sample.items()})


def _is_in_doubt(found: PredictionTable) -> bool:
    """Say whether the answers' column has a name that harnesses also give to the key."""
    return normalise_name(found.columns["answer"]) not in _SURE_NAMES.split()


def _may_be_key(tables: Iterable[PredictionTable], drafts_of: DraftsOf) -> bool:
    """Say whether nearly all of the answers' column could be a key that its question ever had."""
    compared: set[str] = set()
    differences = 0
    for _, cells, _ in (row for found in tables for row in found.rows()):
        id_, text = id_in(cells), cell_text(cells["answer"])
        if id_ in compared or not text.strip() or not (drafts := drafts_of(id_)):
            continue
        compared.add(id_)
        differences += not any(_resembles_key(text, draft) for draft in reversed(drafts))
        if differences > _QUESTIONS_COMPARED * _MOST_DIFFERENCES:
            return False
        if len(compared) == _QUESTIONS_COMPARED:
            break
    return bool(compared) and differences <= len(compared) * _MOST_DIFFERENCES


def _resembles_key(text: str, draft: Draft) -> bool:
    if collapse_spaces(text) in map(collapse_spaces, draft.answers):
        return True
    return is_bare_answer(text) and grade(draft.question, draft.answers, text) != "incorrect"


def _other_possible_answers(found: PredictionTable, drafts_of: DraftsOf) -> list[str]:
    """List the columns that could be the predictions, and could give another score if they were."""
    unused = [column for column in found.table.columns if column not in found.columns.values()]
    possible: set[str] = set()
    differing: set[str] = set()
    for row, cells, _ in found.rows() if unused else ():
        if not (drafts := drafts_of(id_in(cells))):
            continue
        graded = collapse_spaces(cell_text(cells["answer"]))
        questions = {collapse_spaces(draft.question) for draft in drafts}
        for column in set(unused) - (possible & differing):
            reading = read_reply(cell := cell_text(row.get(column)))
            if graded not in (collapse_spaces(cell), reading.answer):
                differing.add(column)
            is_bookkeeping = _BOOKKEEPING.fullmatch(normalise_name(column))
            if reading.is_well_formed or not (is_bookkeeping or collapse_spaces(cell) in questions):
                possible.add(column)
    return [column for column in unused if column in possible & differing]
