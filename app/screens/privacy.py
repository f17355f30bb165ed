"""The Privacy section of Settings: what this set lets each outside service see."""

from functools import partial

import streamlit as st

from app.context import PageContext
from app.widgets.stored_fields import stored_field
from app.widgets.text import escape_markdown, html, note
from authoring.sets.privacy import (
    MAY_SEE,
    ServiceUse,
    blocked_by_limits,
    co_author_blocked,
    limit_services,
    list_services,
    other_public_services,
)

_CHOICES = {words.capitalize(): limit for limit, words in MAY_SEE.items()}


def draw(context: PageContext) -> None:
    note(
        f"Choose what each service may see of {context.set.name}. “Questions only” keeps answers, "
        "trails and evidence from it, so it can neither judge nor co-author. A check that needs "
        "a service which it may not ask says so, and does not pass. What a service has already "
        "seen cannot be taken back."
    )
    services = list_services(context.workspace, context.actor, context.set.name)
    if not services:
        st.info("No model or outside search engine is set up yet.")
    _draw_choices(context, services)
    blocked = blocked_by_limits(context.workspace, context.set)
    for reason in filter(None, (*blocked, co_author_blocked(context.workspace, context.set))):
        html('<div class="problem advice">{}</div>', reason)
    with st.expander("Services that are not set up", type="compact"):
        _draw_choices(context, other_public_services(services))
    note(
        "These limits cover models and search engines. A remote graph is still sent the names and "
        "items that authors look up, and web sites and the archive are sent sources' addresses."
    )


def _draw_choices(context: PageContext, services: list[ServiceUse]) -> None:
    for use in services:
        about, choice = st.columns([2, 3], vertical_alignment="center")
        with about:
            used_for = f"Used for {', '.join(use.uses)}" if use.uses else "Not in use now"
            if not use.uses and ":" in use.service:
                used_for += ". If its address changed, limit the new one too."
            html('<b>{}</b><div class="note">{}</div>', use.service, used_for)
        with choice:
            stored_field(
                st.radio,
                escape_markdown(f"What {use.service} may see"),
                MAY_SEE[use.limit].capitalize(),
                partial(_save, context, use.service),
                key=f"limit {context.set.name} {use.service}",
                options=_CHOICES,
                message="Saved.",
                horizontal=True,
                label_visibility="collapsed",
            )


def _save(context: PageContext, service: str, choice: str) -> None:
    limit_services(context.workspace, context.actor, context.set.name, {service: _CHOICES[choice]})
