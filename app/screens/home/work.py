"""This module draws a person's day: their queues, what came back, and what to write next."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens.verify.queue import count_waiting
from app.widgets.inbox_button import go_to_inbox, inbox_button
from app.widgets.lists import draw_questions, draw_topics, question_texts
from app.widgets.table import Row, table
from app.widgets.text import heading, html, note
from app.widgets.waiting_subjects import draw_waiting_subjects
from authoring.anchors.subject_pool import claim_subject, count_free_subjects
from authoring.coauthor.inbox_claims import list_inbox
from authoring.people.permissions import Action
from authoring.questions.comments import recent_comments
from authoring.questions.lists import Filter, QuestionGroup, count_questions, find_questions
from authoring.review.blind import count_to_solve
from authoring.review.study_grading import count_to_grade
from authoring.rules.text.words import pluralise
from authoring.sets.quotas import TopicProgress, progress_by_topic

_MAX_QUESTIONS, _MAX_TOPICS, _MAX_COMMENTS = 7, 4, 3
_STAGES_BY_HEADING = {"Came back": ("needs_work",), "My drafts": ("draft", "checking")}
_FOR_REVIEWERS = {
    "Verifying": "You see the answer, read each clue beside its source, and hunt for a second "
    "answer. A question comes to you when its author sends it to review.",
    "Solving": "You see only the question, and search against the clock. A question comes to you "
    "once somebody else has verified it.",
}


def draw(context: PageContext) -> None:
    counts = count_questions(context.workspace, context.actor, context.set.name)
    own: Counter[str] = Counter()
    for group, number in counts.items():
        if group.author == context.actor.name:
            own[group.stage] += number
    if counts or not context.may(Action.LEAD):
        draw_tiles(context, own)
    else:  # Under a new lead's checklist, a row of zeros would only be clutter.
        inbox_button(context, go_to_inbox)
    _draw_own_questions(context, own)
    _draw_comments(context)
    if context.may(Action.WRITE):
        _draw_advice(context, counts, has_written=bool(own))
    else:
        _draw_for_reviewers(context, counts)
    if context.set.guidelines.strip() and not own:
        heading("This set's guidelines")
        html('<div class="guidelines">{}</div>', context.set.guidelines)


def draw_tiles(context: PageContext, own: Counter[str]) -> None:
    """Draw a large button for each queue of the person's. `own` counts their questions by stage."""
    scope = (context.workspace, context.actor, context.set.name)
    solve = partial(go_to_screen, "solve")
    with st.container(horizontal=True, gap="xsmall", key="tiles"):
        if context.may(Action.VERIFY):
            waiting = count_waiting(context)
            _draw_tile(waiting, "question", "to verify", partial(go_to_screen, "verify"))
        if context.may(Action.SOLVE):
            _draw_tile(count_to_solve(*scope), "question", "to solve", solve)
        if to_grade := count_to_grade(*scope):
            _draw_tile(to_grade, "answer", "from studies to grade", solve)
        if context.may(Action.WRITE):
            _draw_tile(len(list_inbox(*scope)), "draft", "in the inbox", go_to_inbox)
            mine = partial(go_to_screen, "questions", author=context.actor.name)
            for stage, words in (("in_review", "of mine in review"), ("ready", "of mine ready")):
                _draw_tile(own[stage], "question", words, partial(mine, stage=stage), waits=False)


def _draw_tile(
    count: int, noun: str, words: str, go: Callable[[], None], *, waits: bool = True
) -> None:
    """Draw one count as a button. It stands out if it `waits` for the person, and is not 0."""
    number, counted = pluralise(count, noun).split(" ", 1)
    look = "empty" if not count else "waiting" if waits else "plain"
    st.button(
        f"**{number}** {counted} {words}", key=f"{look} {words}", width="stretch", on_click=go
    )


def _draw_for_reviewers(context: PageContext, counts: Counter[QuestionGroup]) -> None:
    """Say what a reviewer's two tasks are, and how large the set is."""
    for column, task in zip(st.columns(2, border=True), _FOR_REVIEWERS.items(), strict=True):
        with column:
            html('<div class="to-do"><b>{}</b>{}</div>', *task)
    size = pluralise(counts.total(), "question")
    note(f"{context.set.name} has {size}. Delivery shows how far they have come.")


def _draw_advice(
    context: PageContext, counts: Counter[QuestionGroup], *, has_written: bool
) -> None:
    """Say what an author could write about next."""
    topics = progress_by_topic(context.set, counts)
    _draw_what_to_write(context, [progress for progress in topics if progress.short])
    if not has_written:
        note("You have no questions yet. Start one from any fact that interests you.")
    elif not context.set.quotas:
        fewest = sorted(topics, key=lambda progress: progress.written)[:3]
        note(f"The topics with the fewest questions: {', '.join(one.topic for one in fewest)}.")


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
                note(f"And {len(short) - _MAX_TOPICS:,} more, under Delivery.")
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


def _draw_own_questions(context: PageContext, counts: Counter[str]) -> None:
    """List the person's own questions by stage. Those that they only imported are just counted."""
    name, imported = context.actor.name, 0
    for title, stages in _STAGES_BY_HEADING.items():
        if not (own := sum(counts[stage] for stage in stages)):
            continue
        only = Filter(stages=stages, author=name, worked_on=True)
        found = find_questions(
            context.workspace, context.actor, context.set.name, only, size=_MAX_QUESTIONS
        )
        imported += own - found.total
        if found.total:
            is_cut = found.total > _MAX_QUESTIONS
            heading(f"{title}: the newest {_MAX_QUESTIONS} of {found.total:,}" if is_cut else title)
            draw_questions(title, found.questions, authors=False)
    if imported > 0:
        heading("Imported")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("See their progress", on_click=go_to_screen, args=["set"])
            note(f"{pluralise(imported, 'question')} that you imported and have not edited.")
