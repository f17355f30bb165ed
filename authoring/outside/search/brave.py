"""This module is the client for Brave's search API."""

from pathlib import Path
from typing import Any

from authoring.outside.search import paid
from authoring.outside.search.ddgs import REGION
from authoring.settings import SearchSettings
from schemas.sources import FirstPage


def first_page(settings: SearchSettings, root: Path, query: str) -> FirstPage:
    region = settings.region or REGION
    country, language = region.split("-")
    language = {"ja": "jp", "zh": "zh-hans", "pt": "pt-br" if country == "br" else "pt-pt"}.get(
        language, language
    )
    sent = " ".join(query.split()[:50])[:400]  # Brave refuses a longer query.

    def parse(reply: dict[str, Any]) -> FirstPage:
        boxes = [reply.get(box) for box in ("infobox", "faq", "news", "videos", "discussions")]
        return FirstPage(
            engine="brave",
            rewritten=reply["query"].get("altered") or (sent if sent != query else ""),
            hits=paid.read_hits(
                (reply.get("web") or {"results": []})["results"], "url", "description"
            ),
            answer_box="\n".join(paid.visible_text(boxes)),
            region=region,
        )

    return paid.ask(
        "Brave",
        "X-Subscription-Token",
        parse,
        method="GET",
        url=(settings.url or "https://api.search.brave.com").rstrip("/") + "/res/v1/web/search",
        params={
            "q": sent,
            "count": 10,
            "country": country.upper(),
            "search_lang": language,
            "safesearch": "off",
            "text_decorations": False,
        },
    )
