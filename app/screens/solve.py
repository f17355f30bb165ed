"""The Solve screen, where a person attempts a question against the clock.

Nothing in this module is given the question's answer.
"""

import threading
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen, switch_context
from app.screens import practice_search
from app.screens.studies import draw_grading, draw_verdicts, limit_in_words
from app.widgets.actions import load_in_background, run_action, show_success
from app.widgets.player import draw_player
from app.widgets.practice import plays_every_role
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.errors import BacktrailError
from authoring.people.permissions import OWNER, Action
from authoring.practice.samples import SOLVER
from authoring.review.blind import (
    AttemptOffer,
    AttemptOutcome,
    Puzzle,
    current_puzzle,
    finish,
    judge_attempt,
    next_puzzle,
    offers,
    puzzle_video,
)
from authoring.review.solver_queue import short_of_people
from authoring.review.study_grading import study_verdicts
from authoring.rules.text.words import pluralise

_SUBMIT_AND_NEXT = "Submit and start the next"
_ENDINGS: dict[str, AttemptOutcome] = {
    "Submit": "answered",
    _SUBMIT_AND_NEXT: "answered",
    "Give up": "gave_up",
    "Skip: I know it already": "skipped",
}
_ANSWER_NOT_SHOWN = "You are not told the answer, so that you can try a new wording."
_MAX_ROWS = 20


def draw(context: PageContext) -> None:
    st.title("Solve")
    puzzle = current_puzzle(context.workspace, context.actor)
    with practice_search.beside(context, puzzle) or st.container(width=820):
        if puzzle:
            _draw_attempt(context, puzzle)
        else:
            _draw_between_attempts(context)


def _draw_between_attempts(context: PageContext) -> None:
    """Draw the screen while no clock is running: how the last attempt ended, and what waits."""
    practice, ended = plays_every_role(context), st.session_state.get("ended")
    if ended:
        st.info(f"{ended} {_ANSWER_NOT_SHOWN}")
    elif "last study" in st.session_state:
        st.warning("That attempt is over: it was left too long, reworded, or ended in another tab.")
    waiting = offers(context.workspace, context.actor, context.set.name)
    waiting.sort(key=lambda offer: offer.study != st.session_state.get("last study"))
    for offer in waiting:
        _draw_offer(context, offer, first=offer is waiting[0])
    if waiting:
        note(f"{_rules_text(context)} The clock runs on if you leave.")
    else:
        st.info("Nothing is waiting for you. You get only verified questions that are new to you.")
    if practice and context.actor != SOLVER:
        st.button(
            "Go on as the solver", on_click=partial(switch_context, "solve", person=SOLVER.name)
        )
    elif practice and ended:
        st.button(
            "Go on to the release", on_click=partial(switch_context, "release", person=OWNER.name)
        )
    draw_grading(context)
    if context.may(Action.VERIFY) and (
        verdicts := study_verdicts(context.workspace, context.actor, context.set.name)
    ):
        with st.expander("Verdicts in studies, on questions whose answer you have seen"):
            draw_verdicts(context, "studies", verdicts)
    if context.may(Action.LEAD):
        _draw_shortages(context)


def _rules_text(context: PageContext) -> str:
    if context.workspace.settings.practice:
        return "No search engine knows this invented world, so you get one of its own."
    return "Search engines yes, AI no."


def _draw_offer(context: PageContext, offer: AttemptOffer, *, first: bool) -> None:
    """Draw one queue of waiting questions, the set's own or a study's, with a button to start."""
    wanted = st.query_params.get("q")

    def start() -> None:
        if not next_puzzle(context.workspace, context.actor, context.set.name, wanted, offer.study):
            st.toast("Somebody else has just taken the last place.")

    goes_on = st.session_state.get("last study") == offer.study
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        html(
            "<b>{}</b><br>{}, with {}.",
            f"A study of release {offer.release}" if offer.study else "Waiting for you",
            pluralise(offer.waiting, "question"),
            limit_in_words(offer.minutes) + (" for each" if offer.minutes else ""),
        )
        st.button(
            "Next question" if goes_on else "Start the clock",
            key=f"start {offer.study}",
            type="primary" if first else "secondary",
            shortcut="N" if goes_on else None,
            on_click=run_action,
            args=[start],
        )


def _draw_shortages(context: PageContext) -> None:
    """List the questions that need more blind attempts than there are people left to make them."""
    if not (short := short_of_people(context.workspace, context.actor, context.set.name)):
        return
    heading(f"Too few people left for {pluralise(len(short), 'question')}")
    note("The others have seen the answer or had their try. Add people in Settings.")
    rows = [
        Row(
            f"By {shortage.author}",
            f"In the study of release {shortage.release}" if shortage.release else "",
            shortage.id,
            [Cell(f"needs {shortage.needs} more"), Cell(f"{shortage.left} left", "warn")],
            {"Open": partial(go_to_screen, "write", q=shortage.id)},
            id=str(number) + shortage.id,
        )
        for number, shortage in enumerate(short[:_MAX_ROWS])
    ]
    table("Short of people", rows, height=320)


def _grade_attempt(context: PageContext, question_id: str) -> None:
    # Whatever fails stays ungraded, where a verifier or the next run of the checks finds it.
    with suppress(BacktrailError):
        judge_attempt(context.workspace, context.actor, question_id)


def _draw_attempt(context: PageContext, puzzle: Puzzle) -> None:
    """Draw the question that is being attempted, with its clock and the form for the answer."""
    st.session_state.update({"ended": "", "last study": puzzle.study})
    keys = {
        name: f"{name} {context.actor.name} {puzzle.id} {puzzle.started_at.timestamp()}"
        for name in ("answer", "confidence", "source", "other")
    }

    def end(outcome: AttemptOutcome, message: str, *, go_on: bool = False) -> None:
        typed = {name: st.session_state[key] for name, key in keys.items() if outcome == "answered"}
        finish(context.workspace, context.actor, puzzle.id, outcome, **typed)
        st.session_state.ended = message
        if typed and context.workspace.settings.judge.model:
            # This runs in the background, since a wait would tell the solver that the rules did
            # not accept the answer.
            threading.Thread(target=_grade_attempt, args=(context, puzzle.id), daemon=True).start()
        if go_on and next_puzzle(
            context.workspace, context.actor, context.set.name, study=puzzle.study
        ):
            show_success(message)

    @st.fragment(run_every=1)
    def clock() -> None:
        now = datetime.now(UTC)
        if puzzle.ends_at and now >= puzzle.ends_at:
            run_action(partial(end, "timed_out", "Time ran out."))
            st.rerun()
        shown = puzzle.ends_at - now if puzzle.ends_at else now - puzzle.started_at
        minutes, seconds = divmod(int(shown.total_seconds()), 60)
        html(
            '<span class="figure" role="timer">{}:{:02}</span> <span class="note">{}</span>',
            f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes,
            seconds,
            "left" if puzzle.ends_at else "so far, with no limit",
        )

    with st.container(border=True):
        html('<div class="question">{}</div>', puzzle.question)
    if puzzle.has_video:
        work = partial(puzzle_video, context.workspace, context.actor, puzzle.id)
        if path := load_in_background("clip", puzzle, work, "Preparing the video…"):
            draw_player(puzzle.id, path)
    clock()
    with st.form("attempt", border=False):
        _draw_answer_fields(keys)
        with st.container(horizontal=True, gap="xsmall"):
            for label, outcome in _ENDINGS.items():
                st.form_submit_button(
                    label,
                    type="primary" if label == "Submit" else "secondary",
                    on_click=run_action,
                    args=[
                        partial(
                            end,
                            outcome,
                            "Your attempt is recorded.",
                            go_on=label == _SUBMIT_AND_NEXT,
                        )
                    ],
                )
    rules = _rules_text(context)
    if puzzle.least_minutes:
        what = "Giving up" if puzzle.study else "A wrong answer or giving up"
        rules += f" {what} counts only after {limit_in_words(puzzle.least_minutes)}."
    note(rules)


def _draw_answer_fields(keys: dict[str, str]) -> None:
    box = partial(st.text_input, persist_state="session", autocomplete="off")
    with st.container(key="focus"):
        box("Your answer", key=keys["answer"])
    left, right = st.columns([1, 3])
    left.number_input(
        "Confidence, 0 to 100",
        0,
        100,
        None,
        10,
        key=keys["confidence"],
        placeholder="Optional",
        persist_state="session",
    )
    with right:
        box("Where did you find it?", key=keys["source"], placeholder="Optional: a page's address")
    with st.expander("Does a second answer fit as well?", type="compact"):
        box("The second answer", key=keys["other"], placeholder="Only if it fits every clue")
