"""The `huggingface` export format: Parquet files, a dataset card and Croissant metadata.

The data is Parquet because loaders guess the types of values in CSV and JSON.
"""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]
import yaml

from authoring.store.files import hash_of
from exports.cards import missing_videos_warning, summary, write_card
from exports.formats import AddEntry, ExportInfo
from exports.rows import columns, flat_row
from schemas.sets import Entry

_ROWS_PER_WRITE = 2_000
_CROISSANT_TERMS = (
    "citeAs column extract field fileObject fileProperty fileSet format includes isLiveDataset "
    "jsonPath key md5 parentField path recordSet references regex repeated replace separator "
    "source subField transform samplingRate equivalentProperty"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _CROISSANT_TERMS.split()},
}


@contextmanager
def writer(info: ExportInfo, path: Path) -> Iterator[AddEntry]:
    """Write a Parquet file for each split into a folder, and then the card and Croissant file."""
    edition, with_video = info.edition, 0
    with ExitStack() as stack:
        splits = _SplitFiles(path, columns(info), stack)

        def add(entry: Entry, _json: bytes) -> None:
            nonlocal with_video
            with_video += bool(entry.draft.video)
            splits.add(flat_row(info, entry))

        yield add
        splits.flush()
    files = dict(sorted(splits.paths.items()))
    data_files = [{"split": split, "path": file} for split, file in files.items()]
    header = {
        "pretty_name": f"{edition.set.name}: {edition.title}",
        "language": [edition.set.language],
        "task_categories": ["question-answering"],
        "configs": [{"config_name": "default", "data_files": data_files}],
    }
    write_card(
        info,
        path,
        missing_videos_warning(with_video),
        '    datasets.load_dataset("PATH/OF/THIS/FOLDER")',
        f"Splits: {', '.join(files)}. Columns: {', '.join(columns(info))}.",
        "The data is plain text, and a card protects nothing: make the repository private or "
        "gated before you upload it. Add a licence here and in croissant.json.",
        header=f"---\n{yaml.safe_dump(header, sort_keys=False)}---",
    )
    croissant = json.dumps(_croissant(info, path, files), indent=2)
    (path / "croissant.json").write_bytes(croissant.encode())


class _SplitFiles:
    """Writes rows to the Parquet file of their split. `stack` closes the files."""

    def __init__(self, folder: Path, names: list[str], stack: ExitStack) -> None:
        self.paths: dict[str, str] = {}
        """The file of each split. An empty split has none, because an empty file would not load."""
        self._folder, self._stack = folder, stack
        self._schema = pa.schema(
            (name, pa.list_(pa.string()) if name == "aliases" else pa.string()) for name in names
        )
        self._writers: dict[str, Any] = {}
        self._pending: list[dict[str, Any]] = []
        (folder / "data").mkdir()

    def add(self, row: dict[str, Any]) -> None:
        self._pending.append(row)
        if len(self._pending) == _ROWS_PER_WRITE:
            self.flush()

    def flush(self) -> None:
        """Write the rows that are still in memory. Rows with no split go to one named `test`."""
        for split in sorted({row["split"] for row in self._pending}):
            if (name := split or "test") not in self.paths:
                self.paths[name] = f"data/{name}.parquet"
                stream = self._stack.enter_context((self._folder / self.paths[name]).open("wb"))
                # The file is uncompressed, so that a search of a leaked copy finds the canary.
                parquet = pq.ParquetWriter(stream, self._schema, compression="none")
                self._writers[name] = self._stack.enter_context(parquet)
            rows = [row for row in self._pending if row["split"] == split]
            self._writers[name].write_table(pa.Table.from_pylist(rows, self._schema))
        self._pending.clear()


def _croissant(info: ExportInfo, folder: Path, files: dict[str, str]) -> dict[str, Any]:
    """Describe the dataset in Croissant, the MLCommons metadata format. `files` is by split."""
    edition = info.edition
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": edition.set.name,
        "description": f"{summary(info)} {info.canary}",
        "inLanguage": edition.set.language,
        "version": f"{edition.release or 0}.0.0",
        "datePublished": f"{edition.made_at:%Y-%m-%d}",
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": file,
                "name": file,
                "contentUrl": file,
                "encodingFormat": "application/x-parquet",
                "sha256": hash_of(folder / file),
            }
            for file in files.values()
        ],
        "recordSet": [
            {
                "@type": "cr:RecordSet",
                "@id": split,
                "name": split,
                "field": [_field(split, file, name) for name in columns(info)],
            }
            for split, file in files.items()
        ],
    }


def _field(split: str, file: str, name: str) -> dict[str, Any]:
    """Describe one column of one split in Croissant."""
    return {
        "@type": "cr:Field",
        "@id": f"{split}/{name}",
        "name": name,
        "dataType": "sc:Text",
        "repeated": name == "aliases",
        "source": {"fileObject": {"@id": file}, "extract": {"column": name}},
    }
