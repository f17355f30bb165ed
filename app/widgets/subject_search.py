"""This module draws the boxes with which a person looks for subjects, and runs the search."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.actions import load_in_background
from app.widgets.table import Cell
from app.widgets.text import note
from authoring.anchors.subject_choices import Facet, choice_called, common_choices
from authoring.anchors.subjects import FoundSubject, SubjectList, find_subjects
from authoring.rules.text.words import pluralise
from authoring.rules.trail.patterns import HUMAN
from authoring.rules.trail.subject_filters import OCCUPATION, SubjectFilter, read_period
from schemas.graph import Item

_PERSON = "person"
_PERIODS = (
    *(f"{decade}s" for decade in range(2020, 1790, -10)),
    *(f"{century}-{century + 99}" for century in range(1700, 1300, -100)),
)


def draw_subject_search(context: PageContext, key: str, count: int) -> list[FoundSubject]:
    """Draw the boxes for a kind, occupation, country and period, and return the subjects found.

    The search runs again when a box or `key` changes. Until it ends, there are no subjects.
    """
    workspace, actor, set_name = context.workspace, context.actor, context.set.name
    graph = (workspace.graph_identity, set_name)
    boxes = st.container(gap="xsmall")
    work = partial(common_choices, workspace, actor, set_name)
    choices = load_in_background("subject choices", graph, work, "Reading the graph…")
    if choices is None:
        return []
    offered = {facet: _by_label(items) for facet, items in choices.items()}
    with boxes:
        picked, period = _draw_boxes(offered)

    def search() -> tuple[SubjectList, list[Item]]:
        typed = {
            facet: choice_called(workspace, actor, set_name, facet, name)
            for facet, name in picked.items()
            if name not in offered[facet]
        }
        ids = {
            facet: (typed.get(facet) or offered[facet][name]).id for facet, name in picked.items()
        }
        wanted = SubjectFilter(
            kind=ids.get("kind"),
            where=((OCCUPATION, ids["occupation"]),) if "occupation" in ids else (),
            country=ids.get("country"),
            between=read_period(period) if period else None,
        )
        return find_subjects(workspace, actor, wanted, count, set_name), list(typed.values())

    asked = (graph, key, count, tuple(picked.items()), period)
    if not (result := load_in_background("subjects", asked, search, "Looking for subjects…")):
        return []
    found, understood = result
    for item in understood:
        note(f"Taken to mean {item.label}" + (f": {item.description}" if item.description else ""))
    if found.remark:
        note(found.remark)
    return found.subjects


def subject_cells(subject: FoundSubject) -> list[Cell]:
    """Return the cells that say how well known a subject is, and how much there is to go on."""
    profile = subject.profile
    sitelinks = subject.item.sitelinks or profile.sitelinks
    facts = pluralise(profile.facts, "fact")
    return [
        Cell(f"in {pluralise(sitelinks, 'encyclopedia')}" if sitelinks else "no known article"),
        Cell(f"{facts}, with sources" if profile.has_references else facts),
    ]


def _by_label(items: list[Item]) -> dict[str, Item]:
    """Map each item's label to the item. Of two with one label, the commoner is kept."""
    labelled: dict[str, Item] = {}
    for item in items:
        labelled.setdefault(_PERSON if item.id == HUMAN else item.label, item)
    return labelled


def _draw_boxes(offered: dict[Facet, dict[str, Item]]) -> tuple[dict[Facet, str], str | None]:
    """Draw the four boxes, and return the names that were picked or typed, and the period."""

    def box(label: str, options: list[str], *, index: int | None = None) -> str | None:
        return st.selectbox(
            label,
            options,
            index,
            key=f"subject {label}",
            placeholder="Any. Pick, or type a name"
            if label in names
            else "Any. Pick, or type years",
            accept_new_options=True,
            persist_state="session",
        )

    names = ("Kind", "Occupation", "Country")
    kinds = sorted(offered["kind"], key=lambda label: label != _PERSON)
    picked: dict[Facet, str | None] = {}
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        picked["kind"] = box("Kind", kinds, index=0 if kinds else None)
        if are_people := picked["kind"] == _PERSON:
            picked["occupation"] = box("Occupation", sorted(offered["occupation"], key=str.lower))
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        picked["country"] = box("Country", sorted(offered["country"], key=str.lower))
        period = box("Born" if are_people else "Founded, made or published", list(_PERIODS))
    return {facet: name for facet, name in picked.items() if name and name.strip()}, period
