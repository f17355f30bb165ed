"""This module draws the lists of questions, topics and graph items that several screens show."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from app.context import PageContext, go_to_screen
from app.widgets.actions import run_action
from app.widgets.obstacles import describe_obstacles
from app.widgets.table import Cell, Row, status_cell, table
from app.widgets.text import html, status_tag
from authoring.questions.editing import new_question
from authoring.questions.lists import ATTEMPTED, Filter, ListedQuestion, find_questions
from authoring.rules.text.words import pluralise
from authoring.sets.difficulty import Difficulty
from authoring.sets.quotas import TopicProgress
from schemas.graph import Item

_DIFFICULTY_TONES = {"hard": "good", "mixed": "warn", "easy": "bad", "unknown": ""}
_HOW_HARD = "What solved the saved wording, or else the hardest test that it has withstood."


def draw_questions(
    name: str,
    questions: Sequence[ListedQuestion],
    chosen: set[str] | None = None,
    *,
    authors: bool = True,
    how_hard: Mapping[str, Difficulty] | None = None,
) -> None:
    """Draw a table of questions, each with a button that opens it on Write.

    With `chosen`, the rows have tick boxes, and that set holds the ids of the ticked ones.
    `authors` says whether there is a column for the author. `how_hard`, by id, adds another.
    """
    rows = [
        Row(
            listed.question or "(not written yet)",
            "Answer hidden" if listed.answer is None else listed.answer,
            cells=[
                Cell(listed.topic),
                *([Cell(listed.author)] if authors else []),
                *([_difficulty_cell(how_hard[listed.id])] if how_hard else []),
                status_cell(listed.stage),
                Cell(_held_back_by(listed)),
            ],
            actions={"Open": partial(go_to_screen, "write", q=listed.id)},
            id=listed.id,
        )
        for listed in questions
    ]
    optional = [*(["Author"] if authors else []), *(["How hard"] if how_hard else [])]
    columns = ["Question", "Topic", *optional, "Stage", "Held back by"]
    table(name, rows, columns, chosen=chosen, hints={"How hard": _HOW_HARD})


def _difficulty_cell(difficulty: Difficulty) -> Cell:
    return Cell(difficulty.words, _DIFFICULTY_TONES[difficulty.level])


def question_texts(context: PageContext, ids: Iterable[str]) -> dict[str, str]:
    """Return the text of each of these questions that the acting person may read, by id."""
    if not (wanted := tuple(ids)):
        return {}
    only = Filter(ids=wanted)
    found = find_questions(
        context.workspace, context.actor, context.set.name, only, size=len(wanted)
    )
    return {listed.id: listed.question for listed in found.questions}


def _held_back_by(listed: ListedQuestion) -> str:
    if listed.stage in ("retired", "ready", ATTEMPTED):
        return ""
    return describe_obstacles(listed.unmet) or "Not saved yet"


def draw_stages(counts: dict[str, int]) -> None:
    """Draw how many questions are at each stage, as a row of large figures."""
    figure = Markup('<div><div class="figure">{:,}</div>{}</div>')
    figures = Markup().join(
        figure.format(count, status_tag(stage)) for stage, count in counts.items()
    )
    with st.container(width="content"):
        html('<div class="figures">{}</div>', figures)


def draw_topics(name: str, topics: Sequence[TopicProgress]) -> None:
    """Draw how many questions each topic has, with a bar for its progress towards its quota.

    If no topic has a quota, the bars are relative to the largest topic.
    """
    largest = max((progress.written for progress in topics), default=0) or 1
    has_quotas, rows = any(progress.wanted for progress in topics), []
    for progress in topics:
        if progress.wanted:
            share = min(1, progress.written / progress.wanted)
            written = Cell(f"{progress.written:,} of {progress.wanted:,}", bar=share)
        else:
            share = 0 if has_quotas else progress.written / largest
            written = Cell(f"{progress.written:,}", bar=share)
        cells = [written, Cell(f"{progress.ready:,}")]
        if has_quotas:
            cells.append(Cell(f"{progress.short:,} short" if progress.short else "", "warn"))
        list_them = partial(go_to_screen, "questions", topic=progress.topic)
        actions = {"List": list_them} if progress.written else {}
        rows.append(Row(progress.topic, cells=cells, actions={**actions}))
    columns = ["Topic", "Written", "Ready"]
    table(name, rows, [*columns, ""] if has_quotas else columns)


def draw_items(items: Sequence[Item], on_choose: Callable[[Item], object]) -> None:
    """Draw a table of graph items, each with a Choose button that passes it to `on_choose`."""
    rows = [
        Row(
            item.label,
            item.description,
            cells=[
                Cell(
                    f"in {pluralise(item.sitelinks, 'encyclopedia')}"
                    if item.sitelinks
                    else "no known article"
                )
            ],
            actions={"Choose": partial(on_choose, item)},
            id=item.id,
        )
        for item in items
    ]
    table("Candidates", rows)


def new_question_button(
    context: PageContext, label: str = "New question", *, primary: bool = True
) -> None:
    """Draw a button that makes an empty question and opens it on Write."""

    def create() -> None:
        go_to_screen("write", q=new_question(context.workspace, context.actor, context.set.name))

    st.button(
        label,
        type="primary" if primary else "secondary",
        icon=":material/add:",
        on_click=run_action,
        args=[create],
    )
