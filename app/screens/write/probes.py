"""This module draws the probes on Write: their button, their results, and the form for pasting."""

from functools import partial

import streamlit as st

from app.screens.write.screen import WriteScreen
from app.widgets.actions import run_action, text_form, watch_progress
from app.widgets.answers import draw_whole_reply
from app.widgets.copy import copyable_text
from app.widgets.text import html, note
from app.widgets.trail_list import Tag
from authoring.checks.probes import cost_in_words, paste_probe_reply
from authoring.jobs.definitions import PROBE_QUESTION
from authoring.rules.probes.advice import remark_on, result_in_words, subject_in_words
from authoring.rules.probes.results import ProbeResult, calls_to_make
from authoring.solving.solver import prompt_for
from schemas.records import ProbeReply

_ABOUT = (
    "Asks a model about each clue, node and link, from memory, to find what gives the question "
    "away. Probes only advise, and count as no try."
)
_PREFIXES = {"node": "all its clues: ", "link": "link: ", "evidence": "evidence: "}
_TONES = {
    "questions": {"named": "bad", "listed": "warn", "not named": "good"},
    "link": {"named": "warn", "listed": "warn", "not named": "good"},
    "evidence": {"named": "good", "listed": "warn", "not named": "warn"},
}
_BRIEFLY = {"named": "gives it away", "listed": "among its guesses"}


def draw_button(screen: WriteScreen) -> None:
    """Draw the button that asks the probes that are due, or else opens them to be asked by hand."""
    case, context = screen.view.case, screen.context
    if screen.view.stage == "retired" or not any(result.is_due for result in screen.probes):
        return
    if not calls_to_make(case, screen.probes):
        st.button("Probe by hand", on_click=screen.state.open_probes, help=_ABOUT)
        return
    cost = cost_in_words(context.workspace, case, screen.probes).replace("$", r"\$")
    start = partial(context.jobs.enqueue, PROBE_QUESTION, context.actor, screen.view.id)
    st.button(
        f"Probe ({cost})",
        key="probe",
        disabled=screen.probing.running,
        on_click=run_action,
        args=[start],
        help=_ABOUT,
    )


def draw_progress(screen: WriteScreen) -> None:
    """Draw a spinner while the probes are asked, and afterwards the reason if some failed."""
    context = screen.context
    if screen.probing.running:
        progress = partial(context.jobs.progress, PROBE_QUESTION, context.actor, screen.view.id)
        watch_progress(lambda: progress().running, "Probing. You can go on writing.")
    elif any(result.is_due for result in screen.probes):
        failures = (result.reason for result in screen.probes if result.outcome == "unknown")
        if problem := screen.probing.problem or next(failures, ""):
            html('<div class="problem advice">Some probes have no result. {}</div>', problem)


def tags_beside(screen: WriteScreen, clue_id: str) -> list[Tag]:
    """Return the result of a clue's own probe, in words few enough for the clue's line."""
    return [
        _tag(result, _BRIEFLY.get(result.outcome) or result_in_words(result))
        for result in _results_for(screen, clue_id)
        if result.probe.kind == "clue"
    ]


def findings_for(screen: WriteScreen, part: str) -> list[Tag]:
    """Return the results that go beneath the row of a clue or node: all but a clue's own."""
    tags = []
    for result in _results_for(screen, part):
        probe, words = result.probe, result_in_words(result)
        if probe.kind == "clue":
            continue
        if result.outcome == "skipped":
            words += f". {result.reason}"
        says_its_kind = result.is_answered and not probe.seeks_giveaway
        tags.append(_tag(result, words if says_its_kind else _PREFIXES[probe.kind] + words))
    return tags


def _results_for(screen: WriteScreen, part: str) -> list[ProbeResult]:
    """List the results that belong to a clue or node. Before any probe, there are none."""
    if not screen.view.case.bodies(ProbeReply):
        return []
    return [result for result in _distinct(screen) if result.probe.part == part]


def _tag(result: ProbeResult, text: str) -> Tag:
    """Return a result's tag, which says the rest when it is pointed at."""
    probe = result.probe
    tone = _TONES.get(probe.kind, _TONES["questions"]).get(result.outcome, "")
    if tone == "good" and probe.is_masked and probe.kind != "evidence":
        tone = "warn"  # The model missed it without a name that a solver would be given.
    hint = f"{subject_in_words(result)}: {result_in_words(result)}. {remark_on(result)}"
    return Tag(text, tone, hint.strip())


def draw_section(screen: WriteScreen) -> None:
    """Draw one probe's prompt with its reply, and a form to paste the reply of a chat product."""
    if not (results := _distinct(screen)):
        note("There is nothing to probe until the question has an answer and a clue.")
        return
    labels = [f"{subject_in_words(result)}: {result_in_words(result)}" for result in results]
    first_due = next((number for number, result in enumerate(results) if result.is_due), 0)
    # The box has no key, so that it moves on to the next probe that is due once a label changes.
    result = results[st.selectbox("Probe", range(len(results)), first_due, labels.__getitem__)]
    if remark := remark_on(result):
        note(remark)
    if result.reply and result.reply.text:
        note(f"{result.reply.solver.label} replied:")
        draw_whole_reply(result.reply.text, result.probe.asked.names if result.probe.asked else ())
    if not (prompt := result.probe.prompt):
        return
    if result.is_due:
        shows = " It shows part of your trail." if result.probe.content == "answers" else ""
        note(f"Give this to a chat product in a new chat, with search and memory off.{shows}")
    copyable_text(prompt_for(prompt))
    if result.is_due:
        key = screen.state.key("probe product")
        st.text_input("Chat product", key=key, persist_state="session")

        def record(text: str) -> None:
            paste_probe_reply(*screen.arguments, prompt, st.session_state[key], text)

        field = "Its whole reply"
        text_form(screen.state.key("probe reply"), "Record", {field: ""}, record, long=field)


def _distinct(screen: WriteScreen) -> list[ProbeResult]:
    """List the results, leaving out each one that only repeats the prompt of a clue."""
    of_clues = {result.probe.prompt for result in screen.probes if result.probe.kind == "clue"}
    return [
        result
        for result in screen.probes
        if result.probe.kind == "clue" or result.probe.prompt not in of_clues - {""}
    ]
