"""This module is the client for the search engines that need no key, which ddgs scrapes."""

from pathlib import Path

from authoring.outside.search import ddgs
from authoring.settings import SearchSettings
from schemas.sources import FirstPage


def first_page(settings: SearchSettings, root: Path, query: str) -> FirstPage:
    return ddgs.search(root, query, settings.region or ddgs.REGION)
