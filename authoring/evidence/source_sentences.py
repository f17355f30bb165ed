"""Splits saved sources into sentences, and keeps the result for the next click."""

from threading import Lock

from cachetools import LRUCache, cached

from authoring.evidence.sources import stored_reading
from authoring.reading.encoding import decode
from authoring.reading.formats import PLAIN_TEXT
from authoring.reading.plain import join_lines
from authoring.rules.text.support import SentenceIndex
from authoring.workspace import Workspace
from schemas.sources import Source

_CACHED_CHARACTERS = 30_000_000
_LEAST_CHARGE = 100_000


@cached(
    LRUCache(
        _CACHED_CHARACTERS,
        getsizeof=lambda index: min(max(len(index.text), _LEAST_CHARGE), _CACHED_CHARACTERS),
    ),
    key=lambda workspace, source: (source.reading, source.sha256),
    lock=Lock(),
)
def sentences_of(workspace: Workspace, source: Source) -> SentenceIndex:
    """Return the sentences of a saved source. They are cached under the hash of its text."""
    reading, lines = stored_reading(workspace, source), []
    if reading.format == PLAIN_TEXT and workspace.files.path(source.sha256).exists():
        lines = decode(workspace.files.get(source.sha256)).splitlines()
    return SentenceIndex(reading, list(filter(None, map(join_lines, lines))))
