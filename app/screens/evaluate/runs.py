"""Following runs, and finishing them."""

import re
from collections import Counter, defaultdict
from functools import partial

import streamlit as st

from app.desk import Desk
from app.screens.evaluate import starting
from app.screens.evaluate.ballot import by_hand
from app.screens.evaluate.loading import release_title
from app.widgets.actions import act, eventually, forget, press, put, watch
from app.widgets.table import Cell, Row, table
from app.widgets.text import html, md, note
from authoring.evaluation import runs
from authoring.evaluation.grading import results_of
from authoring.evaluation.results import Results
from authoring.jobs.definitions import EVALUATE
from authoring.rules.text.words import counted
from authoring.work.progress import AT_CAP
from schemas.runs import Run


def draw(desk: Desk) -> None:
    every = runs.list_runs(desk.workspace, desk.actor, desk.set.name)[::-1]
    with st.expander("Start a run", key=f"new run {len(every)}"):
        starting.draw(desk, len(every))
    live = {run.id for run in every if desk.jobs.progress(EVALUATE, desk.actor, run.id).running}
    chosen = next((run for run in every if run.id == st.session_state.get("open run")), every[0])
    with st.container(border=True):
        _one(desk, chosen, running=chosen.id in live)
    if others := [run for run in every if run is not chosen]:
        rows = [_row(desk, run, running=run.id in live) for run in others]
        table("Other runs", rows, ["Other runs", "", "Replies"])
    if behind := live - {chosen.id}:
        watch(
            lambda: all(desk.jobs.progress(EVALUATE, desk.actor, one).running for one in behind),
            f"{counted(len(behind), 'other run')} under way. Open one to follow or stop it.",
        )


def _row(desk: Desk, run: Run, *, running: bool) -> Row:
    progress = runs.progress_of(desk.workspace, desk.actor, run.id)
    state = Cell("ended", "")
    if running:
        state = Cell("running", "info")
    elif progress.stopped or (run.solver and progress.done < progress.total):
        state = Cell("unfinished", "warn")
    share = Cell(f"{progress.done:,} of {progress.total:,}", bar=progress.done / progress.total)
    show = partial(put, **{"open run": run.id})
    return Row(run.name, _about(run), cells=[state, share], actions={"Open": show}, id=run.id)


def _about(run: Run) -> str:
    over = release_title(run.release)
    cap = f" · cap ${run.cap:,.2f}" if run.cap else ""
    started = f"started by {run.by} on {run.started_at:%d %B %Y}"
    return f"{over} · {counted(run.samples, 'sample')} of each question{cap} · {started}"


def _one(desk: Desk, run: Run, *, running: bool) -> None:
    here = (desk.workspace, desk.actor, run.id)
    html('<b>{}</b><div class="note">{}</div>', run.name, _about(run))
    for line in st.session_state.get(f"notes {run.id}", ()):
        st.warning(md(line))
    if running:

        def doing() -> str:
            now = runs.progress_of(*here)
            step = "Stopping." if now.stopped else "Finishing." * (now.done >= now.total)
            return f"{now.summary} {step} You may leave."

        forget("run")
        watch(lambda: desk.jobs.progress(EVALUATE, desk.actor, run.id).running, doing)
        said = "No new calls will start. Those under way are kept."
        st.button("Stop", on_click=act, args=[partial(runs.stop_run, *here), said])
    else:
        progress = runs.progress_of(*here)
        key = (run.id, progress, desk.workspace.settings)
        if found := eventually("run", key, partial(results_of, *here), "Grading…"):
            if (given := st.session_state.get(_grading(desk, run))) is None:
                _ended(desk, found, progress)
            else:
                by_hand(desk, run.id, found.waiting, given)
                st.button("Back to the run", on_click=_stop_grading, args=[desk, run])
    with st.expander("Its settings", type="compact"):
        given = {k.replace("_", " "): v for k, v in run.settings.items() if v not in (None, "")}
        table("Settings", [Row(_in_words(value), lead=name) for name, value in given.items()])


def _grading(desk: Desk, run: Run) -> str:
    return f"grading {run.id} {desk.actor.name}"


def _stop_grading(desk: Desk, run: Run) -> None:
    st.session_state.pop(_grading(desk, run), None)
    forget("run")


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_in_words(one)}" for name, one in value.items())
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _ended(desk: Desk, results: Results, progress: runs.Progress) -> None:
    run = results.run
    samples = [sample for tried in results.questions for sample in tried.samples]
    outcomes, missing = Counter(one.outcome for one in samples), progress.total - progress.done
    tally = f"{outcomes['correct']:,} right, {outcomes['incorrect']:,} wrong"
    tally += f", {counted(outcomes['error'], 'error')}" * bool(outcomes["error"])
    tally += f", {outcomes['ungraded']:,} ungraded" * bool(outcomes["ungraded"])
    tally += f", {missing:,} missing" * bool(missing)
    html("<div>{} {}.</div>", progress.summary, tally)
    for problem in (progress.stopped, desk.jobs.progress(EVALUATE, desk.actor, run.id).problem):
        if problem:
            html('<div class="problem">{}</div>', problem)
    if progress.warning:
        note(progress.warning)
    if problems := [one.reply.problem for one in samples if one.outcome == "error"]:
        _errors(problems)
    if outcomes["ungraded"] and not desk.workspace.settings.judge.model:
        note("The rules could not settle the ungraded. Grade them, or set a judge in Settings.")
    _go_on(desk, run, progress, outcomes["error"], outcomes["ungraded"])
    if missing:
        with st.expander("Questions with missing samples", type="compact"):
            short = [one for one in results.questions if len(one.samples) < run.samples]
            rows = [Row(one.entry.draft.question, lead=one.entry.id) for one in short[:200]]
            table("Missing", rows, height=300)


def _errors(problems: list[str]) -> None:
    """Those that differ only in a request's id or a time are one kind. A status code is neither."""
    kinds = defaultdict(list)
    for text in problems:
        kinds[re.sub(r"\b(?![45]\d\d\b)[\w.-]*\d[\w.-]*", "", text)].append(text)
    ranked = sorted(kinds.values(), key=len, reverse=True)
    rows = [Row(kind[0], cells=[Cell(f"{len(kind):,}")]) for kind in ranked[:5]]
    if rest := sum(map(len, ranked[5:])):
        rows.append(Row("Others, which are under Traces", cells=[Cell(f"{rest:,}")]))
    table("Errors", rows, ["Errors", "Replies"])


def _go_on(desk: Desk, run: Run, progress: runs.Progress, errors: int, ungraded: int) -> None:
    cap = None

    def resume(label: str, *, retry: bool = False) -> None:
        work = partial(desk.jobs.enqueue, EVALUATE, desk.actor, run.id, cap, retry=retry)
        press(label, work, partial(forget, "run"))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if AT_CAP in progress.stopped:
            cap = st.number_input("New cap, in dollars", 0.0, value=run.cap, width=180)
        if run.solver and progress.done < progress.total:
            resume("Resume")
        if run.solver and errors:
            resume("Retry the errors", retry=True)
        if ungraded and desk.workspace.settings.judge.model:
            resume("Ask the judge")
        if ungraded:
            shows = "This shows the answers, so you can no longer attempt those questions blind."
            begin = partial(put, **{_grading(desk, run): []})
            st.button("Grade them myself", help=shows, on_click=begin)
        st.button("See the leaderboard", on_click=partial(put, view="Leaderboard"))
