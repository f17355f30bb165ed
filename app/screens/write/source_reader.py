"""This module opens a saved source in the reader, and acts on the words that are selected in it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.screens.write import source_details
from app.screens.write.clue_evidence import proposed_passages
from app.screens.write.coauthor.asking import draw_task_button
from app.screens.write.screen import WriteScreen
from app.screens.write.state import Place
from app.widgets.actions import load_in_background, run_action, text_form
from app.widgets.evidence import cited_marks, draw_saved_copy
from app.widgets.reader import Mark, Offer, Selection, draw_reader
from app.widgets.table import Row, table
from app.widgets.text import escape_markdown, heading, html, note
from authoring.coauthor.tasks import WritingTask
from authoring.evidence.citations import cite, cite_by_description
from authoring.evidence.quote_edits import (
    answer_from_quote,
    clue_from_quote,
    hop_to_name,
    node_spoken_of,
)
from authoring.evidence.selections import sentence_around
from authoring.evidence.source_names import NameFound, names_in_source
from authoring.rules.text.names import find_names
from authoring.rules.trail.nodes import add_node, node_named
from schemas.sources import THE_ANSWER, Passage, Source

_ANCHORS_OFFERED = 8
_HOW_IT_LEADS = "How the question leads to it, such as: trained a woman"


def draw(screen: WriteScreen, source: Source) -> None:
    part = screen.part_to_cite
    _draw_bar(screen, source)
    # One container holds whatever comes and goes, so that the reader below it is never rebuilt.
    with st.container(gap="xsmall", key="above-reader"):
        if not screen.draft.anchor:
            _draw_anchors(screen, source)
        elif hop := screen.state.hop.get():
            _draw_hop_form(screen, source, hop)
        if source.modality != "text":
            draw_saved_copy(screen.context, screen.view.id, source)
            _draw_description_form(screen, source)
        best = proposed_passages(screen, part, source.id) if part and _sought(screen) else None
    marks = cited_marks(screen.draft, source)
    marks += [Mark(one.quote, one.locator, kind="best") for one in best or []]
    go_to, count = screen.state.quote_to_show.get()
    with st.container(key="reader"):
        draw_reader(
            screen.context,
            screen.view.id,
            source,
            marks=marks,
            go_to=go_to,
            go_to_count=count,
            offers=_offers(screen, source),
        )


def _sought(screen: WriteScreen) -> str | None:
    """Return the clue whose evidence is being looked for. The answer is that only when asked."""
    clue_id = screen.being_cited
    is_unasked = clue_id == THE_ANSWER and screen.state.selected_clue.get() != THE_ANSWER
    return clue_id if clue_id in screen.uncited and not is_unasked else None


def _draw_bar(screen: WriteScreen, source: Source) -> None:
    """Draw a hint on what to do with the source, and the buttons that open more about it."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        if source.modality == "image":
            note("To cite a picture, select a clue and say what the picture shows.")
        elif clue_id := _sought(screen):
            note(f"Select the words that prove {screen.label_of(clue_id)}.")
        else:
            note("Select words to make a clue, a hidden name or the answer.")
        if source.modality != "image":
            draw_task_button(screen, WritingTask("clues", source_id=source.id), "clues")
        parts: dict[str, Callable[[WriteScreen, Source], None]] = {
            "Names in it": _draw_names,
            "About it": _draw_about,
        }
        for label, draw_part in parts.items():
            key = screen.state.key(label)
            popover = st.popover(label, key=key, on_change="rerun", type="tertiary")
            if popover.open:
                with popover, st.container(width=520, gap="xsmall"):
                    draw_part(screen, source)


def _draw_about(screen: WriteScreen, source: Source) -> None:
    source_details.draw(screen, source)
    if source.modality == "text":
        _draw_description_form(screen, source)


def _draw_description_form(screen: WriteScreen, source: Source) -> None:
    """Draw the form that cites what cannot be quoted, such as a picture or a chart."""
    if (part := screen.part_to_cite) and (clue_id := screen.being_cited):
        fields = {"What it shows": "The plaque gives 1887", "Where": "top left, or 1:05–1:20"}
        describe = screen.edit_callback(cite_by_description, source.id, part)
        button = f"Cite for {screen.label_of(clue_id)}"
        text_form(screen.state.key("describe"), button, fields, describe, "Cited.")


def _offers(screen: WriteScreen, source: Source) -> list[Offer]:
    """List what can be done with a selection."""
    workspace, state, part = screen.context.workspace, screen.state, screen.part_to_cite

    def sentence_of(selection: Selection) -> Passage:
        words, locator, _, before = selection
        text = sentence_around(workspace, source, locator, words, before)
        return Passage(text=text, locator=locator)

    def new_clue(selection: Selection) -> None:
        quote = Passage(text=selection.words, locator=selection.locator)
        screen.apply(clue_from_quote, workspace, source, quote, selection.typed, screen.node_id)

    def cite_selection(selection: Selection) -> None:
        screen.apply(cite, workspace, source.id, part, selection.words, selection.locator)
        if screen.being_cited in screen.uncited:
            state.selected_clue.set(None)

    def hide(selection: Selection) -> None:
        _hop(screen, source, selection.words, sentence_of(selection), selection.typed)

    def answer(selection: Selection) -> None:
        sentence = sentence_of(selection)
        screen.apply(
            answer_from_quote, workspace, source, selection.words, sentence, screen.node_id
        )

    def find_elsewhere(selection: Selection) -> None:
        state.open_place(Place("mentions", selection.words))

    offers = [Offer("New clue", new_clue, asks="The clue, in your own words", key="n")]
    if part and (clue_id := screen.being_cited):
        offers.append(Offer(f"Cite for {screen.label_of(clue_id)}", cite_selection, key="c"))
    asks = _HOW_IT_LEADS if screen.node else ""
    return [
        *offers,
        Offer("Hidden name", hide, asks=asks, for_names=True, key="h"),
        Offer("Answer", answer, for_names=True, key="a"),
        Offer("Where else?", find_elsewhere, for_names=True, key="w"),
    ]


def _hop(screen: WriteScreen, source: Source, name: str, sentence: Passage, words: str) -> None:
    """Lead the question to a name, select its node, and show the sentence that was cited."""
    workspace = screen.context.workspace
    draft = screen.apply(hop_to_name, workspace, source, name, sentence, words, screen.node_id)
    node = node_named(draft, name)
    screen.state.select_node(node.id if node else None)
    screen.state.hop.set(None)


def _names_in(screen: WriteScreen, source: Source) -> list[NameFound] | None:
    work = partial(names_in_source, *screen.arguments, source)
    key = (source.reading, screen.view.case.graph)
    return load_in_background("names", key, work, "Looking for the names in it…")


def _draw_anchors(screen: WriteScreen, source: Source) -> None:
    """Offer the source's main names as the anchor. Their items are offered on the trail."""
    if not (names := _names_in(screen, source)):
        return
    heading("Who or what will the question be about?")
    with st.container(horizontal=True, gap="xxsmall"):
        for found in names[:_ANCHORS_OFFERED]:
            st.button(
                escape_markdown(found.name),
                key=f"anchor {found.name}",
                size="small",
                on_click=run_action,
                args=[screen.edit_callback(add_node, found.name)],
            )


def _draw_names(screen: WriteScreen, source: Source) -> None:
    """List the names in the source that the trail lacks, each as a hop."""
    state = screen.state

    def choose(found: NameFound) -> None:
        state.open_source(source.id, Mark(found.passage.text, found.passage.locator))
        state.hop.set(found)
        st.session_state[state.key("Names in it")] = False

    if not screen.draft.anchor:
        note("First choose who or what the question is about.")
        return
    names = _names_in(screen, source)
    rows = [
        Row(
            found.passage.text[:240],
            found.items[0].description if found.items else "",
            lead=found.name,
            marks=[one[1:] for one in find_names(found.passage.text[:240], [found.name])],
            actions={"Hop": partial(choose, found)},
        )
        for found in names or []
        if not node_named(screen.draft, found.name)
    ]
    table("Names", rows)
    if names is not None and not rows:
        note("No other name was found. Select one in the text.")


def _draw_hop_form(screen: WriteScreen, source: Source, hop: NameFound) -> None:
    """Ask how the question leads to a name, under the sentence that will be cited for it."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        html(
            '<blockquote class="cited">{}<div class="note">{}</div></blockquote>',
            hop.passage.text,
            "To cite another sentence, select the name there.",
        )
        st.button("Cancel", size="medium", on_click=partial(screen.state.hop.set, None))
    start = node_spoken_of(screen.draft, source, hop.passage.text, screen.node_id)
    route = f"from {screen.draft.node(start).label} to {hop.name}" if start else f"to {hop.name}"
    fields = {escape_markdown(f"How does the question lead {route}?"): "trained a woman"}
    work = partial(_hop, screen, source, hop.name, hop.passage)
    text_form(screen.state.key("hop words"), "Add the hop", fields, work)
