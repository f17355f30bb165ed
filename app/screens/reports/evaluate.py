"""The Evaluate screen for a set of report tasks. Only the tab that is open is drawn."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.reports import fact, race_board, race_report, rating
from app.widgets.actions import background_button, load_in_background
from app.widgets.running_job import draw_running_job
from app.widgets.tabs import pick_tab
from app.widgets.text import heading, html, note
from authoring.jobs.definitions import SCORE_REPORTS
from authoring.people.permissions import Action
from authoring.reports.race import Board
from authoring.reports.race_runs import leaderboard, stamp_of
from authoring.rules.text.words import pluralise

_PARTS = ("Leaderboard", "Reports", "Rate", "Agreement")


def draw(context: PageContext) -> None:
    if not context.may(Action.LEAD):
        st.title("Rate reports")
        if context.may(Action.VERIFY):
            rating.draw(context)
        else:
            st.info("Reviewers rate reports, and leads see the scores. Your work is under Tasks.")
        return
    st.title("Evaluate")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        part = pick_tab(_PARTS, "view")
        both = part != "Rate" and st.toggle(
            "Judge in both orders",
            key="both orders",
            persist_state="session",
            help="A judge may favour what it reads first. This also has it read the reference "
            "first, and shows the mean. It doubles the calls. The published method does not.",
        )
    if part == "Rate":
        rating.draw(context)
    elif part == "Agreement":
        rating.draw_agreement(context, both_orders=both)
    else:
        _scores(context, part, both_orders=both)


def _scores(context: PageContext, part: str, *, both_orders: bool) -> None:
    """Draw the Leaderboard or the Reports tab, both of which need the systems' scores."""
    here = (context.workspace, context.actor, context.set.name)
    if running := context.jobs.progress(SCORE_REPORTS, context.actor, context.set.name).running:
        draw_running_job(context, SCORE_REPORTS, "The figures change when it ends. You may leave.")
    # A running job changes the stamp faster than a large board can be added up.
    key = (context.set.name, running or stamp_of(*here), both_orders, context.workspace.settings)
    work = partial(leaderboard, *here, both_orders=both_orders)
    with st.container():
        board = load_in_background("race board", key, work, "Adding up the scores…")
    # Opening a report changes the stamp too, as does anybody's rating: the reader keeps their page.
    last = f"last board {both_orders}"
    if not (board := board or (st.session_state.get(last) if part == "Reports" else None)):
        return
    st.session_state[last] = board
    if not board.entrants:
        st.info("There are no reports to score yet. Import a system's reports under Tasks, Import.")
    elif part == "Reports":
        race_report.draw(context, board)
    else:
        if not running:
            _start(context, board)
        race_board.draw(board)
        if not running:
            heading("Citations (FACT)")
            fact.draw_totals(context)
        race_board.by_topic(board)


def _start(context: PageContext, board: Board) -> None:
    """Say how much scoring is due, and draw the button that starts it."""
    if not board.judge:
        st.info("Scoring needs a judge. Add a model in Settings, and make it the judge.")
        return
    due = sum(len(result.due) for entrant in board.entrants for result in entrant.results)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        button = st.container(width="content")
        citations = st.checkbox("Check the citations too", value=True)
        sees = f"{pluralise(due, 'comparison')} to make. The judge's service will see the texts."
        visits = " Each newly cited page is visited and judged." if citations else ""
        note((sees if due else "No comparison is due.") + visits)
    with button:
        work = partial(context.jobs.enqueue, SCORE_REPORTS, context.actor, context.set.name)
        background_button(
            "Score the reports",
            partial(work, both_orders=board.both_orders, citations=citations),
            lambda: None,
            type="primary" if due else "secondary",
            disabled=not (due or citations),
        )
    if problem := context.jobs.progress(SCORE_REPORTS, context.actor, context.set.name).problem:
        html('<div class="problem">{}</div>', problem)
