"""Step 3: whole questions that the graph suggests, and other words for one's own."""

from functools import partial

import streamlit as st

from app.screens.write.sheet import Sheet
from app.screens.write.state import RewriteRequest
from app.widgets.actions import act, eventually
from app.widgets.table import Row, table
from app.widgets.text import html, note
from authoring.drafting import adopt, rewrite, suggest, suggest_paths
from authoring.rules.trail.phrases import question_from
from schemas.draft import Draft


def draw(sheet: Sheet) -> None:
    desk, draft = sheet.desk, sheet.draft
    anchor = None if draft.video else draft.anchor_node
    if not (anchor and anchor.item):
        note("Suggestions need a seed, not a video, that is in the graph.")
        return
    away = st.toggle("Lead away from the anchor, to another answer")
    work = partial(
        suggest_paths if away else suggest,
        desk.workspace,
        desk.actor,
        anchor.item,
        set_name=desk.set.name,
        sources=draft.sources,
    )
    key = (sheet.view.id, anchor.item, away, sheet.view.case.graph)
    found = eventually("suggest", key, work, "Looking for broad clues that leave one item…")
    if found == []:
        note(
            "No good suggestion: no set of broad facts is sure to leave only one item. Lead away "
            "from the anchor, or choose facts yourself under Evidence and add a sentence or two."
        )
    elif found:
        rows = [
            Row(
                one.draft.question,
                f"{one.draft.answer} · its clues alone leave "
                + ", ".join(count.label for count in one.counts.values()),
                actions={"Use": partial(adopt, *sheet.who, one)},
            )
            for one in found
        ]
        table("Suggestions", rows, height=400)
        note("Using one replaces your trail, which History keeps. It is marked as machine-drafted.")


def draw_rewording(sheet: Sheet) -> None:
    draft, models = sheet.draft, list(sheet.desk.workspace.settings.models)
    worded = sheet.edit(lambda now: now.but(question=question_from(now)))
    if draft.clues and not draft.question.strip():
        st.button("Word it from the clues", size="medium", on_click=act, args=[worded])
    if not (draft.question.strip() and models) or sheet.desk.workspace.settings.practice:
        return
    with st.expander("Have a model reword or translate it", type="compact"):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            model = st.selectbox("Model", models)
            language = st.text_input("Language", "English")
            request = RewriteRequest(draft.question, model, language)
            if st.button("Reword"):
                sheet.state.rewrite_request.set(request)
        if sheet.state.rewrite_request.get() == request:
            work = partial(rewrite, *sheet.who, model, language)
            if text := eventually("rewrite", request, work, "Asking the model…"):
                html('<blockquote class="cited">{}</blockquote>', text)
                use = sheet.edit(Draft.but, question=text)
                st.button("Use these words", on_click=act, args=[use])
