"""The tabs of Settings for models, search and the graph, each with a button that tests it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from app.context import PageContext
from app.screens.doctor import draw_full_test, draw_test, start_test
from app.widgets.actions import background_button, run_action, sync_widget, text_form
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, note
from authoring.settings import SEARCH_ENGINES
from authoring.team.setup import add_model, configure, remove_model, set_contact, set_thinking

_GRAPHS = {
    "wikidata": "Wikidata",
    "wikibase": "Our own Wikibase",
    "embedded": "The copy loaded into this workspace",
}
_MODES = {
    "closed-book": "closed-book",
    "web-search": "with its provider's web search",
    "agent": "with Backtrail's search and browser tools",
}
_THINKING = {"high": "High", "medium": "Medium", "low": "Low", "off": "Off"}
_PROVIDERS = {
    "openai": "OpenAI (key in OPENAI_API_KEY)",
    "anthropic": "Anthropic (key in ANTHROPIC_API_KEY)",
    "google": "Google (key in GOOGLE_API_KEY)",
    "openai-chat": "Our own server, or any that is OpenAI-compatible",
}


def _models(context: PageContext) -> None:
    """Draw the Models tab: the configured models, a form that adds one, and the spending cap."""
    who, settings = (context.workspace, context.actor), context.workspace.settings
    panel = {
        name: ", ".join(member.mode for member in settings.panel if member.model == name)
        for name in settings.models
    }
    rows = [
        Row(
            name,
            f"{model.model} {model.base_url or ''}",
            cells=[
                Cell(f"panel: {panel[name]}" if panel[name] else "", "info"),
                Cell("judge" if name == settings.judge.model else "", "info"),
            ],
            actions={
                "Test": partial(start_test, f"model {name}"),
                "Make judge": partial(configure, *who, judge={"model": name}),
                "Remove": partial(remove_model, *who, name),
            },
        )
        for name, model in settings.models.items()
    ]
    table("Models", rows)
    draw_test(context, *(f"model {name}" for name in settings.models))
    _reasoning(context)
    note(
        "No question is ready until a new member has tried it: run Set › Checks afterwards. "
        "Add a model again to give it a second mode. Keys are read from the environment."
    )
    provider = st.selectbox("Provider", list(_PROVIDERS), format_func=_PROVIDERS.__getitem__)
    fields = {"Model": "Its name at the provider"}
    if provider == "openai-chat":
        fields["Server address"] = "http://127.0.0.1:8080/v1"
    mode = st.radio("On the panel, it tries", list(_MODES), format_func=_MODES.__getitem__)
    images = st.checkbox("It takes images", provider != "openai-chat", key=f"images {provider}")
    add = partial(add_model, *who, provider, mode=mode, images=images)
    text_form("model", "Add the model", fields, add)
    st.number_input(
        "Spending cap for one run over a set, in US dollars",
        min_value=0.01,
        value=settings.spending_cap,
        placeholder="No cap",
        key="cap",
        on_change=lambda: run_action(partial(configure, *who, spending_cap=st.session_state.cap)),
    )


def _reasoning(context: PageContext) -> None:
    """Draw a choice, for each model, of how much it is asked to reason."""

    def save(name: str, key: str) -> None:
        run_action(
            partial(set_thinking, context.workspace, context.actor, name, st.session_state[key]),
            "Saved.",
        )

    with st.container(horizontal=True):
        for name, model in context.workspace.settings.models.items():
            key = sync_widget(f"thinking {name}", model.thinking)
            st.selectbox(
                escape_markdown(f"Reasoning of {name}"),
                list(_THINKING),
                format_func=_THINKING.__getitem__,
                key=key,
                on_change=save,
                args=(name, key),
                help="It is asked for only if the model has it. Test shows what was really asked.",
                width=250,
            )


def _graph(context: PageContext) -> None:
    """Draw the Graph tab, which chooses where items and facts come from."""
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


def _search(context: PageContext) -> None:
    """Draw the Search tab, which chooses the search engine and its options."""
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


PARTS = {"Models": _models, "Search": _search, "Graph": _graph, "Doctor": draw_full_test}
