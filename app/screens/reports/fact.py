"""Showing the results of FACT, the check of reports' citations: by system, and in one report."""

import re
from functools import partial

import streamlit as st
from markupsafe import Markup

from app.context import PageContext
from app.screens.reports.article import markdown_to_html
from app.widgets.actions import load_in_background, set_state
from app.widgets.table import Cell, Row, on_new_clicks, table
from app.widgets.text import component, escape_markdown, heading, highlighted, html, note
from authoring.reports.fact import checked_report, fact_stamp, fact_totals, saved_passages
from authoring.reports.fact_ledger import CheckedReport, CitedClaim, add_up_reports
from authoring.reports.fact_passages import shared_words
from authoring.reports.fact_scores import OUTCOME_LABELS, Outcome, figures, tally
from authoring.reports.models import judge_name
from authoring.rules.gate.keys import digest
from authoring.rules.text.words import pluralise
from schemas.reports import Report

_cited = component("cited")
_HOW_TO_RESUME = "To go on, press Score the reports, under Leaderboard."
# For each outcome: its sign, its tone, and what it means for the figures.
_LOOKS: dict[Outcome, tuple[str, str, str]] = {
    "supported": ("✓", "good", ""),
    "unsupported": ("✕", "bad", ""),
    "unknown": ("?", "warn", "It does not count towards accuracy."),
    "dead": ("†", "bad", "The published accuracy leaves it out. The other counts it as wrong."),
    "refused": ("⊘", "warn", "The page was not read, so this does not count towards accuracy."),
    "unreachable": ("↻", "info", f"This does not make it a dead link. {_HOW_TO_RESUME}"),
    "judge_failed": ("!", "info", f"The page is saved. {_HOW_TO_RESUME}"),
    "no_address": ("∅", "", "The report gives no address for this mark, so it is not counted."),
    "unchecked": ("○", "", _HOW_TO_RESUME),
}
_PLACEHOLDER = "\ue000"
"""A private-use character, which holds a citation's place while Markdown is rendered."""
_MARK = rf"{_PLACEHOLDER}(\d+){_PLACEHOLDER}"


def draw_totals(context: PageContext) -> None:
    """Draw a table of each system's citation accuracy and number of effective citations."""
    scope = context.workspace, context.actor, context.set.name
    work = partial(fact_totals, *scope)
    totals = load_in_background("fact totals", fact_stamp(*scope), work, "Counting citations…")
    if not totals:
        return
    ranked = sorted(totals.items(), key=lambda pair: -(pair[1].effective_citations or 0))
    rows = [
        Row(
            name,
            f"{pluralise(system_totals.reports, 'report')}: {system_totals.summary}",
            cells=[
                *map(Cell, figures(system_totals).values()),
                Cell("not final" if system_totals.unfinished else "", "warn"),
            ],
        )
        for name, system_totals in ranked
    ]
    table("Citations", rows, ["System", *figures(ranked[0][1]), ""])
    note(
        f"{_judge_note(context)} Accuracy is the share of judged citations that are supported. "
        "Effective citations are the supported ones for each report that cites. As published, "
        "both leave dead links out."
    )
    if any(system_totals.unfinished for system_totals in totals.values()):
        note(f"Some citations have no verdict yet. {_HOW_TO_RESUME}")


def draw_report(context: PageContext, report: Report) -> None:
    """Draw a report with a button for each citation, beside the chosen citation's verdict."""
    scope = context.workspace, context.actor, context.set.name
    key = f"cited-{digest(report)[:12]}"
    work = partial(checked_report, *scope, report.article)
    checked = load_in_background(
        "fact report", (key, fact_stamp(*scope)), work, "Finding citations…"
    )
    if checked is None:
        return
    _draw_legend(context, checked)
    chosen = st.session_state.get(f"{key} chosen", -1)
    text, side = st.columns([3, 2])
    with text:
        clicked = on_new_clicks(key, lambda number: set_state(**{f"{key} chosen": number}))
        _cited(key=key, data={"html": _markup(checked), "chosen": chosen}, on_clicks_change=clicked)
    with side:
        if chosen in range(len(checked.claims)):
            _draw_claim(context, checked.claims[chosen])
        elif checked.claims:
            note("Press a citation in the report to see its verdict and its saved passage.")


def _judge_note(context: PageContext) -> str:
    name = judge_name(context.workspace.settings)
    return f"Judge: {name}." if name else "There is no judge yet: choose one in Settings."


def _tag(outcome: Outcome, text: str) -> Markup:
    sign, tone, _ = _LOOKS[outcome]
    return Markup('<span class="tag {}">{} {}</span>').format(tone, sign, text)


def _draw_legend(context: PageContext, checked: CheckedReport) -> None:
    counts = {outcome: n for outcome, n in add_up_reports([checked]).counts.items() if n}
    if counts:
        tags = Markup(" ").join(_tag(outcome, tally(outcome, n)) for outcome, n in counts.items())
        html('{} <span class="note">{}</span>', tags, _judge_note(context))
    if checked.unread:
        problem = checked.extracted.problem if checked.extracted else ""
        explanation = "Only the judge can tell where this report cites its references."
        st.info(escape_markdown(f"{explanation} {problem} {_HOW_TO_RESUME}"))
    elif checked.extracted:
        left_out = pluralise(checked.extracted.left_out, "citation")
        note(f"The judge found where this report cites. It named {left_out} that the report lacks.")
    elif not counts:
        note("This report cites nothing, so it is left out of the citation figures.")


def _markup(checked: CheckedReport) -> str:
    """Return the report as HTML, with a button for each citation."""
    body, text, done = checked.body.replace(_PLACEHOLDER, " "), "", 0
    for n, (mark, _) in enumerate(checked.marks):
        words = mark.words.replace(_PLACEHOLDER, " ")
        text += f"{body[done : mark.start]}{words} {_PLACEHOLDER}{n}{_PLACEHOLDER}"
        done = mark.end
    # A mark after a row's last bar would be one cell too many, which tables drop.
    text = re.sub(rf"(?m)\|((?: +{_MARK})+) *$", r"\1 |", text + body[done:])

    def buttons(found: re.Match[str]) -> str:
        return "".join(_button(checked, *citation) for citation in checked.marks[int(found[1])][1])

    return re.sub(_MARK, buttons, markdown_to_html(text))


def _button(checked: CheckedReport, label: str, number: int) -> Markup:
    outcome = checked.claims[number].outcome
    sign, tone, _ = _LOOKS[outcome]
    button = '<button class="tag {0}" value="{1}" title="{2}" aria-label="{2}">{3} {4}</button>'
    description = f"Citation {label}: {OUTCOME_LABELS[outcome]}"
    return Markup(button).format(tone, number, description, sign, label[:30])


def _draw_claim(context: PageContext, claim: CitedClaim) -> None:
    """Draw one citation's verdict, its statement, and the saved passages that bear on it."""
    html("{} {}", _tag(claim.outcome, OUTCOME_LABELS[claim.outcome]), claim.why)
    if meaning := _LOOKS[claim.outcome][2]:
        note(meaning)
    heading("Statement")
    html("<div>{}</div>", claim.statement)
    if not (source := claim.page and claim.page.source):
        if claim.url:
            heading("Address")
            note(claim.url)
        return
    heading("Saved passage")
    saved = f"saved {source.saved_at:%d %b %Y}"
    note(" · ".join(dict.fromkeys([source.title or claim.url, claim.url, saved])))
    work = partial(saved_passages, context.workspace, context.actor, context.set.name, claim)
    passages = load_in_background("fact passages", claim, work, "Opening the saved page…") or []

    def quote(passage: str) -> None:
        spans = shared_words(passage, claim.statement)
        html('<blockquote class="cited guidelines">{}</blockquote>', highlighted(passage, spans))

    for passage in passages[:1]:
        quote(passage)
    if others := passages[1:]:
        with st.expander(f"{pluralise(len(others), 'more passage')} from this page"):
            for passage in others:
                quote(passage)
