"""This module draws citations, their sources and their variety, for authors and for verifiers."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import get_args
from urllib.parse import urljoin

import streamlit as st
from markupsafe import Markup
from PIL import Image

from app.context import PageContext
from app.routes import grant_content
from app.widgets.actions import set_state
from app.widgets.download import download_button
from app.widgets.player import draw_player
from app.widgets.reader import Mark, draw_reader
from app.widgets.table import Cell, Row, table
from app.widgets.text import escape_markdown, highlighted, html, note
from authoring.evidence.citations import quote_in_context
from authoring.evidence.claims import is_unrelated
from authoring.evidence.source_rechecks import last_recheck
from authoring.evidence.sources import saved_copy, saved_file, withdraw_ruling
from authoring.people.permissions import Action
from authoring.questions.editing import change
from authoring.questions.views import QuestionView
from authoring.review.verification import tick
from authoring.rules.gate.case import Case
from authoring.rules.gate.evidence import doubts, open_doubts, source_variety, support_of
from authoring.rules.gate.independence import sources_beyond_wikipedia
from authoring.rules.gate.keys import digest
from authoring.rules.gate.quotes import standing_of
from authoring.rules.text.locators import start_of
from authoring.rules.text.words import pluralise
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Access, Citation, Modality, Source

UNRELATED_WARNING = "This shares no word with what it is cited for."
_STANDING_WARNINGS = {
    "not in its source": "The saved copy does not bear this out.",
    "source not held": "This workspace has no copy of the source, so the quote is not verified.",
}
_PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "WebP")
_PICTURE_WIDTH = 360
_SAFE_ENDINGS = """pdf png jpg jpeg gif webp tif tiff mp3 mp4 m4a wav flac ogg webm mkv mov zip gz
    csv tsv json parquet docx xlsx xls pptx odt ods odp epub srt vtt""".split()  # noqa: SIM905
_HOW_SAVED = {"browser": "through a browser", "archive": "from the archive", "upload": "by upload"}


def provenance(case: Case, source: Source) -> str:
    """Return one line that says where a source is from, how it was saved, and its last re-check."""
    return f"{source.final_url or source.title} · {_describe_copy(case, source)}"


def _describe_copy(case: Case, source: Source) -> str:
    recheck = last_recheck(case, source)
    parts = [
        source.format,
        f"saved {source.saved_at:%d %b %Y} {_HOW_SAVED.get(source.via, '')}".strip(),
        source.steps and f"steps: {source.steps}",
        f"re-checked: {recheck.status}. {recheck.detail}" if recheck else "",
    ]
    return " · ".join(filter(None, parts))


def live_link(address: str, label: str) -> Markup:
    """Return a link that opens a web address in a new tab, or nothing for any other address."""
    if not address.lower().startswith(("http://", "https://")):
        return Markup()
    link = '<a href="{0}" title="{0}" target="_blank" rel="noopener noreferrer">{1}</a>'
    return Markup(link).format(address, label)


def _draw_source_line(view: QuestionView, citation: Citation) -> None:
    """Draw the name of a citation's source, how it was saved, and a link to its live address."""
    source, support = view.draft.source(citation.source), support_of(view.case, citation)
    is_statement = source.format == GRAPH_STATEMENT
    name = source.publisher if is_statement else source.title.strip() or source.publisher
    details = (
        source.publisher if source.publisher != name else "",
        "" if is_statement else citation.locator,
        _describe_copy(view.case, source),
        f"the judge says {support.verdict}. {support.problem}" if support else "",
    )
    # The practice world's publishers are invented, so their addresses lead nowhere.
    is_invented = source.publisher.endswith(".example")
    html(
        '<div class="source note"><b>{}</b> · {} {}</div>',
        name,
        " · ".join(filter(None, details)),
        "" if is_invented else live_link(source.final_url, "Live page ↗"),
    )


def cited_marks(draft: Draft, source: Source) -> list[Mark]:
    """Return a reader's marks for the quotes from a source, labelled with their clues' numbers."""
    labels = [(THE_ANSWER, "answer")] + [
        (part, str(number))
        for number, clue in enumerate(draft.clues, 1)
        for part in clue.needs_citing
    ]
    return [
        Mark(citation.quote, citation.locator, label)
        for part, label in labels
        for citation in draft.citations_of(part)
        if citation.source == source.id and not citation.described
    ]


def draw_citation(
    context: PageContext, view: QuestionView, citation: Citation, under: str = ""
) -> None:
    """Draw a quote highlighted in its passage, with its source, its verdict and the saved copy.

    The caller draws the claim above it, so a statement in the claim's own words is not repeated.
    `under` tells apart the places on a page that show the same citation. The page must also call
    `draw_opened_citation`.
    """
    source = view.draft.source(citation.source)
    is_statement = source.format == GRAPH_STATEMENT
    if not (is_statement and citation.quote == view.draft.claim(citation.supports)):
        passage, span = quote_in_context(context.workspace, source, citation)
        html(
            '<blockquote class="cited">{}{}</blockquote>',
            "Described by the author: " if citation.described else "",
            highlighted(passage, [] if citation.described else [span]),
        )
    if is_unrelated(view.draft, citation):
        html('<div class="problem advice">{}</div>', UNRELATED_WARNING)
    standing = standing_of(view.case, citation)
    if warning := _STANDING_WARNINGS.get(standing):
        html('<div class="problem">{}</div>', warning)
    if is_statement:
        _draw_source_line(view, citation)
        return
    key, has_text = (
        digest(under, citation)[:12],
        source.modality == "text" or not citation.described,
    )
    # A picture or a player needs the whole width, and two buttons do not.
    with st.container(
        horizontal=source.modality == "text", vertical_alignment="center", gap="xsmall"
    ):
        _draw_source_line(view, citation)
        if has_text and standing != "source not held":
            st.button(
                "Open the source" if citation.described else "Open at the quote",
                key=f"open {key}",
                type="tertiary",
                icon=":material/menu_book:",
                on_click=_open_citation,
                args=(view.id, citation),
            )
        draw_saved_copy(context, view.id, source, key, citation.locator)


def _open_citation(question_id: str, citation: Citation) -> None:
    openings = st.session_state.get("citation_openings", 0) + 1
    set_state(opened_citation=(question_id, citation), citation_openings=openings)


def draw_opened_citation(context: PageContext, view: QuestionView) -> None:
    """Draw the reader over the page, at the quote that was opened, until it is dismissed."""
    question_id, citation = st.session_state.get("opened_citation") or ("", None)
    if question_id != view.id or citation not in view.draft.citations:
        return
    source = view.draft.source(citation.source)

    @st.dialog(
        escape_markdown(source.title[:80].strip() or "Source"),
        width=780,
        position="right",
        on_dismiss=partial(set_state, opened_citation=None),
    )
    def draw_dialog() -> None:
        draw_reader(
            context,
            view.id,
            source,
            marks=cited_marks(view.draft, source),
            go_to=Mark("" if citation.described else citation.quote, citation.locator),
            go_to_count=st.session_state.citation_openings,
            height="calc(100vh - 7.5rem)",
        )

    draw_dialog()


def draw_saved_copy(
    context: PageContext, question_id: str, source: Source, key: str = "", locator: str = ""
) -> None:
    """Draw a button that downloads a source's saved copy, and show it if it is a picture or plays.

    `key` tells apart several copies of one source on a page. If `locator` is a time, the player
    gets a button that jumps to it.
    """
    if not context.workspace.files.path(source.sha256).exists():
        return  # An imported question names its sources, but does not bring them.
    content = partial(saved_copy, context.workspace, context.actor, question_id, source)
    if source.modality in ("audio", "video"):
        path = saved_file(context.workspace, context.actor, question_id, source)
        time = start_of(locator)
        draw_player(source.id + key, path, {} if time is None else {f"Go to {locator}": time})
    if source.format in _PICTURE_FORMATS:
        _draw_picture(source, content)
    name = (source.name or source.title) if source.via == "upload" else source.final_url
    # A saved web page must never run once it is downloaded, so unknown endings become .txt.
    ending = PurePosixPath(name).suffix
    ending = ending.lower() if ending.lower()[1:] in _SAFE_ENDINGS else ".txt"
    download_button(
        "Saved copy",
        f"source-{source.sha256[:12]}{ending}",
        content,
        key=f"{source.id} {key}",
        kind="tertiary",
        has_icon=True,
    )


def _draw_picture(source: Source, read_content: Callable[[], bytes]) -> None:
    try:
        with Image.open(io.BytesIO(read_content())) as picture:
            picture.thumbnail((_PICTURE_WIDTH, _PICTURE_WIDTH))  # decodes it, to find any damage
    except (OSError, ValueError, Image.DecompressionBombError):
        note("This picture is damaged, and cannot be shown.")
        return
    kind = source.format.lower()
    address = grant_content(source.sha256, f"picture.{kind}", read_content, f"image/{kind}")
    # Streamlit leaves only a whole URL alone. It would take a bare path for a file on this machine.
    st.image(urljoin(st.context.url or "", address), width=_PICTURE_WIDTH)


def draw_doubts(context: PageContext, view: QuestionView) -> None:
    """List the claims about sources that rest on the author's word, for a verifier to tick.

    The list also has each pair of sources that somebody ruled to be independent.
    """
    draft, unticked = view.draft, open_doubts(view.case)
    labels = {THE_ANSWER: "answer"}
    for number, clue in enumerate(draft.clues, 1):
        labels |= dict.fromkeys(clue.needs_citing, f"clue {number}")
    tick_doubt = partial(tick, context.workspace, context.actor, view.id)
    rows = [
        Row(
            doubt.text,
            lead=labels.get(doubt.part, ""),
            cells=[Cell("to tick", "warn") if doubt.key in unticked else Cell("ticked", "good")],
            actions={"Tick": partial(tick_doubt, doubt.key)}
            if doubt.key in unticked and Action.VOUCH in view.may
            else {},
            id=doubt.key,
        )
        for doubt in doubts(view.case)
    ]
    titles = {source.id: source.title for source in draft.sources}
    for ruling in draft.apart:
        pair = " and ".join(titles[source] for source in ruling.sources if source in titles)
        undo = partial(
            change,
            context.workspace,
            context.actor,
            view.id,
            partial(withdraw_ruling, ruling=ruling),
        )
        rows.append(
            Row(
                f"{ruling.by} counts {pair} as independent: {ruling.reason}",
                cells=[Cell("overruled", "warn")],
                actions={"Undo": undo} if view.author == context.actor.name else {},
            )
        )
    table("Claims about sources", rows)


def draw_variety(case: Case, *, as_table: bool = False) -> None:
    """Draw how varied the cited sources are, and what the protocol still demands.

    Without `as_table` this is one line.
    """
    variety, needed = source_variety(case), case.protocol.variety
    if not variety["publishers"]:
        return
    known = {"modalities": get_args(Modality), "kinds of access": get_args(Access)}
    rows = []
    for name, values in variety.items():
        shortfall = needed - len(values) if name != "publishers" else 0
        unused = [kind for kind in known.get(name, ("another format",)) if kind not in values]
        missing = f"Still missing: {shortfall} of {', '.join(unused)}" if shortfall > 0 else ""
        cell = (
            Cell(f"{len(values)} of {needed}", "warn")
            if missing
            else Cell(str(len(values)), "good")
        )
        rows.append(Row(", ".join(values), missing, name, [cell]))
    if as_table:
        table("Variety", rows)
        return
    beyond = len(sources_beyond_wikipedia(case.draft))
    publishers = variety["publishers"]
    parts = [
        publishers_in_brief(publishers),
        ", ".join(variety["formats"]),
        *([f"{pluralise(beyond, 'source')} beyond Wikipedia"] if beyond else []),
        *(f"{row.lead}: {row.cells[0].text}" for row in rows if row.detail),
    ]
    note(" · ".join(parts))


def publishers_in_brief(publishers: Sequence[str]) -> str:
    """Count the publishers, name the first three, and say how many more there are."""
    more = f" and {len(publishers) - 3} more" if len(publishers) > 3 else ""
    return f"{pluralise(len(publishers), 'publisher')} ({', '.join(publishers[:3])}{more})"
