"""The Home screen: the work that waits for a person, their own questions, and topics to fill."""

from collections import Counter
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen, switch_context
from app.screens.verify.queue import count_questions_in, waiting_questions
from app.widgets.actions import load_in_background, set_state
from app.widgets.inbox_button import go_to_inbox, inbox_button
from app.widgets.lists import draw_questions, draw_topics, new_question_button, question_texts
from app.widgets.lost_passes import draw_lost_passes
from app.widgets.practice import plays_every_role
from app.widgets.table import Row, table
from app.widgets.text import escape_markdown, heading, note
from app.widgets.waiting_subjects import draw_waiting_subjects
from authoring.anchors.subject_pool import claim_subject, count_free_subjects
from authoring.people.permissions import OWNER, Action
from authoring.practice.samples import SET
from authoring.questions.comments import recent_comments
from authoring.questions.lists import Filter, QuestionGroup, count_questions, find_questions
from authoring.review.blind import count_to_solve
from authoring.review.study_grading import count_to_grade
from authoring.rules.text.words import pluralise
from authoring.sets.quotas import TopicProgress, progress_by_topic
from authoring.sets.sets import what_is_lacking
from authoring.team.doctor import reach_graph

_MAX_QUESTIONS, _MAX_TOPICS, _MAX_COMMENTS = 10, 4, 5
_STAGES_BY_HEADING = {
    "Came back": ("needs_work",),
    "My drafts": ("draft", "checking"),
    "On their way": ("in_review", "ready"),
}


def draw(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    st.title("Home")
    if plays_every_role(context) and context.set.name == SET and context.actor == OWNER:
        st.write(
            "Write a question and run its checks. Then play the verifier and the solver, and "
            "download it. The samples below show every stage, and how each check can fail."
        )
    with (buttons := st.container(horizontal=True, gap="xsmall")):
        if context.may(Action.WRITE):
            new_question_button(context)
            inbox_button(context, go_to_inbox)
    with st.container():
        if context.may(Action.LEAD):
            _draw_setup_warnings(context)
        draw_lost_passes(context)
    counts = count_questions(*scope)
    if not counts and context.may(Action.LEAD):
        buttons.button("Import a spreadsheet", on_click=_go_import)
    topics = progress_by_topic(context.set, counts)
    if context.may(Action.WRITE):
        _draw_what_to_write(context, [progress for progress in topics if progress.short])
    _draw_comments(context)
    _draw_own_questions(context, counts)
    if not context.may(Action.WRITE):
        note("Questions to verify or solve appear here when they are sent to review.")
    elif all(group.author != context.actor.name for group in counts):
        note("You have no questions yet. Start one from any fact that interests you.")
    elif not context.set.quotas:
        fewest = [
            progress.topic for progress in sorted(topics, key=lambda progress: progress.written)[:3]
        ]
        note(f"The topics with the fewest questions: {', '.join(fewest)}.")
    # These buttons are drawn last, because the queues take longest to count.
    with buttons:
        to_read = count_questions_in(waiting_questions(context))
        for page, waiting in (("verify", to_read), ("solve", count_to_solve(*scope))):
            if waiting:
                st.button(
                    f"{pluralise(waiting, 'question')} to {page}",
                    on_click=go_to_screen,
                    args=[page],
                )
        if to_grade := count_to_grade(*scope):
            label = f"{pluralise(to_grade, 'answer')} from studies to grade"
            st.button(label, on_click=go_to_screen, args=["solve"])


def _draw_what_to_write(context: PageContext, short: list[TopicProgress]) -> None:
    """Draw the topics that are short of their quotas, beside those with subjects in the pool."""
    scope = (context.workspace, context.actor, context.set.name)

    def claim(topic: str) -> None:
        go_to_screen("write", q=claim_subject(*scope, topic))

    if not (short or count_free_subjects(*scope)):
        return
    left, right = st.columns(2, gap="large")
    if short:
        with left:
            heading("Topics that are short")
            draw_topics("Topics that are short", short[:_MAX_TOPICS])
            if len(short) > _MAX_TOPICS:
                note(f"And {len(short) - _MAX_TOPICS:,} more, under Set.")
    with right if short else left:
        draw_waiting_subjects(context, "The pool has subjects for you", claim)


def _draw_comments(context: PageContext) -> None:
    """List what reviewers last wrote about the person's questions, whatever their verdict."""
    comments = recent_comments(context.workspace, context.actor, context.set.name, _MAX_COMMENTS)
    if not comments:
        return
    heading("Latest comments on my questions")
    texts = question_texts(context, {comment.question_id for comment in comments})
    rows = [
        Row(
            f"{comment.by} {comment.text}",
            texts.get(comment.question_id, ""),
            actions={"Open": partial(go_to_screen, "write", q=comment.question_id)},
            id=f"{comment.question_id} {comment.at}",
        )
        for comment in comments
    ]
    table("Latest comments", rows)


def _go_import() -> None:
    set_state(importing=True)
    go_to_screen("questions")


def _draw_own_questions(context: PageContext, counts: Counter[QuestionGroup]) -> None:
    """List the person's own questions by stage. Those that they only imported are just counted."""
    name, imported = context.actor.name, 0
    for title, stages in _STAGES_BY_HEADING.items():
        own = sum(
            n for group, n in counts.items() if group.author == name and group.stage in stages
        )
        if not own:
            continue
        only = Filter(stages=stages, author=name, worked_on=True)
        found = find_questions(
            context.workspace, context.actor, context.set.name, only, size=_MAX_QUESTIONS
        )
        imported += own - found.total
        if found.total:
            heading(title)
            draw_questions(title, found.questions, authors=False)
            if found.total > _MAX_QUESTIONS:
                note(f"And {found.total - _MAX_QUESTIONS:,} more, under Questions.")
    if imported > 0:
        heading("Imported")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("See their progress", on_click=go_to_screen, args=["set"])
            note(f"{pluralise(imported, 'question')} that you imported and have not edited.")


def _draw_setup_warnings(context: PageContext) -> None:
    """Tell a lead what the set's protocol still lacks, and whether the graph cannot be reached."""
    workspace = context.workspace
    if lacking := what_is_lacking(workspace, context.actor, context.set.name):
        st.info(
            escape_markdown(
                f"You can write now. Before anything is released, this set still needs "
                f"{', '.join(lacking)}. Add them in Settings; a model's reply can also be pasted."
            )
        )
    if workspace.settings.graph.kind != "embedded":
        work = partial(reach_graph, workspace, context.actor)
        key = (workspace.settings.graph, workspace.settings.contact)
        found = load_in_background("reach", key, work, f"Reaching {workspace.graph.name}…")
        if found and not found.ok:
            st.warning(escape_markdown(found.message))
            st.button(
                "Practise offline instead", on_click=partial(switch_context, place="practice")
            )
