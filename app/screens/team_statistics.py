"""The Team tab of Delivery: who has the next move, each person's work, and the audit log."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.screens import audit
from app.widgets.catching_up import when_counted
from app.widgets.lists import question_texts
from app.widgets.sections import folded_section, section
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note, readable_status
from authoring.questions.lists import QuestionGroup
from authoring.rules.statistics import Agreement
from authoring.rules.text.words import pluralise
from authoring.sets.progress import PeopleFigures, Wait, people_figures, waiting

_STAGES = ("draft", "checking", "in_review", "needs_work", "ready")
_MAX_EASIEST = 20
_TASKS = ("writing", "verifying", "solving")


def draw(context: PageContext, counts: Counter[QuestionGroup]) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    section("Work and time")
    left, right = st.columns([8, 5], gap="large")
    with left:
        heading("Each person")
        if found := when_counted(partial(people_figures, *scope)):
            _draw_work_table(counts, found)
    with right:
        _draw_waits(waiting(*scope))
    if found:
        draw_reviews = partial(_draw_reviews, context, found)
        folded_section("Solving and verifying", "Solve rates and agreement", draw_reviews)
    folded_section("Audit log", "Who did what", partial(audit.draw, context))


def _draw_reviews(context: PageContext, found: PeopleFigures) -> None:
    _draw_solve_rates(context, found)
    _draw_agreement(found.agreement)


def _draw_waits(waits: list[Wait]) -> None:
    heading("Who is waiting on whom")
    if not waits:
        note("Nobody is waiting.")
        return
    rows = []
    for wait in waits:
        authors = ", ".join(f"{name} ({n:,})" for name, n in wait.authors.most_common(4))
        if len(wait.authors) > 4:
            authors += f" and {len(wait.authors) - 4} more"
        waits_on_author = wait.stages != ("in_review",)
        view = {"author": wait.on} if waits_on_author else {}
        if len(wait.stages) == 1:
            view["stage"] = readable_status(wait.stages[0])
        rows.append(
            Row(
                f"{wait.on}, to {wait.to}",
                "" if waits_on_author else f"For {authors}",
                cells=[Cell(f"{wait.authors.total():,}"), Cell(_since(wait.since))],
                actions={"List": partial(go_to_screen, "questions", **view)},
            )
        )
    table("Waiting", rows, ["Waiting on", "Questions", "Longest wait"], height=360)


def _since(moment: datetime) -> str:
    """Say in words how long ago a moment was."""
    hours = int((datetime.now(UTC) - moment).total_seconds() // 3600)
    if hours >= 24:
        return f"{pluralise(hours // 24, 'day')}, since {moment.day} {moment:%b}"
    return pluralise(hours, "hour") if hours > 0 else "under an hour"


def _draw_work_table(counts: Counter[QuestionGroup], found: PeopleFigures) -> None:
    stages: dict[str, Counter[str]] = defaultdict(Counter)
    for group, number in counts.items():
        stages[group.author][group.stage] += number
    rows = []
    for name in sorted({*stages, *found.seconds, *found.votes}):
        numbers = (
            *(stages[name][stage] for stage in _STAGES),
            found.votes[name],
            found.attempts[name],
        )
        times = (_format_duration(found.seconds.get(name, Counter())[task]) for task in _TASKS)
        rows.append(
            Row(
                name,
                cells=[*(Cell(f"{n:,}" if n else "–") for n in numbers), *map(Cell, times)],
                actions={"List": partial(go_to_screen, "questions", author=name)}
                if stages[name]
                else {},
            )
        )
    columns = ("person", *_STAGES, "votes", "attempts", *_TASKS)
    headings = [readable_status(column).capitalize() for column in columns]
    table("Work and time", rows, headings, height=360)
    note("Time leaves out pauses of over ten minutes." if rows else "Nobody has started yet.")


def _format_duration(seconds: int) -> str:
    if seconds >= 3600:
        return f"{seconds / 3600:,.1f} h"
    return f"{max(1, round(seconds / 60))} min" if seconds else "–"


def _draw_agreement(found: Agreement) -> None:
    heading("Agreement between verifiers")
    if not found.pairs:
        note("It appears once two people have voted on the same version of a question.")
        return
    alpha = "undefined, as every vote is the same" if found.alpha is None else f"{found.alpha:.2f}"
    html(
        "<div><b>{:.0%}</b> of pairs of first votes agree on whether to approve: {:,} of {:,}, "
        "on {}. Krippendorff’s alpha is <b>{}</b> (1 is perfect, 0 is chance).</div>",
        found.agreeing / found.pairs,
        found.agreeing,
        found.pairs,
        pluralise(found.items, "version"),
        alpha,
    )


def _draw_solve_rates(context: PageContext, found: PeopleFigures) -> None:
    """Draw the rate at which people solved questions, by author, by topic and for the easiest."""
    heading("Solve rates")
    if not found.by_author:
        note("They appear once a blind attempt has been graded.")
        return
    limit = context.set.protocol.solve_rate_below

    def rate(counts: Counter[str]) -> float:
        return counts["solve"] / (counts["solve"] + counts["miss"])

    def cells(counts: Counter[str]) -> list[Cell]:
        return [
            Cell(f"{rate(counts):.0%}", "bad" if rate(counts) >= limit else ""),
            Cell(f"{counts['solve']:,} of {counts['solve'] + counts['miss']:,}"),
        ]

    note(f"Attempts that count, on each question’s present wording. Red is {limit:.0%} or more.")
    parts = {"author": found.by_author, "topic": found.by_topic}
    for column, (by, groups) in zip(st.columns(2, gap="large"), parts.items(), strict=True):
        rows = [
            Row(name, cells=[*cells(counts), Cell(f"{counts['questions']:,}")])
            for name, counts in sorted(groups.items())
        ]
        with column:
            columns = [by.capitalize(), "Rate", "Solved", "Questions"]
            table(f"Solve rate by {by}", rows, columns, height=260)
    easiest = sorted(found.solved, key=lambda id_: -rate(found.solved[id_]))[:_MAX_EASIEST]
    texts = question_texts(context, easiest)
    rows = [
        Row(
            texts[id_],
            "",
            "",
            cells(found.solved[id_]),
            {"Open": partial(go_to_screen, "write", q=id_)},
            id=id_,
        )
        for id_ in easiest
        if id_ in texts
    ]
    table(
        "Solve rate by question", rows, ["The questions solved most", "Rate", "Solved"], height=260
    )
