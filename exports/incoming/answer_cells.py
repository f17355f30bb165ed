"""Reading an answer and its aliases from a cell, which may hold text, a list or an object."""

import re
from typing import NamedTuple

from authoring.reading.tables import parse_nested_cell
from exports.incoming.columns import LISTS_OF_ANSWERS, normalise_name

_TEXT_FIELDS = ("text", "value", "answer", "choices", "number")
"""The fields in which an object may hold an answer, likeliest first."""
_NOT_SUBMITTED = ("discarded", "draft")
_OBJECT = re.compile(r"""[\s\[]*\{\s*['"][^'"]*['"]\s*:""")
_BROKEN_LIST = re.compile(r"""\[\s*['"](.*['"],?\s*\]|[^\]]*)|\{\s*(['"])text\2.*""", re.DOTALL)


class BadRowError(ValueError):
    """A row cannot be imported. The message says why."""


class AnswerCell(NamedTuple):
    """What an answer's cell holds."""

    answers: list[object]
    """The answer, and then its aliases."""
    is_disputed: bool = False
    """Whether a second annotator gave a different answer, which is left out."""
    may_be_parts: bool = False
    """Whether it was a list that could also be one answer in several parts."""
    is_unknown_json: bool = False
    """Whether it is text that spells objects, none of whose fields is known to hold an answer."""


def read_answer_cell(cell: object, column: str) -> AnswerCell:
    """Read the cell of the answer's column. Text that merely has brackets stays as it is."""
    expects_list = normalise_name(column) in LISTS_OF_ANSWERS
    value = unpack(cell, expects_list=expects_list)
    if (responses := _responses(value, column)) is None:
        answers = _answers_in(value)
        return AnswerCell(
            answers,
            may_be_parts=len(answers) > 1 and not expects_list,
            is_unknown_json=isinstance(value, str) and bool(_OBJECT.match(value)),
        )
    first, *others = [answers for answers in map(_answers_in, responses) if answers] or [[]]
    spellings = set(map(_comparable, first))
    is_disputed = any(spellings.isdisjoint(map(_comparable, answers)) for answers in others)
    return AnswerCell(first, is_disputed, may_be_parts=len(first) > 1)


def unpack(cell: object, *, expects_list: bool) -> object:
    """Return the list or object that a text spells, if it holds answers, and else the cell.

    Unless the column is one of lists, `[0, 1]` is an answer and not a list of two.
    """
    if not isinstance(cell, str):
        return cell
    value = parse_nested_cell(cell)
    if isinstance(value, list):
        if ... not in value:
            return value if expects_list or not value or _holds_text(value) else cell
    elif _field_of(value):
        return value
    if _BROKEN_LIST.fullmatch(cell.strip()):
        raise BadRowError(
            f"It has a list that is cut off or malformed: {cell[:60]!r}. Export it again as JSON."
        )
    return cell


def _holds_text(value: object) -> bool:
    if isinstance(value, list):
        return any(map(_holds_text, value))
    return isinstance(value, str) or bool(_field_of(value))


def _responses(value: object, column: str) -> list[object] | None:
    """Return each annotator's submitted response, or None if the cell is no list of responses."""
    if not isinstance(value, list):
        return None
    if column.endswith(".responses"):
        return value
    if value and all(isinstance(item, dict) and "user_id" in item for item in value):
        return [item for item in value if item.get("status") not in _NOT_SUBMITTED]
    return None


def _answers_in(value: object, depth: int = 5) -> list[object]:
    """Return the distinct values in a list or an object, in order, leaving out empty ones."""
    if isinstance(value, dict) and (field := _field_of(value)):
        value = [value[field], value.get("aliases")]
    if isinstance(value, list) and depth:
        found = (answer for item in value for answer in _answers_in(item, depth - 1))
        return list({repr(answer): answer for answer in found}.values())
    return [] if value is None or value == "" else [value]


def _field_of(value: object) -> str:
    """Return the name of the field in which an object holds an answer, or "" if it has none."""
    return next((name for name in _TEXT_FIELDS if isinstance(value, dict) and name in value), "")


def _comparable(answer: object) -> str:
    return " ".join(str(answer).casefold().split())
