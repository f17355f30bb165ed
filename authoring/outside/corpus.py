"""This module indexes and searches the corpus: the documents that a workspace uses as its web."""

import contextlib
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import tantivy
from filelock import FileLock

from authoring.errors import OutsideError, StorageError
from schemas.sources import Hit

SNIPPET_LENGTH = 280
_MAX_TERMS = 400
_WEIGHTS = {"title": 2.0, "text": 1.0}
# Scripts without spaces are indexed by character, and searched by pairs of neighbours too.
_UNSPACED = "\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"


@dataclass(frozen=True)
class IndexedDocument:
    url: str
    title: str
    text: str


def build_corpus(root: Path, documents: Iterable[IndexedDocument]) -> int:
    """Add documents to the corpus, either all or none, and return how many were given.

    A document replaces any other with its url. Readers see the old corpus until this returns, and a
    second loader waits its turn.
    """
    folder = root / "corpus"
    with _reporting_storage_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "load.lock"):
            index = tantivy.Index(_schema(), str(folder))
            index.register_tokenizer("words", _analyzer())
            writer = index.writer(num_threads=1)
            count = 0
            try:
                for document in documents:
                    writer.delete_documents_by_term("url", document.url)
                    writer.add_document(_index_entry(document))
                    count += 1
                writer.commit()
            except BaseException:
                writer.rollback()
                raise
            finally:
                writer.wait_merging_threads()
    return count


class Corpus:
    """Reads a workspace's corpus.

    Each call opens the index anew, and so sees the latest documents.
    """

    def __init__(self, root: Path) -> None:
        self._folder = root / "corpus"

    def __len__(self) -> int:
        with self._searcher() as searcher:
            return searcher.num_docs if searcher else 0

    def get(self, url: str) -> IndexedDocument | None:
        query = tantivy.Query.term_query(_schema(), "url", url)
        with self._searcher() as searcher:
            found = _top_documents(searcher, query, 1) if searcher else []
        return found[0] if found else None

    def any_document(self) -> IndexedDocument | None:
        """Return one document to use as an example, or None if the corpus is empty."""
        with self._searcher() as searcher:
            found = _top_documents(searcher, tantivy.Query.all_query(), 1) if searcher else []
        return found[0] if found else None

    def search(self, query: str, limit: int = 10) -> list[Hit]:
        """Return the best matches for any of the words.

        No character of the query is an operator.
        """
        with self._searcher() as searcher:
            if not searcher or not searcher.num_docs:
                raise OutsideError(
                    "The corpus is empty. Add documents with `backtrail corpus load`."
                )
            wanted = _query(query)
            finder = tantivy.SnippetGenerator.create(searcher, wanted, _schema(), "text")
            finder.set_max_num_chars(SNIPPET_LENGTH * 2 // 3)
            return [
                Hit(url=found.url, title=found.title, snippet=_snippet(finder, found.text))
                for found in _top_documents(searcher, wanted, limit)
            ]

    def with_phrases(self, phrases: Sequence[str], query: str, limit: int) -> list[IndexedDocument]:
        """Return the best matches for a query among the documents that have all of these phrases.

        A document has a phrase if it has its words, or forms of them, next to each other.
        """
        required = [(tantivy.Occur.Must, _phrase_query(phrase)) for phrase in phrases]
        wanted = tantivy.Query.boolean_query([*required, (tantivy.Occur.Should, _query(query))])
        with self._searcher() as searcher:
            return _top_documents(searcher, wanted, limit) if searcher else []

    @contextlib.contextmanager
    def _searcher(self) -> Iterator[tantivy.Searcher | None]:
        with _reporting_storage_errors(self._folder):
            if not (self._folder / "meta.json").exists():
                yield None
                return
            index = tantivy.Index.open(str(self._folder))
            index.register_tokenizer("words", _analyzer())
            yield index.searcher()


@contextlib.contextmanager
def _reporting_storage_errors(folder: Path) -> Iterator[None]:
    """Turn a fault of the disk or of the index into a StorageError."""
    try:
        yield
    except (OSError, ValueError) as error:  # tantivy reports every fault as a ValueError
        raise StorageError(
            f"Cannot use the corpus in {folder}: {error}. Check the disk. If the folder is "
            "damaged, delete it and run `backtrail corpus load` again."
        ) from error


@functools.cache
def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("url", stored=True, tokenizer_name="raw")
    for field in _WEIGHTS:
        builder.add_text_field(field, tokenizer_name="words")
        builder.add_bytes_field(f"original_{field}", stored=True)
    return builder.build()


@functools.cache
def _analyzer() -> tantivy.TextAnalyzer:
    return (
        tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
        .filter(tantivy.Filter.remove_long(100))
        .filter(tantivy.Filter.lowercase())
        .filter(tantivy.Filter.ascii_fold())
        .filter(tantivy.Filter.stemmer("english"))
        .build()
    )


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def _separate_characters(text: str) -> str:
    """Put NULs around each character of a script without spaces, so that each is a token.

    A regex tokenizer would do the same, but would load documents several times slower.
    """
    return re.sub(f"[{_UNSPACED}]+", lambda run: "\0".join(["", *run[0], ""]), text)


def _index_entry(document: IndexedDocument) -> tantivy.Document:
    entry = tantivy.Document()
    entry.add_text("url", document.url)
    for field, text in (("title", document.title), ("text", document.text)):
        entry.add_text(field, _separate_characters(_composed(text)))
        entry.add_bytes(f"original_{field}", text.encode(errors="replace"))
    return entry


def _top_documents(
    searcher: tantivy.Searcher, query: tantivy.Query, limit: int
) -> list[IndexedDocument]:
    entries = (searcher.doc(address) for _, address in searcher.search(query, limit).hits)
    return [
        IndexedDocument(
            entry["url"][0], *(entry[f"original_{field}"][0].decode() for field in _WEIGHTS)
        )
        for entry in entries
    ]


def _terms(text: str) -> list[str]:
    return _analyzer().analyze(_separate_characters(_composed(text)))[:_MAX_TERMS]


def _phrase_query(phrase: str) -> tantivy.Query:
    terms = _terms(phrase)
    if len(terms) < 2:
        return _query(phrase)
    return tantivy.Query.phrase_query(_schema(), "text", [*terms])


def _query(text: str) -> tantivy.Query:
    """Build a query for any of the text's words, or pairs of neighbouring unspaced characters."""
    terms = _terms(text)
    pairs = [
        pair for pair in itertools.pairwise(terms) if re.fullmatch(f"[{_UNSPACED}]+", "".join(pair))
    ]
    parts = []
    for field, weight in _WEIGHTS.items():
        for part in (
            *(tantivy.Query.term_query(_schema(), field, term) for term in dict.fromkeys(terms)),
            *(tantivy.Query.phrase_query(_schema(), field, [*two]) for two in dict.fromkeys(pairs)),
        ):
            parts.append((tantivy.Occur.Should, tantivy.Query.boost_query(part, weight)))
    return tantivy.Query.boolean_query(parts)


def _snippet(finder: tantivy.SnippetGenerator, text: str) -> str:
    """Return the part of a text that matches best, or else its opening, at a snippet's length."""
    text = " ".join(_composed(text).replace("\0", " ").split())
    best = (
        finder.snippet_from_doc(tantivy.Document(text=_separate_characters(text)))
        .fragment()
        .replace("\0", "")
    )
    start = text.find(best) - (SNIPPET_LENGTH - len(best)) // 2
    start = max(0, min(start, len(text) - SNIPPET_LENGTH))
    end = start + SNIPPET_LENGTH
    # Half a word could be taken for another word, so cut at a space if one is near.
    if start and (space := text.find(" ", start - 1, start + 30)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", end - 30, end + 1)) >= 0:
        end = space
    return ("… " if start else "") + text[start:end] + (" …" if end < len(text) else "")
