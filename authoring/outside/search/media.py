"""This module searches for images and videos, through SearXNG if that is the engine, else ddgs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from authoring.errors import InputError
from authoring.outside.search import ddgs, searxng
from authoring.outside.search.engines import clean_query, wait_for_engine
from authoring.settings import SearchSettings

Kind = Literal["images", "videos"]
_MAX_HITS = 10


@dataclass(frozen=True)
class MediaHit:
    """One image or video that a search found."""

    url: str
    """The address of the page that shows the image or video."""
    title: str
    snippet: str = ""
    image: str = ""
    thumbnail: str = ""


def media_engine(settings: SearchSettings) -> str:
    """Name the engine that is sent the searches for images and videos."""
    return settings.engine if settings.engine in ("corpus", "searxng") else "ddgs"


def search_media(settings: SearchSettings, root: Path, kind: Kind, query: str) -> list[MediaHit]:
    """Return the top images or videos, or raise OutsideError if the engine cannot be asked."""
    if settings.engine == "corpus":
        raise InputError(f"The corpus holds no {kind}. Choose another search engine.")
    query = clean_query(query)
    if settings.engine == "searxng":
        wait_for_engine(settings)
        return searxng.ask(settings.url or "", kind, query, settings.region, _parse)
    hits = ddgs.results(root, kind, query, settings.region or ddgs.REGION).found[:_MAX_HITS]
    if kind == "videos":
        return [MediaHit(hit.content, hit.title, hit.description) for hit in hits]
    return [MediaHit(hit.url, hit.title, "", hit.image, hit.thumbnail) for hit in hits]


def _parse(reply: dict[str, Any]) -> list[MediaHit]:
    fields, hits = (
        ("url", "title", "content", "img_src", "thumbnail_src"),
        reply["results"][:_MAX_HITS],
    )
    return [MediaHit(*(hit.get(name) or "" for name in fields)) for hit in hits]
