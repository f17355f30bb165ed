"""A task's weights and criteria: proposed by a model, edited by the author, read by a reviewer."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.desk import Desk
from app.widgets.actions import act, mirror, put, start, tell
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.reports import weights
from authoring.reports.criteria import MEANINGS, SAMPLES, propose_criteria
from authoring.reports.weights import adds_up, named, with_criteria, with_criterion
from schemas.reports import DIMENSIONS, Criterion, Dimension, Task

Change = Callable[[Callable[[Task], Task]], None]
_MODEL = "report model"


def show(task: Task) -> None:
    _drafted(task)
    for name in DIMENSIONS:
        if criteria := task.criteria.get(name):
            heading(f"{named(name).capitalize()}: {task.weights.get(name, 0) * 100:g}%")
            rows = [
                Row(one.criterion, one.explanation, cells=[Cell(f"{one.weight * 100:g}%")])
                for one in criteria
            ]
            table(f"Criteria of {named(name)}", rows)


def pick_model(desk: Desk) -> str | None:
    models, judge = list(desk.workspace.settings.models), desk.workspace.settings.judge.model
    return st.selectbox("Model", models, models.index(judge) if judge else 0, key=_MODEL, width=220)


def edit(desk: Desk, task: Task, change: Change) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _propose(desk, task)
        _drafted(task)
    slot = f"{desk.set.name} {task.id}"
    for column, name in zip(st.columns(4), DIMENSIONS, strict=True):
        with column:
            _percent(
                f"{named(name).capitalize()} %",
                f"weight {slot} {name}",
                task.weights.get(name, 0),
                partial(lambda n, w: change(lambda t: weights.with_weight(t, n, w)), name),
            )
    _total(list(task.weights.values()), "dimensions", partial(change, weights.with_weights_scaled))
    labels = [named(name).capitalize() for name in DIMENSIONS]
    with st.container(key="task-criteria"):
        tabs = st.tabs(labels, key=f"dimension {slot}", on_change="rerun")
    for tab, name in zip(tabs, DIMENSIONS, strict=True):
        if tab.open:
            with tab:
                _dimension(f"{slot} {name}", task, name, change)


def _drafted(task: Task) -> None:
    if task.machine_drafted:
        html('<span class="tag warn">Criteria machine-drafted</span>')


def _propose(desk: Desk, task: Task) -> None:
    if not desk.workspace.settings.models:
        note(
            "Write the criteria below. With a model, which a lead adds in Settings, it drafts them."
        )
        return
    pick_model(desk)
    propose = partial(propose_criteria, desk.workspace, desk.actor, desk.set.name, task.id)
    doing = f"Asking for the weights and criteria of task {task.id}…"
    busy = any(one[1] == doing for one in st.session_state.get("started", ()))

    def begin() -> None:
        put(proposals=st.session_state.get("proposals", 0) + 1)  # closes the popover
        work = partial(propose, st.session_state[_MODEL])
        start(doing, work, lambda _: tell("Drafted. Read each criterion, and mend it."))

    about = f"Sends the prompt to the model. The weights are the mean of {SAMPLES} replies."
    if not any(task.criteria.values()):
        st.button("Propose criteria", on_click=begin, help=about, disabled=busy)
        return
    with st.popover(
        "Propose again", key=f"again {st.session_state.get('proposals')}", disabled=busy
    ):
        note(f"{about} They and the new criteria replace the present ones, with your edits.")
        st.button("Yes, replace them", on_click=begin)


def _percent(label: str, key: str, weight: float, keep: Callable[[float], object]) -> None:
    shown = round(float(weight) * 100, 4)
    st.number_input(
        label,
        0.0,
        max(100.0, shown),
        step=1.0,
        format="%g",
        key=mirror(key, shown),
        on_change=partial(act, lambda: keep(round(st.session_state[key] / 100, 6))),
    )


def _total(shares: list[float], what: str, scale: Callable[[], object]) -> None:
    with st.container(key=f"total-{what}", horizontal=True, vertical_alignment="center"):
        if any(shares) and not adds_up(shares):
            note(f"The weights of the {what} add up to {sum(shares) * 100:g}%.")
            st.button("Scale them to 100%", key=f"scale {what}", on_click=partial(act, scale))


def _dimension(slot: str, task: Task, name: Dimension, change: Change) -> None:
    criteria = task.criteria.get(name, ())

    def keep(place: int, field: str, value: object) -> None:
        change(lambda one: with_criterion(one, name, place, len(criteria), {field: value}))

    def typed(place: int, field: str) -> None:
        act(lambda: keep(place, field, st.session_state[f"{field} {slot} {place}"]))

    def remove(place: int) -> None:
        change(lambda one: with_criterion(one, name, place, len(criteria), None))

    def add(one: Task) -> Task:
        old = one.criteria.get(name, ())
        return with_criteria(one, name, (*old, Criterion(criterion="", weight=0.1 if old else 1)))

    def scale(one: Task) -> Task:
        return with_criteria(one, name, weights.scaled(one.criteria.get(name, ())))

    note(f"The criteria for {MEANINGS[name]}.")
    for place, one in enumerate(criteria):
        with st.container(border=True, gap="xsmall"):
            words, share, out = st.columns([7, 2, 1], vertical_alignment="bottom", gap="xsmall")
            words.text_input(
                f"Criterion {place + 1}",
                key=mirror(f"criterion {slot} {place}", one.criterion),
                on_change=partial(typed, place, "criterion"),
            )
            with share:
                key = f"weight {slot} {place}"
                _percent("Weight %", key, one.weight, partial(keep, place, "weight"))
            out.button(
                ":material/delete:",
                key=f"remove {slot} {place}",
                help="Remove this criterion",
                on_click=partial(act, partial(remove, place)),
            )
            st.text_area(
                f"What the judge looks for in criterion {place + 1}",
                key=mirror(f"explanation {slot} {place}", one.explanation),
                placeholder="What the judge looks for",
                label_visibility="collapsed",
                height="content",
                on_change=partial(typed, place, "explanation"),
            )
    _total([one.weight for one in criteria], "criteria", partial(change, scale))
    st.button("Add a criterion", icon=":material/add:", on_click=partial(act, partial(change, add)))
