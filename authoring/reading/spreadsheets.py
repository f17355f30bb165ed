"""This module reads workbooks. Each row of each sheet is a passage, with its values as stored."""

import io
import re
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from authoring.reading.archives import ZipPackage
from authoring.reading.extract import Extract
from authoring.reading.limits import CELLS
from authoring.reading.tables import cell_text
from authoring.rules.text.locators import column_letters, column_number


def read_spreadsheet(content: bytes, extract: Extract) -> None:
    if content.startswith(b"PK"):
        check_area(ZipPackage(content, extract).zip)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name)
        if sheet.end is None:
            continue
        extract.budget.spend(CELLS, (sheet.end[0] + 1) * (sheet.end[1] + 1))
        last = column_letters(sheet.end[1] + 1)
        for number, row in enumerate(sheet.to_python(skip_empty_area=False), 1):
            extract.add_row(map(cell_text, row), f"{name}!A{number}:{last}{number}")


def check_area(book: ZipFile) -> None:
    """Raise InputError if an Excel workbook's sheets span too many cells.

    The parser allocates the whole rectangle around the filled cells, so this must be called first.
    """
    area = 0
    for name in book.namelist():
        if re.match(r"xl/works.*\.xml$", name):
            area += _area(book, name, area)


def _area(book: ZipFile, name: str, earlier_cells: int) -> int:
    """Return the number of cells that a sheet spans.

    `earlier_cells` is the total of the earlier sheets.
    """
    rows = columns = 0
    with book.open(name) as sheet:
        while chunk := sheet.read(1 << 20):
            if cells := re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]*><(?!/)', chunk):
                letters, numbers = zip(*cells, strict=True)
                columns = max(columns, *(column_number(column.decode()) for column in set(letters)))
                rows = max(rows, *map(int, numbers))
                CELLS.check(earlier_cells + rows * columns)
    return rows * columns
