"""The audit log on Delivery's Team tab, which lists who did what. It shows no answer."""

from functools import partial

import streamlit as st

from app.context import PageContext, go_to_screen
from app.widgets.lists import question_texts
from app.widgets.table import Cell, Row, table
from app.widgets.text import note
from authoring.team.accounts import list_members
from authoring.team.audit import KINDS, audit_log

_PAGE_SIZE = 10


def draw(context: PageContext) -> None:
    scope = (context.workspace, context.actor, context.set.name)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        people = [member.name for member in list_members(*scope)]
        by = st.selectbox("Who", people, None, placeholder="Anybody") or ""
        what = st.selectbox("Did what", KINDS, None, placeholder="Anything") or ""
    page = st.session_state.get(key := f"audit page {by} {what}", 1)
    events = audit_log(*scope, by=by, what=what, most=page * _PAGE_SIZE + 1)
    if not events:
        nothing = "Nothing yet. Whoever sees an answer, waives a check or exports is listed here."
        note("Nothing matches. Clear a filter." if by or what else nothing)
        return
    shown = events[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
    texts = question_texts(context, (event.question_id for event in shown))
    rows = [
        Row(
            f"{event.person} {event.what}",
            " · ".join(filter(None, (event.detail, texts.get(event.question_id, "")[:200]))),
            cells=[Cell(event.question_id), Cell(f"{event.at:%d %b %Y, %H:%M}")],
            actions={"Open": partial(go_to_screen, "write", q=event.question_id)}
            if event.question_id
            else {},
            id=repr(event),
        )
        for event in shown
    ]
    table("Audit log", rows, ["What happened", "Question", "When (UTC)"])
    if len(events) > _PAGE_SIZE:
        st.pagination((len(events) - 1) // _PAGE_SIZE + 1, key=key)
