"""Parses the address of a Wikipedia article, in any of the forms in which people copy one."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

_HOST = re.compile(r"([a-z][a-z-]*)\.(?:m\.)?wikipedia\.org")
# In place of "wiki" there may be a script variant, as in zh.wikipedia.org/zh-cn/….
_PATH = re.compile(r"/(?:wiki|[a-z]{2,3}(?:-[a-z]+)?)/(.+)")
_OLD_SITE_CODES = {"be-tarask": "be-x-old"}


class Article(NamedTuple):
    """A Wikipedia article, identified by its Wikipedia's language code and its title."""

    language: str
    title: str


def parse_article(url: str) -> Article | None:
    """Return the Wikipedia article at this address, or None if the address is not an article's."""
    url = url.strip()
    try:
        parts = urlsplit(url if "//" in url[:8] else f"//{url}")
    except ValueError:
        return None
    if not (host := _HOST.fullmatch(parts.hostname or "")):
        return None
    path = _PATH.fullmatch(parts.path)
    title = unquote(path[1]) if path else parse_qs(parts.query).get("title", [""])[0]
    title = " ".join(title.replace("_", " ").split())
    # No title contains "|", and the Action API would read it as separating several titles.
    if not title or "|" in title:
        return None
    language = "en" if host[1] == "www" else host[1]
    return Article(language, title[0].upper() + title[1:] if title[0].isascii() else title)


def site_id(language: str) -> str:
    """Return the id by which Wikibase knows the Wikipedia in this language, such as `enwiki`."""
    return _OLD_SITE_CODES.get(language, language).replace("-", "_") + "wiki"
