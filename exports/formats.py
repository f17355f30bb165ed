"""The export formats by name, and what each format's module must provide.

A format is a module with a context manager, `writer(info, path)`. The writer opens its files, and
yields a function that is called once for each entry. When the block ends, the writer finishes its
files.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from authoring.errors import InputError
from authoring.rules.coauthor.provenance import CoAuthoringCounter
from authoring.workspace import Workspace
from schemas.sets import Edition, Entry

AddEntry = Callable[[Entry, bytes], None]
"""A function that writes one entry. It also gets the entry's JSON, so it need not make it again."""


@dataclass(frozen=True)
class ExportInfo:
    """What a format is told about an export before it is given the entries."""

    workspace: Workspace
    edition: Edition
    count: int
    """The number of entries that the format will be given."""
    canary: str
    answers: bool
    """False if each entry has only what a solver is given, and its topic, tier and split."""
    co_authoring: CoAuthoringCounter
    """The exporter adds each entry to this, so it is whole only after the last one."""


@dataclass(frozen=True)
class ExportFormat:
    """One format in which a set can be exported."""

    module: str
    """The name of the module in `exports` that writes the format."""
    suffix: str
    """The file's extension. It is empty for a folder, which its writer finds made and empty."""
    about: str
    """A description for the person who chooses a format."""
    scrambled: bool = False
    """Whether the questions and answers are scrambled with the canary, to deter crawlers."""

    def writer(self, info: ExportInfo, path: Path) -> AbstractContextManager[AddEntry]:
        """Import the format's module, and return its writer for the file or folder at `path`."""
        module = import_module(f"exports.{self.module}")
        writer: AbstractContextManager[AddEntry] = module.writer(info, path)
        return writer


_NO_VIDEO = " It carries no videos."
FORMATS = {
    "jsonl": ExportFormat(
        "jsonl",
        ".jsonl",
        "Everything, as plain text: answers, trails, citations and checks." + _NO_VIDEO,
    ),
    "browsecomp": ExportFormat(
        "browsecomp",
        ".csv",
        "For BrowseComp's harness. Its scrambling deters crawlers, but anybody can undo it."
        + _NO_VIDEO,
        scrambled=True,
    ),
    "csv": ExportFormat(
        "csv_table",
        ".csv",
        "A plain table. Excel may show 007 as 7, so for Excel choose xlsx." + _NO_VIDEO,
    ),
    "xlsx": ExportFormat(
        "xlsx", ".xlsx", "A workbook to read in Excel or LibreOffice." + _NO_VIDEO
    ),
    "huggingface": ExportFormat(
        "huggingface",
        "",
        "A Hugging Face dataset, as plain text: Parquet, a card and Croissant." + _NO_VIDEO,
    ),
    "inspect": ExportFormat(
        "inspect_task", "", "A task that Inspect AI runs, as plain text." + _NO_VIDEO
    ),
    "opends": ExportFormat(
        "opends", "", "For the OpenDS-World harness: a plain table, the videos and their subtitles."
    ),
    "browsecomp-plus": ExportFormat(
        "browsecomp_plus",
        "",
        "For testing retrievers: the questions, a corpus of the saved sources, and which of them "
        "are relevant. Its scrambling deters crawlers, but anybody can undo it." + _NO_VIDEO,
        scrambled=True,
    ),
}


def find_format(name: str) -> ExportFormat:
    if name not in FORMATS:
        raise InputError(f"There is no format {name!r}. They are: {', '.join(FORMATS)}.")
    return FORMATS[name]
