"""Image and video search: through the team's SearXNG if that is the engine, else through ddgs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from authoring.errors import InputError
from authoring.outside.search import ddgs, searxng
from authoring.outside.search.engines import take_turn, tidied
from authoring.settings import SearchSettings

Kind = Literal["images", "videos"]
_MOST = 10


@dataclass(frozen=True)
class MediaHit:
    url: str
    """The page that shows it."""
    title: str
    snippet: str = ""
    image: str = ""
    thumbnail: str = ""


def media_engine(settings: SearchSettings) -> str:
    """Name the engine that is sent the searches for images and videos."""
    return settings.engine if settings.engine in ("corpus", "searxng") else "ddgs"


def search_media(settings: SearchSettings, root: Path, kind: Kind, query: str) -> list[MediaHit]:
    """The top hits. If the engine could not be asked, this raises OutsideError."""
    if settings.engine == "corpus":
        raise InputError(f"The corpus holds no {kind}. Choose another search engine.")
    query = tidied(query)
    if settings.engine == "searxng":
        take_turn(settings)
        return searxng.ask(settings.url or "", kind, query, settings.region, _parse)
    hits = ddgs.results(root, kind, query, settings.region or ddgs.REGION).found[:_MOST]
    if kind == "videos":
        return [MediaHit(hit.content, hit.title, hit.description) for hit in hits]
    return [MediaHit(hit.url, hit.title, "", hit.image, hit.thumbnail) for hit in hits]


def _parse(reply: dict[str, Any]) -> list[MediaHit]:
    fields, hits = ("url", "title", "content", "img_src", "thumbnail_src"), reply["results"][:_MOST]
    return [MediaHit(*(hit.get(name) or "" for name in fields)) for hit in hits]
