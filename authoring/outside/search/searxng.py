"""This module is the client for a team's own SearXNG, whose address may be a private one."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from authoring.errors import InputError, OutsideError
from authoring.outside.deadlines import request_within
from authoring.settings import SearchSettings
from schemas.sources import FirstPage, Hit

T = TypeVar("T")

TIMEOUT = 20.0
_ADVICE = {
    403: "Add json to search.formats in its settings.yml.",
    404: "Check the url under [search].",
    429: "Try again later, or turn off its limiter.",
}


def first_page(settings: SearchSettings, root: Path, query: str) -> FirstPage:
    page = ask(settings.url or "", "general", query, settings.region, _parse)
    words = _without_commands(query)
    return page.but(region=settings.region, rewritten=words if words != query else "")


def ask(url: str, category: str, query: str, region: str, parse: Callable[[Any], T]) -> T:
    """Search one category of a SearXNG server, and return its JSON reply as read by `parse`."""
    import httpx

    if not (words := _without_commands(query)):
        raise InputError(f"SearXNG takes {query!r} for a command. Type some words to search for.")
    params = {"q": words, "format": "json", "categories": category, "safesearch": "0"}
    if region:
        params["language"] = f"{region[3:]}-{region[:2].upper()}"
    try:
        address = url.rstrip("/").removesuffix("/search") + "/search"
        response = request_within(TIMEOUT, method="GET", url=address, params=params)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise OutsideError(
            "No answer from SearXNG. Check that it is running, and the url under [search]."
        ) from error
    if (status := response.status_code) != 200:
        advice = _ADVICE.get(404 if response.is_redirect else status, "Try again later.")
        raise OutsideError(f"SearXNG answered with HTTP {status}. {advice}")
    try:
        reply = response.json()
        if not reply["results"] and (down := ", ".join(_unresponsive_engines(reply))):
            raise OutsideError(f"SearXNG found nothing, but could not ask {down}. Try again later.")
        return parse(reply)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise OutsideError(
            "SearXNG's reply is not a list of results. Check the url under [search]."
        ) from error


def _without_commands(query: str) -> str:
    """Remove the signs that make a word a SearXNG command, which picks an engine or redirects."""
    return re.sub(r"(?<!\S)[!:<]+", "", query).strip()


def _unresponsive_engines(reply: dict[str, Any]) -> tuple[str, ...]:
    """Return the names of the engines that did not respond to SearXNG."""
    return tuple(name for name, *_ in reply.get("unresponsive_engines") or ())


def _parse(reply: dict[str, Any]) -> FirstPage:
    boxes = [reply.get("answers"), reply.get("infoboxes")]
    return FirstPage(
        engine="searxng",
        hits=tuple(
            Hit(
                url=result.get("url") or "",
                title=result.get("title") or "",
                snippet=result.get("content") or "",
            )
            for result in reply["results"]
        ),
        answer_box="\n".join(filter(None, _visible_text(boxes))),
        degraded=_unresponsive_engines(reply),
    )


def _visible_text(part: Any) -> Iterator[str]:
    """Yield the text of answers and infoboxes, without the fields that nobody sees."""
    if isinstance(part, list):
        for item in part:
            yield from _visible_text(item)
    elif isinstance(part, dict):
        for key in ("answer", "infobox", "content", "attributes", "label", "value"):
            yield from _visible_text(part.get(key))
    elif part is not None:
        yield str(part)
