"""Keyless web search through one backend of ddgs.

The backend is called directly. `DDGS.text` would put Wikipedia first, fall back to other backends
unasked, and report a block as "No results found".
"""

import os
import threading
import time
from typing import Any

from authoring.errors import OutsideError
from schemas.sources import FirstPage, Hit

BACKEND = "duckduckgo"
REGION = "us-en"
PAUSE = 2.0
"""Seconds between two calls of this process. The engine blocks those who hurry."""

_WAY_OUT = "Try again later, paste a first page, or choose another search engine."
_turn = threading.Lock()
_last_call = float("-inf")


def search(query: str, region: str) -> FirstPage:
    found = (hit for hit in results("text", query, region) if hit.href)
    hits = tuple(Hit(url=hit.href, title=hit.title, snippet=hit.body) for hit in found)
    return FirstPage(engine="ddgs", hits=hits, region=region)


def results(kind: str, query: str, region: str) -> list[Any]:
    """The backend's own results, for text, images or videos."""
    global _last_call
    from ddgs.engines import ENGINES

    if BACKEND not in ENGINES[kind]:
        raise OutsideError(f"This version of ddgs lacks {BACKEND}. Choose another search engine.")
    with _turn:
        time.sleep(max(0, _last_call + PAUSE - time.monotonic()))
        try:
            backend = ENGINES[kind][BACKEND](proxy=os.environ.get("DDGS_PROXY"), timeout=10)
            found = backend.search(query, region=region.replace("gb-", "uk-"), safesearch="off")
        except Exception as error:  # a scraper passes on its parser's errors as they are
            raise OutsideError(f"No answer from the search engine {BACKEND}. {_WAY_OUT}") from error
        finally:
            _last_call = time.monotonic()
    if found is None:  # any status but 200
        raise OutsideError(f"The search engine {BACKEND} refused the search. {_WAY_OUT}")
    return list(found)
