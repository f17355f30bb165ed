"""Home: what waits for me, what came back, my drafts, and the topics that are short."""

from collections import Counter
from functools import partial

import streamlit as st

from app.desk import Desk, choose, go
from app.widgets.actions import eventually, put
from app.widgets.lists import draw_questions, draw_topics, new_question_button
from app.widgets.practice import plays_every_role
from app.widgets.text import heading, md, note
from authoring.people.permissions import OWNER, Action
from authoring.practice.samples import SET
from authoring.questions.lists import Filter, Group, count_questions, find_questions
from authoring.review.blind import to_solve
from authoring.review.passes import to_recheck
from authoring.review.verifier_queue import to_verify
from authoring.rules.text.words import counted
from authoring.sets.quotas import by_topic
from authoring.sets.sets import what_is_lacking
from authoring.team.doctor import reach_graph

_MOST, _SHORTEST = 10, 4
_LISTS = {
    "Came back": ("needs_work",),
    "My drafts": ("draft", "checking"),
    "On their way": ("in_review", "ready"),
}


def draw(desk: Desk) -> None:
    here = (desk.workspace, desk.actor, desk.set.name)
    st.title("Home")
    if plays_every_role(desk) and desk.set.name == SET and desk.actor == OWNER:
        st.write(
            "Write a question and run its checks. Then play the verifier and the solver, and "
            "download it. The samples below show every stage, and how each check can fail."
        )
    with (buttons := st.container(horizontal=True, gap="xsmall")):
        if desk.may(Action.WRITE):
            new_question_button(desk)
    with st.container():
        if desk.may(Action.LEAD):
            _readiness(desk)
    counts = count_questions(*here)
    if not counts and desk.may(Action.LEAD):
        buttons.button("Import a spreadsheet", on_click=_go_import)
    topics = by_topic(desk.set, counts)
    if desk.may(Action.WRITE) and (short := [one for one in topics if one.short]):
        with st.columns(2)[0]:
            heading("Topics that are short")
            draw_topics("Topics that are short", short[:_SHORTEST])
            if len(short) > _SHORTEST:
                note(f"And {len(short) - _SHORTEST:,} more, under Set.")
    _mine(desk, counts)
    if not desk.may(Action.WRITE):
        note("Questions to verify or solve appear here when they are sent to review.")
    elif all(group.author != desk.actor.name for group in counts):
        note("You have no questions yet. Start one from any fact that interests you.")
    elif not desk.set.quotas:
        fewest = [one.topic for one in sorted(topics, key=lambda one: one.written)[:3]]
        note(f"The topics with the fewest questions: {', '.join(fewest)}.")
    # Last, because the queues take longest to count.
    with buttons:
        to_read = len(to_verify(*here)) + len(to_recheck(*here))
        for page, waiting in (("verify", to_read), ("solve", to_solve(*here))):
            if waiting:
                st.button(f"{counted(waiting, 'question')} to {page}", on_click=go, args=[page])


def _go_import() -> None:
    put(importing=True)
    go("questions")


def _mine(desk: Desk, counts: Counter[Group]) -> None:
    name, imported = desk.actor.name, 0
    for title, stages in _LISTS.items():
        own = sum(n for one, n in counts.items() if one.author == name and one.stage in stages)
        if not own:
            continue
        only = Filter(stages=stages, author=name, worked_on=True)
        found = find_questions(desk.workspace, desk.actor, desk.set.name, only, size=_MOST)
        imported += own - found.total
        if found.total:
            heading(title)
            draw_questions(title, found.questions, authors=False)
            if found.total > _MOST:
                note(f"And {found.total - _MOST:,} more, under Questions.")
    if imported > 0:
        heading("Imported")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("See their progress", on_click=go, args=["set"])
            note(f"{counted(imported, 'question')} that you imported and have not edited.")


def _readiness(desk: Desk) -> None:
    workspace = desk.workspace
    if lacking := what_is_lacking(workspace, desk.actor, desk.set.name):
        st.info(
            md(
                f"You can write now. Before anything is released, this set still needs "
                f"{', '.join(lacking)}. Add them in Settings; a model's reply can also be pasted."
            )
        )
    if workspace.settings.graph.kind != "embedded":
        work = partial(reach_graph, workspace, desk.actor)
        key = (workspace.settings.graph, workspace.settings.contact)
        found = eventually("reach", key, work, f"Reaching {workspace.graph.name}…")
        if found and not found.ok:
            st.warning(md(found.message))
            st.button("Practise offline instead", on_click=partial(choose, place="practice"))
