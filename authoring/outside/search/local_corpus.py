"""This module is the search client for the documents that were loaded into the workspace."""

from pathlib import Path

from authoring.outside.corpus import Corpus
from authoring.outside.search.engines import FIRST_PAGE_SIZE
from authoring.settings import SearchSettings
from schemas.sources import FirstPage


def first_page(settings: SearchSettings, root: Path, query: str) -> FirstPage:
    return FirstPage(engine="corpus", hits=tuple(Corpus(root).search(query, FIRST_PAGE_SIZE)))
