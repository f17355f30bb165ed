"""This module runs use cases for the screens, and shows their refusals as messages.

Slow work runs on a background thread, so that the page stays usable meanwhile.
"""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from app.widgets.text import escape_markdown, html, note
from app.widgets.typed_text import take_typing
from authoring.errors import BacktrailError
from authoring.outside.background import BackgroundWork, in_background, stop_if_dropped

T = TypeVar("T")
_threads = ThreadPoolExecutor(max_workers=16, thread_name_prefix="page")
_WAIT_BEFORE_PROGRESS = 0.5  # seconds that a run waits for a result before it shows progress
_HIDE_REFUSALS = (
    '<style>.stToast:has([data-testid="stToastDynamicIcon"]:not([translate])) '
    "{ display: none; }</style>"
)
"""Streamlit cannot take a toast back, so a later action hides a refusal, known by its emoji."""


def run_action(work: Callable[[], object], message: str = "", clear: tuple[str, ...] = ()) -> None:
    """Call `work`, and show its refusal, or else `message` if there is one, as a toast.

    The text fields whose keys are in `clear` are emptied only if it succeeds.
    """
    _begin_action()
    try:
        work()
    except BacktrailError as error:
        _messages().append((str(error), True))
        return
    for key in clear:
        st.session_state[key] = ""
    if message:
        show_success(message)


def redraw_page_if_acted() -> None:
    """Run the whole page again if an action may have changed it. A fragment calls this first."""
    if st.session_state.get("acted"):
        st.rerun()


def save_typing() -> None:
    """Save whatever has newly been typed in our own elements."""
    for work in take_typing():
        run_action(work)


def _begin_action() -> None:
    # If typing and a click arrive in one run, Streamlit calls the button's callback first.
    save_typing()
    set_state(is_refusal_over=True)
    set_state(acted=True)  # Until the whole page is drawn, this tells a fragment that it is stale.


def show_success(message: str) -> None:
    """Show a toast that says that something succeeded."""
    _messages().append((message, False))


def draw_messages() -> None:
    """Draw the refusals and successes since the whole page was last drawn. Call this last.

    A toast that a callback drew itself would be lost if a fragment then ran the page again.
    """
    for text, is_refusal in st.session_state.pop("messages", []):
        if is_refusal:
            st.toast(escape_markdown(text), icon="⚠️", duration="long")
            set_state(is_refusal_over=False, has_refused=True)
        else:
            st.toast(escape_markdown(text), icon=":material/check:")
    if st.session_state.get("has_refused") and st.session_state.get("is_refusal_over"):
        st.html(_HIDE_REFUSALS)


def _messages() -> list[tuple[str, bool]]:
    messages: list[tuple[str, bool]] = st.session_state.setdefault("messages", [])
    return messages


def set_state(**values: object) -> None:
    """Store each value in Streamlit's session state, under its keyword."""
    st.session_state.update(values)


def text_form(
    key: str,
    button: str,
    fields: dict[str, str],
    work: Callable[..., object],
    message: str = "",
    *,
    long: str = "",
) -> None:
    """Draw a form of text fields and a button that calls `work` with what was typed in each.

    `fields` maps each field's label to its placeholder, and `long` is the label of the one field,
    if any, that has several lines. On success the fields are emptied and `message` is shown.
    """
    keys = tuple(f"{key} {label}" for label in fields)

    def submit() -> None:
        run_action(
            lambda: work(*(st.session_state[field_key] for field_key in keys)), message, keys
        )

    with (
        st.form(key, border=False),
        st.container(horizontal=not long, vertical_alignment="bottom", gap="xsmall"),
    ):
        for field_key, (label, placeholder) in zip(keys, fields.items(), strict=True):
            box: Any = st.text_area if label == long else st.text_input
            box(label, key=field_key, placeholder=placeholder, persist_state="session")
        st.form_submit_button(button, on_click=submit)


def confirm_button(label: str, warning: str, work: Callable[[], object], key: str) -> None:
    """Draw a button for an action that cannot be undone: it shows `warning` and asks to confirm."""
    with st.popover(label, key=f"ask {key}"):
        note(warning)
        st.button(f"Yes, {label.lower()}", key=f"yes {key}", on_click=run_action, args=[work])


class _BackgroundLoad(Generic[T]):
    """Loads the data for one part of the page on a thread, and keeps the latest result so far."""

    def __init__(self, key: Hashable, work: Callable[[], Iterator[T]]) -> None:
        self.key = key
        self.latest: T | None = None
        self.background = BackgroundWork()
        self.future = _threads.submit(self._run, work)

    def _run(self, work: Callable[[], Iterator[T]]) -> None:
        with in_background(self.background):
            stop_if_dropped()
            for self.latest in work():
                stop_if_dropped()


def load_in_background(
    slot: str,
    key: Hashable,
    work: Callable[[], T],
    progress_text: str,
    draw_alternative: Callable[[], object] | None = None,
) -> T | None:
    """Run `work` on a thread, and return its result, or None while it runs or if it failed.

    `slot` names the part of the page that is being loaded, and `work` runs again only when `key`
    changes. Meanwhile `progress_text` is shown. A failure is shown with a button to try again,
    beside whatever `draw_alternative` draws.
    """
    return stream_in_background(slot, key, lambda: iter([work()]), progress_text, draw_alternative)


def stream_in_background(
    slot: str,
    key: Hashable,
    work: Callable[[], Iterator[T]],
    progress_text: str,
    draw_alternative: Callable[[], object] | None = None,
) -> T | None:
    """Run the generator `work` on a thread, and return the latest result that it has yielded.

    This returns None before the first result, and keeps the last one if `work` then fails. The page
    is drawn again with each result. When `key` changes, the old work is stopped. The other
    arguments are those of `load_in_background`.
    """
    loading: _BackgroundLoad[T] | None = st.session_state.get(f"slow {slot}")
    if loading is None or loading.key != key:
        forget_load(slot)
        loading = st.session_state[f"slow {slot}"] = _BackgroundLoad(key, work)
        wait([loading.future], _WAIT_BEFORE_PROGRESS)
    if not loading.future.done():
        return _watch_loading(loading, progress_text, slot)
    try:
        loading.future.result()
    except BacktrailError as error:
        st.error(escape_markdown(str(error)))
        with st.container(horizontal=True):
            st.button("Try again", key=f"again {slot}", on_click=partial(forget_load, slot))
            if draw_alternative:
                draw_alternative()
    return loading.latest


def _watch_loading(loading: _BackgroundLoad[T], progress_text: str, slot: str) -> T | None:
    """Show progress until the load ends or yields again, and return its latest result."""
    shown = loading.latest

    def is_unchanged() -> bool:
        if is_done := loading.future.done():
            set_state(awaited=slot)
        return not is_done and loading.latest is shown

    watch_progress(is_unchanged, lambda: loading.background.waiting_for or progress_text)
    return shown


def reload_in_background(
    slot: str, key: Hashable, work: Callable[[], T], progress_text: str
) -> T | None:
    """Load like `load_in_background`, but again at each click, for data that others may change."""
    loading = st.session_state.get(f"slow {slot}")
    # The run that a finished load has caused must show its result, and not start it again.
    just_finished = st.session_state.get("awaited") == slot and st.session_state.pop("awaited")
    if loading and loading.future.done() and not just_finished:
        forget_load(slot)
    return load_in_background(slot, key, work, progress_text)


def start_in_background(
    progress_text: str, work: Callable[[], T], on_result: Callable[[T], object]
) -> None:
    """Start an action that may be slow on a thread, and show `progress_text` while it runs.

    Call this from a widget's callback. A later run of the page calls `on_result` with what `work`
    returned, or shows its refusal.
    """
    _begin_action()
    future = _threads.submit(work)
    wait([future], _WAIT_BEFORE_PROGRESS)
    st.session_state.setdefault("started", []).append((future, progress_text, on_result))


def background_button(
    label: str, work: Callable[[], object], on_done: Callable[[], object], **button_options: Any
) -> None:
    """Draw a button that runs `work` in the background with this run's fields, then `on_done`.

    An `on_click` callback would hold the last run's values, and so miss what was typed just before
    the click.
    """
    if st.button(label, **button_options):
        start_in_background("Saving…", work, lambda _: on_done())
        st.rerun()


def finish_background_actions() -> None:
    """Deliver the results of the background actions that have ended, and show the rest as running.

    Call this before any screen is drawn.
    """
    started = st.session_state.get("started", [])
    # The container and the empty placeholder take the same position on the page, so that Streamlit
    # does not rebuild the screen below when one replaces the other.
    with st.container(key="started") if started else st.empty():
        for entry in list(started):
            future, progress_text, on_result = entry
            if future.done():
                started.remove(entry)
                run_action(partial(_deliver, future, on_result))
            else:
                watch_progress(partial(_is_running, future), progress_text)
    set_state(acted=False)


def _deliver(future: Future[T], on_result: Callable[[T], object]) -> None:
    on_result(future.result())


def forget_load(slot: str) -> None:
    """Stop the background load in this slot and drop its result, so that it is loaded again."""
    if loading := st.session_state.pop(f"slow {slot}", None):
        loading.background.dropped.set()


@st.fragment(run_every=0.4)
def watch_progress(
    is_unchanged: Callable[[], bool], progress_text: str | Callable[[], str]
) -> None:
    """Show a spinner with `progress_text`, and rerun the page once `is_unchanged` returns False."""
    if not is_unchanged():
        st.rerun()
    html(
        '<div class="working" role="status">{}</div>',
        progress_text() if callable(progress_text) else progress_text,
    )


def _is_running(future: Future[Any]) -> bool:
    return not future.done()
