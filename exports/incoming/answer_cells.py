"""Reading an answer and its aliases from a cell, which may hold text, a list or an object.

A list or an object becomes an answer only if all of it is understood. Otherwise its row is a bad
one, or it has a warning where the reading is likely to be right.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from authoring.reading.tables import parse_nested_cell
from exports.incoming.columns import LISTS_OF_ANSWERS, normalise_name

_TEXT_FIELDS = ("answer", "text", "value", "choices", "number")
"""The fields in which an object may hold an answer, likeliest first."""
_RECORD_FIELDS = (
    *("start", "end", "answerstart", "answerend", "offset", "startoffset", "endoffset"),
    *("starttoken", "endtoken", "startbyte", "endbyte", "charspans", "tokenspans"),
    *("id", "answerid", "questionid", "documentid", "recordid", "userid"),
    *("insertedat", "updatedat"),
)
"""The fields that say where an answer was found or who gave it, and so cannot change it."""
_DESCRIPTIVE_FIELDS = (
    *("type", "labels", "source", "url", "explanation", "normalizedvalue", "normalizedaliases"),
    *("matchedwikientityname", "normalizedmatchedwikientityname", "humananswers"),
)
"""The fields that cannot change a lone answer, but might mark one of several as the right one."""
_NOT_SUBMITTED = ("discarded", "draft")
_DEEPEST = 6
_INNER_COLUMN = re.compile(r"(.+\.)text|(.+[._ ])value", re.IGNORECASE)
_CHOICE_COLUMN = re.compile(r"correct.*|label|answer(index|idx|key)")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_ONE_NUMBER = re.compile(rf"\[\s*({_NUMBER.pattern})\.?\s*\]")
_BROKEN_LIST = re.compile(r"""\[\s*['"](.*['"],?\s*\]|[^\]]*)|\{\s*(['"])text\2.*""", re.DOTALL)
_LIKE_A_LIST = re.compile(
    r"""['"]?(
        \[[^\]]*\] | \[\s*[\[{('"].*\]   # [a, b] and [[1], [2]]
        | \[[^\]),]*,[^\])]*             # a list that is cut off
        | \{[^,:'"]*[,:'"].*\}           # a set or an object
        | [\s\[]*\{\s*['"].*             # an object that is cut off
        | \([^(),]*,[^()]*\)             # (1, 2)
        | [\w.]*\(\s*(\[.*\]|['"]).*     # array([1, 2]) and c("a", "b")
    )['"]?[,;]?""",
    re.DOTALL | re.VERBOSE,
)
_WAY_OUT = 'Give the answer as plain text, and put other spellings under "aliases".'
_IS_DISPUTED = "Annotators gave different answers to one question, and only the first is used"
_MAY_BE_PARTS = (
    "A list was read as an answer followed by its aliases, which is wrong if they are choices or "
    "the parts of one answer"
)
_HAS_OTHER_FIELDS = (
    "An answer is one field of an object, and the fields that are left out may change its meaning"
)


class BadRowError(ValueError):
    """A row cannot be imported. The message says why."""


class AnswerCell(NamedTuple):
    """What an answer's cell holds."""

    answers: list[object]
    """The answer, and then its aliases."""
    warnings: tuple[str, ...] = ()
    """The reasons why a person should check this reading."""


def read_answer_cell(
    cell: object, column: str, unused: Mapping[str, object], *, is_chosen: bool
) -> AnswerCell:
    """Read the cell of the answer's column. Text that merely has brackets stays as it is.

    `unused` holds the row's cells that are not imported, and `is_chosen` tells whether a person
    named the column. A list or an object that is not understood raises BadRowError.
    """
    expects_list = normalise_name(column) in LISTS_OF_ANSWERS
    value = unpack(cell, expects_list=expects_list)
    if (responses := _responses(value, column)) is None:
        answers, others = _answers_in(value), []
    else:
        answers, *others = [found for found in map(_answers_in, responses) if found] or [[]]
    is_lone = len(answers) < 2 or not isinstance(value, list)
    left_out = _unknown_fields(_fields_beside(column, unused), is_lone=is_lone)
    # `answer.text` says what it holds, unless the same object also has an `answer`.
    is_named = is_lone and normalise_name(column) == "answertext" and "answer" not in left_out
    if left_out and not (is_chosen or is_named):
        raise BadRowError(
            f"Its answer has fields that are not understood: {_names(left_out)}. "
            f'If "{column}" is the whole answer, choose that column yourself: with --answer, or on '
            'screen by choosing "(none)" first. Otherwise give the answer as plain text.'
        )
    may_be_parts = len(answers) > 1 and (
        not expects_list
        or responses is not None
        or all(_NUMBER.fullmatch(str(answer)) for answer in answers)
        or any(_CHOICE_COLUMN.fullmatch(normalise_name(name)) for name in unused)
    )
    warnings = {
        _IS_DISPUTED: not all(_share_a_spelling(answers, other) for other in others),
        _MAY_BE_PARTS: may_be_parts,
        _HAS_OTHER_FIELDS: bool(left_out),
    }
    return AnswerCell(answers, tuple(warning for warning, applies in warnings.items() if applies))


def unpack(cell: object, *, expects_list: bool) -> object:
    """Return the list or object that a text spells, if it holds answers, and else the cell.

    Unless the column is one of lists, `[0, 1]` is an answer and not a list of two.
    """
    if not isinstance(cell, str):
        return cell
    if number := _ONE_NUMBER.fullmatch(cell.strip()):
        return [number[1]]  # Parsing it would turn 1.50 into 1.5.
    value = parse_nested_cell(cell)
    if isinstance(value, list):
        if ... not in value:
            return value if expects_list or _is_plainly_a_list(value) else cell
    elif _field_of(value):
        return value
    if _BROKEN_LIST.fullmatch(cell.strip()):
        raise BadRowError(
            f"It has a list that is cut off or malformed: {cell[:60]!r}. Export it again as JSON."
        )
    return cell


def looks_like_a_list(text: str) -> bool:
    """Tell whether a text looks like a list or an object as some program prints it."""
    return bool(_LIKE_A_LIST.fullmatch(text))


def _is_plainly_a_list(items: list[object]) -> bool:
    """Tell whether a list holds text or at most one number, unlike an interval or a matrix."""
    match [item for item in items if not _is_empty(item)]:
        case [] | [int() | float()]:
            return True
    return _holds_text(items)


def _holds_text(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_holds_text, value))
    return isinstance(value, str) or bool(_field_of(value))


def _responses(value: object, column: str) -> list[object] | None:
    """Return each annotator's submitted response, or None if the cell is no list of responses."""
    if not isinstance(value, list):
        return None
    if column.endswith((".responses", "annotations.short_answers")):
        return value
    if value and all(isinstance(item, dict) and "user_id" in item for item in value):
        return [item for item in value if item.get("status") not in _NOT_SUBMITTED]
    return None


def _answers_in(value: object, depth: int = _DEEPEST, *, is_lone: bool = True) -> list[object]:
    """Return the distinct spellings of one answer in a list or an object, without empty ones.

    `is_lone` is false for a value that is one of several in a list.
    """
    if depth and isinstance(value, dict) and _field_of(value):
        found = _answers_in_object(value, depth - 1, is_lone=is_lone)
    elif depth and isinstance(value, list | tuple):
        found = _answers_in_list(value, depth - 1, is_lone=is_lone)
    else:
        return [] if _is_empty(value) else [value]
    return list({repr(answer): answer for answer in found}.values())


def _answers_in_object(value: dict[Any, object], depth: int, *, is_lone: bool) -> list[object]:
    """Return an object's answer and aliases, provided that its other fields are understood."""
    field = _field_of(value)
    others = {str(name): inner for name, inner in value.items() if name != field}
    answers = _answers_in(value[field], depth, is_lone=is_lone)
    is_lone = is_lone and len(answers) < 2
    if unknown := _unknown_fields(others, is_lone=is_lone):
        raise BadRowError(
            f"Its answer has fields that are not understood: {_names(unknown)} beside {field!r}. "
            + _WAY_OUT
        )
    if field == "choices" and len(answers) > 1:
        raise BadRowError(f"It has several choices for its answer. {_WAY_OUT}")
    aliases = [inner for name, inner in others.items() if normalise_name(name) == "aliases"]
    return [*answers, *_answers_in(aliases, depth, is_lone=False)] if answers else []


def _answers_in_list(items: Collection[object], depth: int, *, is_lone: bool) -> list[object]:
    """Return a list's answers, unless it holds groups of spellings that are different answers."""
    is_lone = is_lone and len(items) < 2
    groups = [found for item in items if (found := _answers_in(item, depth, is_lone=is_lone))]
    if any(map(_is_group, items)) and not all(_share_a_spelling(groups[0], g) for g in groups):
        raise BadRowError(
            "Its answer is a list of several answers, each with its own spellings, so they may be "
            f"its parts. {_WAY_OUT}"
        )
    return [answer for group in groups for answer in group]


def _is_group(item: object) -> bool:
    """Tell whether an item of a list has room for several spellings of its own."""
    if isinstance(item, dict) and (field := _field_of(item)):
        return _is_group(item[field]) or any(normalise_name(str(n)) == "aliases" for n in item)
    return isinstance(item, list | tuple)


def _fields_beside(column: str, unused: Mapping[str, object]) -> dict[str, object]:
    """Return the other fields of the object that a column such as `answer.value` came from."""
    if not (inner := _INNER_COLUMN.fullmatch(column)):
        return {}
    prefix = inner[1] or inner[2]
    return {name[len(prefix) :]: cell for name, cell in unused.items() if name.startswith(prefix)}


def _unknown_fields(fields: Mapping[str, object], *, is_lone: bool) -> list[str]:
    """Return the names of the filled fields that might change what the answer beside them is."""
    known = ("aliases", *_RECORD_FIELDS, *(_DESCRIPTIVE_FIELDS if is_lone else ()))
    return [
        name
        for name, value in fields.items()
        if not (_is_empty(value) or normalise_name(name) in known)
        and (name, value) != ("status", "submitted")
    ]


def _field_of(value: object) -> str:
    """Return the name of the field in which an object holds an answer, or "" if it has none."""
    if not isinstance(value, dict):
        return ""
    present = [name for name in _TEXT_FIELDS if name in value]
    return min(present, key=lambda name: _is_empty(value[name]), default="")


def _is_empty(value: object) -> bool:
    return value in (None, "", []) or value != value  # Only NaN differs from itself.


def _share_a_spelling(first: list[object], second: list[object]) -> bool:
    return not set(map(_comparable, first)).isdisjoint(map(_comparable, second))


def _comparable(answer: object) -> str:
    return " ".join(str(answer).casefold().split())


def _names(fields: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in fields[:5])
