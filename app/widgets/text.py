"""Text on the page. Whatever came from a person, a page or a model stays text."""

import json
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from markupsafe import Markup

_ENTRY = "export default (given) => draw({ ...given, data: JSON.parse(given.data.json) });"
TONES = {
    "passed": "good",
    "ready": "good",
    "failed": "bad",
    "needs_work": "bad",
    "inconclusive": "warn",
    "stale": "warn",
    "waived": "warn",
    "checking": "info",
    "in_review": "info",
}


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def component(name: str) -> Callable[..., object]:
    """One of our own elements, from its styles and its script, which defines `draw`."""
    css = asset("shared.css") + asset("controls.css") + asset(f"{name}.css")
    script = asset("dom.js") + asset(f"{name}.js") + _ENTRY
    mount = st.components.v2.component(name, css=css, js=script)

    def draw(data: object, **options: Any) -> None:
        # As text: Streamlit would import pandas to ask whether each list is a data frame.
        mount(data={"json": json.dumps(data)}, **options)

    return draw


def html(template: str, *values: object) -> None:
    """Draw our own markup, with the values escaped."""
    st.html(Markup(template).format(*values))


def note(text: str) -> None:
    html('<div class="note">{}</div>', text)


def heading(text: str) -> None:
    html('<h3 class="part">{}</h3>', text)


def md(text: str) -> str:
    """For labels and alerts, which Streamlit reads as Markdown."""
    # Emoji codes, arrows and links are found after unescaping, so a joiner breaks them up.
    text = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", "\u2060", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def said(word: str) -> str:
    """A stage or a status, as people say it."""
    return word.replace("_", " ")


def tag(word: str) -> Markup:
    return Markup('<span class="tag {}">{}</span>').format(TONES.get(word, ""), said(word))


def pieces(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """The text cut so that every second piece is one to highlight."""
    cuts = [0]
    for start, end in sorted(spans):
        if start >= cuts[-1]:
            cuts += [start, end]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def marked(text: str, spans: Iterable[tuple[int, int]]) -> Markup:
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if n % 2 else piece
        for n, piece in enumerate(pieces(text, spans))
    )
