"""This module reads a PDF page by page. A page that is only a picture goes to OCR."""

import re
import statistics
from collections.abc import Iterator
from typing import Any

import pypdfium2  # type: ignore[import-untyped]

from authoring.reading.extract import Extract, UnreadableFileError
from authoring.reading.plain import join_prose_lines

_SCAN_SIDE = 2000
_SCAN_DPI = 200


def read_pdf(content: bytes, extract: Extract) -> None:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise UnreadableFileError(
                "This PDF is encrypted. Save it without a password."
            ) from error
        raise
    extract.title = document.get_metadata_value("Title")
    for number in range(1, len(document) + 1):
        try:
            page = document[number - 1]
            _read_page(page, f"page {number}", extract)
            page.close()
        except pypdfium2.PdfiumError:
            extract.note(f"Page {number} is damaged.")
        except UnreadableFileError as error:
            extract.note(str(error))


def _read_page(page: Any, locator: str, extract: Extract) -> None:
    # PDFium joins a word that was broken at a line's end, and leaves a mark for the hyphen.
    text = re.sub("[\ufffe\x02]", "-\n", page.get_textpage().get_text_range())
    if lines := [line.strip() for line in text.splitlines() if line.strip()]:
        for block in _blocks(lines):
            extract.add(join_prose_lines(block), locator)
    elif any(page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
        from authoring.reading.images import recognise

        scale = min(_SCAN_SIDE / max(page.get_size()), _SCAN_DPI / 72)
        extract.add(recognise(lambda: page.render(scale=scale).to_pil(), extract), locator)


def _blocks(lines: list[str]) -> Iterator[str]:
    """Group a page's lines into paragraphs and table rows.

    A paragraph ends at a short line that ends a sentence. A row ends at a line that ends in
    numbers.
    """
    full = 0.9 * statistics.median(map(len, lines))
    start = 0
    for end, line in enumerate(lines, 1):
        closes = len(line) < full and line[-1] in '.!?。”"'
        if closes or end == len(lines) or re.search(r"\d [\d,.]+ [\d,.]+$", line[-40:]):
            yield "\n".join(lines[start:end])
            start = end
