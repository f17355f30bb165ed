"""Brave and Serper. Their keys are read for each call, and go nowhere but into its header."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from authoring.errors import OutsideError, QueryRefusedError
from authoring.rules.text.entities import unescape
from schemas.sources import FirstPage, Hit

TIMEOUT = 20.0
_SHOWN = """title description long_desc question answer snippet list table attributes
results""".split()  # noqa: SIM905


def brave(url: str | None, query: str, region: str) -> FirstPage:
    country, language = region.split("-")
    language = {"ja": "jp", "zh": "zh-hans", "pt": "pt-br" if country == "br" else "pt-pt"}.get(
        language, language
    )
    sent = " ".join(query.split()[:50])[:400]  # a longer one is refused

    def parse(reply: dict[str, Any]) -> FirstPage:
        boxes = [reply.get(box) for box in ("infobox", "faq", "news", "videos", "discussions")]
        return FirstPage(
            engine="brave",
            rewritten=reply["query"].get("altered") or (sent if sent != query else ""),
            hits=_hits((reply.get("web") or {"results": []})["results"], "url", "description"),
            answer_box="\n".join(_shown(boxes)),
            region=region,
        )

    return _ask(
        "Brave",
        "X-Subscription-Token",
        parse,
        method="GET",
        url=(url or "https://api.search.brave.com").rstrip("/") + "/res/v1/web/search",
        params={
            "q": sent,
            "count": 10,
            "country": country.upper(),
            "search_lang": language,
            "safesearch": "off",
            "text_decorations": False,
        },
    )


def serper(url: str | None, query: str, region: str) -> FirstPage:
    country, language = region.split("-")

    def parse(reply: dict[str, Any]) -> FirstPage:
        boxes = ("answerBox", "knowledgeGraph", "peopleAlsoAsk", "topStories")
        used = (reply.get("searchInformation") or {}).get("showingResultsFor")
        used = used or (reply.get("searchParameters") or {}).get("q") or query
        return FirstPage(
            engine="serper",
            rewritten=used if used != query else "",
            hits=_hits(reply["organic"], "link", "snippet"),
            answer_box="\n".join(_shown([reply.get(box) for box in boxes])),
            region=region,
        )

    return _ask(
        "Serper",
        "X-API-KEY",
        parse,
        method="POST",
        url=(url or "https://google.serper.dev").rstrip("/") + "/search",
        json={"q": query, "gl": country, "hl": language, "num": 10},
    )


def _ask(name: str, header: str, parse: Callable[[Any], FirstPage], **request: Any) -> FirstPage:
    import httpx

    variable = f"{name.upper()}_API_KEY"
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise OutsideError(f"{name} needs a key. Set {variable}, and start Backtrail again.")
    try:
        response = httpx.request(
            headers={header: key, "Accept": "application/json"},
            timeout=httpx.Timeout(TIMEOUT, connect=min(TIMEOUT, 4)),
            follow_redirects=False,
            **request,
        )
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


def _hits(results: list[dict[str, Any]], url: str, snippet: str) -> tuple[Hit, ...]:
    return tuple(
        Hit(url=hit[url], title=_plain(hit.get("title")), snippet=_plain(hit.get(snippet)))
        for hit in results
    )


def _plain(text: object) -> str:
    return unescape(re.sub(r"</?[a-z][^<>]*>", "", "" if text is None else str(text)))


def _shown(part: Any) -> Iterator[str]:
    """The text of boxes and panels, without the fields that nobody sees."""
    if isinstance(part, list):
        for item in part:
            yield from _shown(item)
    elif isinstance(part, dict):
        for key in _SHOWN:
            value = part.get(key)
            if key == "attributes" and isinstance(value, dict):
                value = [list(pair) for pair in value.items()]
            yield from _shown(value)
    elif text := _plain(part):
        yield text
