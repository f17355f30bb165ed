"""This module draws text safely: what a person, page or model wrote is never read as markup."""

import json
import re
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from markupsafe import Markup

# While an element's script is still loading, Chromium may deliver two runs' data in either order.
_SCRIPT_ENTRY_POINT = """export default (given) => {
  if (given.data.since < given.parentElement.drawnSince) return;
  given.parentElement.drawnSince = given.data.since;
  return draw({ ...given, data: JSON.parse(given.data.json) });
};"""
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
"""The tone of each stage and status. `shared.css` gives the tones their colours and meanings."""
_PLAIN_WORDS = {
    "inconclusive": "undecided",
    "not_run": "not run yet",
    "stale": "out of date",
}


@cache
def asset(name: str) -> str:
    """Return the text of a style sheet or script in this folder."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def colour_of(tone: str) -> str:
    """Return a tone's colour for a chart, which cannot read the style sheet. No tone is grey."""
    colours: dict[str, str] = dict(re.findall(r"--(\w+): (#\w+);", asset("shared.css")))
    return colours[tone or "idle"]


def component(name: str, *more_scripts: str) -> Callable[..., object]:
    """Register one of our own elements, and return the function that draws it with some data.

    The element is made of `NAME.css` and `NAME.js` in this folder. The script must define `draw`,
    and can use whatever `more_scripts` define.
    """
    css = asset("shared.css") + asset("controls.css") + asset(f"{name}.css")
    script = "".join(map(asset, ("dom.js", *more_scripts, f"{name}.js"))) + _SCRIPT_ENTRY_POINT
    mount = st.components.v2.component(name, css=css, js=script)

    def draw(data: object, **options: Any) -> None:
        # Given lists, Streamlit would import pandas to ask whether each is a data frame.
        text = json.dumps(data)
        mount(data={"json": text, "since": _shown_since(options.get("key"), text)}, **options)

    return draw


def _shown_since(key: str | None, data: str) -> float:
    """Return the time since which the element with this key has had this data.

    It is 0 without a key, since Streamlit then makes a new element whenever the data changes.
    """
    shown: dict[str, tuple[int, float]] = st.session_state.setdefault("data shown", {})
    if key and shown.get(key, (None,))[0] != hash(data):
        shown[key] = hash(data), time.time()
    return shown[key][1] if key else 0


def html(template: str, *values: object) -> None:
    """Draw our own HTML `template`, with each `{}` replaced by a value, which is escaped."""
    st.html(Markup(template).format(*values))


def note(text: str) -> None:
    """Draw a remark in small, faint type."""
    html('<div class="note">{}</div>', text)


def heading(text: str) -> None:
    """Draw the small heading of a part of a screen."""
    html('<h3 class="part">{}</h3>', text)


def escape_markdown(text: str) -> str:
    """Escape text for a label or alert, which Streamlit would otherwise read as Markdown."""
    # Streamlit finds emoji codes, arrows and links after unescaping, so an invisible word joiner
    # is put inside them.
    text = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", "\u2060", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def readable_status(word: str) -> str:
    """Return a stage or a status as people write it, such as “needs work” for `needs_work`."""
    return _PLAIN_WORDS.get(word, word.replace("_", " "))


def status_tag(word: str) -> Markup:
    """Return the HTML of a coloured tag for a question's stage or a check's status."""
    return Markup('<span class="tag {}">{}</span>').format(
        TONES.get(word, ""), readable_status(word)
    )


def split_at_spans(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """Split text into pieces that lie alternately outside and inside the spans, outside first.

    A span that overlaps an earlier one is ignored.
    """
    cuts = [0]
    for start, end in sorted(spans):
        if start >= cuts[-1]:
            cuts += [start, end]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def highlighted(text: str, spans: Iterable[tuple[int, int]]) -> Markup:
    """Return the text as escaped HTML, with these spans highlighted."""
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if index % 2 else piece
        for index, piece in enumerate(split_at_spans(text, spans))
    )
