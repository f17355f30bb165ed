"""This module draws the row of tabs under a screen's title."""

from collections.abc import Iterable

import streamlit as st


def pick_tab(names: Iterable[str], key: str) -> str:
    """Draw a row of tabs, and return the open one's name, which the address keeps under `key`."""
    first, *_ = options = list(names)
    chosen = st.segmented_control(
        "Show",
        options,
        default=first,
        required=True,
        label_visibility="collapsed",
        key=key,
        bind="query-params",
    )
    return chosen or first
