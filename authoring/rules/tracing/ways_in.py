"""How a solver reached each node of the trail, as far as the record of its tool calls shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from authoring.rules.text.words import collapse_spaces
from authoring.rules.tracing.stops import Stop, stops_of, typed_into
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.stretches import clues_used, words_of
from schemas.draft import Draft
from schemas.records import Call, Reply

How = Literal["memory", "search", "page", "unknown"]
_LONGEST_QUOTE = 70


@dataclass(frozen=True, kw_only=True)
class ClueUsed:
    """A clue whose words were in a search."""

    id: str
    number: int
    words: str


@dataclass(frozen=True, kw_only=True)
class WayIn:
    """How a solver came by one hidden node, or by the answer."""

    node: str
    """The node's name."""
    node_id: str | None
    is_answer: bool
    how: How
    from_memory: bool | None
    """It is None where the records do not show whether the node came from memory."""
    sentence: str
    clues: tuple[ClueUsed, ...] = ()
    """The clues whose words were in `query`, with those about this node first."""
    query: str = ""
    """The search that led to the node. From memory, it is the one in which the solver typed the
    name. If the way is unknown, it is the last search that may have shown the name."""
    url: str = ""
    """The result or page that showed the node, if the records say which it was."""
    call: int | None = None
    """The number, from 1, of the tool call in which the node first appears."""


def ways_in(draft: Draft, reply: Reply) -> list[WayIn]:
    """List how a reply that solved the question came by each node, in the order that it did.

    A node is left out if neither a call nor the reply names it.
    """
    ways = [way for stop in stops_of(draft) if (way := _way_to(draft, reply, stop))]
    # What the solver typed into a call, it knew before that call's result came.
    return sorted(
        ways, key=lambda way: (way.call or len(reply.trace) + 1, way.from_memory is False)
    )


def way_by_first_page(draft: Draft, stop: Stop, query: str, place: str) -> WayIn:
    """Describe a stop that the first page of one search shows. `place` says where on the page."""
    clues = _clues_in(draft, stop, query)
    address = place.removeprefix("the text of ")
    return _way(
        stop,
        "search",
        f"Searching for {_searched(query, clues)} shows {_named(stop)}, in {place}.",
        clues=clues,
        query=query,
        url=address if "://" in address and " " not in address else "",
    )


def _way_to(draft: Draft, reply: Reply, stop: Stop) -> WayIn | None:
    """Describe how a reply came by one stop, or return None if it shows no sign of it."""
    trace = reply.trace
    typed = next((n for n, call in enumerate(trace) if stop.is_typed_in(call)), None)
    read = trace if typed is None else _read_before(trace, typed)
    for index, call in enumerate(read):
        if (url := stop.page_showing(call)) is not None:
            return _shown(draft, trace, stop, index, url)
    if typed is None and not (stop.is_answer or stop.is_in(f"{reply.text}\n{reply.answer}")):
        return None
    if doubt := _doubt_about_memory(reply, stop, read):
        return _not_known(draft, stop, read, None if typed is None else typed + 1, doubt)
    if typed is not None:
        query = trace[typed].arguments.get("query", "")
        sentence = (
            f"From memory, it typed {_named(stop)} in step {typed + 1}, "
            f"{_quoted(query or typed_into(trace[typed]))}, before any result had shown it."
        )
        return _way(stop, "memory", sentence, query=query, call=typed + 1)
    if any(not call.failure for call in trace) and any(map(str.isdigit, stop.label)):
        sentence = f"No result showed {_named(stop)}, so it was remembered or worked out."
        return _way(stop, "unknown", sentence)
    if not trace:
        return _way(stop, "memory", f"It named {_named(stop)} without a search.")
    return _way(stop, "memory", f"From memory, it named {_named(stop)}, which no result had shown.")


def _read_before(trace: Sequence[Call], index: int) -> Sequence[Call]:
    """Return the calls whose results the solver had when it made this one.

    It asks for all the calls of one turn before it gets the result of any.
    """
    turn = trace[index].turn
    return [call for call in trace[:index] if not turn or call.turn != turn]


def _doubt_about_memory(reply: Reply, stop: Stop, read: Sequence[Call]) -> str:
    """Say where else the solver may have got a name that is in none of these calls' records."""
    if not reply.solver.model and reply.solver.mode != "closed-book":
        return "a pasted reply has no record of its searches"
    if reply.with_video:
        return "the video may have shown it"
    unsure = [call for call in read if not stop.is_surely_absent_from(call)]
    if any(stop.shortened().page_showing(call) is not None for call in unsure):
        return "a result had shown part of that name"
    if any(call.tool == "web_search" for call in unsure):
        return "its provider reports only the titles and addresses of results"
    return "not all that it had read was kept" if unsure else ""


def _not_known(
    draft: Draft, stop: Stop, read: Sequence[Call], number: int | None, doubt: str
) -> WayIn:
    """Describe a stop that no result is on record as showing, with the last search that may have.

    `number` is that of the call into which the solver first typed it, if it did.
    """
    sentence = f"How it came by {_named(stop)} is not known: {doubt}."
    unsure = (call for call in reversed(read) if not stop.is_surely_absent_from(call))
    query = next(filter(None, (call.arguments.get("query") for call in unsure)), "")
    clues = _clues_in(draft, stop, query)
    if query:
        sentence += f" It named it after searching for {_searched(query, clues)}."
    return _way(stop, "unknown", sentence, clues=clues, query=query, call=number)


def _shown(draft: Draft, trace: Sequence[Call], stop: Stop, index: int, url: str) -> WayIn:
    """Describe a stop that a result showed, with the search that led to that result."""
    call, earlier = trace[index], trace[:index]
    is_search = "query" in call.arguments
    listings = (one for one in reversed(earlier) if url in one.urls and "query" in one.arguments)
    search = call if is_search else next(listings, None)
    query = search.arguments["query"] if search else ""
    clues = _clues_in(draft, stop, query)
    if is_search:
        sentence = f"Its search for {_searched(query, clues)} showed {_named(stop)}"
        sentence += f", at {url}." if url else "."
    else:
        sentence = f"It read {_named(stop)} at {url or 'a page'}"
        sentence += f", found by its search for {_searched(query, clues)}." if search else "."
    if any(not (one.has_all_names or one.failure) for one in earlier):
        sentence += " Earlier results were not kept whole, and may have shown it too."
    how: How = "search" if is_search else "page"
    if (short := stop.shortened()).is_in(query) and not short.is_in(draft.question):
        sentence += " That search already had part of the name."
        how = "unknown"
    return _way(stop, how, sentence, clues=clues, query=query, url=url, call=index + 1)


def _way(
    stop: Stop,
    how: How,
    sentence: str,
    *,
    clues: tuple[ClueUsed, ...] = (),
    query: str = "",
    url: str = "",
    call: int | None = None,
) -> WayIn:
    return WayIn(
        node=stop.label,
        node_id=stop.node_id,
        is_answer=stop.is_answer,
        how=how,
        from_memory=None if how == "unknown" else how == "memory",
        sentence=sentence,
        clues=clues,
        query=query,
        url=url,
        call=call,
    )


def _clues_in(draft: Draft, stop: Stop, query: str) -> tuple[ClueUsed, ...]:
    """List the clues that a search used: first those about this stop, then the most fully used."""
    shares = clues_used(draft, query)
    used = [(number, draft.clues[number - 1]) for number in shares]
    used.sort(key=lambda one: (stop.node_id not in clue_path(draft, one[1]), -shares[one[0]]))
    return tuple(ClueUsed(id=clue.id, number=n, words=words_of(draft, clue)) for n, clue in used)


def _searched(query: str, clues: Sequence[ClueUsed]) -> str:
    """Quote a search, and name the clues whose words it has."""
    if not clues:
        return _quoted(query)
    *others, last = sorted(clue.number for clue in clues)
    numbers = f"clues {', '.join(map(str, others))} and {last}" if others else f"clue {last}"
    return f"{_quoted(query)} (words of {numbers})"


def _named(stop: Stop) -> str:
    return "the answer" if stop.is_answer else _quoted(stop.label)


def _quoted(text: str) -> str:
    text = collapse_spaces(text)
    return f"“{text[:_LONGEST_QUOTE]}…”" if len(text) > _LONGEST_QUOTE else f"“{text}”"
