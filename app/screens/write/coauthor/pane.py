"""This module draws the Co-author pane: what can be asked of it, and what has come back."""

from functools import partial

import streamlit as st

from app.screens.write.coauthor import by_hand, hardening, proposal
from app.screens.write.coauthor.asking import (
    ICON,
    TASK_WORDS,
    ask,
    harden,
    task_for,
    typed_kind,
)
from app.screens.write.coauthor.working import dollars_in_words, draw_stop_button
from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action, watch_progress
from app.widgets.draft_changes import labelled
from app.widgets.stored_fields import stored_field
from app.widgets.text import html, note
from authoring.coauthor.hardening import DEFAULT_ROUNDS, MOST_ROUNDS, hardening_of
from authoring.coauthor.model import co_author, has_co_author, is_stand_in
from authoring.coauthor.proposals import missing_for, read_proposal
from authoring.coauthor.tasks import TaskKind
from authoring.jobs.definitions import HARDEN_QUESTION, PROPOSE
from authoring.jobs.jobs import JobProgress
from authoring.rules.text.words import pluralise

_BUTTONS: tuple[TaskKind, ...] = ("clues", "hops", "wording", "split")
_BUDGETS = sorted({1, 3, DEFAULT_ROUNDS, 10, MOST_ROUNDS})
_EXAMPLES = {
    "instruction": "use the obituary, and drop the school",
    "draft": "a few words on the subject of a new question",
}


def draw(screen: WriteScreen) -> None:
    context, state = screen.context, screen.state
    # Progress is read before results, or a job that ended in between would seem to have left none.
    proposing = context.jobs.progress(PROPOSE, context.actor, screen.view.id)
    looping = context.jobs.progress(HARDEN_QUESTION, context.actor, screen.view.id)
    waiting, run = read_proposal(*screen.arguments), hardening_of(*screen.arguments)
    is_due = looping.running or (run and run.is_awaited)
    if state.shows_hardening.get() is None and is_due and not waiting:
        state.shows_hardening.set(True)
    is_set_up = has_co_author(context.workspace)
    if is_set_up:
        _draw_requests(screen, is_proposing=proposing.running, is_hardening=looping.running)

    # One result is open at a time, so that a key can only mean what is on screen.
    with st.container(gap="xsmall"):
        if proposing.running:
            _draw_busy(screen, proposing)
        if run and state.shows_hardening.get():
            if waiting:
                _draw_switch(screen, "A proposal is waiting", to_hardening=False)
            hardening.draw(screen, run, looping)
        else:
            if proposing.problem and (state.asked.get() or not waiting):
                html('<div class="problem">{}</div>', proposing.problem)
            if waiting:
                proposal.draw(screen, waiting)
            elif is_set_up and not proposing.running:
                _draw_introduction(screen)
            if run:
                label = "Hardening is under way" if looping.running else "The last hardening"
                _draw_switch(screen, label, to_hardening=True)

    if not is_set_up:
        by_hand.draw(screen, is_only_way=True)
        return
    title, key = "Use a chat product instead", state.key("section by hand")
    if (fold := st.expander(title, key=key, type="compact", on_change="rerun")).open:
        with fold:
            by_hand.draw(screen, is_only_way=False)


def _draw_requests(screen: WriteScreen, *, is_proposing: bool, is_hardening: bool) -> None:
    """Draw the box for the author's own words, a button for each task, and who will do them."""
    state, kind = screen.state, typed_kind(screen)
    key = state.key("told")

    def send() -> None:
        run_action(lambda: ask(screen, task_for(screen, kind, st.session_state[key])), clear=(key,))

    with (
        st.form(state.key("tell"), border=False),
        st.container(horizontal=True, gap="xsmall", wrap=False),
    ):
        st.text_input(
            "Tell the co-author what to do",
            key=key,
            placeholder=f"Tell the co-author what to do: {_EXAMPLES[kind]}",
            label_visibility="collapsed",
            persist_state="session",
        )
        st.form_submit_button("Send", on_click=send)
    with st.container(horizontal=True, gap="xsmall"):
        for task in (task_for(screen, one) for one in _BUTTONS):
            missing = missing_for(task, screen.draft)
            st.button(
                TASK_WORDS[task.kind].button,
                key=f"ask for {task.kind}",
                disabled=is_proposing or bool(missing),
                width="stretch",
                on_click=run_action,
                args=[partial(ask, screen, task)],
            )
        st.button(
            "Harden",
            key="co-author-harden",
            icon=ICON,
            disabled=is_hardening or bool(missing_for(task_for(screen, "harden"), screen.draft)),
            on_click=run_action,
            args=[partial(harden, screen)],
        )
        stored_field(
            st.selectbox,
            "The most rounds of hardening",
            state.rounds.get(),
            state.rounds.set,
            key=state.key("most rounds"),
            options=_BUDGETS,
            format_func=lambda rounds: pluralise(rounds, "round"),
            label_visibility="collapsed",
            width=118,
        )
    _draw_who(screen)


def _draw_who(screen: WriteScreen) -> None:
    workspace = screen.context.workspace
    if is_stand_in(workspace):
        html(
            '<div class="note"><span class="tag warn">Stand-in</span> {}</div>',
            "Simple rules play the co-author in practice. It is no model, and costs nothing.",
        )
        return
    cap = workspace.settings.spending_cap
    limit = "" if cap is None else f" Each request stops at the spending cap, ${cap:,.2f}."
    note(f"Your co-author is {co_author(workspace).model}.{limit}")


def _draw_introduction(screen: WriteScreen) -> None:
    """Say what each button does or, if it is switched off, what it needs first."""
    lines = []
    for kind in (*_BUTTONS, "harden"):
        task, words = task_for(screen, kind), TASK_WORDS[kind]
        about = words.about
        if task.source_id:
            title = screen.draft.source(task.source_id).title[:60]
            about = about.replace("the open source", f"“{title}”")
        lines.append((words.button, missing_for(task, screen.draft) or about))
    with st.container(key="co-author-introduction", gap="xsmall"):
        html('<div class="card-title">{}</div>', "It proposes, and you decide")
        note("Every quote is checked against its source, and nothing changes until you take it.")
        html("{}", labelled(lines, "terms"))


def _draw_busy(screen: WriteScreen, progress: JobProgress) -> None:
    """Draw what the co-author is doing and has spent, and run the page again when it is done."""
    context, task = screen.context, screen.state.asked.get()
    doing = TASK_WORDS[task.kind if task else "instruction"].doing

    def is_running() -> bool:
        nonlocal progress
        progress = context.jobs.progress(PROPOSE, context.actor, screen.view.id)
        return progress.running

    def describe() -> str:
        spent = f" · {dollars_in_words(progress.spent)} so far" if progress.spent else ""
        return f"{doing}{spent}"

    with st.container(key="co-author-busy", gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            with st.container():
                watch_progress(is_running, describe)
            draw_stop_button(screen, PROPOSE)
        if task and task.details:
            note(f"“{task.details}”")
        note("You may go on working. Its proposal will wait here.")


def _draw_switch(screen: WriteScreen, label: str, *, to_hardening: bool) -> None:
    st.button(
        label,
        key="other result",
        type="tertiary",
        icon=":material/chevron_right:",
        on_click=partial(screen.state.shows_hardening.set, to_hardening),
    )
