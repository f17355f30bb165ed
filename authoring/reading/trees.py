"""This module reads JSON and XML. Each passage's locator is the path to its value."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from authoring.reading.encoding import charset, decode
from authoring.reading.extract import Extract
from authoring.reading.limits import CELLS
from authoring.reading.plain import decode_text, join_lines, read_plain

_SPACE = re.compile(r"\s*")


class _Object(list[tuple[str, Any]]):
    """A JSON object as a list of key and value pairs, so that a repeated key loses nothing."""


def read_json(content: bytes, extract: Extract) -> None:
    """Read JSON or JSON Lines, keeping numbers as written. Invalid JSON is read as plain text."""
    text = decode_text(content, extract)
    CELLS.check(text.count(",") + text.count("[") + text.count("\n") // 2)
    try:
        values = list(_values(text))
    except (ValueError, RecursionError):
        extract.note("It is not valid JSON, so it was read as plain text.")
        read_plain(content, extract)
    else:
        _add_json(values[0] if len(values) == 1 else values, "$", extract)


def _values(text: str) -> Iterator[Any]:
    """Yield each of the JSON values that follow one another in a text."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_Object, parse_int=str, parse_float=str, parse_constant=str, strict=False
    )
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = decoder.raw_decode(text, space.end())
        yield value


def _add_json(value: Any, path: str, extract: Extract, key: str = "") -> None:
    if isinstance(value, _Object):
        for name, inner in value:
            _add_json(inner, f"{path}.{name[:100]}", extract, f"{name}: ")
    elif isinstance(value, list) and any(isinstance(inner, list) for inner in value):
        for index, inner in enumerate(value):
            _add_json(inner, f"{path}[{index}]", extract, key)
    else:
        items = value if isinstance(value, list) else [value]
        shown = (item if isinstance(item, str) else json.dumps(item) for item in items)
        extract.add(join_lines(key + ", ".join(shown)), path)


def parse_xml(content: bytes, media_type: str = "") -> Any:
    """Parse XML and return its root element. No entity is expanded, and nothing is fetched."""
    from lxml import etree  # type: ignore[import-untyped]

    text = decode(content, charset(media_type), charset(content[:200].decode("latin-1")))
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(text.lstrip().encode(), parser)
    etree.strip_tags(root, etree.Entity)
    return root


def local_name(name: str) -> str:
    """Return the name of a tag or attribute without its namespace."""
    return name.rpartition("}")[2]


def read_xml(content: bytes, extract: Extract) -> None:
    CELLS.check(content.count(b"<") - content.count(b"</"))
    try:
        root = parse_xml(content, extract.media_type)
    except SyntaxError:
        extract.note("It is not valid XML, so it was read as plain text.")
        read_plain(content, extract)
    else:
        _add_element(root, f"/{local_name(root.tag)}", extract, local_name(root.tag) == "svg")


def _add_element(element: Any, path: str, extract: Extract, is_svg: bool) -> None:
    """Add the text and attributes under an element. For SVG (`is_svg`), add only visible text."""
    if not is_svg:
        pairs = (f"{local_name(name)}: {value}" for name, value in element.items())
        extract.add(join_lines(", ".join(pairs)), path)
    elif local_name(element.tag) in ("script", "style"):
        return
    if any(text and text.strip() for text in (element.text, *(inner.tail for inner in element))):
        extract.add(join_lines("".join(element.itertext())), path)
        return
    seen: Counter[str] = Counter()
    for inner in element:
        seen[tag := local_name(inner.tag)] += 1
        _add_element(inner, f"{path}/{tag}[{seen[tag]}]", extract, is_svg)
