"""Builds a workspace's embedded graph from RDF files."""

import codecs
import gzip
import hashlib
import secrets
import shutil
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock
from pyoxigraph import NamedNode, RdfFormat, Store

from authoring.errors import InputError, StorageError
from authoring.outside.graph.builds import (
    FOLDER,
    NAMES,
    STORE,
    Build,
    current_build,
    make_build_current,
)
from authoring.outside.graph.name_index import build_name_index
from authoring.outside.graph.query_child import rows_of
from authoring.outside.graph.vocabulary import Rows, Vocabulary, base_of, probe_base, probe_dialect

_FORMATS = {".nt": RdfFormat.N_TRIPLES, ".ttl": RdfFormat.TURTLE}


def load_graph(root: Path, files: Sequence[Path]) -> int:
    """Replace the embedded graph with these files, and return its number of triples.

    The files are N-Triples or Turtle, perhaps gzipped. If anything fails, the old graph stays.
    """
    if not files:
        raise InputError("There is nothing to load. Name at least one .nt or .ttl file.")
    formats = [_format_of(file) for file in files]
    home = root / FOLDER
    folder = home / f"build-{secrets.token_hex(6)}"
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "load.lock"):
            previous = current_build(root)
            try:
                folder.mkdir()
                build, triples = _build(folder, list(zip(files, formats, strict=True)))
                make_build_current(root, build)
            finally:
                # Another process may still be in the middle of a query on the previous one.
                keep = {kept.folder for kept in (previous, current_build(root)) if kept}
                for old in home.glob("build-*"):
                    if old.name not in keep:
                        shutil.rmtree(old, ignore_errors=True)
    except OSError as error:
        raise StorageError(
            f"Cannot write the graph in {home}: {error}. Check its permissions and free space."
        ) from error
    return triples


def _format_of(file: Path) -> RdfFormat:
    suffix = Path(file.name.lower().removesuffix(".gz")).suffix
    if suffix not in _FORMATS:
        raise InputError(
            f"Cannot load {file}: a graph file ends in .nt, .ttl, .nt.gz or .ttl.gz. "
            "Convert it to N-Triples or Turtle."
        )
    return _FORMATS[suffix]


def _build(folder: Path, files: Sequence[tuple[Path, RdfFormat]]) -> tuple[Build, int]:
    """Write a store and a name index into `folder`. Return the build and its number of triples."""
    store = Store(folder / STORE)
    content = hashlib.sha256()
    for file, rdf_format in files:
        # Given a plain file, Oxigraph parses on every core and without the interpreter's lock.
        plain = folder / "input"
        with plain.open("wb") as copy:
            for chunk in _chunks(file):
                content.update(chunk)
                copy.write(chunk)
        try:
            # Real dumps hold web addresses that are not valid IRIs.
            store.bulk_load(path=plain, format=rdf_format, lenient=True)
        except SyntaxError as error:
            raise InputError(
                f"{file}, line {error.lineno}, is not valid {rdf_format.name}: {error.msg}. "
                "Mend it and load it again."
            ) from error
        plain.unlink()
    store.optimize()
    vocabulary = _detect_vocabulary(store)
    build_name_index(folder / NAMES, store, vocabulary)
    build = Build(
        folder=folder.name,
        content=content.hexdigest()[:16],
        base=vocabulary.base,
        dialect=vocabulary.dialect,
    )
    return build, len(store)


def _chunks(file: Path) -> Iterator[bytes]:
    """Yield a file's content in pieces, decompressed and converted to UTF-8."""
    try:
        # The name is no guide: browsers unpack a download and keep its ".gz".
        with file.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            is_utf16 = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            chunks = iter(lambda: stream.read(1 << 20), b"")
            if is_utf16:  # as Windows PowerShell redirects output
                yield from (text.encode() for text in codecs.iterdecode(chunks, "utf-16"))
            else:
                yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
                yield from chunks
    except UnicodeError as error:
        raise InputError(f"{file} is not whole UTF-16 text. Save it again as UTF-8.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{file} is not a whole gzip file: {error}. Fetch it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from error


def _detect_vocabulary(store: Store) -> Vocabulary:
    """Detect the store's base URI and dialect. Raises InputError if its facts cannot be used."""

    def select(query: str) -> Rows:
        return rows_of(store, query)

    bases = (base_of(quad.predicate.value) for quad in store)
    if not (base := probe_base(select) or next(filter(None, bases), None)):
        raise InputError(
            "These files hold no Wikibase facts, which have predicates such as "
            "<http://www.wikidata.org/prop/direct/P31>. Load an RDF dump of a Wikibase."
        )
    vocabulary = Vocabulary(base, probe_dialect(select))
    if vocabulary.dialect == "statements" and (
        item := _item_without_full_statements(store, vocabulary)
    ):
        raise InputError(
            f"These files have full statements for some items, but {item} has only truthy facts, "
            "which would never be shown or counted. Load dumps of one kind, full or truthy."
        )
    return vocabulary


def _item_without_full_statements(store: Store, vocabulary: Vocabulary) -> str | None:
    """Return the id of an item that has an "instance of" (P31) fact only in truthy form, if any."""
    direct, full = (NamedNode(vocabulary.iri(prefix, "P31")) for prefix in ("wdt", "p"))
    for quad in store.quads_for_pattern(None, direct, None):
        if not any(store.quads_for_pattern(quad.subject, full, None)):
            return str(quad.subject).strip("<>").removeprefix(vocabulary.iri("wd"))
    return None
