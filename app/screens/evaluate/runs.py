"""The Runs tab of Evaluate, where a lead starts, follows, stops and resumes runs."""

import re
from collections import Counter, defaultdict
from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.evaluate import run_form
from app.screens.evaluate.loading import release_title
from app.screens.evaluate.verdict_form import draw_manual_grading
from app.widgets.actions import (
    background_button,
    forget_load,
    load_in_background,
    run_action,
    set_state,
    text_form,
    watch_progress,
)
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, html, note
from authoring.evaluation import runs
from authoring.evaluation.grading import results_of
from authoring.evaluation.results import RunResults
from authoring.jobs.definitions import EVALUATE
from authoring.rules.text.words import pluralise
from authoring.work.progress import AT_CAP
from schemas.runs import Run


def draw(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    all_runs = runs.list_runs(*scope, with_hidden=True)[::-1]
    all_runs.sort(key=lambda run: run.hidden)
    with st.expander("Start a run", key=f"new run {len(all_runs)}"):
        run_form.draw(context, len(all_runs))
    live = {
        run.id for run in all_runs if context.jobs.progress(EVALUATE, context.actor, run.id).running
    }
    chosen = next(
        (run for run in all_runs if run.id == st.session_state.get("open run")), all_runs[0]
    )
    with st.container(border=True):
        _draw_run(context, chosen, running=chosen.id in live)
    if others := [run for run in all_runs if run is not chosen]:
        rows = [_row(context, run, running=run.id in live) for run in others]
        table("Other runs", rows, ["Other runs", "", "Replies"])
    if others_running := live - {chosen.id}:
        watch_progress(
            lambda: all(
                context.jobs.progress(EVALUATE, context.actor, run_id).running
                for run_id in others_running
            ),
            f"{pluralise(len(others_running), 'other run')} under way. "
            "Open one to follow or stop it.",
        )


def _row(context: PageContext, run: Run, *, running: bool) -> Row:
    progress = runs.progress_of(context.workspace, context.actor, run.id)
    state = Cell("ended", "")
    if running:
        state = Cell("running", "info")
    elif run.hidden:
        state = Cell("hidden", "warn")
    elif progress.stopped or (run.solver and progress.done < progress.total):
        state = Cell("unfinished", "warn")
    share = Cell(f"{progress.done:,} of {progress.total:,}", bar=progress.done / progress.total)
    show = partial(set_state, **{"open run": run.id})
    return Row(run.name, _describe(run), cells=[state, share], actions={"Open": show}, id=run.id)


def _describe(run: Run) -> str:
    over = release_title(run.release)
    cap = f" · cap ${run.cap:,.2f}" if run.cap else ""
    started = f"started by {run.by} on {run.started_at:%d %B %Y}"
    return f"{over} · {pluralise(run.samples, 'sample')} of each question{cap} · {started}"


def _draw_run(context: PageContext, run: Run, *, running: bool) -> None:
    """Draw the run that is open: its progress if it is running, and otherwise its results."""
    scope = (context.workspace, context.actor, run.id)
    html('<b>{}</b><div class="note">{}</div>', run.name, _describe(run))
    if run.columns_read:
        note(run.columns_read)
    if run.hidden:
        st.info("This run is hidden from the leaderboard, behaviour, traces and findings.")
    for line in filter(None, (run.warning, *st.session_state.get(f"notes {run.id}", ()))):
        st.warning(escape_markdown(line))
    if running:

        def doing() -> str:
            now = runs.progress_of(*scope)
            step = "Finishing." if now.done >= now.total else ""
            if now.stopped:
                step = "Stopping."
            return f"{now.summary} {step} You may leave."

        forget_load("run")
        watch_progress(
            lambda: context.jobs.progress(EVALUATE, context.actor, run.id).running, doing
        )
        message = "No new calls will start. Those under way are kept."
        st.button("Stop", on_click=run_action, args=[partial(runs.stop_run, *scope), message])
    else:
        progress = runs.progress_of(*scope)
        key = (run.id, progress, context.workspace.settings)
        if found := load_in_background("run", key, partial(results_of, *scope), "Grading…"):
            if (given := st.session_state.get(_grading_key(context, run))) is None:
                _draw_ended_run(context, found, progress)
            else:
                draw_manual_grading(context, run.id, found.waiting, given)
                st.button("Back to the run", on_click=_stop_grading, args=[context, run])
    with st.expander("Its settings", type="compact"):
        given = {k.replace("_", " "): v for k, v in run.settings.items() if v not in (None, "")}
        table("Settings", [Row(_in_words(value), lead=name) for name, value in given.items()])
    _draw_rename_and_hide(context, run)


def _draw_rename_and_hide(context: PageContext, run: Run) -> None:
    scope = (context.workspace, context.actor, run.id)

    def toggle() -> None:
        runs.hide_run(*scope, hidden=not run.hidden)
        set_state(**{"open run": run.id})

    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=420):
            rename = partial(runs.rename_run, *scope)
            text_form(f"rename {run.id}", "Rename", {"New name": run.name}, rename, "Renamed.")
        st.button(
            "Show it again" if run.hidden else "Hide this run",
            help="A hidden run stays in this list, and nothing is deleted.",
            on_click=run_action,
            args=[toggle],
        )


def _grading_key(context: PageContext, run: Run) -> str:
    """Return the session key that holds a person's verdicts while they grade a run by hand."""
    return f"grading {run.id} {context.actor.name}"


def _stop_grading(context: PageContext, run: Run) -> None:
    st.session_state.pop(_grading_key(context, run), None)
    forget_load("run")


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_in_words(inner)}" for name, inner in value.items())
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _draw_ended_run(context: PageContext, results: RunResults, progress: runs.RunProgress) -> None:
    """Draw the outcomes and problems of a run that is not running, and what can be done next."""
    run = results.run
    samples = [sample for tried in results.questions for sample in tried.samples]
    outcomes, missing = (
        Counter(sample.outcome for sample in samples),
        progress.total - progress.done,
    )
    tally = f"{outcomes['correct']:,} right, {outcomes['incorrect']:,} wrong"
    if outcomes["error"]:
        tally += f", {pluralise(outcomes['error'], 'error')}"
    if outcomes["ungraded"]:
        tally += f", {outcomes['ungraded']:,} ungraded"
    if missing:
        tally += f", {missing:,} missing"
    html("<div>{} {}.</div>", progress.summary, tally)
    for problem in (
        progress.stopped,
        context.jobs.progress(EVALUATE, context.actor, run.id).problem,
    ):
        if problem:
            html('<div class="problem">{}</div>', problem)
    if progress.warning:
        note(progress.warning)
    if problems := [sample.reply.problem for sample in samples if sample.outcome == "error"]:
        _draw_errors(problems)
    if outcomes["ungraded"] and not context.workspace.settings.judge.model:
        note(
            "The ungraded may be right, wrong or refusals. Grade them, or set a judge in Settings."
        )
    _draw_next_steps(context, run, progress, outcomes["error"], outcomes["ungraded"])
    if missing:
        with st.expander("Questions with missing samples", type="compact"):
            short = [tried for tried in results.questions if len(tried.samples) < run.samples]
            rows = [Row(tried.entry.draft.question, lead=tried.entry.id) for tried in short[:200]]
            table("Missing", rows, height=300)


def _draw_errors(problems: list[str]) -> None:
    """List the commonest kinds of error in a run.

    Messages that differ only in a request's id or a time are one kind. Those with different HTTP
    status codes are not.
    """
    kinds = defaultdict(list)
    for text in problems:
        kinds[re.sub(r"\b(?![45]\d\d\b)[\w.-]*\d[\w.-]*", "", text)].append(text)
    ranked = sorted(kinds.values(), key=len, reverse=True)
    rows = [Row(kind[0], cells=[Cell(f"{len(kind):,}")]) for kind in ranked[:5]]
    if rest := sum(map(len, ranked[5:])):
        rows.append(Row("Others, which are under Traces", cells=[Cell(f"{rest:,}")]))
    table("Errors", rows, ["Errors", "Replies"])


def _draw_next_steps(
    context: PageContext, run: Run, progress: runs.RunProgress, errors: int, ungraded: int
) -> None:
    """Draw the buttons that resume a run, retry its errors or grade its ungraded answers."""
    cap = None

    def resume(label: str, *, retry: bool = False) -> None:
        work = partial(context.jobs.enqueue, EVALUATE, context.actor, run.id, cap, retry=retry)
        background_button(label, work, partial(forget_load, "run"))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if AT_CAP in progress.stopped:
            cap = st.number_input("New cap, in dollars", 0.0, value=run.cap, width=180)
        if run.solver and progress.done < progress.total:
            resume("Resume")
        if run.solver and errors:
            resume("Retry the errors", retry=True)
        if ungraded and context.workspace.settings.judge.model:
            resume("Ask the judge")
        if ungraded:
            shows = "This shows the answers, so you can no longer attempt those questions blind."
            begin = partial(set_state, **{_grading_key(context, run): []})
            st.button("Grade them myself", help=shows, on_click=begin)
        st.button("See the leaderboard", on_click=partial(set_state, view="Leaderboard"))
