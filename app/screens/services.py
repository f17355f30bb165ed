"""The Services tab of Settings: search, the graph, and the test of everything."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from app.context import PageContext
from app.screens.doctor import draw_full_test, draw_test, start_test
from app.widgets.actions import background_button
from app.widgets.text import heading
from authoring.settings import SEARCH_ENGINES
from authoring.team.setup import configure, set_contact

_GRAPHS = {
    "wikidata": "Wikidata",
    "wikibase": "Our own Wikibase",
    "embedded": "The copy loaded into this workspace",
}


def draw(context: PageContext) -> None:
    draw_full_test(context)
    search, graph = st.columns(2, border=True)
    with search:
        _draw_search(context)
    with graph:
        _draw_graph(context)


def _draw_graph(context: PageContext) -> None:
    """Draw the choice of where items and facts come from."""
    heading("Graph")
    settings = context.workspace.settings
    kind = _pick("Items and facts come from", _GRAPHS, settings.graph.kind)
    graph = {"kind": kind}
    if kind == "wikibase":
        graph["sparql_url"] = st.text_input("Its query service", settings.graph.sparql_url or "")
        graph["api_url"] = st.text_input("Its api.php", settings.graph.api_url or "")
    elif kind == settings.graph.kind:
        graph |= settings.graph.model_dump(exclude_none=True)
    contact = ""
    if kind == "wikidata":
        contact = st.text_input("Your e-mail address or site, for Wikimedia", settings.contact)

    def keep() -> None:
        if kind == "wikidata":
            set_contact(context.workspace, context.actor, contact)
        configure(context.workspace, context.actor, graph=graph)

    _save_and_test(context, "graph", keep)


def _draw_search(context: PageContext) -> None:
    """Draw the choice of the search engine and its options."""
    heading("Search")
    settings = context.workspace.settings.search
    name = st.radio(
        "Searches go to",
        list(SEARCH_ENGINES),
        list(SEARCH_ENGINES).index(settings.engine),
        format_func=lambda one: SEARCH_ENGINES[one].label,
    )
    engine = SEARCH_ENGINES[name]
    search: dict[str, Any] = {"engine": name}
    if engine.address != "none":
        required = engine.address == "required"
        label = "Its address" if required else f"Another address for {name}, if any"
        # One engine's key must not go to another's address.
        address = settings.url if name == settings.engine else None
        search["url"] = st.text_input(label, address or "")
    if not engine.is_local:
        left, right = st.columns(2)
        search["region"] = left.text_input("Country-language", settings.region, placeholder="us-en")
        search["per_minute"] = right.number_input(
            "Searches a minute, at most (0 for no limit)",
            0.0,
            value=settings.per_minute or 0.0,
            step=1.0,
            format="%g",
        )
    search = {key: value for key, value in search.items() if value}
    search["read_pages"] = st.toggle("Also read the pages behind the results", settings.read_pages)
    search["keep_results"] = st.toggle(
        "Store titles, snippets and addresses",
        settings.keep_results,
        help="Turn this off if the engine's terms forbid it, as some of Brave's plans do.",
    )
    _save_and_test(
        context, "search", partial(configure, context.workspace, context.actor, search=search)
    )


def _pick(label: str, options: dict[str, str], current: str) -> str:
    """Draw radio buttons for `options`, which maps values to labels, and return the choice."""
    names = list(options)
    return st.radio(label, names, names.index(current), format_func=options.__getitem__)


def _save_and_test(context: PageContext, part: str, keep: Callable[[], Any]) -> None:
    """Draw a button that saves with `keep` and then tests this part, and the test's steps."""
    background_button("Save and test", keep, partial(start_test, part), key=part)
    draw_test(context, part)
