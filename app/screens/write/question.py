"""This module draws the left side of Write: the question, its clues and what to do next."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import go_to_screen, switch_context
from app.screens.write.screen import WriteScreen
from app.screens.write.suggestions import draw_rewording
from app.widgets.actions import run_action, start_in_background, text_form, watch_progress
from app.widgets.candidates import count_cell, draw_summary, explain_bounds, live_funnel
from app.widgets.editor import editor
from app.widgets.lists import new_question_button
from app.widgets.practice import plays_every_role
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, html, note
from authoring.checks.one_model import try_one_member
from authoring.checks.progress import describe_check_progress
from authoring.inversion.funnel import Funnel
from authoring.inversion.problems import only_confirms
from authoring.jobs.definitions import CHECK_QUESTION
from authoring.people.permissions import Action
from authoring.practice.samples import SOLVER, VERIFIER
from authoring.questions.duplicates import warnings_for
from authoring.questions.editing import set_question_text
from authoring.questions.guidance import is_ready_for_solvers, next_step
from authoring.review.verification import submit
from authoring.rules.gate.evidence import CITE_THE_ANSWER, least_cited_part
from authoring.rules.gate.keys import digest
from authoring.rules.gate.models import tries_left
from authoring.rules.trail.clues import (
    add_sentence,
    add_step,
    change_clue,
    far_end,
    remove_clue,
    reword_clue,
)
from authoring.rules.trail.patterns import uncounted_clues
from schemas.draft import Draft
from schemas.sources import THE_ANSWER
from schemas.trail import Clue

_REWORD_LABEL = "The clue in your own words. Its citations stay."


def draw(screen: WriteScreen) -> None:
    draft = screen.draft
    findings = (*screen.view.gate["wording"].findings, *warnings_for(*screen.arguments, draft))

    def tie(words: str, clue: str) -> None:
        """Tie the selected words to the clue with this id, or to a new clue if it is empty."""
        if clue:
            run_action(screen.edit_callback(change_clue, clue, stretch=words))
        else:
            run_action(screen.edit_callback(add_sentence, words, draft.answer_node))

    key = f"question-{screen.view.id}-{digest(screen.context.actor.name)[:8]}"
    editor(
        key,
        draft,
        findings,
        lambda *typed: run_action(partial(set_question_text, *screen.arguments, *typed)),
        tie,
    )
    with st.container(gap="xxsmall"):
        # A blocking finding that two people have dismissed is left out.
        shown = (finding for finding in findings if finding.blocks_release or not finding.blocking)
        for message, blocks in {
            finding.message: finding.blocks_release for finding in shown
        }.items():
            html('<div class="problem {}">{}</div>', "" if blocks else "advice", message)
        draw_rewording(screen)
    # The summary is drawn first, because the clues above it need its counts.
    clues, adding, summary = st.container(), st.container(), st.container()
    with summary, st.container(gap="xxsmall"):
        if counts := live_funnel(screen.context, screen.view):
            draw_summary(screen.context, screen.view, *counts)
    with clues:
        _draw_clues(screen, counts[0] if counts else None)
    with adding:
        _draw_clue_form(screen)
    _draw_next_step(screen)


def _draw_clues(screen: WriteScreen, counts: Funnel | None) -> None:
    """Draw the table of clues with their counts, and below it any rewording or undo in progress."""
    draft, steps = screen.draft, counts.steps if counts else {}
    scale = [step.alone for step in steps.values()]
    rows, uncounted = [], uncounted_clues(draft)
    for number, clue in enumerate(draft.clues, 1):
        if step := steps.get(clue.id):
            cells = [count_cell(count, scale) for count in (step.alone, step.so_far, step.without)]
        else:
            cells = [Cell("not counted" if counts else "…"), Cell(""), Cell("")]
        actions: dict[str, Callable[[], object]] = {}
        if clue.links:
            actions["Blur"] = partial(screen.state.open_blur_choices, far_end(draft, clue).id)
        else:
            actions["Reword"] = partial(_start_rewording, screen, clue)
        cited = _cited_cell(screen, clue)
        if cited.tone == "warn":
            actions["Cite"] = partial(_find_evidence, screen, clue)
        actions["Remove"] = partial(screen.remove, remove_clue, clue.id)
        remarks = [
            "only confirms the answer"
            if counts and step and only_confirms(counts, clue.id)
            else "",
            "narrower than counted" if draft.is_narrower(clue) else "",
            "only partly counted" if step and clue.id in uncounted else "",
        ]
        rows.append(
            Row(
                clue.text,
                "; ".join(filter(None, remarks)),
                str(number),
                [*cells, cited],
                actions,
                id=clue.id,
            )
        )
    table("Clues", rows, ["Clue", "Alone", "Left", "Without", "Cited"])
    if steps:
        shown = (
            count for step in steps.values() for count in (step.alone, step.so_far, step.without)
        )
        columns = "How many fit: this clue alone, the clues down to it, and all the clues but it."
        note(f"{columns} {explain_bounds(shown)}")
    clue_id = screen.state.clue_being_reworded.get()
    if any(clue.id == clue_id for clue in draft.clues):

        def reword(text: str) -> None:
            screen.apply(reword_clue, clue_id, text)
            screen.state.clue_being_reworded.set(None)

        text_form(screen.state.key("reword"), "Keep these words", {_REWORD_LABEL: ""}, reword)
    if (removal := screen.state.last_removal.get()) and removal.after == draft:
        undo = screen.edit_callback(lambda _: removal.before)
        st.button(
            "Undo the removal",
            icon=":material/undo:",
            size="medium",
            on_click=run_action,
            args=[undo],
        )


def _start_rewording(screen: WriteScreen, clue: Clue) -> None:
    """Open the form that rewords a clue, filled in with the clue's present text."""
    screen.state.clue_being_reworded.set(clue.id)
    st.session_state[f"{screen.state.key('reword')} {_REWORD_LABEL}"] = clue.text


def _cited_cell(screen: WriteScreen, clue: Clue) -> Cell:
    """Return the cell that says whether a clue is cited from as many publishers as it must be."""
    if not clue.needs_citing:
        return Cell("step", "")
    publishers, _ = least_cited_part(screen.view.case, clue)
    needed = screen.view.set.protocol.publishers or 1
    if publishers >= needed:
        return Cell("yes", "good")
    return Cell(f"{publishers} of {needed}" if publishers else "no", "warn")


def _find_evidence(screen: WriteScreen, clue: Clue) -> None:
    """Open the Sources tab, to cite the link or sentence of this clue with the fewest publishers.

    If the open source is already cited for it, that source is closed, since another is needed.
    """
    publishers, part = least_cited_part(screen.view.case, clue)
    screen.state.open_sources_for(part)
    cited_sources = {citation.source for citation in screen.draft.citations_of(part)}
    if publishers and screen.state.open_source_id.get() in cited_sources:
        screen.state.open_source_id.set(None)


def _draw_clue_form(screen: WriteScreen) -> None:
    key = screen.state.key("clue")

    def add(edit: Callable[..., Draft], *arguments: str | None) -> None:
        run_action(screen.edit_callback(edit, st.session_state[key], *arguments), clear=(key,))

    with st.form("clue", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input(
            "A clue in your own words",
            key=key,
            placeholder="A clue in your own words",
            label_visibility="collapsed",
            persist_state="session",
        )
        sentence = [add_sentence, screen.draft.answer_node]
        st.form_submit_button("Add sentence", on_click=add, args=sentence)
        st.form_submit_button(
            "Add worked step",
            on_click=add,
            args=[add_step],
            help="Something that the solver works out, such as a year. It needs no citation.",
        )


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


def _draw_next_step(screen: WriteScreen) -> None:
    """Draw the advice on what to do next, the buttons that do it, and the checks' progress."""
    view, context = screen.view, screen.context
    advice = next_step(view)
    progress = screen.checks

    def run_checks() -> None:
        context.jobs.enqueue(CHECK_QUESTION, context.actor, view.id)
        screen.state.step_to_open.set("Check")

    with st.container(border=True, gap="xsmall"):
        html("<div><b>Next:</b> {}</div>", advice.text)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.button(
                "Run checks",
                type="primary" if advice.action == "check" else "secondary",
                disabled=progress.running or not view.gate["wording"].allows_release,
                on_click=run_action,
                args=[run_checks],
            )
            models_result = view.gate.get("models")
            if models_result and models_result.status in ("not_run", "stale"):
                _draw_try_one_model(screen)
            if view.draft.anchor and not view.draft.video and not view.draft.clues:
                st.button("Suggest a question", on_click=screen.state.open_suggestions)
            elif advice.text == CITE_THE_ANSWER:
                cite_answer = partial(screen.state.open_sources_for, THE_ANSWER)
                st.button("Cite the answer", type="primary", on_click=cite_answer)
            elif advice.action == "submit":
                send = partial(submit, *screen.arguments)
                st.button(
                    "Send to review", type="primary", on_click=run_action, args=[send, "Sent."]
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
                cleared = sum(result.allows_release for result in view.gate.values())
                drafted = "Machine-drafted · " if view.draft.machine_drafted else ""
                note(f"{drafted}{cleared} of {len(view.gate)} checks met")
        if progress.running:
            describe_progress = partial(describe_check_progress, *screen.arguments)
            watch_progress(
                lambda: context.jobs.progress(CHECK_QUESTION, context.actor, view.id).running,
                lambda: f"Checking: {describe_progress()}",
            )
        elif progress.problem:
            html('<div class="problem">{}</div>', progress.problem)
