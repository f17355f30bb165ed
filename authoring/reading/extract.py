"""This module chooses the reader for each format, and collects the text that readers find."""

import pkgutil
from collections.abc import Iterable

from authoring.errors import InputError
from authoring.reading.formats import HTML, PLAIN_TEXT, FileFormat
from authoring.reading.limits import CELLS, PASSAGES, TEXT, Budget

# Readers are given by name, so that a parser's library is imported only in a process that needs it.
_READERS = {
    "webpage:read_webpage": (HTML,),
    "webpage:read_saved_page": ("MHTML",),
    "plain:read_plain": (PLAIN_TEXT,),
    "pdf:read_pdf": ("PDF",),
    "office:read_word": ("Word",),
    "office:read_slides": ("PowerPoint",),
    "office:read_opendocument": ("OpenDocument text", "OpenDocument slides"),
    "spreadsheets:read_spreadsheet": ("Excel", "XLS", "XLSB", "OpenDocument spreadsheet"),
    "tables:read_csv": ("CSV", "TSV"),
    "tables:read_parquet": ("Parquet",),
    "trees:read_json": ("JSON", "GeoJSON"),
    "trees:read_xml": ("XML", "SVG", "KML", "GPX", "RSS", "Atom", "FB2"),
    "archives:read_archive": ("ZIP", "tar", "gzip", "bzip2", "xz"),
    "ebooks:read_epub": ("EPUB",),
    "subtitles:read_subtitles": ("SRT", "WebVTT", "ASS"),
    "images:read_image": ("PNG", "JPEG", "GIF", "TIFF", "WebP", "AVIF", "BMP"),
}
READERS = {name: reader for reader, names in _READERS.items() for name in names}
NO_SUBTITLES = "It has no subtitles."
Boundary = tuple[int, int, str]
"""Where a part of a document begins: the index of a passage, how many of that passage's characters
come before it (white space aside), and the kind of part.

The kinds of block are `text`, `line`, `h1` to `h6`, `item`, `quote`, `code`, `caption` and `menu`.
A table is `table`, then `row` and a `cell` or `head cell` for each cell, then `end of table`.
`wider` makes the last cell span one more column.
"""


class UnreadableFileError(Exception):
    """A reader raises this to give up on a file. The message is shown as the file's problem."""


class Extract:
    """Collects the title, passages and problems of one file while a reader works through it."""

    def __init__(self, media_type: str = "", *, keeps_structure: bool = False) -> None:
        self.media_type = media_type
        self.keeps_structure = keeps_structure
        self.boundaries: list[Boundary] = []
        self.title = ""
        self.passages: list[tuple[str, str]] = []
        self.problems: list[str] = []
        self.budget = Budget()
        self.pictures = 0
        self._member_prefix = ""

    def add(self, text: str, locator: str) -> None:
        """Add a passage unless it is blank, and count it against the file's limits."""
        if text.strip():
            self.budget.spend(PASSAGES)
            self.budget.spend(TEXT, len(text))
            whole = self._member_prefix + locator
            self.passages.append((_without_surrogates(text), _without_surrogates(whole)))

    def add_row(self, cells: Iterable[str], locator: str) -> None:
        """Add a table's row as one passage.

        Tabs separate the cells, so a quote's cell can be found.
        """
        self.add("\t".join(" ".join(cell.split()) for cell in cells).rstrip("\t"), locator)

    def begin(self, kind: str, after: int = 0) -> None:
        """Record a `Boundary` in the passage that will be added next, if structure is kept."""
        if self.keeps_structure and len(self.boundaries) < CELLS.most:
            self.boundaries.append((len(self.passages), after, kind))

    def note(self, problem: str) -> None:
        """Record a problem that kept part of the file from being read."""
        self.problems.append(_without_surrogates(self._member_prefix + problem))

    def take(self, content: bytes, found: FileFormat) -> None:
        """Read a file with the reader for its format. Text found before a failure is kept."""
        playable = found.modality in ("audio", "video")
        if not (reader := "media:read_media" if playable else READERS.get(found.name)):
            self.note(f"Text cannot be read from this format ({found.name}).")
            return
        try:
            pkgutil.resolve_name(f"authoring.reading.{reader}")(content, self)
        except InputError:
            raise
        except UnreadableFileError as error:
            self.note(str(error))
        except MemoryError:
            self.note(f"This {found.name} file needs too much memory to read.")
        except Exception:  # noqa: BLE001  Parsers raise all kinds of error on damaged input.
            self.note(f"This {found.name} file is damaged or encrypted.")

    def take_member(self, name: str, content: bytes, found: FileFormat) -> None:
        """Read one member of an archive, putting its name before its locators and problems."""
        outer = self._member_prefix, self.title
        self._member_prefix += f"{name}, " if name else ""
        self.media_type = ""
        self.take(content, found)
        self._member_prefix, self.title = outer


def visible_length(text: str) -> int:
    """Count a text's characters apart from white space, which joining its lines leaves the same."""
    return sum(map(len, text.split()))


def _without_surrogates(text: str) -> str:
    """Replace lone surrogates, which cannot be stored as UTF-8, by question marks."""
    return text if text.isascii() else text.encode(errors="replace").decode()
