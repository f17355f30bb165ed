"""This module is the client for Serper, which gives Google's results."""

from pathlib import Path
from typing import Any

from authoring.outside.search import paid
from authoring.outside.search.ddgs import REGION
from authoring.settings import SearchSettings
from schemas.sources import FirstPage


def first_page(settings: SearchSettings, root: Path, query: str) -> FirstPage:
    region = settings.region or REGION
    country, language = region.split("-")

    def parse(reply: dict[str, Any]) -> FirstPage:
        boxes = ("answerBox", "knowledgeGraph", "peopleAlsoAsk", "topStories")
        used = (reply.get("searchInformation") or {}).get("showingResultsFor")
        used = used or (reply.get("searchParameters") or {}).get("q") or query
        return FirstPage(
            engine="serper",
            rewritten=used if used != query else "",
            hits=paid.read_hits(reply["organic"], "link", "snippet"),
            answer_box="\n".join(paid.visible_text([reply.get(box) for box in boxes])),
            region=region,
        )

    return paid.ask(
        "Serper",
        "X-API-KEY",
        parse,
        method="POST",
        url=(settings.url or "https://google.serper.dev").rstrip("/") + "/search",
        json={"q": query, "gl": country, "hl": language, "num": 10},
    )
