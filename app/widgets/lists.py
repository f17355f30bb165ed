"""Questions and items in lists."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from app.desk import Desk, go
from app.widgets.actions import act
from app.widgets.table import Cell, Row, status, table
from app.widgets.text import html, tag
from authoring.questions.editing import new_question
from authoring.questions.lists import Filter, Listed, find_questions
from authoring.rules.text.words import counted
from authoring.sets.quotas import TopicProgress
from schemas.graph import Item


def draw_questions(
    name: str, questions: Sequence[Listed], chosen: set[str] | None = None, *, authors: bool = True
) -> None:
    rows = [
        Row(
            one.question or "(not written yet)",
            "Answer hidden" if one.answer is None else one.answer,
            cells=[
                Cell(one.topic),
                *[Cell(one.author)] * authors,
                status(one.stage),
                Cell(_holding(one)),
            ],
            actions={"Open": partial(go, "write", q=one.id)},
            id=one.id,
        )
        for one in questions
    ]
    table(
        name,
        rows,
        ["Question", "Topic", *["Author"] * authors, "Stage", "Held back by"],
        chosen=chosen,
    )


def question_texts(desk: Desk, ids: Iterable[str]) -> dict[str, str]:
    """These questions by id, as far as this person may read them."""
    if not (wanted := tuple(ids)):
        return {}
    only = Filter(ids=wanted)
    found = find_questions(desk.workspace, desk.actor, desk.set.name, only, size=len(wanted))
    return {one.id: one.question for one in found.questions}


def _holding(one: Listed) -> str:
    """The checks that failed, or else the first that is not met."""
    failed = [name for name, result in one.unmet.items() if result == "failed"]
    return "" if one.stage == "retired" else ", ".join(failed or list(one.unmet)[:1])


def draw_stages(counts: dict[str, int]) -> None:
    """The row of figures beside a set's title."""
    figure = Markup('<div><div class="figure">{:,}</div>{}</div>')
    figures = Markup().join(figure.format(count, tag(stage)) for stage, count in counts.items())
    with st.container(width="content"):
        html('<div class="figures">{}</div>', figures)


def draw_topics(name: str, topics: Sequence[TopicProgress]) -> None:
    most = max((one.written for one in topics), default=0) or 1
    has_quotas, rows = any(one.wanted for one in topics), []
    for one in topics:
        share = min(1, one.written / (one.wanted or most)) * (bool(one.wanted) == has_quotas)
        written = f"{one.written:,}" + f" of {one.wanted:,}" * bool(one.wanted)
        cells = [Cell(written, bar=share), Cell(f"{one.ready:,}")]
        cells += [Cell(f"{one.short:,} short" * bool(one.short), "warn")] * has_quotas
        listing = partial(go, "questions", topic=one.topic)
        rows.append(Row(one.topic, cells=cells, actions={"List": listing} if one.written else {}))
    table(name, rows, ["Topic", "Written", "Ready", *[""] * has_quotas])


def draw_items(items: Sequence[Item], choose: Callable[[Item], object], height: int) -> None:
    rows = [
        Row(
            item.label,
            item.description,
            cells=[
                Cell(
                    f"in {counted(item.sitelinks, 'encyclopedia')}"
                    if item.sitelinks
                    else "no known article"
                )
            ],
            actions={"Choose": partial(choose, item)},
            id=item.id,
        )
        for item in items
    ]
    table("Candidates", rows, height=height)


def new_question_button(desk: Desk, label: str = "New question", *, primary: bool = True) -> None:
    def start() -> None:
        go("write", q=new_question(desk.workspace, desk.actor, desk.set.name))

    st.button(
        label,
        type="primary" if primary else "secondary",
        icon=":material/add:",
        on_click=act,
        args=[start],
    )
