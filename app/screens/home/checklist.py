"""This module draws a new lead's checklist, whose steps tick themselves off."""

from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen, switch_context
from app.widgets.actions import load_in_background, set_state
from app.widgets.text import escape_markdown, heading, note
from app.widgets.to_do import ToDo, draw_to_do
from authoring.questions.editing import new_question
from authoring.sets.first_steps import FirstStep, StepName, first_steps
from authoring.team.doctor import reach_graph

_WORDS: dict[StepName, tuple[str, str, str]] = {
    "model": ("A model", "It tries each question, to show that it is hard.", "Add a model"),
    "judge": ("A judge", "It grades the replies that rules cannot.", "Choose the judge"),
    "co-author": ("A co-author", "It drafts and hardens questions.", "Choose the co-author"),
    "people": ("People", "They verify each question, and try it blind.", "Add people"),
    "question": ("A first question", "You need not wait for the other steps.", "Write one"),
}


def draw(context: PageContext) -> None:
    """Draw the checklist unless all is done or the lead has hidden it, and any graph's outage."""
    choices, hidden = st.session_state.get("choices", {}), f"no checklist in {context.set.name}"
    if hidden not in choices:
        steps = first_steps(context.workspace, context.actor, context.set.name)
        if not all(step.is_done for step in steps):
            _draw_steps(context, steps)
            with st.container(horizontal=True, vertical_alignment="center"):
                if not steps[-1].is_done:
                    st.button("Import a spreadsheet instead", type="tertiary", on_click=_go_import)
                st.space("stretch")
                hide = partial(choices.update, {hidden: "yes"})
                st.button("Hide the checklist", type="tertiary", on_click=hide)
    if context.leads_every_set and context.workspace.settings.graph.kind != "embedded":
        _warn_if_graph_is_out_of_reach(context)


def _draw_steps(context: PageContext, steps: list[FirstStep]) -> None:
    done = sum(step.is_done for step in steps)
    heading(f"Set up {context.set.name}: {done} of {len(steps)} done")
    draw_to_do([_to_do(context, step) for step in steps])
    if not context.leads_every_set:
        note("Models serve every set, so only a lead of every set can choose them.")


def _to_do(context: PageContext, step: FirstStep) -> ToDo:
    def start() -> None:
        if step.name == "question":
            question_id = new_question(context.workspace, context.actor, context.set.name)
            go_to_screen("write", q=question_id)
        elif step.name == "people":
            go_to_screen("settings", part="People")
        else:
            go_to_screen("settings", part="Models", form=step.name)

    title, about, button = _WORDS[step.name]
    if step.lacking:
        about += f" This set still needs {' and '.join(step.lacking)}."
    may = context.leads_every_set or step.name in ("people", "question")
    return ToDo(title, about, button, start if may else None, step.is_done)


def _go_import() -> None:
    set_state(importing=True)
    go_to_screen("questions")


def _warn_if_graph_is_out_of_reach(context: PageContext) -> None:
    workspace = context.workspace
    work = partial(reach_graph, workspace, context.actor)
    key = (workspace.settings.graph, workspace.settings.contact)
    found = load_in_background("reach", key, work, f"Reaching {workspace.graph.name}…")
    if found and not found.ok:
        st.warning(escape_markdown(found.message))
        st.button("Practise offline instead", on_click=partial(switch_context, place="practice"))
