"""This module draws step 2, Evidence: a box that finds sources, and whatever is open beneath it."""

from functools import partial

import streamlit as st

from app.screens.write import clue_evidence, facts, source_reader, sources
from app.screens.write.screen import WriteScreen
from app.screens.write.state import Place
from app.widgets.text import escape_markdown, html

_LONGEST_TITLE = 26


def draw(screen: WriteScreen) -> None:
    place = _open_place(screen)
    sources.draw_finder(screen)
    _draw_places(screen, place)
    _draw_problems(screen)
    match place.kind:
        case "source":
            source_reader.draw(screen, screen.draft.source(place.subject))
        case "facts":
            facts.draw(screen)
        case "clue":
            clue_evidence.draw(screen)
        case "search" | "mentions":
            sources.draw_results(screen, place)
        case "sources":
            sources.draw_list(screen)


def _open_place(screen: WriteScreen) -> Place:
    """Return what the author opened or, if that is gone or there is none, what suits the draft."""
    place, saved = screen.state.place.get(), [source.id for source in screen.saved_sources]
    has_facts = bool(screen.node and screen.node.item)
    is_gone = not place or (
        (place.kind == "source" and place.subject not in saved)
        or (place.kind == "facts" and not has_facts)
    )
    if place and not is_gone:
        return place
    if saved and screen.draft.clues and screen.uncited:
        return Place("clue")
    if saved:
        return Place("source", saved[-1])
    return Place("facts") if has_facts else Place("sources")


def _draw_places(screen: WriteScreen, open_place: Place) -> None:
    """Draw a line of links to the graph's facts, the last search and each saved source."""
    places: dict[Place, str] = {}
    if screen.node and screen.node.item:
        places[Place("facts")] = "Facts"
    if searched := screen.state.last_search.get():
        places[searched] = "Results"
    for source in screen.saved_sources:
        title = source.title.removeprefix("https://").removeprefix("http://")
        is_long = len(title) > _LONGEST_TITLE
        places[Place("source", source.id)] = f"{title[:_LONGEST_TITLE]}…" if is_long else title
    places[Place("sources")] = "All sources"
    with st.container(horizontal=True, gap="xxsmall", key="places"):
        for place, label in places.items():
            if place.kind == "source":
                go = partial(screen.state.open_source, place.subject)
            else:
                go = partial(screen.state.open_place, place)
            st.button(
                escape_markdown(label) or "Untitled",
                key=f"place {place.kind} {place.subject}",
                type="secondary" if place == open_place else "tertiary",
                size="small",
                on_click=go,
            )


def _draw_problems(screen: WriteScreen) -> None:
    """Draw what could not be saved or verified, until the author dismisses it."""
    with st.container(gap="xxsmall") if screen.state.problems.get() else st.empty():
        for problem in screen.state.problems.get():
            html('<div class="problem">{}</div>', problem)
        if screen.state.problems.get():
            st.button("Dismiss", size="small", on_click=partial(screen.state.problems.set, ()))
