"""This module draws one clue's evidence: what is cited, and passages to accept with one key."""

from functools import partial

import streamlit as st

from app.screens.write import sources
from app.screens.write.screen import WriteScreen
from app.widgets.actions import load_in_background, run_action, text_form
from app.widgets.evidence import UNRELATED_WARNING
from app.widgets.reader import Mark
from app.widgets.stored_fields import stored_field
from app.widgets.table import Cell, Row, table
from app.widgets.text import heading, highlighted, html, note
from authoring.evidence.citations import cite, mark_sole_source, uncite
from authoring.evidence.claims import is_unrelated
from authoring.evidence.proposals import ProposedPassage, proposals_for
from authoring.evidence.sources import rule_independent
from authoring.rules.gate.evidence import count_part_publishers, support_of
from authoring.rules.gate.independence import merged_sources
from authoring.rules.gate.keys import digest
from authoring.rules.gate.quotes import standing_of
from authoring.rules.trail.clues import set_working
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.stretches import words_of
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Citation

_VERDICT_TONES = {"supported": "good", "unsupported": "bad", "unknown": "warn"}
_STANDING_TONES = {"not in its source": "bad", "source not held": "warn"}


def draw(screen: WriteScreen) -> None:
    draft, part = screen.draft, screen.part_to_cite
    if not (clue_id := screen.being_cited):
        html("<div><b>Every clue is cited, and so is the answer.</b></div>")
        note("Click “cited” beside a clue to see or add to its evidence.")
        return
    clue = None if clue_id == THE_ANSWER else draft.clue(clue_id)
    path = " → ".join(draft.node(node).label for node in clue_path(draft, clue)) if clue else ""
    html(
        '<h3 class="part">Evidence for {}</h3><div class="claim">{}</div>'
        '<div class="note">{}</div>',
        screen.label_of(clue_id),
        words_of(draft, clue) if clue else draft.answer,
        path,
    )
    cited = draft.citations_of(*(clue.needs_citing if clue else (THE_ANSWER,)))
    table("Citations", [_citation_row(screen, citation) for citation in cited])
    if not (clue or cited or THE_ANSWER in screen.uncited):
        note("A clue's citation shows it, or a worked step leads to it.")
    if part:
        if clue and len(clue.links) > 1:
            note(f"Now for its link: {draft.claim(part)}")
        if 0 < count_part_publishers(screen.view.case, part) < screen.view.set.protocol.publishers:
            with st.expander("It has too few publishers", type="compact"):
                _draw_too_few_publishers(screen, part)
        _draw_proposals(screen, clue_id, part)
        sources.draw_places_to_look(screen, part)
    if clue:
        stored_field(
            st.text_input,
            "Working, if the verifier would need it",
            clue.working,
            partial(screen.apply, set_working, clue.id),
            key=screen.state.key(f"kept working {clue.id}"),
            placeholder="Born in 1859 and married in 1909, so he was about fifty",
        )


def proposed_passages(
    screen: WriteScreen, part: str, source_id: str = ""
) -> list[ProposedPassage] | None:
    """Return the best passages for a part, from one source or all, or None until they are found."""
    draft = screen.draft
    key = digest(screen.view.id, part, source_id, draft.but(topic="", searches=()))
    work = partial(proposals_for, *screen.arguments, draft, part, source_id=source_id)
    return load_in_background("proposals", key, work, "Reading the sources…")


def _draw_proposals(screen: WriteScreen, clue_id: str, part: str) -> None:
    """Draw the best passages of all the saved sources, each with the key that cites it."""
    if not screen.saved_sources:
        note("Save a source, and its best passages will be proposed here.")
        return
    if (proposals := proposed_passages(screen, part)) is None:
        return
    later = _uncited_after(screen, clue_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        heading("Proposed passages" if proposals else "No saved source seems to say this")
        if later:
            skip = partial(screen.state.open_clue, later)
            st.button("Skip", shortcut="s", size="medium", on_click=run_action, args=[skip])

    def accept(proposal: ProposedPassage) -> None:
        workspace = screen.context.workspace
        screen.apply(cite, workspace, proposal.source.id, part, proposal.quote, proposal.locator)
        if clue_id in screen.uncited:
            screen.state.selected_clue.set(None if later == screen.uncited[0] else later)

    for number, proposal in enumerate(proposals, 1):
        # The key holds the passage, so that a second press cannot cite one that was never seen.
        key = digest(part, proposal.source.id, proposal.quote, proposal.locator)[:12]
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            html(
                '<blockquote class="cited proposed">{}<div class="note">{} · {}</div></blockquote>',
                highlighted(proposal.quote, proposal.marks),
                proposal.source.title[:70],
                proposal.locator,
            )
            mark = Mark(proposal.quote, proposal.locator, kind="best")
            read = partial(screen.state.open_source, proposal.source.id, mark)
            st.button("Read", key=f"read {key}", type="tertiary", on_click=read)
            st.button(
                "Cite",
                key=f"cite {key}",
                shortcut=str(number),
                size="medium",
                on_click=run_action,
                args=[partial(accept, proposal)],
            )


def _uncited_after(screen: WriteScreen, clue_id: str) -> str | None:
    """Return what needs a citation next after this clue, going round to the first."""
    order = [*(clue.id for clue in screen.draft.clues), THE_ANSWER]
    here = order.index(clue_id)
    return next((one for one in order[here + 1 :] + order[:here] if one in screen.uncited), None)


def _citation_row(screen: WriteScreen, citation: Citation) -> Row:
    source, support = screen.draft.source(citation.source), support_of(screen.view.case, citation)
    is_statement = source.format == GRAPH_STATEMENT
    place = source.format if is_statement else f"{source.title[:60]} · {citation.locator}"
    warning = f". {UNRELATED_WARNING}" if is_unrelated(screen.draft, citation) else ""
    verdict = Cell("cited", "good")
    if (standing := standing_of(screen.view.case, citation)) in _STANDING_TONES:
        verdict = Cell(standing, _STANDING_TONES[standing])
    elif support:
        verdict = Cell(support.verdict, _VERDICT_TONES[support.verdict])
    mark = Mark("" if citation.described else citation.quote, citation.locator)
    read = {} if is_statement else {"Read": partial(screen.state.open_source, source.id, mark)}
    return Row(
        citation.quote,
        f"{source.publisher} · {place}{warning}",
        cells=[verdict],
        actions={**read, "Remove": screen.edit_callback(uncite, citation)},
        id=citation.model_dump_json(),
    )


def _draw_too_few_publishers(screen: WriteScreen, part: str) -> None:
    """Draw the ways out when a link or sentence is cited from too few independent publishers.

    The author can say why two sources are independent, or why there can be only one.
    """
    draft = screen.draft
    citations = draft.citations_of(part)
    note(draft.claim(part))
    sources = (draft.source(citation.source) for citation in citations)
    for first, second, reason in merged_sources(draft, sources):
        html(
            "<div><b>{}</b> and <b>{}</b> count as one. {}</div>", first.title, second.title, reason
        )
        overrule = screen.edit_callback(rule_independent, screen.context.actor, first.id, second.id)
        fields = {"Why are they independent?": ""}
        text_form(
            screen.state.key(f"apart {part} {first.id} {second.id}"), "Count both", fields, overrule
        )
    last = citations[-1]
    fields = {"Or: why can there be no second source?": "It is the parish's own register"}
    claim = partial(screen.apply, mark_sole_source, last)
    text_form(screen.state.key(f"sole {part}"), "It is the sole primary source", fields, claim)
