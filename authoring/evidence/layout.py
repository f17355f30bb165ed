"""Lays a source's text out as a document: headings, paragraphs, pages, tables and subtitles.

The text is never changed. A layout only says at which offset each block starts, so whatever a
person selects is the source's own words.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from authoring.reading.extract import Boundary
from authoring.rules.text.quotes import quotable_text
from schemas.sources import Passage

_LONGEST_BLOCK = 6000
_LONGEST_CELL = 3000  # A table with a longer cell only arranges a page, and holds no data.
_ROWS_A_STOP, _MINUTES_A_STOP = 1000, 5
_LOCATOR = re.compile(
    r"""(?P<sheet>.*)!A(?P<sheet_row>\d+):[A-Z]+\d+
    | (?:(?P<member>.*?),[ ])??
      (?: paragraph[ ]\d+ | row[ ](?P<row>\d+) | (?P<header>header) | (?P<path>[$/].*)
        | (?P<time>[\d:]+)–[\d:]+
        | (?P<part>(?:page|slide)[ ]\d+(?:,[ ]notes)?|footnotes|endnotes|footer|comments) )
    """,
    re.VERBOSE,
)
_MARKED_HEADING = re.compile(r"(={2,6}) ?\S.*?\1|(#{1,6}) \S.*|\S.*\[edit\]")
_HEADING_MARKS = re.compile(r"^[=#]+|=+$|\[\s*edit\s*\]$")
_NUMBER_LINES = re.compile(r"(?m)^(?:\d{1,4}(?:\n|\Z)){5,}")
_CROSS_REFERENCE = re.compile(r"(?:Main articles?|See also|Further information):")


class TableCell(NamedTuple):
    """One cell of a table in a document. It ends where the next cell or block starts."""

    start: int
    is_head: bool
    columns: int = 1


class Block(NamedTuple):
    """One block of a laid-out text. It ends where the next block starts.

    Besides a `Boundary`'s kinds of block, there are `cue` and `field`, which are labelled with a
    time or a path, and `row` and `header`. A `break` (a page, sheet or file) has no text, and nor
    has the `table` or `sheet` that comes before rows. In a sheet, tabs separate the cells. A run
    of lines that are only `numbers`, such as a transcript's margin, is drawn as one line.
    """

    start: int
    kind: str
    label: str = ""
    cells: Sequence[TableCell] = ()


def lay_out(
    passages: Sequence[Passage], text: str, starts: Sequence[int], boundaries: Sequence[Boundary]
) -> list[Block]:
    """Return the blocks that cover `text`, in which the passages begin at `starts`.

    `boundaries` is the structure of the original file, and may be empty.
    """
    placed = _placed(passages, starts, boundaries)
    breaks, blocks = _from_locators(passages, text, starts)
    if placed:
        # Where two blocks start together, the later is the more exact.
        in_order = sorted([*((block.start, block.kind) for block in blocks), *placed], key=_start)
        blocks = _with_tables(in_order, len(text))
    blocks = list(_with_numbers_apart(list(_with_text(blocks, text)), text))
    if not any(re.fullmatch(r"h\d", kind) for _, kind in placed):
        _guess_headings(blocks, text)
    return sorted([*breaks, *blocks], key=_start) if breaks else blocks


def contents_of(blocks: Sequence[Block], text: str) -> list[tuple[int, int, str]]:
    """List the places to jump to, each as the index of its block, its depth and its name."""
    places, last_stop = [], 0
    for index, (start, kind, label, _) in enumerate(blocks):
        if kind == "break":
            places.append((index, 0, label))
            last_stop = 0
        elif kind in ("h1", "h2", "h3"):
            words = _HEADING_MARKS.sub("", text[start : _end(blocks, index, text)].strip())
            places.append((index, int(kind[1]), words.strip()[:80]))
        elif kind in ("row", "cue") and label and (stop := _stop(kind, label)) != last_stop:
            places.append((index, 1, f"Row {int(label):,}" if kind == "row" else label))
            last_stop = stop
    return places


def _stop(kind: str, label: str) -> int:
    """Return which stretch of a long sheet or recording a row or a cue is in."""
    if kind == "row":
        return int(label) // _ROWS_A_STOP
    *_, hours, minutes, _ = [0, 0, *(int(part or 0) for part in label.split(":"))]
    return (hours * 60 + minutes) // _MINUTES_A_STOP


def _start(part: tuple[int, str] | Block) -> int:
    return part[0]


def _end(blocks: Sequence[Block], index: int, text: str) -> int:
    return blocks[index + 1].start if index + 1 < len(blocks) else len(text)


def _from_locators(
    passages: Sequence[Passage], text: str, starts: Sequence[int]
) -> tuple[list[Block], list[Block]]:
    """Return the breaks between pages, sheets and files, and then a block for each passage."""
    breaks, blocks, sheets = list[Block](), list[Block](), list[int]()
    last_section, was_row = "", False
    for passage, start in zip(passages, starts, strict=False):
        found = _LOCATOR.fullmatch(passage.locator)
        sheet, sheet_row, member, row, header, path, time, part = (
            found.groups("") if found else [""] * 8
        )
        # "header" is a Parquet file's first row, but also a part of a Word file.
        if header and (passages[0].locator != passage.locator and not member):
            header, part = "", header
        section = sheet or (f"{member}, {part}" if member and part else member or part.capitalize())
        is_row = bool(sheet_row or row or header)
        if section and section != last_section:
            breaks.append(Block(start, "break", section))
        if is_row and (section != last_section or not was_row):
            sheets.append(len(blocks))
            blocks.append(Block(start, "sheet"))
        kind = "row" if is_row else "cue" if time else "field" if path else "text"
        blocks.append(Block(start, kind, sheet_row or row or time or path))
        last_section, was_row = section, is_row
    for index in sheets:
        _choose_header(blocks, index + 1, text)
    return breaks, blocks


def _choose_header(blocks: list[Block], first: int, text: str) -> None:
    """Make a header of a sheet's first full row, which may come after a title or some notes."""
    indexes = range(first, min(first + 10, len(blocks)))
    filled = [
        sum(map(bool, text[blocks[index].start : _end(blocks, index, text)].strip().split("\t")))
        for index in itertools.takewhile(lambda index: blocks[index].kind == "row", indexes)
    ]
    header = first + next(n for n, count in enumerate(filled) if count > max(filled) / 2)
    blocks[header] = blocks[header]._replace(kind="header")


def _placed(
    passages: Sequence[Passage], starts: Sequence[int], boundaries: Sequence[Boundary]
) -> list[tuple[int, str]]:
    """Return the offset in the whole text, and the kind, of each boundary."""
    placed = []
    for index, group in itertools.groupby(boundaries, key=lambda boundary: boundary[0]):
        own, visible = passages[index].text if index < len(passages) else "", None
        for _, after, kind in group:
            offset = starts[index]
            if after:
                visible = visible or [letter.start() for letter in re.finditer(r"\S", own)]
                if after >= len(visible):
                    offset = starts[min(index + 1, len(passages))]
                else:
                    offset += len(quotable_text(own[: visible[after]]))
            placed.append((offset, kind))
    return placed


@dataclass
class _OpenTable:
    """A table as it is read, both as rows of cells and as ordinary blocks."""

    rows: list[list[TableCell]] = field(default_factory=lambda: [[]])
    blocks: list[Block] = field(default_factory=list)

    def closed(self, end: int) -> list[Block]:
        """Return the table's rows if it holds data, and otherwise the blocks that are in it."""
        rows = [row for row in self.rows if row]
        edges = [*(cell.start for row in rows for cell in row), end]
        if (
            len(rows) < 2
            or max(map(len, rows)) < 2
            or max(after - before for before, after in itertools.pairwise(edges)) > _LONGEST_CELL
            or any(block.kind in ("h1", "h2") for block in self.blocks)
        ):
            return self.blocks
        laid_out = [Block(row[0].start, "row", "", row) for row in rows]
        if len(rows[0]) > 1 and all(cell.is_head for cell in rows[0][1:]):
            laid_out[0] = laid_out[0]._replace(kind="header")
        captions = [block for block in self.blocks if block.start < edges[0]]
        return [*captions, Block(edges[0], "table"), *laid_out]


def _with_tables(parts: Sequence[tuple[int, str]], end: int) -> list[Block]:
    """Turn offsets and kinds into blocks, gathering the parts of each table into its rows."""
    tables, last_start, last_kind = [_OpenTable()], -1, ""
    for start, kind in parts:
        table, row = tables[-1], tables[-1].rows[-1]
        if kind == "table":
            tables.append(_OpenTable(blocks=[Block(start, "text")]))
        elif kind == "end of table" and len(tables) > 1:
            rows = tables.pop().closed(start)
            tables[-1].blocks += [*rows, Block(start, "text")]
        elif kind == "row":
            table.rows.append([])
        elif kind in ("cell", "head cell"):
            row.append(TableCell(start, kind == "head cell"))
        elif kind == "wider" and row:
            row[-1] = row[-1]._replace(columns=row[-1].columns + 1)
        # A line break at the very end of a passage does not make the next passage a line.
        elif kind != "line" or (last_start, last_kind) != (start, "text"):
            table.blocks.append(Block(start, kind))
        last_start, last_kind = start, kind
    while len(tables) > 1:
        rows = tables.pop().closed(end)
        tables[-1].blocks += rows
    return tables[0].blocks


def _with_text(blocks: Sequence[Block], text: str) -> Iterator[Block]:
    """Drop the blocks that have no text, and cut those that are too long to draw at once."""
    ends = [*(block.start for block in blocks[1:]), len(text)]
    for block, end in zip(blocks, ends, strict=False):
        if block.kind in ("table", "sheet") or block.start < min(end, len(text)):
            yield block
        start = block.start
        while end - start > _LONGEST_BLOCK and block.kind not in ("row", "header"):
            limit = start + _LONGEST_BLOCK
            cuts = (
                text.rfind(gap, limit - 1000, limit - 1) + len(gap) for gap in (". ", "。", " ")
            )
            start = next((cut for cut in cuts if cut > limit - 1000), limit)
            yield Block(start, "text")


def _with_numbers_apart(blocks: Sequence[Block], text: str) -> Iterator[Block]:
    """Give each run of number-only lines in a paragraph a block of its own."""
    for index, block in enumerate(blocks):
        if block.kind != "text":
            yield block
            continue
        start, end = block.start, _end(blocks, index, text)
        for run in _NUMBER_LINES.finditer(text, start, end):
            if start < run.start():
                yield Block(start, "text")
            yield Block(run.start(), "numbers")
            start = run.end()
        if start < end:
            yield Block(start, "text")


def _guess_headings(blocks: list[Block], text: str) -> None:
    """Make headings of the lines that are marked as such, or are short and lead into prose."""
    leads_into_prose, next_level = False, 0
    for index in reversed(range(len(blocks))):
        start, kind, *_ = blocks[index]
        if kind not in ("text", "line"):
            leads_into_prose, next_level = False, 0
            continue
        line, level = text[start : _end(blocks, index, text)].strip(), 0
        if len(line) < 100 and (marked := _MARKED_HEADING.fullmatch(line)):
            level = len(marked[1] or marked[2] or "==")
        elif _CROSS_REFERENCE.match(line):
            leads_into_prose = True
            continue
        elif kind == "text" and _could_be_heading(line) and (leads_into_prose or next_level):
            level = 2
            if next_level:
                blocks[index + 1] = blocks[index + 1]._replace(kind="h3")
        if level:
            blocks[index] = Block(start, f"h{level}")
        # Only one heading may stand directly above another: more short lines are a list.
        next_level = level if leads_into_prose else 0
        leads_into_prose = not level and len(line.encode()) > 150


def _could_be_heading(line: str) -> bool:
    return (
        0 < len(line.encode()) <= 60
        and line[0].isalnum()
        and not line[0].islower()
        and (line[-1].isalnum() or line[-1] == ")")
        and any(map(str.isalpha, line))
    )
