"""This module draws the advice on what to do next with a question, and the buttons that do it."""

from functools import partial
from typing import Literal

import streamlit as st

from app.context import go_to_screen, switch_context
from app.screens.write import probes
from app.screens.write.coauthor import news
from app.screens.write.coauthor.asking import draw_harden_button, offers_hardening
from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action, start_in_background, watch_progress
from app.widgets.lists import new_question_button
from app.widgets.practice import plays_every_role
from app.widgets.text import escape_markdown, html, note
from authoring.checks.one_model import try_one_member
from authoring.checks.progress import describe_check_progress
from authoring.jobs.definitions import CHECK_QUESTION
from authoring.people.permissions import Action
from authoring.practice.samples import SOLVER, VERIFIER
from authoring.questions.guidance import (
    WAIT_FOR_OTHERS,
    is_ready_for_solvers,
    next_step,
    probe_advice,
)
from authoring.review.verification import submit
from authoring.rules.gate.models import tries_left
from schemas.draft import Draft
from schemas.sets import OTHER_TOPIC


def _draw_try_one_model(screen: WriteScreen) -> None:
    """Draw a button that asks one model now, if the wording passes and a model has tries left."""
    case = screen.view.case
    if screen.view.gate["wording"].allows_release and (
        due := [member for member in case.panel if tries_left(case, member)]
    ):
        work = partial(try_one_member, *screen.arguments, due[0])
        st.button(
            "Try one model",
            on_click=start_in_background,
            args=[
                f"Asking {due[0].label}…",
                work,
                lambda _: screen.state.open_model_replies(),
            ],
            help=escape_markdown(
                f"Asks {due[0].label} now. If it solves the question, you must reword it."
            ),
        )


def _draw_topics(screen: WriteScreen) -> None:
    """Draw a button for each of the set's topics."""
    with st.container(horizontal=True, gap="xxsmall"):
        for topic in screen.view.set.topics:
            if topic != OTHER_TOPIC:
                st.button(
                    escape_markdown(topic),
                    key=f"choose topic {topic}",
                    size="small",
                    on_click=run_action,
                    args=[screen.edit_callback(Draft.but, topic=topic)],
                )


def _draw_broaden(screen: WriteScreen, numbers: tuple[int, ...], *, is_primary: bool) -> None:
    """Draw a button for each of the clues, of which the probes advise broadening one."""
    for number in numbers:
        st.button(
            f"Broaden clue {number}",
            type="primary" if is_primary and len(numbers) == 1 else "secondary",
            on_click=partial(screen.open_to_broaden, screen.draft.clues[number - 1]),
        )


def _next_words(screen: WriteScreen, advice: str) -> str:
    """Return the advice, unless the co-author is starting the question or nobody else will come."""
    if not (screen.draft.clues or screen.draft.question.strip()):
        return news.next_task(screen) or advice
    if plays_every_role(screen.context):
        return advice.replace(WAIT_FOR_OTHERS, "In practice, you play the reviewers too.")
    return advice


def draw(screen: WriteScreen) -> None:
    """Draw the advice on what to do next, the buttons that do it, and the checks' progress."""
    view, context = screen.view, screen.context
    advice = next_step(view)
    # A weak point that the probes found comes before the usual task, whose button then steps back.
    weak = probe_advice(view, screen.probes)
    hardens = offers_hardening(screen, gives_away=weak is not None)
    usual: Literal["primary", "secondary"] = "secondary" if weak or hardens else "primary"
    progress = screen.checks

    def run_checks() -> None:
        context.jobs.enqueue(CHECK_QUESTION, context.actor, view.id)
        screen.state.step.set("Check")

    with st.container(border=True, gap="xsmall"):
        html("<div><b>Next:</b> {}</div>", _next_words(screen, (weak or advice).text))
        if advice.action == "topic":
            _draw_topics(screen)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if hardens:
                is_open = screen.state.step.get() == "Co-author"
                draw_harden_button(screen, "harden-next", is_primary=not is_open)
            _draw_broaden(screen, weak.broaden if weak else (), is_primary=not hardens)
            probes.draw_button(screen)
            st.button(
                "Run checks",
                type=usual if advice.action == "check" else "secondary",
                disabled=progress.running or not view.gate["wording"].allows_release,
                on_click=run_action,
                args=[run_checks],
            )
            models_result = view.gate.get("models")
            if models_result and models_result.status in ("not_run", "stale"):
                _draw_try_one_model(screen)
            anchor = None if view.draft.video else view.draft.anchor_node
            if anchor and anchor.item and not view.draft.clues:
                st.button("Suggest a question", on_click=screen.state.open_suggestions)
            elif advice.step == "Evidence" and view.draft.clues and screen.uncited:
                st.button(
                    f"Cite {screen.label_of(screen.uncited[0])}",
                    type=usual,
                    on_click=partial(screen.state.open_clue, screen.uncited[0]),
                )
            elif advice.action in ("submit", "topic"):
                st.button(
                    "Send to review",
                    type=usual if advice.action == "submit" else "secondary",
                    on_click=run_action,
                    args=[partial(submit, *screen.arguments), "Sent."],
                )
            elif view.stage == "ready" and not view.unsaved and Action.LEAD in view.may:
                st.button("Go to Release", type="primary", on_click=go_to_screen, args=["release"])
            elif view.stage == "in_review" and plays_every_role(context):
                is_ready = is_ready_for_solvers(view)
                person, page = (SOLVER, "solve") if is_ready else (VERIFIER, "verify")
                switch_person = partial(switch_context, page, person=person.name, q=view.id)
                st.button(f"Go on as the {person.name}", type="primary", on_click=switch_person)
            if view.stage in ("in_review", "ready") and not view.unsaved:
                new_question_button(context, "Write another", primary=False)
            st.space("stretch")
            with st.container(width="content"):
                statuses = [result.status for result in view.gate.values()]
                drafted = "Machine-drafted · " if view.draft.machine_drafted else ""
                waived = f", {statuses.count('waived')} waived" if "waived" in statuses else ""
                note(f"{drafted}{statuses.count('passed')} of {len(statuses)} checks met{waived}")
        news.draw(screen)
        probes.draw_progress(screen)
        if progress.running:
            describe_progress = partial(describe_check_progress, *screen.arguments)
            watch_progress(
                lambda: context.jobs.progress(CHECK_QUESTION, context.actor, view.id).running,
                lambda: f"Checking: {describe_progress()}",
            )
        elif progress.problem:
            html('<div class="problem">{}</div>', progress.problem)
