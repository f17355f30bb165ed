"""This module chooses the near misses that a grid shows, and offers a clue against them."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import load_in_background, run_action
from app.widgets.candidates import funnel_key
from app.widgets.text import html, note
from authoring.inversion.funnel import Funnel, named_items
from authoring.inversion.problems import offer_clue, take_offered_clue
from authoring.questions.views import QuestionView
from authoring.rules.text.words import name_clues
from schemas.grid import Contender

_NEAREST_SHOWN, _SHOWN_OF_A_GROUP = 5, 25


def choose_near_misses(
    context: PageContext, view: QuestionView, funnel: Funnel
) -> dict[Contender, str]:
    """Draw the choice of a group of near misses, and return those to show, each with its origin."""
    if funnel.near is None:
        note("The near misses are looked for once the counts have arrived.")
        return {}
    if not (funnel.others or funnel.near.lacks):
        if funnel.near.partial:
            note("The near misses are unknown: the items that fit two clues could not be listed.")
        elif len(funnel.steps) > 2:
            note("The graph shows no other item that matches two clues without contradicting one.")
        else:
            note("Near misses appear once three clues are counted.")
        return {}
    clue_numbers = {clue.id: n for n, clue in enumerate(view.draft.clues, 1)}

    def describe_gaps(lacks: tuple[str, ...]) -> str:
        """Say which clues, of those with these ids, a near miss is not known to fit."""
        if not lacks:
            return "fit each clue, but not together"
        return f"not known to fit {name_clues([clue_numbers[clue_id] for clue_id in lacks])}"

    groups = {
        lacks: f"{size} {describe_gaps(lacks)}" for lacks, size in funnel.near.groups.most_common()
    }
    if groups:
        note(
            "A near miss fits two clues or more, and the graph cannot rule it out. "
            f"The largest group: {next(iter(groups.values()))}."
        )
    group = None
    if len(funnel.near.lacks) > _NEAREST_SHOWN:
        group = st.selectbox(
            "Group",
            groups,
            None,
            groups.__getitem__,
            placeholder="Near misses: five are among the rows. Choose a group for more",
            label_visibility="collapsed",
        )
    ids = [item for item, lacks in funnel.near.lacks.items() if group in (None, lacks)]
    origins = dict.fromkeys(funnel.others[:_NEAREST_SHOWN], "fits every counted clue")
    origins |= dict.fromkeys(
        ids[: _NEAREST_SHOWN if group is None else _SHOWN_OF_A_GROUP], "near miss"
    )
    work = partial(named_items, context.workspace, context.actor, view.set.name, list(origins))
    items = load_in_background("near", tuple(origins), work, "Naming them…") or {}
    return {Contender(name=item.label, item=key): origins[key] for key, item in items.items()}


def draw_offered_clue(context: PageContext, view: QuestionView, funnel: Funnel) -> None:
    """Draw the broad fact that would rule out the most near misses, if there is one."""
    if not (funnel.near and funnel.near.lacks):
        return
    work = partial(offer_clue, context.workspace, context.actor, view.set.name, view.draft, funnel)
    looking = "Looking for a clue against them…"
    if best := load_in_background("offer", funnel_key(view), work, looking):
        html(
            "<div><b>{}: {}</b> would rule out {} of the near misses, and alone leaves {}.</div>",
            best.fact.property.label,
            best.blur.label if best.blur else best.fact.value.label,
            best.contradicts,
            best.alone.label,
        )
        add = partial(take_offered_clue, context.workspace, context.actor, view.id, best)
        st.button("Add that clue", on_click=run_action, args=[add])
