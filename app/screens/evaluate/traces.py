"""The Traces tab of Evaluate: one sample's tool calls, beside the trail that the author took."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext
from app.screens.evaluate.loading import drop_loaded_results, load_once_per_visit
from app.screens.evaluate.verdict_form import draw_verdict_buttons
from app.widgets.actions import set_state
from app.widgets.answers import draw_whole_reply
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.evaluation.grading import results_of
from authoring.evaluation.results import QuestionSamples, RunResults, Sample
from authoring.evaluation.runs import list_runs
from authoring.evaluation.scores import right
from authoring.evaluation.trail_coverage import TrailStop, pages_found, trail_stops
from authoring.evaluation.views import record_trace_exposure
from authoring.rules.text.words import collapse_spaces, fold, pluralise
from authoring.rules.tracing.stops import typed_into
from authoring.rules.trail.stretches import clues_used
from schemas.draft import Draft
from schemas.records import Reply

_PAGE_SIZE = 100
# Here the solver is measured, and not the question, so its score is neither green nor red.
_TONES = {"correct": "info", "incorrect": "", "ungraded": "warn", "error": "warn"}
_FILTERS: dict[str, Callable[[Sample], bool]] = {
    "All": lambda sample: True,
    "Solved": lambda sample: sample.outcome == "correct",
    "Never solved": lambda sample: sample.outcome != "correct",
    "Errors": lambda sample: sample.outcome == "error",
    "Ungraded": lambda sample: sample.outcome == "ungraded",
    "Saw a leaked copy": lambda sample: sample.contaminated,
}


def draw(context: PageContext) -> None:
    runs = {
        run.name: run for run in list_runs(context.workspace, context.actor, context.set.name)[::-1]
    }
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    run = runs[bar.selectbox("Run", list(runs), key="traced", persist_state="session", width=320)]
    work = partial(results_of, context.workspace, context.actor, run.id)
    if not (results := load_once_per_visit(context, "traces", [run], work)):
        return
    opened = st.session_state.get("trace")
    if not (
        tried := next(
            (question for question in results.questions if question.entry.id == opened), None
        )
    ):
        with bar:
            only, listed = _draw_filters(results)
        _draw_question_list(listed, run.samples, only)
        return
    record_trace_exposure(context.workspace, context.actor, run.id, tried.entry.id)
    with bar:
        labels = [f"{n}: {sample.outcome}" for n, sample in enumerate(tried.samples, 1)]
        sought = _FILTERS[st.session_state.get("trace of", "All")]
        first = next((n for n, sample in enumerate(tried.samples) if sought(sample)), 0)
        if (regraded := st.session_state.get("regraded")) and regraded[0] == run.id:
            first = regraded[1]
        label = st.selectbox("Sample", labels, first, width=180) if labels else None
        st.button(
            "All questions", icon=":material/arrow_back:", on_click=partial(set_state, trace=None)
        )
    html('<div class="question">{}</div>', tried.entry.draft.question)
    if label:
        place = labels.index(label)

        def reload() -> None:
            """Show the same sample again, under its new verdict."""
            set_state(regraded=(run.id, place))
            drop_loaded_results()

        _draw_sample(context, tried.entry.draft, tried.samples[place], reload)
    else:
        note("This run has no reply to it. See how far the run has got under Runs.")


def _draw_filters(results: RunResults) -> tuple[str, list[QuestionSamples]]:
    """Draw the filters, and return the name of the chosen one with the questions that match."""
    words = fold(
        st.text_input("Words in the question", key="traced words", persist_state="session")
    )
    only = st.segmented_control(
        "Only",
        list(_FILTERS),
        default="All",
        required=True,
        label_visibility="collapsed",
        key="only",
        persist_state="session",
    )
    quantifier = all if only in ("All", "Never solved") else any
    kept = (
        question
        for question in results.questions
        if quantifier(map(_FILTERS[only], question.samples))
    )
    return only, [tried for tried in kept if not words or words in fold(tried.entry.draft.question)]


def _draw_question_list(questions: list[QuestionSamples], size: int, only: str) -> None:
    """Draw one page of questions. `size` is the samples for each, and `only` the filter's name."""
    if not questions:
        note("No question matches. Clear the words, or choose All.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        start, total = 0, len(questions)
        if total > _PAGE_SIZE:
            start = st.selectbox(
                "Page",
                range(0, total, _PAGE_SIZE),
                format_func=lambda n: f"{n + 1:,} to {min(n + _PAGE_SIZE, total):,}",
                label_visibility="collapsed",
                key=f"traces page of {total}",
                persist_state="session",
                width=170,
            )
        note(
            f"{pluralise(total, 'question')}. "
            "Opening one shows its answer, so you can no longer attempt it blind."
        )
    rows = [
        Row(
            tried.entry.draft.question[:300],
            tried.entry.draft.topic,
            cells=[Cell(f"{right(tried, size)} of {size}", bar=right(tried, size) / size)],
            actions={
                "Open": partial(
                    set_state, trace=tried.entry.id, regraded=None, **{"trace of": only}
                )
            },
            id=tried.entry.id,
        )
        for tried in questions[start : start + _PAGE_SIZE]
    ]
    table("Traces", rows, ["Question", "Right"])


def _draw_sample(
    context: PageContext, draft: Draft, sample: Sample, on_new_verdict: Callable[[], None]
) -> None:
    """Draw how much of the trail one sample reached, beside its reply and its tool calls.

    If a person graded it, the verdict can be changed here.
    """
    reply, stops = sample.reply, trail_stops(draft, sample.reply)
    left, right_side = st.columns([2, 3], gap="large")
    with left:
        reached = f"Reached {sum(stop.reached for stop in stops)} of {len(stops)} on the trail"
        heading(reached if len(stops) > 1 else "The answer")
        table("Trail", list(map(_trail_row, stops)))
        if reply.trace and (pages := pages_found(draft, reply.trace)):
            found = sum(bool(call) for _, call in pages)
            heading(f"Found {found} of {pluralise(len(pages), 'page')} of the evidence")
            rows = [
                Row(title, cells=[Cell(f"call {call}", "info") if call else Cell("not found", "")])
                for title, call in pages
            ]
            table("Evidence", rows)
    with right_side:
        heading("Its reply")
        tags = [Cell(sample.outcome, _TONES[sample.outcome])]
        if sample.contaminated:
            tags.append(Cell("saw a leaked copy", "bad"))
        table("Reply", [Row(reply.answer[:300] or "No answer", _describe_reply(reply), cells=tags)])
        if reply.problem:
            html('<div class="problem">{}</div>', reply.problem)
        if reply.text:
            is_open = bool(sample.by_hand) or not reply.trace
            with st.expander("All that it wrote", type="compact", expanded=is_open):
                draw_whole_reply(reply.text, draft.answers)
        if verdict := sample.by_hand:
            with st.container(border=True, gap="xsmall"):
                html("<div>Graded by hand, by <b>{}</b>. You can change it.</div>", verdict.person)
                standing = "no attempt" if sample.outcome == "error" else sample.outcome
                draw_verdict_buttons(
                    context, verdict.answered, lambda _: on_new_verdict(), standing
                )
        heading(pluralise(len(reply.trace), "tool call"))
        _draw_calls(draft, reply, stops)


def _trail_row(stop: TrailStop) -> Row:
    """Return the row that says whether, and how, a solver reached one node of the trail."""
    ways = {
        f"came up in call {stop.seen}": stop.seen,
        f"asked about in call {stop.used}": stop.used,
        "named in the reply": stop.said,
    }
    detail = ["the answer"] if stop.is_answer else []
    detail += [way for way, holds in ways.items() if holds]
    tag = Cell("reached", "info") if stop.reached else Cell("not reached", "")
    return Row(stop.label, " · ".join(detail), cells=[tag])


def _describe_reply(reply: Reply) -> str:
    tokens = reply.input_tokens + reply.output_tokens
    facts = [
        reply.confidence is not None and f"{reply.confidence:g}% sure",
        reply.model_version,
        reply.solver.model and reply.reasoning_label,
        tokens and pluralise(tokens, "token"),
        reply.cost and f"${reply.cost:.4f}",
        reply.seconds and f"{reply.seconds:,.1f} s",
        reply.ended != "by choice" and f"stopped by the {reply.ended}",
    ]
    return " · ".join(str(fact) for fact in facts if fact)


def _excerpt(result: str) -> str:
    text = collapse_spaces(result)
    return f"{text[:240]}…" if len(text) > 240 else text


def _draw_calls(draft: Draft, reply: Reply, stops: list[TrailStop]) -> None:
    rows = []
    for number, call in enumerate(reply.trace, 1):
        clues = ", ".join(f"clue {n}" for n in clues_used(draft, typed_into(call)))
        came_up = ", ".join(stop.label for stop in stops if stop.seen == number)
        rows.append(
            Row(
                " · ".join(call.arguments.values()),
                call.failure or _excerpt(call.result) or ", ".join(call.urls[:3]),
                f"{number}. {call.tool.replace('_', ' ')}",
                [
                    Cell(clues, ""),
                    Cell("failed", "warn") if call.failure else Cell(came_up[:40], "info"),
                ],
            )
        )
    table("Calls", rows, height=520)
