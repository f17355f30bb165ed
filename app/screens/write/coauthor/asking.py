"""This module starts the co-author's work, and draws the buttons outside its pane that do so."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action
from app.widgets.text import note
from authoring.coauthor.model import has_co_author
from authoring.coauthor.proposals import missing_for
from authoring.coauthor.tasks import TaskKind, WritingTask
from authoring.errors import ConflictError
from authoring.jobs.definitions import HARDEN_QUESTION, PROPOSE
from authoring.questions.guidance import probe_advice
from authoring.rules.coauthor.rounds import latest_hardening
from authoring.rules.text.words import pluralise

ICON = ":material/auto_awesome:"


class TaskWords(NamedTuple):
    """What a kind of task is called: on its button, in a hint, while it runs, and as a result."""

    button: str
    about: str
    doing: str
    result: str


TASK_WORDS: dict[TaskKind, TaskWords] = {
    "clues": TaskWords(
        "Propose clues",
        "Finds broad clues in the open source, each with its quote.",
        "Reading the source for broad clues",
        "Proposed clues",
    ),
    "hops": TaskWords(
        "Propose hops",
        "Finds where the trail could lead next, and prefers sources beyond Wikipedia.",
        "Looking for next hops",
        "Proposed hops",
    ),
    "wording": TaskWords(
        "Word it",
        "Writes the question from its clues, in the set's language and style.",
        "Wording the question",
        "Proposed wording",
    ),
    "split": TaskWords(
        "Split it",
        "Splits a question that you pasted into clues, and finds their evidence.",
        "Splitting the question and finding evidence",
        "Proposed clues and evidence",
    ),
    "harden": TaskWords(
        "Harden",
        "Finds what gives the question away, makes one edit, and tests it again, round by round.",
        "Hardening the question",
        "Proposed edit",
    ),
    "instruction": TaskWords(
        "Do what I say",
        "Does what you type, and keeps the rest as it is.",
        "Working on it",
        "Proposed change",
    ),
    "draft": TaskWords(
        "Draft a question",
        "Writes a whole question, with its evidence, about a subject that you name.",
        "Drafting a question",
        "Proposed question",
    ),
}


def typed_kind(screen: WriteScreen) -> TaskKind:
    """Return what typed words are taken for: a subject while there is no question, or an order."""
    return "instruction" if screen.draft.question.strip() or screen.draft.clues else "draft"


def task_for(screen: WriteScreen, kind: TaskKind, details: str = "") -> WritingTask:
    """Return a task. Clues come from the source that was last open, or else from the newest."""
    saved = [source.id for source in screen.saved_sources]
    if kind != "clues" or not saved:
        return WritingTask(kind, details)
    place = screen.state.place.get()
    return WritingTask(
        kind, details, place.subject if place and place.subject in saved else saved[-1]
    )


def ask(screen: WriteScreen, task: WritingTask) -> None:
    """Hand a task to the co-author, and open the pane in which its proposal will appear."""
    context, state = screen.context, screen.state
    if context.jobs.progress(PROPOSE, context.actor, screen.view.id).running:
        state.open_co_author(hardening=False)
        raise ConflictError("The co-author is still on your last request. Wait, or stop it.")
    context.jobs.enqueue(PROPOSE, context.actor, screen.view.id, task)
    state.asked.set(task)
    state.open_co_author(hardening=False)


def harden(screen: WriteScreen) -> None:
    """Start the hardening loop unless it is running, and open the pane that shows it."""
    context, state = screen.context, screen.state
    if not context.jobs.progress(HARDEN_QUESTION, context.actor, screen.view.id).running:
        context.jobs.enqueue(HARDEN_QUESTION, context.actor, screen.view.id, state.rounds.get())
    state.open_co_author(hardening=True)


def draw_task_button(screen: WriteScreen, task: WritingTask, key: str) -> None:
    """Draw a quiet button for a task, if there is a co-author and the draft is ready for it."""
    if has_co_author(screen.context.workspace) and not missing_for(task, screen.draft):
        words = TASK_WORDS[task.kind]
        st.button(
            words.button,
            key=f"co-author-{key}",
            icon=ICON,
            type="tertiary",
            help=f"The co-author {words.about[0].lower()}{words.about[1:]}",
            on_click=run_action,
            args=[partial(ask, screen, task)],
        )


def offers_hardening(screen: WriteScreen, *, gives_away: bool) -> bool:
    """Tell whether there is a co-author, and a solve or a giveaway for it to work on."""
    gate = screen.view.gate
    is_solved = any(name in gate and gate[name].status == "failed" for name in ("models", "search"))
    can_harden = has_co_author(screen.context.workspace) and screen.view.stage != "retired"
    return can_harden and (is_solved or gives_away)


def draw_harden_button(screen: WriteScreen, key: str, *, is_primary: bool = False) -> None:
    """Draw Harden. If a result that was paid for has not been looked at, it shows that instead."""

    def harden_or_show() -> None:
        run = latest_hardening(screen.view.case, screen.context.actor.name)
        if run and run.is_awaited and run.start == screen.draft != run.draft:
            screen.state.open_co_author(hardening=True)
        else:
            harden(screen)

    st.button(
        "Harden",
        key=f"co-author-{key}",
        icon=ICON,
        type="primary" if is_primary else "secondary",
        help=f"{TASK_WORDS['harden'].about} {_budget_in_words(screen)}".replace("$", r"\$"),
        on_click=run_action,
        args=[harden_or_show],
    )


def draw_offer_to_harden(screen: WriteScreen) -> None:
    """Draw Harden with what it does and its budget, if the question gave way."""
    if offers_hardening(screen, gives_away=probe_advice(screen.view, screen.probes) is not None):
        with st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False):
            draw_harden_button(screen, "harden-check")
            note(f"{TASK_WORDS['harden'].about} {_budget_in_words(screen)}")


def _budget_in_words(screen: WriteScreen) -> str:
    rounds = pluralise(screen.state.rounds.get(), "round")
    cap = screen.context.workspace.settings.spending_cap
    return f"At most {rounds}." if cap is None else f"At most {rounds} or ${cap:,.2f}."
