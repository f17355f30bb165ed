"""Laying out nested exports, such as Label Studio's and SQuAD's, as one flat row to a question."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from authoring.reading.tables import parse_nested_cell
from exports.incoming.columns import candidates, normalise_name
from exports.incoming.tables import Row, Rows, Table, column_names, flatten

_LISTS_OF_QUESTIONS = ("paragraphs", "qas", "questions", "qapairs")


def flatten_question_row(row: Row) -> Row:
    """Flatten a row, giving each field that annotators filled in a column of its own.

    Such a column, for example `annotations.answer`, holds one object for each person's response.
    """
    row = dict(row)
    for key, read in (("annotations", _label_studio_fields), ("responses", _argilla_fields)):
        if fields := read(_objects_in(row.get(key))):
            row[key] = fields
    return flatten(row)


def one_row_per_question(table: Table) -> Table:
    """Spread out a table whose rows each hold a list of questions. Any other is returned as it is.

    The new rows are numbered in the order of the questions.
    """
    has_lists = any(normalise_name(column) in _LISTS_OF_QUESTIONS for column in table.columns)
    if table.kind != "records" or not has_lists or candidates("answer", table.columns):
        return table

    def rows() -> Rows:
        return enumerate((inner for _, row in table.rows() for inner in _questions_in(row)), 1)

    columns = column_names(rows())
    outer = [name for name in table.columns if normalise_name(name) not in _LISTS_OF_QUESTIONS]
    if candidates("question", outer) and not candidates("answer", columns):
        return table  # Each row is one question, and its list is only background to it.
    return replace(table, columns=columns, rows=rows, row_label="Question")


def _questions_in(row: Row | str) -> Iterator[Row | str]:
    """Yield a row for each question that is listed in this one, with the fields around it."""
    if isinstance(row, str):
        yield row
        return
    for key, cell in row.items():
        if normalise_name(key) in _LISTS_OF_QUESTIONS and isinstance(cell, list):
            around = {name: value for name, value in row.items() if name != key}
            for item in cell:
                is_row = isinstance(item, dict)
                yield from _questions_in(around | item if is_row else "it is not a JSON object")
            return
    yield flatten_question_row(row)


def _objects_in(cell: object) -> list[Row]:
    value = parse_nested_cell(cell)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _label_studio_fields(annotations: list[Row]) -> Row:
    """Gather the results of Label Studio's annotations by the name of their control."""
    fields = defaultdict(list)
    for annotation in annotations:
        values = defaultdict(list)
        for result in (
            () if annotation.get("was_cancelled") else _objects_in(annotation.get("result"))
        ):
            values[str(result.get("from_name"))].append(result.get("value"))
        for name, given in values.items():
            fields[name].append({"user_id": annotation.get("completed_by"), "value": given})
    return dict(fields)


def _argilla_fields(responses: list[Row]) -> Row:
    """Gather the responses of Argilla's version 1 by field, as its later versions export them."""
    fields = defaultdict(list)
    for response in responses:
        values = response.get("values")
        for name, value in values.items() if isinstance(values, dict) else ():
            fields[name].append({"user_id": None, "status": response.get("status"), "value": value})
    return dict(fields)
