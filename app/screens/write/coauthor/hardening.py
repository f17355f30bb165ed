"""This module draws a run of the hardening loop: its result, and each round as it happens."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from app.screens.write.coauthor.working import draw_stop_button, spending_in_words
from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action, watch_progress
from app.widgets.draft_changes import draw_changes, labelled, marked_in_brief
from app.widgets.text import html, note
from authoring.coauthor.hardening import hardening_of, leave_hardening, restore_round
from authoring.jobs.definitions import HARDEN_QUESTION
from authoring.jobs.jobs import JobProgress
from authoring.rules.coauthor.changes import changes_between
from authoring.rules.coauthor.rounds import START, Hardening, Round
from authoring.rules.text.words import pluralise
from schemas.hardening import HardeningOutcome, Weakness

_TITLES: dict[HardeningOutcome | None, str] = {
    "hard": "It held against every test",
    "too well known": "The subject is too well known",
    "not mended": "A flaw remains",
    "budget": "The rounds ran out",
    "inconclusive": "A test had no result",
    "stopped": "Hardening was stopped",
    None: "Hardening broke off",
}
_NOT_HUNTED = "This draft was not tested for a second answer."
_TONES = {"checking": "info", "kept": "good", "refused": "warn", "undone": "warn"}


def draw(screen: WriteScreen, run: Hardening, job: JobProgress) -> None:
    """Draw how the run is going or how it ended, and beneath that its rounds."""
    with st.container(key="co-author-hardening", gap="xsmall"):
        if job.running:
            _draw_progress(screen, run, job)
        else:
            _draw_result(screen, run, job.problem)
        for one in run.rounds:
            _draw_round(screen, run, one)
        if job.running and run.weakness and all(one.status != "checking" for one in run.rounds):
            _draw_coming_round(run, run.weakness)


def _draw_progress(screen: WriteScreen, run: Hardening, job: JobProgress) -> None:
    """Draw the budget and the cost so far, and run the page again when a round has news."""
    context, latest = screen.context, run

    def is_unchanged() -> bool:
        nonlocal latest, job
        job = context.jobs.progress(HARDEN_QUESTION, context.actor, screen.view.id)
        if not job.running:
            return False
        latest = hardening_of(*screen.arguments) or run
        return _news_of(latest) == _news_of(run)

    def describe() -> str:
        spent = spending_in_words(latest.spending.calls, latest.cost, job.spent)
        return f"{_activity(latest)} · {spent}"

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        with st.container():
            watch_progress(is_unchanged, describe)
        draw_stop_button(screen, HARDEN_QUESTION)
    note("Your question stays as it is until you take the result. You may go on working.")


def _news_of(run: Hardening) -> object:
    """Return what the rounds on screen depend on, which leaves out the running cost."""
    return run.run_id, [one.status for one in run.rounds], run.findings


def _activity(run: Hardening) -> str:
    if START not in run.findings:
        return "Looking for what gives way"
    last = run.rounds[-1] if run.rounds else None
    if last and (last.status == "checking" or (last.status == "kept" and not last.is_tested)):
        return f"Round {last.number} of {run.most_rounds}: testing the edit"
    if not run.weakness or len(run.rounds) >= run.most_rounds:
        return "Finishing"
    return f"Round {len(run.rounds) + 1} of {run.most_rounds}: writing an edit"


def _draw_result(screen: WriteScreen, run: Hardening, problem: str) -> None:
    """Draw how the run ended, and what taking its result would change."""
    has_result, is_taken = run.draft != run.start, screen.draft == run.draft
    can_be_taken = has_result and run.outcome == "hard"

    def leave() -> None:
        leave_hardening(*screen.arguments, run.run_id)
        screen.state.shows_hardening.set(False)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        taken = Markup(' <span class="tag info">taken</span>') if can_be_taken and is_taken else ""
        html('<div class="card-title">{}{}</div>', _TITLES[run.outcome], taken)
        if can_be_taken and not is_taken:
            _draw_take_button(screen, run)
        st.button(
            "Leave" if can_be_taken and not is_taken else "Close",
            key="leave hardening",
            shortcut="l",
            on_click=run_action,
            args=[leave],
        )
    if run.reason:
        note(run.reason)
    elif problem:
        html('<div class="problem">{}</div>', problem)
    if has_result and not run.holds(screen.draft):
        html(
            '<div class="problem advice">{}</div>',
            "You have changed the question since this began, and its drafts lack your changes. "
            "If you replace them, Undo brings them back.",
        )
    if can_be_taken:
        draw_changes(changes_between(run.start, run.draft))
    elif has_result:
        note("No draft passed every test, so there is none to take. You can restore a round.")
    used = f"{len(run.rounds)} of {pluralise(run.most_rounds, 'round')}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        way_on = " · Harden goes on from here." if run.outcome is None else ""
        note(f"{used} · {spending_in_words(run.spending.calls, run.cost)}{way_on}")
        if run.rounds and screen.draft != run.start:
            _draw_restore_button(screen, run, START, "Restore the start")


def _draw_take_button(screen: WriteScreen, run: Hardening) -> None:
    """Draw Take. If that would replace the author's own changes, it says so and has no key."""
    replaces = not run.holds(screen.draft)
    take = partial(restore_round, *screen.arguments, run.run_id, overwrite=replaces)
    st.button(
        "Replace my changes" if replaces else "Take",
        key=f"take {run.run_id} {replaces}",
        type="secondary" if replaces else "primary",
        shortcut=None if replaces else "t",
        on_click=run_action,
        args=[take, "Taken. Undo takes it back."],
    )


def _draw_restore_button(screen: WriteScreen, run: Hardening, number: int, label: str) -> None:
    replaces = not run.holds(screen.draft)
    restore = partial(restore_round, *screen.arguments, run.run_id, number, overwrite=replaces)
    is_unhunted = any(one.number == number and not one.was_hunted for one in run.rounds)
    st.button(
        f"{label} over my changes" if replaces else label,
        key=f"restore {run.run_id} {number} {replaces}",
        size="small",
        on_click=run_action,
        args=[restore, f"Restored. {_NOT_HUNTED if is_unhunted else ''} Undo takes it back."],
    )


def _draw_round(screen: WriteScreen, run: Hardening, one: Round) -> None:
    """Draw what gave way, the edit, and what happened then."""
    with st.container(key=f"round-{one.number}", gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            title = '<div><b>Round {}</b> <span class="tag {}">{}</span></div>'
            html(title, one.number, _TONES[one.status], one.status)
            if one.draft and one.draft != screen.draft:
                _draw_restore_button(screen, run, one.number, "Restore")
        changes = changes_between(one.before, one.draft) if one.draft else []
        edit = marked_in_brief(changes) or Markup("Nothing was changed.")
        if one.note:
            edit += Markup('<div class="note">“{}”</div>').format(one.note)
        happened = (one.then or one.why) if one.status == "kept" else one.why
        then = Markup("<div>{}</div>").format(happened or "It has not been tested yet.")
        for problem in one.problems:
            if problem not in happened:
                then += Markup('<div class="problem">{}</div>').format(problem)
        if one.draft and not one.was_hunted and (run.outcome or one.is_tested):
            then += Markup('<div class="note">{}</div>').format(_NOT_HUNTED)
        lines = {"Gave way": one.gave_way.text, "The edit": edit, "Then": then}
        html("{}", labelled(lines.items(), "brief"))


def _draw_coming_round(run: Hardening, weakness: Weakness) -> None:
    """Draw what gave way, while the co-author is still writing its edit."""
    if (number := len(run.rounds) + 1) <= run.most_rounds:
        with st.container(key=f"round-{number}", gap="xxsmall"):
            html('<div><b>Round {}</b> <span class="tag info">writing</span></div>', number)
            html("{}", labelled([("Gave way", weakness.text)], "brief"))
