"""This module draws what a verifier reads: the question, what changed, and the cited clues."""

import re
from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from app.context import PageContext
from app.widgets.candidates import count_text
from app.widgets.evidence import draw_citation, draw_opened_citation, draw_variety, live_link
from app.widgets.player import draw_anchor_video
from app.widgets.text import heading, highlighted, html, note, split_at_spans, status_tag
from app.widgets.trail import draw_trail
from authoring.coauthor.inbox_claims import is_untaken
from authoring.coauthor.model import STAND_IN_WRITER
from authoring.inversion.funnel import Funnel
from authoring.questions.changes import Change
from authoring.questions.views import QuestionView
from authoring.rules.coauthor.provenance import writers_of
from authoring.rules.gate.answer_evidence import citations_showing_answer, is_worked_out
from authoring.rules.gate.evidence import relied_on
from authoring.rules.text.words import name_clues
from authoring.rules.trail.meaning import describe_other_meaning, words_of_other_meaning
from authoring.rules.trail.stretches import stretch_of, words_of
from schemas.trail import Clue

_HEAD = (
    '<div class="proof-head"><span class="tag">{}</span><div>{}</div>'
    '<span class="note">{}</span></div>'
)


def comment_key(view: QuestionView, clue_id: str = "") -> str:
    """Return the widget key of the verifier's comment on a clue, or on the whole question.

    The key starts with `kept`, which makes `unsent.js` keep the text across a reload.
    """
    return f"kept comment {view.id} {view.revision} {clue_id}"


def draw_question(view: QuestionView, *, in_pass: bool) -> None:
    """Draw the question with its clues highlighted, and then its answer and its author.

    `in_pass` means that it was opened in a verification pass, and not in ordinary review.
    """
    draft, is_waiting = view.draft, is_untaken(view)
    stage = "waiting" if is_waiting else view.stage
    spans = filter(None, (stretch_of(draft, clue) for clue in draft.clues))
    text = Markup().join(
        Markup("<mark>{}</mark>" if index % 2 else '<span class="story">{}</span>').format(piece)
        for index, piece in enumerate(split_at_spans(draft.question, spans))
    )
    has_story = bool(draft.clues and (draft.nodes or not in_pass))
    question = '<div class="question {}" data-question="{}">{}</div>'
    html(question, "checked" if has_story else "", view.id, text)
    html(
        '<div>Answer: <b>{}</b> <span class="note">{}</span> {}</div>',
        draft.answer,
        f"also {', '.join(draft.aliases)}" if draft.aliases else "",
        "" if in_pass and view.stage != "retired" else status_tag(stage),
    )
    story = " Words in italics belong to no clue: see that they are true." if has_story else ""
    drafted = ", machine-drafted" if draft.machine_drafted and not is_waiting else ""
    models = ", ".join(map(_in_plain_words, writers_of(draft)))
    writers = f"{view.author} with {models}" if models and not is_waiting else view.author
    writers = models if models and is_waiting else writers
    note(f"By {writers}{drafted}, revision {view.revision}.{story}")


def _in_plain_words(writer: str) -> str:
    return "the practice co-author" if writer == STAND_IN_WRITER else writer


def draw_changes(changes: Sequence[Change]) -> None:
    """Draw each change between two revisions, with the removed and added words highlighted."""
    for change in changes:
        removed, added = change.spans()
        html(
            '<div class="change"><b>{}</b><div><div class="was">{}</div><div>{}</div></div></div>',
            change.what,
            highlighted(change.before, removed),
            highlighted(change.after, added),
        )
    if not changes:
        note("Only details of the trail, such as what is hidden.")


def draw_evidence(
    context: PageContext, view: QuestionView, funnel: Funnel | None, *, with_comments: bool
) -> None:
    """Draw a question's video, a card for each clue and the answer, and the trail.

    If `with_comments` is true, each clue has a field for the verifier's comment.
    """
    draft = view.draft
    draw_opened_citation(context, view)
    if draft.video:
        draw_anchor_video(context, view)
        for sense, cue in (("Seen", draft.video.seen), ("Heard", draft.video.heard)):
            html("<div><b>{}:</b> {}</div>", sense, cue.what if cue else "not marked")
        note(f"Its page: {draft.video.video.page_text[:600] or draft.video.video.name}")
    for number, clue in enumerate(draft.clues, 1):
        with st.container(border=True, gap="xxsmall", key=f"proof-{number}"):
            _draw_clue(context, view, number, clue, funnel)
            if with_comments:
                label = f"Comment on clue {number}"
                st.text_input(
                    label,
                    key=comment_key(view, clue.id),
                    placeholder=label,
                    label_visibility="collapsed",
                    persist_state="session",
                )
    if draft.clues or draft.citations:
        with st.container(border=True, gap="xxsmall", key="proof-answer"):
            _draw_answer(context, view)
    if draft.addresses:
        heading("Sources that came with it")
    # Published sets repeat addresses, and run several into one entry.
    addresses = (
        address for entry in draft.addresses for address in re.split(r"[\s,]+(?=https?://)", entry)
    )
    for address in dict.fromkeys(addresses):
        html('<div class="note">{}</div>', live_link(address, address) or address)
    if not (draft.clues or draft.addresses):
        note("It has no trail, and names no sources.")
    if draft.connections:
        with st.expander("The trail", type="compact"):
            draw_trail(draft)
    draw_variety(view.case, as_table=bool(draft.nodes) and view.set.protocol.variety > 1)


def _draw_answer(context: PageContext, view: QuestionView) -> None:
    """Draw the citations that are for the answer alone, and say what else leads to the answer."""
    draft = view.draft
    html(_HEAD, "Answer", Markup("<b>{}</b>").format(draft.answer), "")
    own = [citation for citation in relied_on(draft) if citation not in draft.clue_citations]
    for citation in own:
        draw_citation(context, view, citation)
    showing = {citation.supports for citation in citations_showing_answer(draft)}
    numbers = [n for n, clue in enumerate(draft.clues, 1) if showing & {*clue.needs_citing}]
    if numbers:
        note(f"It is in what is cited for {name_clues(numbers)}.")
    elif is_worked_out(draft) and not showing:
        note("No quote shows it. See that the worked step leads to it.")
    elif not showing:
        note("No quote shows it under this name.")
    if draft.why_one:
        note(f"Why there is only one such answer: {draft.why_one}")


def _draw_clue(
    context: PageContext, view: QuestionView, number: int, clue: Clue, funnel: Funnel | None
) -> None:
    """Draw one clue with its counts and warnings, and each of its claims above its quotes."""
    step = funnel.steps.get(clue.id) if funnel else None
    is_unplaced = view.draft.nodes and not stretch_of(view.draft, clue)
    remarks = (
        f"{count_text(step.alone)} fit this clue, {count_text(step.so_far)} fit all so far"
        if step
        else "",
        "not found in the question's words" if is_unplaced else "",
        "the question says more than is counted" if view.draft.is_narrower(clue) else "",
        f"drafted by {_in_plain_words(clue.written_by)}" if clue.written_by else "",
    )
    draft, words = view.draft, words_of(view.draft, clue)
    claims = {part: draft.claim(part) for part in clue.needs_citing}
    # A sentence is often claimed in the question's own words, and then the claim heads the card.
    heads_card = clue.id in claims and words in claims[clue.id]
    head = claims[clue.id] if heads_card else words
    start = head.rindex(words)
    html(
        _HEAD,
        number,
        Markup('<div class="{}">{}</div>').format(
            "claimed" if heads_card else "", highlighted(head, [(start, start + len(words))])
        ),
        " · ".join(filter(None, remarks)),
    )
    if span := words_of_other_meaning(draft, clue):
        html('<div class="problem advice">{}</div>', describe_other_meaning(draft, clue, span))
    for part, claim in claims.items():
        if not heads_card:
            html('<div class="claimed">{}</div>', claim)
        citations = draft.citations_of(part)
        for citation in citations:
            draw_citation(context, view, citation, clue.id)
        if not citations:
            html('<div class="problem advice">Not cited.</div>')
    if clue.working:
        html("<div><i>The author's working:</i> {}</div>", clue.working)
    if clue.kind == "step":
        note("A worked step: work it yourself.")
