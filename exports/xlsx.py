"""The `xlsx` export format: a workbook for people. Every cell is a string, and never a formula."""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]
from xlsxwriter.worksheet import Worksheet  # type: ignore[import-untyped]

from authoring.errors import InputError
from exports.formats import AddEntry, ExportInfo
from exports.rows import as_text, columns, flat_row
from schemas.sets import Entry

_MAX_CHARACTERS, _MAX_ROWS = 32_767, 1_048_575
_WIDTHS = {"question": 80, "answer": 28, "aliases": 28, "topic": 22, "canary": 95}
_ESCAPED = re.compile(r"_(?=x[0-9a-fA-F]{4})|[\x00-\x08\x0b-\x1f\ufffe\uffff]")


class _Sheet(Worksheet):  # type: ignore[misc]
    @staticmethod
    def _escape_control_characters(data: str) -> str:
        """Escape text for a cell, in place of XlsxWriter's method of this name.

        That one misses escapes that share an underscore, such as _x0041_x0042_.
        """
        return _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", data)


@contextmanager
def writer(info: ExportInfo, path: Path) -> Iterator[AddEntry]:
    """Write a workbook with one sheet, and a row for each entry."""
    if info.count > _MAX_ROWS:
        raise InputError(f"A sheet holds at most {_MAX_ROWS:,} questions. Choose csv.")
    with info.workspace.files.incoming() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        try:
            with Workbook(path, options) as book:
                book.set_properties({"created": info.edition.made_at, "comments": info.canary})
                yield _start_sheet(book, info)
        except FileCreateError as error:
            raise error.args[0] from None


def _start_sheet(book: Any, info: ExportInfo) -> AddEntry:
    """Add the sheet with its header, and return a function that fills the next row."""
    names, sheet = columns(info), book.add_worksheet("Questions", _Sheet)
    # "@" keeps a cell as text when somebody edits it.
    text = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
    for place, name in enumerate(names):
        sheet.set_column(place, place, _WIDTHS.get(name, 14), text)
    sheet.write_row(0, 0, names, book.add_format({"bold": True, "bottom": 1}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, info.count, len(names) - 1)
    row_numbers = itertools.count(1)

    def add(entry: Entry, _json: bytes) -> None:
        number, row = next(row_numbers), flat_row(info, entry)
        for place, (name, value) in enumerate(row.items()):
            if len((cell := as_text(value)).encode("utf-16-le")) > 2 * _MAX_CHARACTERS:
                raise InputError(
                    f"Question {row['id']} has more in its {name} than the {_MAX_CHARACTERS:,} "
                    "characters that a cell holds. Shorten it, or choose another format."
                )
            if cell:
                sheet.write_string(number, place, cell, text)

    return add
