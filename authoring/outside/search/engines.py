"""This module gets the first page of results from the search engine that the workspace chose."""

from importlib import import_module
from pathlib import Path

from authoring.errors import InputError, OutsideError
from authoring.outside.politeness import wait_turn
from authoring.outside.search.ddgs import CONTROL_QUERY
from authoring.settings import SEARCH_ENGINES, SearchSettings
from schemas.sources import FirstPage

FIRST_PAGE_SIZE = 10


def search(settings: SearchSettings, root: Path, query: str) -> FirstPage:
    """Return the top hits. No hits means that the engine answered with nothing.

    If the engine could not be asked, or its silence cannot be trusted, this raises OutsideError.
    """
    page = _ask(settings, root, clean_query(query))
    # A CAPTCHA or a new layout also reads as no results.
    is_proven = page.hits or SEARCH_ENGINES[settings.engine].proves_empty_pages
    if not (is_proven or _ask(settings, root, CONTROL_QUERY).hits):
        raise OutsideError(
            f"The search engine {settings.engine} finds nothing even for a common word, so it may "
            "be down, or blocking this machine. Try again later, paste a first page, or choose "
            "another search engine."
        )
    return page.but(hits=page.hits[:FIRST_PAGE_SIZE])


def clean_query(query: str) -> str:
    """Return a query with single spaces and valid Unicode. An empty one raises InputError."""
    if not (words := query.encode(errors="replace").decode().split()):
        raise InputError("The search is empty. Type some words to search for.")
    return " ".join(words)


def wait_for_engine(settings: SearchSettings) -> None:
    """Wait until the engine's `per_minute` limit allows another request."""
    wait_turn((settings.engine, settings.url), settings.per_minute)


def _ask(settings: SearchSettings, root: Path, query: str) -> FirstPage:
    wait_for_engine(settings)
    client = import_module(f"authoring.outside.search.{SEARCH_ENGINES[settings.engine].module}")
    page: FirstPage = client.first_page(settings, root, query)
    return page
