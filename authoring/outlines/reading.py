"""Reads outlines from a file, or from a text that was pasted or that a model wrote."""

import difflib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from authoring.errors import InputError
from authoring.reading.encoding import unicode_encoding
from authoring.reading.jsonl import DECODER
from authoring.reading.limits import SIZE
from schemas.base import Model
from schemas.outline import Outline, OutlineClue, OutlineEvidence, OutlineNode

_QUOTE = "[\"'“”]"
_OPENING = re.compile(rf"\{{\s*{_QUOTE}\$?\w+{_QUOTE}\s*:")
_QUESTION_KEY = re.compile(rf"[{{,]\s*{_QUOTE}question{_QUOTE}\s*:", re.IGNORECASE)
_FENCED = re.compile(r"^ *(?:```|~~~)[\w ]*\r?\n(.*?)^ *(?:```|~~~)", re.MULTILINE | re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_PARTS: dict[str, tuple[str, type[Model]]] = {
    "nodes": ("node", OutlineNode),
    "clues": ("clue", OutlineClue),
    "evidence": ("evidence", OutlineEvidence),
    "answer_evidence": ("answer_evidence", OutlineEvidence),
}
"""For each key that holds a list of objects, what a message calls one, and its model."""
_ADVICE = {
    "tuple_type": "must be a list in square brackets",
    "string_type": "must be text",
    "model_type": "must be an object in curly brackets",
}
_ADVICE_BY_KEY = {
    "between": "must be two numbers, such as [1950, 1959]",
    "item": "must be an item's id, such as Q42",
    "property": "must be a property's id, such as P69",
    "named": "must be true or false",
}
_MOST_MISTAKES_LISTED = 5
_KEY_LIST = "The keys there are"
"""The start of the advice on an unknown key, which is given once however many there are."""


def looks_like_outline(text: str) -> bool:
    """Tell whether a text is meant as an outline, even a faulty one, and not as a question."""
    return bool(_OPENING.search(text) and _QUESTION_KEY.search(text))


def read_outline(text: str) -> Outline:
    """Read the one outline in a text, which may have a code fence and prose around it.

    Raises InputError if there is none, if there are several, or if it has a mistake.
    """
    spans = _fenced_spans(text) or [(0, len(text))]
    objects = [one for span in spans for one in _objects_in(text, *span)]
    meant = [one for one in objects if "question" in one] or objects[:1]
    if not meant:
        raise InputError(
            'There is no outline here. One is a JSON object with a "question" and an "answer".'
        )
    if any(other != meant[0] for other in meant):
        raise InputError(
            f"There are {len(meant)} outlines here. Give one at a time, or one a line in a file."
        )
    return outline_from(meant[0])


def outline_from(value: object) -> Outline:
    """Make an outline of JSON values, or raise InputError with each mistake and its place.

    Of all that `show --json` prints, only the `outline` is read.
    """
    if isinstance(value, dict) and isinstance(value.get("outline"), dict):
        value = value["outline"]
    if _SURROGATE.search(json.dumps(value, ensure_ascii=False, default=str)):
        raise InputError("The outline is not UTF-8 text. Save it again as UTF-8.")
    try:
        return Outline.model_validate(value)
    except ValidationError as error:
        mistakes = sorted(error.errors(), key=lambda mistake: mistake["type"] != "extra_forbidden")
        messages = list(dict.fromkeys(_explain(dict(mistake)) for mistake in mistakes))
        parts = (
            part
            for message in messages[:_MOST_MISTAKES_LISTED]
            for part in re.split(f" (?={_KEY_LIST})", message)
        )
        raise InputError(" ".join(dict.fromkeys(parts))) from error


def outlines_in(path: Path) -> list[tuple[int | None, Outline | str]]:
    """Read a file that holds one outline, one on each line, or a JSON list of them.

    Each result is the number of a line or of an item of the list, or None for the whole file, and
    then the outline or the reason why there is none. Raises InputError if nothing can be read.
    """
    text = _text_of(path)
    whole = _json_or_none(text)
    if isinstance(whole, list) and whole:
        return [(number, _outline_or_reason(one)) for number, one in enumerate(whole, 1)]
    # A chat product puts several outlines, one a line, in one code fence.
    start, end = spans[0] if len(spans := _fenced_spans(text)) == 1 else (0, len(text))
    lines = {
        number: stripped
        for number, line in enumerate(text[start:end].split("\n"), text.count("\n", 0, start) + 1)
        if (stripped := line.strip().strip("\ufeff"))
    }
    if whole is None and _holds_one_a_line(list(lines.values())):
        return [(number, _read_line(line)) for number, line in lines.items()]
    return [(None, read_outline(text))]


def _fenced_spans(text: str) -> list[tuple[int, int]]:
    """Return the spans of the code fences' contents that look like outlines."""
    return [block.span(1) for block in _FENCED.finditer(text) if looks_like_outline(block[1])]


def _text_of(path: Path) -> str:
    """Return a file's text. Bytes that are not UTF-8 stay marked, so they spoil only their line."""
    try:
        with path.open("rb") as file:
            content = file.read(SIZE.most + 1)
        SIZE.check(len(content))
        text = content.decode(unicode_encoding(content[:64]) or "utf-8", errors="surrogateescape")
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise InputError("It is not readable as text. Save it again as UTF-8.") from error
    return re.sub(r"\r\n?", "\n", text).strip("\ufeff\x1a")


def _holds_one_a_line(lines: list[str]) -> bool:
    """Tell JSON Lines, even with bad lines, from one outline that is broken or has prose by it."""
    if len(lines) < 2 or any(line.startswith(("```", "~~~")) for line in lines):
        return False
    return all(map(_OPENING.match, lines)) or any(
        looks_like_outline(line) and _json_or_none(line) for line in lines
    )


def _read_line(line: str) -> Outline | str:
    try:
        return _outline_or_reason(DECODER.decode(line))
    except (ValueError, RecursionError) as error:
        return _explain_bad_json(error, with_line=False)


def _outline_or_reason(value: object) -> Outline | str:
    try:
        return outline_from(value)
    except InputError as error:
        return str(error)


def _json_or_none(text: str) -> object:
    try:
        return DECODER.decode(text)
    except (ValueError, RecursionError):
        return None


def _objects_in(text: str, start: int, end: int) -> Iterator[dict[str, Any]]:
    """Yield the outermost JSON objects that open in a span of a text."""
    while opening := _OPENING.search(text, start, end):
        try:
            value, start = DECODER.raw_decode(text, opening.start())
        except (ValueError, RecursionError) as error:
            raise InputError(_explain_bad_json(error, with_line=True)) from error
        yield value


def _explain_bad_json(error: Exception, *, with_line: bool) -> str:
    if isinstance(error, RecursionError):
        return "It is nested too deeply to be an outline."
    if not isinstance(error, json.JSONDecodeError):
        return f"The outline cannot be read, since {error}."
    place = f"line {error.lineno}, column {error.colno}" if with_line else f"column {error.colno}"
    return (
        f"It is not valid JSON: {error.msg.removesuffix(' at')} at {place}. Look there for a curly "
        "quotation mark, a stray comma, or an end that was cut off."
    )


def _explain(mistake: dict[str, Any]) -> str:
    """Word one of pydantic's errors, numbering nodes, clues and evidence from 1."""
    model: type[Model] = Outline
    path, places = list(mistake["loc"]), []
    while len(path) > 1 and path[0] in _PARTS:
        noun, model = _PARTS[path.pop(0)]
        places.append(f"{noun} {path.pop(0) + 1}")
    place, key = ", ".join(places) or "the outline", str(path[0]) if path else ""
    if mistake["type"] == "extra_forbidden":
        near = difflib.get_close_matches(key.lower(), model.model_fields, n=1)
        advice = f"{_KEY_LIST} {', '.join(model.model_fields)}."
        advice = f"Did you mean {near[0]!r}?" if near else advice
        return f"There is an unknown key {key!r} in {place}. {advice}"
    if mistake["type"] == "missing" and len(path) == 1:
        return f"The key {key!r} is missing from {place}."
    advice = _ADVICE_BY_KEY.get(key) or _ADVICE.get(mistake["type"], "")
    if not advice:
        return f"In {place}, {mistake['msg'].removeprefix('Value error, ')}."
    if not key:
        return f"{place.capitalize()} {advice}."
    each = "each of " if len(path) > 1 and key not in _ADVICE_BY_KEY else ""
    return f"In {place}, {each}{key!r} {advice}."
