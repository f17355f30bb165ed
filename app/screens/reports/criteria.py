"""Showing and editing a report task's weights and criteria, and having a model propose them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import run_action, set_state, show_success, start_in_background
from app.widgets.stored_fields import stored_field
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, html, note
from authoring.reports import weights
from authoring.reports.criteria import MEANINGS, SAMPLES, propose_criteria
from authoring.reports.weights import adds_up, dimension_name, with_criteria, with_criterion
from schemas.reports import DIMENSIONS, Criterion, Dimension, Task

Change = Callable[[Callable[[Task], Task]], None]
"""A function that applies an edit to the stored task, and saves the result."""
_MODEL_KEY = "report model"


def show(task: Task) -> None:
    """Draw a task's weights and criteria for reading."""
    _draw_machine_drafted_tag(task)
    for name in DIMENSIONS:
        if criteria := task.criteria.get(name):
            heading(f"{dimension_name(name).capitalize()}: {task.weights.get(name, 0) * 100:g}%")
            rows = [
                Row(
                    criterion.criterion,
                    criterion.explanation,
                    cells=[Cell(f"{criterion.weight * 100:g}%")],
                )
                for criterion in criteria
            ]
            table(f"Criteria of {dimension_name(name)}", rows)


def pick_model(context: PageContext) -> str | None:
    """Draw a choice of the configured models, starting on the judge, and return the chosen name."""
    models, judge = list(context.workspace.settings.models), context.workspace.settings.judge.model
    return st.selectbox(
        "Model", models, models.index(judge) if judge else 0, key=_MODEL_KEY, width=220
    )


def edit(context: PageContext, task: Task, change: Change) -> None:
    """Draw a task's weights and criteria as fields, each of which is saved through `change`."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _draw_propose_button(context, task)
        _draw_machine_drafted_tag(task)
    slot = f"{context.set.name} {task.id}"
    for column, name in zip(st.columns(4), DIMENSIONS, strict=True):
        with column:
            _percent_input(
                f"{dimension_name(name).capitalize()} %",
                f"weight {slot} {name}",
                task.weights.get(name, 0),
                partial(lambda n, w: change(lambda t: weights.with_weight(t, n, w)), name),
            )
    _draw_total_warning(
        list(task.weights.values()), "dimensions", partial(change, weights.with_weights_scaled)
    )
    labels = [dimension_name(name).capitalize() for name in DIMENSIONS]
    with st.container(key="task-criteria"):
        tabs = st.tabs(labels, key=f"dimension {slot}", on_change="rerun")
    for tab, name in zip(tabs, DIMENSIONS, strict=True):
        if tab.open:
            with tab:
                _edit_dimension(f"{slot} {name}", task, name, change)


def _draw_machine_drafted_tag(task: Task) -> None:
    if task.machine_drafted:
        html('<span class="tag warn">Criteria machine-drafted</span>')


def _draw_propose_button(context: PageContext, task: Task) -> None:
    if not context.workspace.settings.models:
        note(
            "Write the criteria below. With a model, which a lead adds in Settings, it drafts them."
        )
        return
    pick_model(context)
    propose = partial(propose_criteria, context.workspace, context.actor, context.set.name, task.id)
    doing = f"Asking for the weights and criteria of task {task.id}…"
    busy = any(started[1] == doing for started in st.session_state.get("started", ()))

    def begin() -> None:
        set_state(proposals=st.session_state.get("proposals", 0) + 1)  # closes the popover
        work = partial(propose, st.session_state[_MODEL_KEY])
        start_in_background(
            doing, work, lambda _: show_success("Drafted. Read each criterion, and mend it.")
        )

    about = f"Sends the prompt to the model. The weights are the mean of {SAMPLES} replies."
    if not any(task.criteria.values()):
        st.button("Propose criteria", on_click=begin, help=about, disabled=busy)
        return
    with st.popover(
        "Propose again", key=f"again {st.session_state.get('proposals')}", disabled=busy
    ):
        note(f"{about} They and the new criteria replace the present ones, with your edits.")
        st.button("Yes, replace them", on_click=begin)


def _percent_input(label: str, key: str, weight: float, save: Callable[[float], object]) -> None:
    """Draw a weight as a percentage field. `save` is called with a new value, as a fraction."""
    shown = round(float(weight) * 100, 4)
    stored_field(
        st.number_input,
        label,
        shown,
        lambda percent: save(round(percent / 100, 6)),
        key=key,
        min_value=0.0,
        max_value=max(100.0, shown),
        step=1.0,
        format="%g",
    )


def _draw_total_warning(shares: list[float], what: str, scale: Callable[[], object]) -> None:
    """If some weights do not add up to 100%, say so, and offer a button that calls `scale`."""
    with st.container(key=f"total-{what}", horizontal=True, vertical_alignment="center"):
        if any(shares) and not adds_up(shares):
            note(f"The weights of the {what} add up to {sum(shares) * 100:g}%.")
            st.button(
                "Scale them to 100%", key=f"scale {what}", on_click=partial(run_action, scale)
            )


def _edit_dimension(slot: str, task: Task, name: Dimension, change: Change) -> None:
    """Draw the fields for the criteria of one dimension. `slot` makes their keys unique."""
    criteria = task.criteria.get(name, ())

    def save(place: int, field: str, value: object) -> None:
        change(lambda current: with_criterion(current, name, place, len(criteria), {field: value}))

    def remove(place: int) -> None:
        change(lambda current: with_criterion(current, name, place, len(criteria), None))

    def add(current: Task) -> Task:
        old = current.criteria.get(name, ())
        return with_criteria(
            current, name, (*old, Criterion(criterion="", weight=0.1 if old else 1))
        )

    def scale(current: Task) -> Task:
        return with_criteria(current, name, weights.scaled(current.criteria.get(name, ())))

    note(f"The criteria for {MEANINGS[name]}.")
    for place, criterion in enumerate(criteria):
        with st.container(border=True, gap="xsmall"):
            words, share, delete = st.columns([7, 2, 1], vertical_alignment="bottom", gap="xsmall")
            with words:
                stored_field(
                    st.text_input,
                    f"Criterion {place + 1}",
                    criterion.criterion,
                    partial(save, place, "criterion"),
                    key=f"criterion {slot} {place}",
                )
            with share:
                key = f"weight {slot} {place}"
                _percent_input("Weight %", key, criterion.weight, partial(save, place, "weight"))
            delete.button(
                ":material/delete:",
                key=f"remove {slot} {place}",
                help="Remove this criterion",
                on_click=partial(run_action, partial(remove, place)),
            )
            stored_field(
                st.text_area,
                f"What the judge looks for in criterion {place + 1}",
                criterion.explanation,
                partial(save, place, "explanation"),
                key=f"explanation {slot} {place}",
                placeholder="What the judge looks for",
                label_visibility="collapsed",
                height="content",
            )
    _draw_total_warning(
        [criterion.weight for criterion in criteria], "criteria", partial(change, scale)
    )
    st.button(
        "Add a criterion", icon=":material/add:", on_click=partial(run_action, partial(change, add))
    )
