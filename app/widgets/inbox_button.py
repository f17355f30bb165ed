"""This module draws the button that says how many of the co-author's drafts wait for an author."""

from collections.abc import Callable

import streamlit as st

from app.context import PageContext, go_to_screen
from authoring.coauthor.inbox_claims import list_inbox
from authoring.rules.text.words import pluralise

INBOX_TAB = "Inbox"


def go_to_inbox() -> None:
    """Have the next run of the page open the Inbox tab of Write, from a page without its tabs."""
    go_to_screen("write", list=INBOX_TAB)


def inbox_button(context: PageContext, on_click: Callable[[], None]) -> None:
    """Draw a button with the number of drafts in the inbox, if any waits there."""
    if waiting := list_inbox(context.workspace, context.actor, context.set.name):
        st.button(f"{pluralise(len(waiting), 'draft')} in the inbox", on_click=on_click)
