"""Finding the tables of questions in a file, folder or ZIP, and the videos that go with them."""

import contextlib
import itertools
import json
import re
import shutil
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path

from authoring.errors import InputError
from authoring.reading.tables import cell_text
from exports.incoming.nested_rows import flatten_question_row, one_row_per_question
from exports.incoming.tables import Rows, Table, TableShape, is_workbook, tables_in

_TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".xlsx",
    ".xls",
    ".ods",
    ".json",
    ".jsonl",
    ".ndjson",
    ".parquet",
)
_VIDEO_SUFFIXES = (
    ".mp4",
    ".m4v",
    ".mov",
    ".mkv",
    ".webm",
    ".avi",
    ".flv",
    ".ogv",
    ".mpg",
    ".ts",
    ".wmv",
)
_COMPANION_FILE = re.compile(
    r"(.*\.)?(manifest\.json|errata\.csv|schema\.json)|croissant.*|subtitle.*|~\$.*"
)
_MAX_FILES = 50


@dataclass(frozen=True)
class ImportContents:
    """The tables in an imported file or folder, with any videos and subtitles by question id."""

    tables: list[Table]
    canary: str = ""
    """The canary in the manifest, if the files are an export from Backtrail."""
    videos: dict[str, Path] = field(default_factory=dict)
    subtitles: dict[str, str] = field(default_factory=dict)


def unpack(path: Path, scratch: Path, encoding: str) -> ImportContents:
    """Find the tables, videos and canary in a file, folder or ZIP.

    A ZIP is unpacked into `scratch`.
    """
    path = unzipped(path, scratch)
    if not path.is_dir():
        tables = _question_tables(path, encoding)
        manifests = [path.with_name(f"{path.name}.manifest.json"), path.with_name("manifest.json")]
        is_opends = any(table.columns[:3] == ["id", "question", "answer"] for table in tables)
        beside = (
            [*path.parent.glob("video*/*"), *path.parent.glob("subtitle*")] if is_opends else []
        )
        return ImportContents(
            tables, _canary_in_manifest(manifests, path.name), *_videos_and_subtitles(beside)
        )
    files = files_in(path)
    data = [
        f
        for f in files
        if f.suffix.lower() in _TABLE_SUFFIXES and not _COMPANION_FILE.fullmatch(f.name)
    ]
    canary = _canary_in_manifest([file for file in files if file.name.endswith("manifest.json")])
    shards = [file for file in data if (file.parent.name, file.suffix) == ("data", ".parquet")]
    main = [file for file in data if file.stem in ("questions", "queries")]
    if canary and main:
        data = sorted(main, key=lambda file: file.suffix == ".tsv")[:1]
    elif shards:
        return ImportContents(
            [_concatenate([_question_tables(file)[0] for file in shards])], canary
        )
    if not 0 < len(data) <= _MAX_FILES:
        raise InputError(
            f"It holds {len(data):,} files of rows (CSV, TSV, XLSX, JSON, JSON Lines or Parquet). "
            "Import the one with the questions."
        )
    tables = []
    for file in data:
        for table in _question_tables(file, encoding):
            sheet = table.name if table.kind == "sheet" else ""
            tables.append(replace(table, name=f"{file.relative_to(path)} {sheet}".strip()))
    return ImportContents(tables, canary, *_videos_and_subtitles(files))


def _question_tables(file: Path, encoding: str = "") -> list[Table]:
    tables = tables_in(file, encoding, TableShape(prepare_row=flatten_question_row))
    return list(map(one_row_per_question, tables))


def files_in(folder: Path) -> list[Path]:
    """List a folder's files at any depth, except the hidden ones that editors and systems leave."""
    return sorted(
        file
        for file in folder.rglob("*")
        if not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts)
        and file.is_file()
    )


def unzipped(path: Path, scratch: Path) -> Path:
    """Unpack a ZIP file into `scratch` and return that folder.

    Any other path is returned unchanged.
    """
    if not (path.is_file() and zipfile.is_zipfile(path)) or is_workbook(path):
        return path
    try:
        with zipfile.ZipFile(path) as archive:
            if (
                sum(member.file_size for member in archive.infolist())
                > shutil.disk_usage(scratch).free / 2
            ):
                raise InputError(f"There is no room to unpack {path.name}. Free some disk space.")
            archive.extractall(scratch)
    except (RuntimeError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(
            f"{path.name} is damaged or has a password. Unpack it, and import what it holds."
        ) from error
    return scratch


def _concatenate(tables: list[Table]) -> Table:
    """Join the shards of a dataset into one table, numbering the rows throughout."""

    def rows() -> Rows:
        every = itertools.chain.from_iterable(table.rows() for table in tables)
        return enumerate((row for _, row in every), 1)

    columns = list(dict.fromkeys(column for table in tables for column in table.columns))
    return Table("data", columns, rows, "records")


def _canary_in_manifest(manifests: list[Path], name: str = "") -> str:
    """Return the canary of the first of these files that is Backtrail's manifest, or "".

    If `name` is given, the manifest must list that file. A backup, or an export without answers, is
    refused.
    """
    for path in manifests:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            # Its list of rows is as long as the set, and is dropped while it is read.
            manifest = json.loads(
                path.read_bytes(), object_hook=lambda d: None if "row" in d else d
            )
            if manifest["format"] == "backtrail-backup" and not name:
                raise InputError("This is a backup of a workspace. Use 'backtrail restore'.")
            if not str(manifest["format"]).startswith("backtrail-manifest/"):
                continue
            if name and name not in manifest["files"]:
                continue
            if not manifest["answers"]:
                raise InputError("This export was made without answers. Ask for one with them.")
            return str(manifest["canary"])
    return ""


def video_key(name: str) -> str:
    """Normalise an id for matching with a video's name, which OpenDS pads with leading zeros."""
    return name.lstrip("0") or "0" if name.isdigit() else name


def _videos_and_subtitles(files: list[Path]) -> tuple[dict[str, Path], dict[str, str]]:
    """Return the video files and the subtitles, each by the id of their question."""
    videos = {
        video_key(file.stem): file for file in files if file.suffix.lower() in _VIDEO_SUFFIXES
    }
    subtitles = {
        video_key(cell_text(row.get("id"))): cell_text(row.get("subtitle"))
        for file in files
        if videos and file.name.startswith("subtitle") and file.suffix == ".parquet"
        for _, row in tables_in(file)[0].rows()
        if isinstance(row, dict)
    }
    return videos, subtitles
