"""Opening a file to import: choosing its table, recognising its columns, and reading questions."""

import itertools
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from authoring.errors import InputError
from authoring.reading.tables import HEADER_SEARCH_LINES, cell_text
from authoring.releases.canaries import PREFIX
from authoring.sets.importing import IncomingQuestion
from exports import browsecomp
from exports.incoming.clue_cells import outline_columns
from exports.incoming.columns import CHOOSABLE_ROLES, is_header, is_standard_header, recognise
from exports.incoming.folders import ImportContents, unpack
from exports.incoming.left_behind import unused_columns
from exports.incoming.rows import RowLayout, parse_exported_line
from exports.incoming.scrambling import Unscrambler, find_unscrambler, looks_scrambled
from exports.incoming.tables import WHOLE_LINE, Row, Table
from schemas.draft import Draft

ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Windows-1252 (Western)",
    "gb18030": "GBK (Simplified Chinese)",
    "cp950": "Big5 (Traditional Chinese)",
    "cp932": "Shift_JIS (Japanese)",
    "cp949": "EUC-KR (Korean)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
}


@dataclass(frozen=True)
class ImportChoices:
    """A person's corrections to the columns, sheet and encoding that were recognised."""

    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str = ""
    encoding: str = ""


@dataclass(frozen=True)
class OpenedImport:
    """A file that is open for import: the table that was chosen, and how its rows will be read."""

    sheets: list[str]
    table: Table
    layout: RowLayout | None = None
    """How to read the rows. It is None for Backtrail's own `jsonl`, or until a sheet is chosen."""
    problem: str = ""
    """What a person has to choose before the rows can be read."""
    notes: tuple[str, ...] = ()
    _rows_by_warning: dict[str, set[int]] = field(default_factory=dict)

    @property
    def warnings(self) -> list[str]:
        """The warnings about the rows that have been read so far. Each names its rows."""
        return [
            f"{warning}. Rows to check: {_first_of(map(str, sorted(rows)))}."
            for warning, rows in self._rows_by_warning.items()
        ]

    @property
    def columns(self) -> dict[str, str]:
        """The column that was recognised for each role that a person may correct."""
        mapping = self.layout.mapping if self.layout else {}
        return {role: mapping[role] for role in CHOOSABLE_ROLES if role in mapping}

    def preview(self) -> list[tuple[int, Draft]]:
        """Return up to five questions from the top of the table, each with its row's number."""
        rows = itertools.islice(self.questions(), HEADER_SEARCH_LINES)
        good = [(number, question) for number, question in rows if not isinstance(question, str)][
            :5
        ]
        return [
            (number, question if isinstance(question, Draft) else question.draft)
            for number, question in good
        ]

    def questions(self) -> Iterator[tuple[int, IncomingQuestion | Draft | str]]:
        """Yield each row's number, with its question or the reason why it has none."""
        if self.problem:
            raise InputError(self.problem)
        with _explaining_read_errors(self.table.name):
            for number, row in self.table.rows():
                if isinstance(row, str):
                    yield number, f"{row[0].upper()}{row[1:]}."
                elif not self.layout:
                    yield number, parse_exported_line(row[WHOLE_LINE])
                else:
                    question, warnings = self.layout.read(row)
                    for warning in warnings:
                        self._rows_by_warning.setdefault(warning, set()).add(number)
                    yield number, question


@contextmanager
def open_import(path: Path, choices: ImportChoices | None = None) -> Iterator[OpenedImport]:
    """Open a file, a folder or a ZIP of either for import.

    Its rows can be read inside the block.
    """
    choices = choices or ImportChoices()
    try:
        "".encode(choices.encoding or "utf-8")
    except LookupError as error:
        known = ", ".join(ENCODINGS)
        raise InputError(f"There is no encoding {choices.encoding!r}. Try {known}.") from error
    with tempfile.TemporaryDirectory() as scratch:
        with _explaining_read_errors(path.name):
            found = _interpret(path, unpack(path, Path(scratch), choices.encoding), choices)
        yield found


@contextmanager
def _explaining_read_errors(name: str) -> Iterator[None]:
    """Turn a failure to read the named file into an `InputError` that says what to do."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{name} is not readable as text. Save it again as UTF-8.") from error
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{name} is damaged or cut off. Copy it again.") from error


def _tables_named(tables: list[Table], name: str) -> list[Table]:
    exact = [table for table in tables if table.name == name]
    return exact or [
        table for table in tables if table.name.strip().lower() == name.strip().lower()
    ]


def _interpret(path: Path, package: ImportContents, choices: ImportChoices) -> OpenedImport:
    """Choose the table of questions, recognise its columns, and tell whether it is scrambled."""
    if not (tables := [table for table in package.tables if table.columns]):
        bad = next((row for table in package.tables for row in table.rows()), None)
        cause = f"has no row that can be read: in row {bad[0]}, {bad[1]}" if bad else "is empty"
        raise InputError(f"{path.name} {cause}. It needs a question and an answer in each row.")
    sheets = [table.name for table in tables]
    likely = [table for table in tables if table.kind == "own" or is_standard_header(table.columns)]
    likely = likely or [table for table in tables if is_header(table.columns)]
    if choices.sheet and not (likely := _tables_named(tables, choices.sheet)):
        raise InputError(f"There is no sheet {choices.sheet!r}. They are: {', '.join(sheets)}.")
    table, *alternatives = likely or [other for other in tables if len(other.columns) > 1] or tables
    if alternatives:
        names = " or ".join(repr(other.name) for other in (table, *alternatives))
        return OpenedImport(
            sheets, table, None, f"The questions could be in {names}. Take one at a time."
        )
    if table.kind == "own":
        return OpenedImport(
            sheets, table, notes=("It is Backtrail's own format, with whole trails.",)
        )
    mapping, problem = recognise(table.columns, choices.columns)
    sample = [
        row
        for _, row in itertools.islice(table.rows(), HEADER_SEARCH_LINES)
        if isinstance(row, dict)
    ]
    canaries = (cell_text(row.get(mapping.get("canary", ""))) for row in sample)
    canary = next(filter(None, canaries), package.canary)
    unscramble, scrambling_problem = _scrambling(table, mapping, sample, canary)
    sheet = table.rows() if table.kind == "sheet" and "answer" in mapping else ()
    unformatted = [
        str(number)
        for number, row in sheet
        if isinstance(row, dict) and not isinstance(row.get(mapping["answer"], ""), str)
    ]
    # OpenDS's table, which has no topics, is for a harness, so its formulas are not escaped.
    guarded = table.kind == "text" and bool({"topic", "problem_topic"} & set(table.columns))
    layout = RowLayout(package, mapping, canary, unscramble, guarded, "answer" in choices.columns)
    unused = unused_columns(table.columns, layout.used_columns | outline_columns(sample), sample)
    other_sheets = [name for name in sheets if name != table.name]
    notes = {
        f"Its text was read as {ENCODINGS.get(table.encoding, table.encoding)}. If letters look "
        "wrong, choose another encoding, or save it as UTF-8.": table.encoding,
        "It was unscrambled with its canary.": unscramble,
        "Its questions are nested, so rows are numbered by question.": (
            table.row_label == "Question"
        ),
        f"Videos found: {len(package.videos):,}.": package.videos,
        "Some answers are number or date cells, and are read without their formatting: "
        f"0.5 for 50%, 7 for 007. Rows to check: {_first_of(unformatted)}.": unformatted,
        f"Columns that are not imported: {_first_of(repr(name[:40]) for name in unused)}.": unused,
        f"Sheets or files that are not imported: {_first_of(map(repr, other_sheets))}.": (
            other_sheets
        ),
        "Trails, clues and check records are not imported. Of Backtrail's exports, only jsonl "
        "brings them back.": canary.startswith(PREFIX),
    }
    shown = tuple(note for note, applies in notes.items() if applies)
    return OpenedImport(sheets, table, layout, problem or scrambling_problem, shown)


def _scrambling(
    table: Table, mapping: Mapping[str, str], sample: list[Row], canary: str
) -> tuple[Unscrambler | None, str]:
    """Return how to unscramble a table, or None, and why it cannot be unscrambled, or ""."""
    if canary.startswith(PREFIX):
        return (browsecomp.unscramble if {"problem", "query"} & set(table.columns) else None), ""
    texts = [
        (text, cell_text(row.get(mapping.get("canary", ""))) or canary)
        for row in sample
        if (text := row.get(mapping.get("question", "")))
    ]
    scrambled = [(text, row_canary) for text, row_canary in texts if looks_scrambled(text)]
    if len(scrambled) < max(len(texts) / 2, 1):
        return None, ""
    if canary and (unscramble := find_unscrambler(scrambled)):
        return unscramble, ""
    if canary:
        return None, (
            "The questions look scrambled, but neither as BrowseComp's nor as xbench's are with "
            "this canary. Unscramble the file with its publisher's script."
        )
    if any(len(text) > 24 for text, _ in scrambled):
        return None, (
            "The questions look scrambled, but no column is named canary. "
            "Add one that holds the set's canary, which unlocks them."
        )
    return None, ""


def _first_of(names: Iterable[str], most: int = 20) -> str:
    """Join the first of some names for a message, and count the rest."""
    every = list(names)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + more
