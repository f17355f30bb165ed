"""The Evaluate screen for a set of report tasks. Only the tab that is open is drawn."""

from functools import partial

import streamlit as st

from app.desk import Desk
from app.screens.reports import fact, race_board, race_report, rating
from app.widgets.actions import act, eventually, press, watch
from app.widgets.parts import pick_part
from app.widgets.text import heading, html, note
from authoring.jobs.definitions import SCORE_REPORTS
from authoring.people.permissions import Action
from authoring.reports.race import Board
from authoring.reports.race_runs import leaderboard, stamp_of
from authoring.reports.scoring_job import scoring_step, stop_scoring
from authoring.rules.text.words import counted

_PARTS = ("Leaderboard", "Reports", "Rate", "Agreement")


def draw(desk: Desk) -> None:
    if not desk.may(Action.LEAD):
        st.title("Rate reports")
        if desk.may(Action.VERIFY):
            rating.draw(desk)
        else:
            st.info("Reviewers rate reports, and leads see the scores. Your work is under Tasks.")
        return
    st.title("Evaluate")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        part = pick_part(_PARTS, "view")
        both = part != "Rate" and st.toggle(
            "Judge in both orders",
            key="both orders",
            persist_state="session",
            help="A judge may favour what it reads first. This also has it read the reference "
            "first, and shows the mean. It doubles the calls. The published method does not.",
        )
    if part == "Rate":
        rating.draw(desk)
    elif part == "Agreement":
        rating.draw_agreement(desk, both_orders=both)
    else:
        _scores(desk, part, both_orders=both)


def _scores(desk: Desk, part: str, *, both_orders: bool) -> None:
    """Draw the Leaderboard or the Reports tab, both of which need the systems' scores."""
    here = (desk.workspace, desk.actor, desk.set.name)
    if running := desk.jobs.progress(SCORE_REPORTS, desk.actor, desk.set.name).running:
        _running(desk)
    # A running job changes the stamp faster than a large board can be added up.
    key = (desk.set.name, running or stamp_of(*here), both_orders, desk.workspace.settings)
    work = partial(leaderboard, *here, both_orders=both_orders)
    with st.container():
        board = eventually("race board", key, work, "Adding up the scores…")
    # Opening a report changes the stamp too, as does anybody's rating: the reader keeps their page.
    last = f"last board {both_orders}"
    if not (board := board or (st.session_state.get(last) if part == "Reports" else None)):
        return
    st.session_state[last] = board
    if not board.entrants:
        st.info("There are no reports to score yet. Import a system's reports under Tasks, Import.")
    elif part == "Reports":
        race_report.draw(desk, board)
    else:
        if not running:
            _start(desk, board)
        race_board.draw(board)
        if not running:
            heading("Citations (FACT)")
            fact.draw_totals(desk)
        race_board.by_topic(board)


def _running(desk: Desk) -> None:
    """Draw the progress of the scoring job, and a button that stops it."""
    here = (desk.workspace, desk.actor, desk.set.name)
    message = "No new reports will be started. What is done is kept."
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.button("Stop", on_click=act, args=[partial(stop_scoring, *here), message])
        watch(
            lambda: desk.jobs.progress(SCORE_REPORTS, desk.actor, desk.set.name).running,
            lambda: f"{scoring_step(*here)} The figures below change when it ends. You may leave.",
        )


def _start(desk: Desk, board: Board) -> None:
    """Say how much scoring is due, and draw the button that starts it."""
    if not board.judge:
        st.info("Scoring needs a judge. Add a model in Settings, and make it the judge.")
        return
    due = sum(len(result.due) for entrant in board.entrants for result in entrant.results)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        button = st.container(width="content")
        citations = st.checkbox("Check the citations too", value=True)
        sees = f"{counted(due, 'comparison')} to make. The judge's service will see the texts."
        visits = " Each newly cited page is visited and judged." if citations else ""
        note((sees if due else "No comparison is due.") + visits)
    with button:
        work = partial(desk.jobs.enqueue, SCORE_REPORTS, desk.actor, desk.set.name)
        press(
            "Score the reports",
            partial(work, both_orders=board.both_orders, citations=citations),
            lambda: None,
            type="primary" if due else "secondary",
            disabled=not (due or citations),
        )
    if problem := desk.jobs.progress(SCORE_REPORTS, desk.actor, desk.set.name).problem:
        html('<div class="problem">{}</div>', problem)
