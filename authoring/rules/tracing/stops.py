"""The nodes that a solver must discover, and whether one of its tool calls met them."""

from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from authoring.rules.grading.showing import find_answer
from authoring.rules.text.names import find_names
from authoring.rules.text.possible_names import possible_names, searchable
from authoring.rules.text.short_names import short_forms
from authoring.rules.trail.patterns import paths_from
from schemas.draft import Draft
from schemas.records import Call


@dataclass(frozen=True)
class Stop:
    """A node that the question does not name, or the answer."""

    names: tuple[str, ...]
    node_id: str | None
    is_answer: bool = False

    @property
    def label(self) -> str:
        return self.names[0]

    def is_in(self, text: str) -> bool:
        """Tell whether a text shows one of this stop's names."""
        return _shows(text, self.names, self.is_answer)

    def is_typed_in(self, call: Call) -> bool:
        """Tell whether the solver put one of this stop's names into a call."""
        return self.is_in(typed_into(call))

    def page_showing(self, call: Call) -> str | None:
        """Return the address at which a call's result is on record as showing this stop.

        It is empty if the record does not say which page that was, and None if none showed it.
        """
        if call.failure:
            return None
        texts = {url: unquote(url) for url in call.urls}
        for url, names in call.names.items():
            texts[url] = searchable(f"{unquote(url)}\n{names}")
        if (url_found := next((url for url in texts if self.is_in(texts[url])), None)) is not None:
            return url_found
        if self.is_in(call.result):
            return call.urls[0] if len(call.urls) == 1 else ""
        return None

    def is_surely_absent_from(self, call: Call) -> bool:
        """Tell whether the record proves that a call showed no name of this stop, even in part."""
        if call.failure:
            return True
        return (
            call.has_all_names
            and self.is_in(searchable(possible_names(self.label)))
            and self.page_showing(call) is None
            and self.shortened().page_showing(call) is None
        )

    def shortened(self) -> "Stop":
        """Return a stop that goes by the short forms of this one's names, such as a surname."""
        return Stop(_short_forms(self.names), self.node_id)


def stops_of(draft: Draft) -> list[Stop]:
    """List the trail's stops, with those farthest from the answer first, and the answer last."""
    paths = paths_from(draft.answer_node, draft.connections) if draft.answer_node else {}
    steps = {node: len(path) for node, path in paths.items()}
    needed = {node.id for clue in draft.clues for node in draft.nodes_of(clue)}
    needed |= {part.node for part in (draft.anchor, *draft.clues) if part and part.node}
    needed |= {clue.to for clue in draft.clues if clue.to}
    needed |= {link.subject for link in draft.links if not link.label}
    # A year or a number turns up by chance, so only the answer may be a value.
    stops = [
        Stop(node.names, node.id)
        for node in sorted(
            draft.trail_nodes, key=lambda node: -steps.get(node.id, len(draft.nodes))
        )
        if node.id != draft.answer_node
        and not (node.value or find_names(draft.question, node.names))
        and node.label not in draft.answers
        and (node.id in needed or not draft.clues)
    ]
    if draft.answers:
        stops.append(Stop(draft.answers, draft.answer_node, is_answer=True))
    return stops


def typed_into(call: Call) -> str:
    """Return all that a solver typed into a call, with addresses decoded."""
    return unquote("\n".join(call.arguments.values()))


# Every redraw of Write asks about the same results again.
@lru_cache(maxsize=16_384)
def _shows(text: str, names: tuple[str, ...], is_answer: bool) -> bool:
    return bool((find_answer if is_answer else find_names)(text, names))


@lru_cache(maxsize=256)
def _short_forms(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(form for name in names for form in short_forms(name)))
