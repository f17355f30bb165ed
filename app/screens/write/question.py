"""The side that stays in view: the question, its clues and funnel, and what to do next."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.desk import choose, go
from app.screens.write.sheet import Sheet
from app.screens.write.suggestions import draw_rewording
from app.widgets.actions import act, ask, start, watch
from app.widgets.candidates import count_cell, draw_summary, explain_bounds, live_funnel
from app.widgets.editor import editor
from app.widgets.lists import new_question_button
from app.widgets.practice import plays_every_role
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, md, note
from authoring.checks.one_model import try_one
from authoring.checks.progress import work_done
from authoring.inversion.funnel import Funnel
from authoring.inversion.problems import confirms
from authoring.jobs.definitions import CHECK_QUESTION
from authoring.people.permissions import Action
from authoring.practice.samples import SOLVER, VERIFIER
from authoring.questions.duplicates import warnings_for
from authoring.questions.editing import retype
from authoring.questions.guidance import is_ready_for_solvers, next_step
from authoring.review.verification import submit
from authoring.rules.gate.evidence import least_cited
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
from authoring.rules.trail.patterns import not_counted
from schemas.draft import Draft
from schemas.trail import Clue

_NEW_WORDS = "The clue in your own words. Its citations stay."


def draw(sheet: Sheet) -> None:
    draft = sheet.draft
    findings = (*sheet.view.gate["wording"].findings, *warnings_for(*sheet.who, draft))

    def tie(words: str, clue: str) -> None:
        if clue:
            act(sheet.edit(change_clue, clue, stretch=words))
        else:
            act(sheet.edit(add_sentence, words, draft.answer_node))

    key = f"question-{sheet.view.id}-{digest(sheet.desk.actor.name)[:8]}"
    editor(key, draft, findings, lambda *typed: act(partial(retype, *sheet.who, *typed)), tie)
    with st.container(gap="xxsmall"):
        for message, blocks in {
            f.message: f.stands for f in findings if f.stands or not f.blocking
        }.items():
            html('<div class="problem {}">{}</div>', "" if blocks else "advice", message)
        draw_rewording(sheet)
    clues, adding, summary = st.container(), st.container(), st.container()
    with summary, st.container(gap="xxsmall"):
        if counts := live_funnel(sheet.desk, sheet.view):
            draw_summary(sheet.desk, sheet.view, *counts)
    with clues:
        _clues(sheet, counts[0] if counts else None)
    with adding:
        _add_clue(sheet)
    _next(sheet)


def _clues(sheet: Sheet, counts: Funnel | None) -> None:
    draft, steps = sheet.draft, counts.steps if counts else {}
    scale = [step.alone for step in steps.values()]
    rows, uncounted = [], not_counted(draft)
    for number, clue in enumerate(draft.clues, 1):
        if step := steps.get(clue.id):
            cells = [count_cell(count, scale) for count in (step.alone, step.so_far, step.without)]
        else:
            cells = [Cell("not counted" if counts else "…"), Cell(""), Cell("")]
        actions: dict[str, Callable[[], object]] = {}
        if clue.links:
            actions["Blur"] = partial(sheet.state.open_blur_choices, far_end(draft, clue).id)
        else:
            actions["Reword"] = partial(_start_rewording, sheet, clue)
        cited = _cited(sheet, clue)
        if cited.tone == "warn":
            actions["Cite"] = partial(_find_evidence, sheet, clue)
        actions["Remove"] = partial(sheet.remove, remove_clue, clue.id)
        remarks = [
            "only confirms the answer" if counts and step and confirms(counts, clue.id) else "",
            "narrower than counted" * draft.is_narrower(clue),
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
        shown = (one for step in steps.values() for one in (step.alone, step.so_far, step.without))
        columns = "How many fit: this clue alone, the clues down to it, and all the clues but it."
        note(f"{columns} {explain_bounds(shown)}")
    clue_id = sheet.state.clue_being_reworded.get()
    if any(clue.id == clue_id for clue in draft.clues):

        def reword(text: str) -> None:
            sheet.apply(reword_clue, clue_id, text)
            sheet.state.clue_being_reworded.set(None)

        ask(sheet.state.key("reword"), "Keep these words", {_NEW_WORDS: ""}, reword)
    if (removal := sheet.state.last_removal.get()) and removal.after == draft:
        undo = sheet.edit(lambda _: removal.before)
        st.button(
            "Undo the removal", icon=":material/undo:", size="medium", on_click=act, args=[undo]
        )


def _start_rewording(sheet: Sheet, clue: Clue) -> None:
    sheet.state.clue_being_reworded.set(clue.id)
    st.session_state[f"{sheet.state.key('reword')} {_NEW_WORDS}"] = clue.text


def _cited(sheet: Sheet, clue: Clue) -> Cell:
    if not clue.needs_citing:
        return Cell("step", "")
    have, needed = least_cited(sheet.view.case, clue)[0], sheet.view.set.protocol.publishers or 1
    if have >= needed:
        return Cell("yes", "good")
    return Cell(f"{have} of {needed}" if have else "no", "warn")


def _find_evidence(sheet: Sheet, clue: Clue) -> None:
    have, part = least_cited(sheet.view.case, clue)
    sheet.state.open_sources_for(part)
    cited_sources = {citation.source for citation in sheet.draft.citations_of(part)}
    if have and sheet.state.open_source_id.get() in cited_sources:
        sheet.state.open_source_id.set(None)


def _add_clue(sheet: Sheet) -> None:
    key = sheet.state.key("clue")

    def add(edit: Callable[..., Draft], *more: str | None) -> None:
        act(sheet.edit(edit, st.session_state[key], *more), clear=(key,))

    with st.form("clue", border=False), st.container(horizontal=True, gap="xsmall"):
        st.text_input(
            "A clue in your own words",
            key=key,
            placeholder="A clue in your own words",
            label_visibility="collapsed",
            persist_state="session",
        )
        sentence = [add_sentence, sheet.draft.answer_node]
        st.form_submit_button("Add sentence", on_click=add, args=sentence)
        st.form_submit_button(
            "Add worked step",
            on_click=add,
            args=[add_step],
            help="Something that the solver works out, such as a year. It needs no citation.",
        )


def _try_one(sheet: Sheet) -> None:
    case = sheet.view.case
    if sheet.view.gate["wording"].clears and (
        due := [m for m in case.panel if tries_left(case, m)]
    ):
        work = partial(try_one, *sheet.who, due[0])
        st.button(
            "Try one model",
            on_click=start,
            args=[
                f"Asking {due[0].label}…",
                work,
                lambda _: sheet.state.open_model_replies(),
            ],
            help=md(f"Asks {due[0].label} now. If it solves the question, you must reword it."),
        )


def _next(sheet: Sheet) -> None:
    view, desk = sheet.view, sheet.desk
    advice = next_step(view)
    progress = sheet.checks

    def run() -> None:
        desk.jobs.enqueue(CHECK_QUESTION, desk.actor, view.id)
        sheet.state.step_to_open.set("Check")

    with st.container(border=True, gap="xsmall"):
        html("<div><b>Next:</b> {}</div>", advice.text)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.button(
                "Run checks",
                type="primary" if advice.action == "check" else "secondary",
                disabled=progress.running or not view.gate["wording"].clears,
                on_click=act,
                args=[run],
            )
            if (untried := view.gate.get("models")) and untried.status in ("not_run", "stale"):
                _try_one(sheet)
            if view.draft.anchor and not view.draft.video and not view.draft.clues:
                st.button("Suggest a question", on_click=sheet.state.open_suggestions)
            elif advice.action == "submit":
                send = partial(submit, *sheet.who)
                st.button("Send to review", type="primary", on_click=act, args=[send, "Sent."])
            elif view.stage == "ready" and not view.unsaved and Action.LEAD in view.may:
                st.button("Go to Release", type="primary", on_click=go, args=["release"])
            elif view.stage == "in_review" and plays_every_role(desk):
                is_ready = is_ready_for_solvers(view)
                person, page = (SOLVER, "solve") if is_ready else (VERIFIER, "verify")
                switch = partial(choose, page, person=person.name, q=view.id)
                st.button(f"Go on as the {person.name}", type="primary", on_click=switch)
            if view.stage in ("in_review", "ready") and not view.unsaved:
                new_question_button(desk, "Write another", primary=False)
            st.space("stretch")
            with st.container(width="content"):
                cleared = sum(result.clears for result in view.gate.values())
                drafted = "Machine-drafted · " * view.draft.machine_drafted
                note(f"{drafted}{cleared} of {len(view.gate)} checks met")
        if progress.running:
            doing = partial(work_done, *sheet.who)
            watch(
                lambda: desk.jobs.progress(CHECK_QUESTION, desk.actor, view.id).running,
                lambda: f"Checking: {doing()}",
            )
        elif progress.problem:
            html('<div class="problem">{}</div>', progress.problem)
