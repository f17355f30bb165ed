"""This module draws the left side of Write: the question, its answer and its trail."""

from functools import partial

import streamlit as st

from app.screens.write import next_task, solved, trail
from app.screens.write.coauthor.asking import draw_task_button
from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action
from app.widgets.candidates import draw_summary, live_funnel
from app.widgets.ease_warnings import draw_ease_warnings
from app.widgets.editor import answer_box, question_box
from app.widgets.evidence import draw_variety
from app.widgets.stored_fields import stored_field
from app.widgets.text import html
from authoring.coauthor.tasks import WritingTask
from authoring.evidence.quote_edits import add_own_clue
from authoring.questions.duplicates import warnings_for
from authoring.questions.editing import set_answer_text, set_question_text
from authoring.rules.gate.code_aliases import codes_in, without_codes
from authoring.rules.text.words import pluralise
from authoring.rules.trail.question_text import tie_clue
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.sources import THE_ANSWER


def draw(screen: WriteScreen) -> None:
    draft = screen.draft
    findings = (*screen.view.gate["wording"].findings, *warnings_for(*screen.arguments, draft))

    def tie(words: str, clue: str) -> None:
        """Tie the selected words to the clue with this id, or to a new clue if it is empty."""
        if clue:
            run_action(screen.edit_callback(tie_clue, clue, words))
        else:
            run_action(screen.edit_callback(add_own_clue, words, screen.node_id))

    save_text = partial(set_question_text, *screen.arguments)
    with st.container(key="question-box", gap=None):
        question_box(screen.typing_key("question"), draft, findings, save_text, tie)
        draw_task_button(screen, WritingTask("wording"), "word-it")
    _draw_answer(screen)
    with st.container(gap="xxsmall"):
        _draw_findings(screen, findings)
        solved.draw(screen)
    # The summary is drawn first, because the clues above it need its counts.
    clues, summary = st.container(gap="xsmall"), st.container(gap="xxsmall")
    with summary:
        if counts := live_funnel(screen.context, screen.view):
            draw_summary(screen.context, screen.view, *counts)
    with clues:
        trail.draw(screen, counts[0] if counts else None)
    draw_ease_warnings(screen.context, screen.view)
    with st.container(gap="xxsmall", key="always-in-view"):
        draw_variety(screen.view.case)
        next_task.draw(screen)


def _draw_answer(screen: WriteScreen) -> None:
    """Draw the answer, its other spellings, and whether it is cited."""
    draft = screen.draft
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        with st.container(width="content"):
            html('<h3 class="part">Answer</h3>')
        save = partial(set_answer_text, *screen.arguments)
        answer_box(screen.typing_key("answer"), draft.answer, save)
        others = f"+{pluralise(len(draft.aliases), 'spelling')}" if draft.aliases else "Spellings"
        popover = st.popover(
            others, key=screen.state.key("spellings"), on_change="rerun", type="tertiary"
        )
        if popover.open:
            with popover:
                stored_field(
                    st.multiselect,
                    "Other answers that count as right",
                    list(draft.aliases),
                    lambda aliases: screen.apply(Draft.but, aliases=aliases),
                    key=screen.state.key("aliases"),
                    options=draft.aliases,
                    accept_new_options=True,
                    placeholder="Type another spelling",
                    width=380,
                )
        if draft.answer.strip():
            is_cited = THE_ANSWER not in screen.uncited
            st.button(
                "cited" if is_cited else "cite it",
                key="answer-cited" if is_cited else "answer-uncited",
                size="small",
                on_click=partial(screen.state.open_clue, THE_ANSWER),
            )


def _draw_findings(screen: WriteScreen, findings: tuple[Finding, ...]) -> None:
    """Draw each finding about the wording once, but not one that two people have dismissed."""
    shown = (finding for finding in findings if finding.blocks_release or not finding.blocking)
    for message, blocks in {finding.message: finding.blocks_release for finding in shown}.items():
        html('<div class="problem {}">{}</div>', "" if blocks else "advice", message)
    if codes_in(screen.draft):
        st.button(
            "Remove the codes",
            size="medium",
            on_click=run_action,
            args=[screen.edit_callback(without_codes)],
            help="As after any change to the answers, a verified question must be verified again.",
        )
