"""This module draws the choice of a protocol for a new set."""

import streamlit as st

from schemas.protocol import PRESETS, Protocol

_TITLES = {
    "browsecomp": "Full review by a team",
    "small-team": "Review by a small team",
    "solo": "Working alone",
    "difficulty-only": "Only test how hard it is",
    "opends": "Questions about videos",
}
_DESCRIPTIONS = {
    "browsecomp": "A verifier and five blind solvers, as well as searches and models.",
    "small-team": "The same, with three blind solvers.",
    "solo": "Searches and models only: it needs no other people.",
    "difficulty-only": "For questions written elsewhere: searches, models and five blind solvers.",
    "opends": "Starts from a video, with two publishers for each clue and two verifiers.",
}


def pick_preset() -> Protocol:
    """Draw the preset protocols as radio buttons, and return the chosen one."""
    name = st.radio(
        "What must a question pass? You can change this later.",
        list(_DESCRIPTIONS),
        format_func=lambda preset: f"{_TITLES[preset]} ({preset})",
        captions=list(_DESCRIPTIONS.values()),
    )
    return PRESETS[name]
