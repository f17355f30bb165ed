"""This module sends requests and reads replies for the clients of the paid search engines."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from authoring.errors import OutsideError, QueryRefusedError
from authoring.outside.deadlines import request_within
from authoring.rules.text.entities import unescape
from schemas.sources import FirstPage, Hit

TIMEOUT = 20.0
_VISIBLE_FIELDS = """title description long_desc question answer snippet list table attributes
results""".split()  # noqa: SIM905


def ask(name: str, header: str, parse: Callable[[Any], FirstPage], **request: Any) -> FirstPage:
    """Send a request to a paid engine, and parse its reply.

    The key is read from NAME_API_KEY for each call, and goes nowhere but into this header.
    """
    import httpx

    variable = f"{name.upper()}_API_KEY"
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise OutsideError(f"{name} needs a key. Set {variable}, and start Backtrail again.")
    try:
        headers = {header: key, "Accept": "application/json"}
        response = request_within(TIMEOUT, headers=headers, **request)
    except (httpx.HTTPError, httpx.InvalidURL):
        # The cause holds the request, and so the key.
        raise OutsideError(f"No answer from {name}. Try again later.") from None
    if (status := response.status_code) != 200:
        if status == 400 and "query pattern not allowed" in response.text.lower():
            raise QueryRefusedError(
                f"{name}'s free plan does not allow this search. Write it without quotation marks "
                "or operators, paste its first page, or use a paid plan or another engine."
            )
        month = response.headers.get("X-RateLimit-Remaining", "").partition(",")[2].strip()
        if "not enough credits" in response.text.lower() or (status, month) == (429, "0"):
            advice = "The plan's searches may be used up. Add credit, or choose another engine."
        elif status == 429:
            advice = "Try again later, and set a lower per_minute under [search]."
        elif status in (401, 403, 422):
            advice = f"Check {variable}, and the region under [search]."
        elif status == 400:
            advice = "It rejected this search. Reword it, or check the region under [search]."
        else:
            advice = "Try again later."
        raise OutsideError(f"{name} answered with HTTP {status}. {advice}")
    try:
        return parse(response.json())
    except (ValueError, LookupError, TypeError, AttributeError):
        raise OutsideError(f"{name}'s reply is not a list of results. Try again later.") from None


def read_hits(results: list[dict[str, Any]], url: str, snippet: str) -> tuple[Hit, ...]:
    """Convert an engine's results to hits. `url` and `snippet` are its names for those fields."""
    return tuple(
        Hit(
            url=hit[url],
            title=_without_html(hit.get("title")),
            snippet=_without_html(hit.get(snippet)),
        )
        for hit in results
    )


def _without_html(text: object) -> str:
    return unescape(re.sub(r"</?[a-z][^<>]*>", "", "" if text is None else str(text)))


def visible_text(part: Any) -> Iterator[str]:
    """Yield the text of boxes and panels, without the fields that nobody sees."""
    if isinstance(part, list):
        for item in part:
            yield from visible_text(item)
    elif isinstance(part, dict):
        for key in _VISIBLE_FIELDS:
            value = part.get(key)
            if key == "attributes" and isinstance(value, dict):
                value = [list(pair) for pair in value.items()]
            yield from visible_text(value)
    elif text := _without_html(part):
        yield text
