"""The People tab of the Set screen: each person's work, verifiers' agreement, and solve rates."""

from collections import Counter, defaultdict
from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.actions import reload_in_background
from app.widgets.lists import question_texts
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note, readable_status
from authoring.questions.lists import count_questions
from authoring.rules.statistics import Agreement
from authoring.rules.text.words import pluralise
from authoring.sets.progress import PeopleFigures, people_figures

_STAGES = ("draft", "checking", "in_review", "needs_work", "ready")
_MAX_EASIEST = 20
_TASKS = ("writing", "verifying", "solving")


def draw(context: PageContext) -> None:
    work = partial(people_figures, context.workspace, context.actor, context.set.name)
    if found := reload_in_background(
        "people", context.set.name, work, "Counting votes and attempts…"
    ):
        _draw_work_table(context, found)
        _draw_agreement(found.agreement)
        _draw_solve_rates(context, found)


def _draw_work_table(context: PageContext, found: PeopleFigures) -> None:
    stages: dict[str, Counter[str]] = defaultdict(Counter)
    for group, number in count_questions(
        context.workspace, context.actor, context.set.name
    ).items():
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
    heading("Work and time")
    columns = ("person", *_STAGES, "votes", "attempts", *_TASKS)
    with st.container(width=960):
        table(
            "People", rows, [readable_status(column).capitalize() for column in columns], height=420
        )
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
            table(f"Solve rate by {by}", rows, [by.capitalize(), "Rate", "Solved", "Questions"])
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
    table("Solve rate by question", rows, ["The questions solved most", "Rate", "Solved"])
