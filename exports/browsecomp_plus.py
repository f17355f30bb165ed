"""The `browsecomp-plus` export format: questions with a frozen corpus, for testing retrievers.

The qrels files say which documents are relevant to each question. The original BrowseComp-Plus
corpus is plain text. Ours is small enough to give the answers away, so it is scrambled too.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from authoring.errors import StorageError
from exports.browsecomp import scramble
from exports.cards import add_script, missing_videos_warning, write_card
from exports.formats import AddEntry, ExportInfo
from exports.relevance import CorpusDocument, sort_by_relevance
from exports.rows import open_json_lines
from schemas.sets import Entry


@contextmanager
def writer(info: ExportInfo, path: Path) -> Iterator[AddEntry]:
    """Write each entry's query and qrels into a folder, and then the corpus, script and README."""
    with_video = 0
    lacking: Counter[str] = Counter()
    (qrels := path / "topics-qrels").mkdir()
    with (
        _open_corpus(info, path / "corpus.jsonl") as add_to_corpus,
        open_json_lines(path / "queries.jsonl") as write_query,
        (qrels / "qrel_evidence.txt").open("wb") as evidence_qrels,
        (qrels / "qrel_golds.txt").open("wb") as gold_qrels,
    ):

        def add(entry: Entry, _json: bytes) -> None:
            nonlocal with_video
            with_video += bool(entry.draft.video)
            relevance = sort_by_relevance(info.workspace, entry)
            scrambled = {
                document: _scrambled_fields(document, info.canary)
                for document in (*relevance.saved, *relevance.negatives)
            }
            for document, fields in scrambled.items():
                add_to_corpus(document.docid, fields)
            evidence_qrels.writelines(_qrels(entry, relevance.evidence))
            gold_qrels.writelines(_qrels(entry, relevance.gold))
            query: dict[str, Any] = {
                "query_id": entry.id,
                "query": scramble(entry.draft.question, info.canary),
            }
            if info.answers:
                query["answer"] = scramble(entry.draft.answer, info.canary)
            for kind, documents in (
                ("evidence", relevance.evidence),
                ("gold", relevance.gold),
                ("negative", relevance.negatives),
            ):
                query[f"{kind}_docs"] = [scrambled[document] for document in documents]
                if not documents:
                    lacking[kind] += 1
            write_query(json.dumps(query))

        yield add
    add_script(path, "unscramble.py")
    write_card(
        info,
        path,
        missing_videos_warning(with_video),
        "The questions and the corpus are scrambled with the canary above, which only deters "
        "crawlers. This writes queries.jsonl, queries.tsv and corpus.jsonl into `plain`:",
        "    python unscramble.py",
        "The qrels are in topics-qrels. Evidence is a saved source in full, and gold is evidence "
        "that names the answer. A hard negative is only the title and snippet of a search result, "
        "so mix the corpus into a larger one before comparing retrievers. Questions with no "
        f"evidence: {lacking['evidence']:,}; no gold: {lacking['gold']:,}; no negative: "
        f"{lacking['negative']:,}. A question with no evidence has no recall, and would stop "
        "BrowseComp-Plus's evaluate_run.py, so the script sets it apart in "
        "queries_without_evidence.jsonl."
        if info.answers
        else "The corpus and the qrels are empty, since they would give the answers away.",
    )


@contextmanager
def _open_corpus(info: ExportInfo, path: Path) -> Iterator[Callable[[str, dict[str, str]], None]]:
    """Yield a function that adds a document by id. At the end, write each to `path` once.

    The documents are gathered on disk. They are written in order of id, so that a document's
    position says nothing about it.
    """
    with info.workspace.files.incoming() as scratch:
        try:
            with closing(sqlite3.connect(scratch / "corpus.db")) as corpus:
                corpus.execute("CREATE TABLE documents (docid TEXT PRIMARY KEY, line TEXT)")

                def add(docid: str, fields: dict[str, str]) -> None:
                    line = json.dumps({**fields, "docid": docid})
                    corpus.execute("INSERT OR IGNORE INTO documents VALUES (?, ?)", (docid, line))

                yield add
                with open_json_lines(path) as write_line:
                    for (line,) in corpus.execute("SELECT line FROM documents ORDER BY docid"):
                        write_line(line)
        except sqlite3.OperationalError as error:
            raise StorageError(f"Cannot gather the corpus: {error}. Check the disk.") from error


def _scrambled_fields(document: CorpusDocument, canary: str) -> dict[str, str]:
    fields = {"docid": document.docid, "text": document.text, "url": document.url}
    return {name: scramble(text, canary) for name, text in fields.items()}


def _qrels(entry: Entry, documents: list[CorpusDocument]) -> list[bytes]:
    """Return the lines, in TREC's format, that mark these documents as relevant to an entry."""
    return [f"{entry.id} Q0 {document.docid} 1\n".encode() for document in documents]
