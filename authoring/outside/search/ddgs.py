"""This module searches with no key, by trying the ddgs library's scrapers until one answers.

Each scraper is called directly. `DDGS.text` would mix several engines' results, put Wikipedia
first, and report a block as "No results found".
"""

import math
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from authoring.errors import OutsideError
from authoring.outside.cache import JsonCache
from authoring.outside.politeness import SharedPause, wait_turn
from schemas.sources import FirstPage, Hit

Kind = Literal["text", "images", "videos"]

# The library's Wikipedia and Grokipedia engines are left out, as each searches only one site.
BACKENDS: dict[Kind, tuple[str, ...]] = {
    "text": ("duckduckgo", "brave", "startpage", "yahoo", "mojeek"),
    "images": ("duckduckgo", "bing"),
    "videos": ("duckduckgo",),
}
REGION = "us-en"
CONTROL_QUERY = "weather"
"""A search for which any working engine finds something."""
PER_MINUTE = 30
"""This process sends one engine at most this many requests a minute, to avoid being blocked."""
REFUSED_SECONDS, UNREACHED_SECONDS = 600, 60
"""An engine is paused for this long after it refuses, and after it cannot be reached."""

_TAKES_REGION = ("duckduckgo", "startpage", "mojeek")  # ddgs sends no region to the others.
_ADDRESS_FIELD = {"text": "href", "images": "url", "videos": "content"}
_one_at_a_time = threading.Lock()
"""Threads take turns, so that only the first of them meets an engine's refusal."""


@dataclass(frozen=True)
class ScrapedResults:
    """The results that one engine found, as the ddgs library's own objects."""

    backend: str
    found: list[Any]
    failed: tuple[str, ...]
    """The engines that were sent this search first, and did not answer it."""


class _EngineError(Exception):
    """One engine gave no usable answer, and should be left alone for `seconds`."""

    def __init__(self, reason: str, seconds: int) -> None:
        super().__init__(reason)
        self.seconds = seconds


def search(root: Path, query: str, region: str) -> FirstPage:
    """Return the first page of web results from the first engine that answers."""
    answer = results(root, "text", query, region)
    return FirstPage(
        engine="ddgs",
        backend=answer.backend,
        hits=tuple(Hit(url=hit.href, title=hit.title, snippet=hit.body) for hit in answer.found),
        region=region if answer.backend in _TAKES_REGION else "",
        degraded=answer.failed,
    )


def results(root: Path, kind: Kind, query: str, region: str) -> ScrapedResults:
    """Return the results of the first engine that answers, or raise OutsideError if none does.

    An engine that fails is paused, for every process of the workspace at `root`.
    """
    from ddgs.engines import ENGINES

    if not (backends := [name for name in BACKENDS[kind] if name in ENGINES.get(kind, ())]):
        raise OutsideError(
            f"This version of ddgs lacks {', '.join(BACKENDS[kind])}. Choose another search engine."
        )
    failed: list[str] = []
    reasons, waits = [], []
    pauses = JsonCache(root / "cache" / "search", "ddgs")
    with _one_at_a_time:
        for backend in backends:
            pause = SharedPause(pauses, f"{kind}-{backend}")
            if (seconds := pause.seconds_left()) > 0:
                reasons.append(f"{backend} failed a short while ago, and was not asked")
                waits.append(seconds)
                continue
            try:
                return ScrapedResults(
                    backend, _scrape_with_control(kind, backend, query, region), tuple(failed)
                )
            except _EngineError as error:
                pause.hold_for(error.seconds)
                failed.append(backend)
                reasons.append(f"{backend} {error}")
                waits.append(error.seconds)
    raise OutsideError(
        f"No keyless search engine answered: {'; '.join(reasons)}. Try again in "
        f"{math.ceil(min(waits) / 60)} min, paste a first page, or choose another search engine."
    )


def _scrape_with_control(kind: Kind, backend: str, query: str, region: str) -> list[Any]:
    """Return one engine's results.

    A CAPTCHA also looks empty, so no results prompt a control search.
    """
    found = _scrape(kind, backend, query, region)
    if not found and not _scrape(kind, backend, CONTROL_QUERY, region):
        raise _EngineError(
            "finds nothing even for a common word, so it may be blocking this machine",
            REFUSED_SECONDS,
        )
    return found


def _scrape(kind: Kind, backend: str, query: str, region: str) -> list[Any]:
    """Send one search to one engine, and keep the results that have a web address."""
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException

    wait_turn(("ddgs", backend), PER_MINUTE)
    try:
        engine: Any = ENGINES[kind][backend](proxy=os.environ.get("DDGS_PROXY"), timeout=10)
        if backend == "duckduckgo":
            region = region.replace("gb-", "uk-")
        if (kind, backend) == ("text", "duckduckgo"):
            # The library sends the region only as `l`, but DuckDuckGo's HTML form calls it `kl`.
            build_payload = engine.build_payload
            engine.build_payload = lambda **given: {**build_payload(**given), "kl": region}
        found = engine.search(query, region=region, safesearch="off")
    except DDGSException as error:
        raise _EngineError("could not be reached", UNREACHED_SECONDS) from error
    except Exception as error:  # a scraper passes on its parser's errors as they are
        raise _EngineError("sent a page that could not be read", REFUSED_SECONDS) from error
    if found is None:  # ddgs returns None for any status but 200.
        raise _EngineError("refused the search", REFUSED_SECONDS)
    return [hit for hit in found if str(getattr(hit, _ADDRESS_FIELD[kind])).startswith("http")]
