"""The first page of results, from the engine that the workspace chose."""

from pathlib import Path

from authoring.errors import InputError, OutsideError
from authoring.outside.corpus import Corpus
from authoring.outside.politeness import wait_turn
from authoring.outside.search import ddgs, paid, searxng
from authoring.outside.search.ddgs import CONTROL_QUERY
from authoring.settings import SearchSettings
from schemas.sources import FirstPage

FIRST_PAGE = 10


def search(settings: SearchSettings, root: Path, query: str) -> FirstPage:
    """The top hits. No hits means that the engine answered with nothing.

    If it could not be asked, or its silence cannot be trusted, this raises OutsideError.
    """
    page = _ask(settings, root, tidied(query))
    # A CAPTCHA or a new layout also reads as no results. The corpus says when it is empty,
    # and ddgs tests each of its engines in this way itself.
    is_proven = page.hits or settings.engine in ("corpus", "ddgs")
    if not (is_proven or _ask(settings, root, CONTROL_QUERY).hits):
        raise OutsideError(
            f"The search engine {settings.engine} finds nothing even for a common word, so it may "
            "be down, or blocking this machine. Try again later, paste a first page, or choose "
            "another search engine."
        )
    return page.but(hits=page.hits[:FIRST_PAGE])


def tidied(query: str) -> str:
    if not (words := query.encode(errors="replace").decode().split()):
        raise InputError("The search is empty. Type some words to search for.")
    return " ".join(words)


def take_turn(settings: SearchSettings) -> None:
    wait_turn((settings.engine, settings.url), settings.per_minute)


def _ask(settings: SearchSettings, root: Path, query: str) -> FirstPage:
    take_turn(settings)
    region = settings.region or ddgs.REGION
    match settings.engine:
        case "ddgs":
            return ddgs.search(root, query, region)
        case "searxng":
            return searxng.search(settings.url or "", query, settings.region)
        case "brave":
            return paid.brave(settings.url, query, region)
        case "serper":
            return paid.serper(settings.url, query, region)
        case "corpus":
            return FirstPage(engine="corpus", hits=tuple(Corpus(root).search(query, FIRST_PAGE)))
