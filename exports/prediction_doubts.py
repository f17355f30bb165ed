"""Deciding whether a person must say which column of a file holds the predictions.

Harnesses give names such as `answer` and `output` to the key as well, or to a placeholder. A column
with such a name is graded unasked only if no other column could be the predictions.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from authoring.reading.tables import cell_text
from authoring.rules.grading.grader import grade
from authoring.rules.grading.replies import is_bare_answer, read_reply
from authoring.rules.text.words import collapse_spaces, fold
from exports.incoming.columns import normalise_name
from exports.incoming.tables import Row
from exports.prediction_columns import (
    PredictionTable,
    ask_for_column,
    id_in,
    is_answer_name,
    is_sure_name,
    listed_columns,
)
from schemas.draft import Draft

_BOOKKEEPING = re.compile(
    r"question|query|problem|prompt|input|aliases|topic|tier|split|canary|model(name)?|sample|epoch"
    r"|run(id)?|index|timestamp|latency|explanation|reasoning|trace|retrieveddocids"
    r"|(usage|toolcallcounts).*"
)
"""Columns that hold no prediction, unless their cells are replies."""
_NOT_THE_SOLVERS = re.compile(r"(gold|reference|expected|correct|true|groundtruth|judge|grader).*")
_LIKE_PREDICTIONS = re.compile(
    r"pred.*|.*(answer|response|output|completion|prediction|generation|reply|guess)(s|text)?\d*"
)
_QUESTIONS_COMPARED = 200
_MOST_DIFFERENCES = 0.1
"""The share of its cells in which a copy of the key may be wrong, as after a spreadsheet."""
_SEVERAL = 3

DraftsOf = Callable[[str], list[Draft]]
"""This returns every revision of the question that has some id, or none if the id is unknown."""


class _Example(NamedTuple):
    """A question's first row, with the cell that would be graded and the question's revisions."""

    found: PredictionTable
    row: Row
    graded: str
    drafts: list[Draft]


def check_answer_column(
    tables: Callable[[], Iterable[PredictionTable]], drafts_of: DraftsOf
) -> str:
    """Refuse to grade a column if another could be the predictions, and names do not settle it.

    Return a warning if the only possible column may be the key. The tables are judged together,
    since a harness may write a file for each question.
    """
    if not (examples := _examples(tables(), drafts_of)):
        return ""
    found, may_be_key = examples[0].found, _may_be_key(examples)
    unused = dict.fromkeys(
        column for one in examples for column in one.row if column not in one.found.columns.values()
    )
    others = [name for name in unused if _could_be_predictions(name, examples, may_be_key)]
    if may_be_key and not others:
        in_any_file = dict.fromkeys(table.columns["answer"] for table in tables())
        others = [
            name
            for name in in_any_file
            if any(name not in one.found.table.columns for one in examples)
        ]
    if others:
        raise ask_for_column(
            f"The column {found.columns['answer']!r} of {found.file.name} may be the answer key or "
            f"a placeholder, and the predictions could be in {listed_columns(others, ' or ')}.",
            "answer",
            found.table,
        )
    warning = "Nearly all the predictions match the key. Check that they are not a copy of it."
    return warning if may_be_key else ""


def _examples(tables: Iterable[PredictionTable], drafts_of: DraftsOf) -> list[_Example]:
    """Return a row for each of the first questions, from the tables whose names leave a doubt."""
    examples: dict[str, _Example] = {}
    for found in (table for table in tables if not is_sure_name(table.columns["answer"])):
        for row, cells, _ in found.rows():
            id_ = id_in(cells)
            if not (id_ in examples and examples[id_].graded) and (drafts := drafts_of(id_)):
                examples[id_] = _Example(found, row, cell_text(cells["answer"]).strip(), drafts)
            if len(examples) == _QUESTIONS_COMPARED:
                return list(examples.values())
    return list(examples.values())


def _may_be_key(examples: Sequence[_Example]) -> bool:
    """Say whether nearly all of the graded cells could be a key that their question ever had."""
    filled = [one for one in examples if one.graded]
    differences = sum(
        not any(_resembles_key(one.graded, draft) for draft in reversed(one.drafts))
        for one in filled
    )
    return bool(filled) and differences <= len(filled) * _MOST_DIFFERENCES


def _resembles_key(text: str, draft: Draft) -> bool:
    """Say whether a cell is the key, perhaps respelt, or wrapped in a label or tags."""
    if collapse_spaces(text) in map(collapse_spaces, draft.answers):
        return True
    result = grade(draft.question, draft.answers, read_reply(text).answer)
    return result == "correct" or (result == "unsure" and is_bare_answer(text))


def _says_nothing(cells: Sequence[str]) -> bool:
    """Say whether a column is blank, or has one value for all of several questions."""
    values = {fold(cell) for cell in cells} - {""}
    return not values or (len(values) == 1 and sum(map(bool, cells)) >= _SEVERAL)


def _could_be_predictions(column: str, examples: Sequence[_Example], may_be_key: bool) -> bool:
    """Say whether an unused column could be the predictions, and give another score if it were.

    Its name can show that. Its cells count only if the graded column `may_be_key`, or says nothing.
    Beside the key, even a blank column or one value throughout may be all that a solver gave.
    """
    name = normalise_name(column)
    is_named_so = bool(_LIKE_PREDICTIONS.fullmatch(name))
    cells = [cell_text(one.row.get(column)).strip() for one in examples]
    pairs = list(zip(examples, cells, strict=True))
    if _NOT_THE_SOLVERS.fullmatch(name):
        # Marks such as `correct` show that the file holds results, and that the key is not those.
        return may_be_key and not _may_be_key([one._replace(graded=cell) for one, cell in pairs])
    is_suspect = may_be_key or _says_nothing([one.graded for one in examples])
    # Among the names that are looked for, their order has already settled it.
    if not is_suspect and (is_answer_name(column) or not is_named_so):
        return False
    if all(read_reply(cell).answer == read_reply(one.graded).answer for one, cell in pairs):
        return False
    if is_named_so or any(read_reply(cell).is_well_formed for cell in cells):
        return True
    is_the_question = all(
        collapse_spaces(cell) in (collapse_spaces(draft.question) for draft in one.drafts)
        for one, cell in pairs
    )
    if _BOOKKEEPING.fullmatch(name) or is_the_question:
        return False
    return may_be_key or not _says_nothing(cells)
