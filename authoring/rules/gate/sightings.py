"""This module finds the answer, the hidden nodes and the question's sources on a results page."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from urllib.parse import unquote

from authoring.rules.gate import keys
from authoring.rules.gate.holdings import Holdings
from authoring.rules.grading.showing import every_mention, find_answer
from authoring.rules.text.addresses import host_of, split_address, unwrap_address, without_tracking
from authoring.rules.text.names import find_names
from schemas.draft import Draft
from schemas.records import Sighting
from schemas.sources import FirstPage

_ADDRESS_IN_TEXT = re.compile(r"(?<![\w.-])[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?][^\s<>\"\]]*)?")
_ANSWER_BOX, _PASTED_PAGE = "the answer box", "the pasted page"


def answers_shown(text: str, answers: tuple[str, ...]) -> list[str]:
    """List the answers that a text shows. A long one hides no other."""
    shown = {mention.name for mention in every_mention(text, answers)}
    return [answer for answer in answers if answer in shown]


def sightings(draft: Draft, page: FirstPage, *, addresses: bool = True) -> Iterator[Sighting]:
    """Yield each place where a results page shows the answer, a hidden node or one of the sources.

    A result is identified by its address, or by its rank if `addresses` is false.
    """
    hidden = tuple(name for node in draft.nodes if node.hidden for name in node.names)
    saved = {(url, s.id): None for s in draft.sources for url in (s.url, s.final_url) if url}
    saved_keys = {_address_key(url) for url, _ in saved}
    listed = [(url, url) for url in draft.addresses if _address_key(url) not in saved_keys]
    return iter(_sightings(draft.answers, hidden, (*saved, *listed), page, addresses))


def answers_in_own_sources(
    draft: Draft, holdings: Holdings, sighted: Sequence[Sighting]
) -> Iterator[Sighting]:
    """Yield a sighting of the answer for each source on a results page that holds the answer.

    A result that already shows the answer is left out, so that one dismissal covers it. A pasted
    page or an answer box may name many results, so a hit there covers none of them. Where the
    workspace lacks a source's text, the quotes from it still tell.
    """
    sources = {source.id: source for source in draft.sources}
    shown = {seen.place.removeprefix("the text of ") for seen in sighted if seen.what == "answer"}
    shown -= {_ANSWER_BOX, _PASTED_PAGE}
    for seen in sighted:
        if seen.what != "source" or seen.place in shown:
            continue
        if source := sources.get(seen.name):
            url, title = source.final_url or source.url, source.title or source.url
            quotes = "\n".join(one.quote for one in draft.citations if one.source == source.id)
            found = holdings.answers_in(source, draft.answers)
            found = found or answers_shown(quotes, draft.answers)
        elif seen.name in draft.addresses:
            url = title = seen.name
            found = holdings.answers_at(url, draft.answers)
        else:
            continue
        place, about = f"the text of your own source “{title}”", page_digest(url)
        yield from (Sighting(what="answer", name=name, place=place, about=about) for name in found)


def page_digest(url: str) -> str:
    """Return the digest by which a dismissal refers to the whole text at an address."""
    return keys.digest("page", url)[:16]


# This is most of the gate's time, and every redraw of a screen asks for the same pages again.
@lru_cache(maxsize=256)
def _sightings(
    answers: tuple[str, ...],
    hidden: tuple[str, ...],
    urls: tuple[tuple[str, str], ...],
    page: FirstPage,
    addresses: bool,
) -> list[Sighting]:
    seen, places = [], [(_ANSWER_BOX, page.answer_box, "")]
    for rank, hit in enumerate(page.hits, 1):
        where = (hit.url if addresses else f"result {rank}") if hit.url else _PASTED_PAGE
        places.append((where, f"{hit.title}\n{hit.snippet}\n{unquote(hit.url)}", hit.url))
    for where, text, url in places:
        for name in answers_shown(text, answers):
            about = keys.digest(text)[:16]
            seen.append(Sighting(what="answer", name=name, place=where, about=about))
        for name in dict.fromkeys(mention.name for mention in find_names(text, hidden)):
            if not find_answer(name, answers):
                seen.append(Sighting(what="node", name=name, place=where))
        found = set(map(_address_key, [url] if url else _addresses_in(text))) if urls else set()
        for source in dict.fromkeys(name for own, name in urls if _address_key(own) in found):
            seen.append(Sighting(what="source", name=source, place=where))
    return seen


def _addresses_in(text: str) -> list[str]:
    """List the addresses in pasted text, including those written as "site.org › folder › page"."""
    found = _ADDRESS_IN_TEXT.findall(text.replace(" › ", "/"))
    return [*found, *(address.rstrip(".,;:)") for address in found)]


@lru_cache(maxsize=1024)
def _address_key(url: str) -> tuple[str, str, str]:
    """Reduce an address to its host, path and query, so that its variants compare equal.

    An archive's copy of a page, and a site's edition for phones, count as the page itself.
    """
    url = without_tracking(unwrap_address(url) or url)
    parts = split_address(url)
    host = re.sub(r"(?<![^.])(?:m|mobile)\.(?=.+\.)", "", host_of(url))
    return host, unquote(parts.path).rstrip("/"), parts.query
