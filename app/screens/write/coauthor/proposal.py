"""This module draws the co-author's proposal, which is taken or left whole, or choice by choice."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from app.screens.write.coauthor.asking import TASK_WORDS
from app.screens.write.coauthor.working import dollars_in_words
from app.screens.write.screen import WriteScreen
from app.screens.write.state import SessionValue
from app.widgets.actions import run_action
from app.widgets.copy import copyable_text
from app.widgets.draft_changes import draw_changes, draw_problems, quoted
from app.widgets.reader import Mark
from app.widgets.text import heading, html, note
from authoring.coauthor.by_hand import problems_as_text
from authoring.coauthor.model import STAND_IN_WRITER
from authoring.coauthor.proposals import (
    OfferedClue,
    Proposal,
    leave_choice,
    leave_proposal,
    take_choice,
    take_proposal,
)
from authoring.rules.text.words import pluralise

_LAST_NUMBER_KEY = 9


def draw(screen: WriteScreen, proposal: Proposal) -> None:
    with st.container(key="co-author-proposal", gap="xsmall"):
        _draw_head(screen, proposal)
        if proposal.conflict:
            html('<div class="problem advice">{}</div>', proposal.conflict)
        draw_changes(proposal.changes)
        _draw_choices(screen, proposal)
        if not (proposal.changes or proposal.choices or proposal.problems):
            note("It changes nothing in your question as that is now.")
        _draw_problems(proposal)


def _draw_head(screen: WriteScreen, proposal: Proposal) -> None:
    """Draw the title, Take and Leave, and who wrote it. Any problems are counted beside Take."""
    has_offer = bool(proposal.changes or proposal.choices)
    title = Markup.escape(TASK_WORDS[proposal.task.kind].result if has_offer else "Nothing to take")
    if proposal.problems and has_offer:
        count = pluralise(len(proposal.problems), "problem")
        title += Markup(' <span class="tag bad">{}</span>').format(count)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        html('<div class="card-title">{}</div><div class="note">{}</div>', title, _byline(proposal))
        # A key holds the proposal's id, so that a late press cannot take one that was never seen.
        if proposal.can_be_taken:
            take = partial(take_proposal, *screen.arguments, proposal.id)
            st.button(
                "Take",
                key=f"take {proposal.id}",
                type="primary",
                shortcut="t",
                on_click=run_action,
                args=[take, _taken_in_words(proposal)],
            )
        st.button(
            "Leave the rest" if proposal.choices else "Leave" if has_offer else "Close",
            key=f"leave {proposal.id}",
            shortcut="l",
            on_click=run_action,
            args=[partial(leave_proposal, *screen.arguments, proposal.id)],
        )
    if proposal.task.details and proposal.task.kind == "instruction":
        note(f"You asked: “{proposal.task.details}”")
    if proposal.note:
        note(f"It says: “{proposal.note}”")


def _taken_in_words(proposal: Proposal) -> str:
    if uncited := sum(change.is_uncited for change in proposal.changes):
        count = pluralise(uncited, "uncited clue")
        return f"Taken, with {count}. Find the evidence, or press Undo."
    return "Taken. Undo takes it back."


def _byline(proposal: Proposal) -> str:
    if proposal.writer == STAND_IN_WRITER:
        return "By the practice stand-in"
    if proposal.cost is None:
        return f"By {proposal.writer} · price unknown"
    cost = f" · {dollars_in_words(proposal.cost)}" if proposal.cost else ""
    return f"By {proposal.writer}{cost}"


def _draw_choices(screen: WriteScreen, proposal: Proposal) -> None:
    """Draw each clue or hop. It keeps its number key when those above it are taken or left."""
    numbers = SessionValue[dict[str, int]](f"choices of {proposal.id}", {})
    numbered = numbers.get()
    for choice in proposal.choices:
        _draw_choice(screen, proposal, choice, numbered.setdefault(choice.id, len(numbered) + 1))
    numbers.set(numbered)
    if proposal.choices:
        note("What you take joins the trail, cited. “Word it” then puts it into the question.")


def _draw_choice(screen: WriteScreen, proposal: Proposal, choice: OfferedClue, number: int) -> None:
    arguments = (*screen.arguments, proposal.id, choice.id)
    key = f"{proposal.id} {choice.id}"
    with st.container(key=f"choice-{number}", gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False):
            html(
                '<div class="draft-change"><b>{}</b> <span class="note">{}</span></div>',
                choice.words,
                choice.about and f"· {choice.about}",
            )
            if choice.quotes and (quote := choice.quotes[0]).source in screen.saved_sources:
                read = partial(screen.state.open_source, quote.source.id, Mark(quote.text, ""))
                st.button("Read", key=f"read {key}", type="tertiary", size="medium", on_click=read)
            st.button(
                "Leave",
                key=f"leave {key}",
                type="tertiary",
                size="medium",
                on_click=run_action,
                args=[partial(leave_choice, *arguments)],
            )
            st.button(
                "Take",
                key=f"take {key}",
                size="medium",
                shortcut=str(number) if number <= _LAST_NUMBER_KEY else None,
                disabled=bool(choice.conflict),
                on_click=run_action,
                args=[partial(take_choice, *arguments)],
            )
        html('<div class="draft-change">{}</div>', quoted(choice.quotes))
        if choice.reason:
            note(choice.reason)
        if choice.conflict:
            html('<div class="problem advice">{}</div>', choice.conflict)
        draw_problems(choice.problems)


def _draw_problems(proposal: Proposal) -> None:
    """Draw what could not be verified or was ignored, with a button that copies it for a chat."""
    if not (text := problems_as_text(proposal)):
        return
    with st.container(key="co-author-problems", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            heading("Problems")
            wants_copy = st.button(
                "Copy the problems", icon=":material/content_copy:", size="medium"
            )
        if wants_copy:
            copyable_text(text, at_once=True)
        draw_problems(proposal.problems)
        for ignored in proposal.ignored:
            note(f"Ignored, as it is outside the task. {ignored}")
