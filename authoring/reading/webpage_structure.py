"""This module notes where a web page's headings, lists and tables begin, while its text is read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from authoring.reading.extract import Extract, visible_length

_KINDS = {
    **{f"h{level}": f"h{level}" for level in range(1, 7)},
    **dict.fromkeys(("caption", "figcaption"), "caption"),
    **dict.fromkeys(("nav", "footer"), "menu"),
    "li": "item",
    "blockquote": "quote",
    "pre": "code",
}
_MENU_ROLES = ("navigation", "banner", "contentinfo", "search")


@dataclass
class _Table:
    """The place that has been reached in an open table."""

    row: int = 0
    column: int = 0
    last_covered_row: dict[int, int] = field(default_factory=dict)
    """For each column, the last row that a cell from above reaches down to."""


class PageStructure:
    """Turns the HTML parser's events for visible elements into an extract's boundaries."""

    def __init__(self, extract: Extract) -> None:
        self._extract = extract
        self._kinds = ["text"]  # the kind of block that text makes in each open element
        self._tables: list[_Table] = []
        self._length = 0  # of the passage so far, without white space

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_menu = self._kinds[-1] == "menu" or attributes.get("role") in _MENU_ROLES
        self._kinds.append("menu" if is_menu else _KINDS.get(tag, self._kinds[-1]))
        if tag == "table":
            self._tables.append(_Table())
            self._begin("table")
        elif tag == "tr" and self._tables:
            self._tables[-1].row += 1
            self._tables[-1].column = 0
            self._begin("row")
        elif tag in ("td", "th") and self._tables:
            self._start_cell("head cell" if tag == "th" else "cell", attributes)
        elif tag == "br" and self._length and self._kinds[-1] == "text":
            self._begin("line")

    def end(self, tag: str) -> None:
        if len(self._kinds) > 1:
            self._kinds.pop()
        if tag == "table" and self._tables:
            self._tables.pop()
            self._begin("end of table")

    def data(self, text: str) -> None:
        kind = self._kinds[-1]
        for number, line in enumerate(text.split("\n") if kind == "code" else [text]):
            if number or (line.strip() and not self._length):
                self._begin(kind)
            self._length += visible_length(line)

    def end_passage(self) -> None:
        self._length = 0

    def _start_cell(self, kind: str, attributes: Mapping[str, str]) -> None:
        """Begin a cell, after an empty one for each column that a cell from above covers."""
        table = self._tables[-1]
        while table.last_covered_row.get(table.column, -1) >= table.row:
            self._begin("cell")
            table.column += 1
        for number in range(_span(attributes, "colspan")):
            self._begin("wider" if number else kind)
            table.last_covered_row[table.column] = table.row + _span(attributes, "rowspan") - 1
            table.column += 1

    def _begin(self, kind: str) -> None:
        self._extract.begin(kind, self._length)


def _span(attributes: Mapping[str, str], name: str) -> int:
    """Return how many columns or rows a cell spans."""
    digits = re.match(r"\s*([1-9][0-9]{0,2})", attributes.get(name) or "")
    return int(digits[1]) if digits else 1
