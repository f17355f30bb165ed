"""This module draws fields that show a stored value, and store it again when it is changed."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from app.widgets.actions import run_action

T = TypeVar("T")


def stored_field(
    widget: Callable[..., object],
    label: str,
    stored: T,
    save: Callable[[T], object],
    *,
    key: str,
    options: Iterable[object] | None = None,
    message: str = "",
    **more: Any,
) -> None:
    """Draw a Streamlit `widget` that shows `stored`, and call `save` when a person changes it.

    The stored value is also the widget's default. A widget whose script arrives late starts from
    its default and reports that, which would otherwise be saved over the real value. An emptied
    `st.number_input` goes back to its default, so a number that is optional needs a text field.
    `message` is shown after each save.
    """
    if st.session_state.get(key, stored) != stored:
        st.session_state[key] = stored  # It was changed elsewhere, or the change was refused.

    def changed() -> None:
        # After a widget has left the page, a timer's run can report its old value as a change.
        if (value := st.session_state.get(key, stored)) != stored:
            run_action(partial(save, value), message)

    if options is None:
        more["value"] = stored
    elif isinstance(stored, list):
        more |= {"options": list(options), "default": stored}
    else:
        choices = list(options)
        more |= {"options": choices, "index": choices.index(stored) if stored in choices else None}
    widget(label, key=key, on_change=changed, **more)
