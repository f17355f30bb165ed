"""What a verifier reads: the question, what changed, and each clue beside its citations."""

import re
from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from app.desk import Desk
from app.widgets.candidates import count_text
from app.widgets.evidence import draw_citation, draw_variety
from app.widgets.player import draw_anchor
from app.widgets.text import heading, html, marked, note, pieces, tag
from app.widgets.trail import draw_trail
from authoring.inversion.funnel import Funnel
from authoring.questions.changes import Change
from authoring.questions.views import QuestionView
from authoring.rules.trail.stretches import stretch_of
from schemas.trail import Clue


def comment_key(view: QuestionView, clue_id: str = "") -> str:
    return f"kept comment {view.id} {view.revision} {clue_id}"


def draw_question(view: QuestionView, *, in_pass: bool) -> None:
    draft = view.draft
    spans = filter(None, (stretch_of(draft, clue) for clue in draft.clues))
    text = Markup().join(
        Markup("<mark>{}</mark>" if n % 2 else '<span class="story">{}</span>').format(piece)
        for n, piece in enumerate(pieces(draft.question, spans))
    )
    has_story = bool(draft.clues and (draft.nodes or not in_pass))
    html('<div class="question {}">{}</div>', "checked" * has_story, text)
    html(
        '<div>Answer: <b>{}</b> <span class="note">{}</span> {}</div>',
        draft.answer,
        f"also {', '.join(draft.aliases)}" if draft.aliases else "",
        "" if in_pass and view.stage != "retired" else tag(view.stage),
    )
    story = " Words in italics belong to no clue: see that they are true." * has_story
    drafted = ", machine-drafted" * draft.machine_drafted
    note(f"By {view.author}{drafted}, revision {view.revision}.{story}")


def draw_changes(changes: Sequence[Change]) -> None:
    for change in changes:
        gone, new = change.spans()
        html(
            '<div class="change"><b>{}</b><div><div class="was">{}</div><div>{}</div></div></div>',
            change.what,
            marked(change.before, gone),
            marked(change.after, new),
        )
    if not changes:
        note("Only details of the trail, such as what is hidden.")


def draw_trail_of(desk: Desk, view: QuestionView, funnel: Funnel | None, *, comments: bool) -> None:
    draft = view.draft
    if draft.video:
        draw_anchor(desk, view)
        for sense, cue in (("Seen", draft.video.seen), ("Heard", draft.video.heard)):
            html("<div><b>{}:</b> {}</div>", sense, cue.what if cue else "not marked")
        note(f"Its page: {draft.video.video.page_text[:600] or draft.video.video.name}")
    for number, clue in enumerate(draft.clues, 1):
        with st.container(border=True, gap="xxsmall"):
            _clue(desk, view, number, clue, funnel)
            if comments:
                label = f"Comment on clue {number}"
                st.text_input(
                    label,
                    key=comment_key(view, clue.id),
                    placeholder=label,
                    label_visibility="collapsed",
                    persist_state="session",
                )
    if draft.why_one:
        note(f"Why there is only one such answer: {draft.why_one}")
    if draft.addresses:
        heading("Sources that came with it")
    # Published sets repeat addresses, and run several into one entry.
    apart = (one for entry in draft.addresses for one in re.split(r"[\s,]+(?=https?://)", entry))
    for address in dict.fromkeys(apart):
        is_link = address.lower().startswith(("http://", "https://"))
        link = '<a href="{0}" target="_blank" rel="noopener noreferrer">{0}</a>'
        html(f'<div class="note">{link if is_link else "{0}"}</div>', address)
    if not (draft.clues or draft.addresses):
        note("It has no trail, and names no sources.")
    if draft.links:
        with st.expander("The trail", type="compact"):
            draw_trail(draft)
    draw_variety(view.case, whole=bool(draft.nodes) and view.set.protocol.variety > 1)


def _clue(desk: Desk, view: QuestionView, number: int, clue: Clue, funnel: Funnel | None) -> None:
    step = funnel.steps.get(clue.id) if funnel else None
    remarks = (
        f"{count_text(step.alone)} alone, {count_text(step.so_far)} left" if step else "",
        "not found in the question's words"
        * bool(view.draft.nodes and not stretch_of(view.draft, clue)),
        "the question says more than is counted" * view.draft.is_narrower(clue),
    )
    said = " · ".join(filter(None, remarks))
    html('<div><b>{}. {}</b> <span class="note">{}</span></div>', number, clue.text, said)
    citations = view.draft.citations_of(*clue.needs_citing)
    for citation in citations:
        draw_citation(desk, view, citation)
    if not citations:
        note("A worked step: work it yourself." if clue.kind == "step" else "Not cited.")
