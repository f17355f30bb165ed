"""Doing things from the page: refusals become messages, and slow work leaves it usable."""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from app.widgets.text import html, md, note
from authoring.errors import BacktrailError
from authoring.outside.background import Background, in_background, stop_if_dropped

T = TypeVar("T")
_threads = ThreadPoolExecutor(max_workers=16, thread_name_prefix="page")
_PATIENCE = 0.5  # seconds that a run waits before it shows progress instead


def act(work: Callable[[], object], done: str = "", clear: tuple[str, ...] = ()) -> None:
    """Run a use case. The fields in `clear` are emptied only if it succeeds."""
    put(acted=True)  # until the whole page is next drawn
    try:
        work()
    except BacktrailError as error:
        st.toast(md(str(error)), icon=":material/error:", duration="long")
        return
    for key in clear:
        st.session_state[key] = ""
    if done:
        tell(done)


def tell(done: str) -> None:
    st.toast(md(done), icon=":material/check:")


def put(**values: object) -> None:
    st.session_state.update(values)


def mirror(key: str, value: object) -> str:
    """Make a widget show a stored value, also when that was changed elsewhere. Gives its key."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return key


def when_changed(key: str, shown: T, work: Callable[[T], object]) -> Callable[[], None]:
    """A widget's `on_change` that acts only on a value other than the one that it was drawn with.

    After a widget has left the page, a progress timer's run can report its old value as a change.
    """

    def changed() -> None:
        if (value := st.session_state.get(key, shown)) != shown:
            act(partial(work, value))

    return changed


def ask(
    key: str,
    button: str,
    fields: dict[str, str],
    work: Callable[..., object],
    done: str = "",
    *,
    long: str = "",
) -> None:
    """A form of text fields, by label with a placeholder. `work` is given what was typed."""
    keys = tuple(f"{key} {label}" for label in fields)

    def submit() -> None:
        act(lambda: work(*(st.session_state[one] for one in keys)), done, keys)

    with (
        st.form(key, border=False),
        st.container(horizontal=not long, vertical_alignment="bottom", gap="xsmall"),
    ):
        for one, (label, example) in zip(keys, fields.items(), strict=True):
            box: Any = st.text_area if label == long else st.text_input
            box(label, key=one, placeholder=example, persist_state="session")
        st.form_submit_button(button, on_click=submit)


def for_good(label: str, warning: str, work: Callable[[], object], key: str) -> None:
    """A button that asks first, for what cannot be undone."""
    with st.popover(label, key=f"ask {key}"):
        note(warning)
        st.button(f"Yes, {label.lower()}", key=f"yes {key}", on_click=act, args=[work])


class _Loading(Generic[T]):
    """Work for one part of the page, which runs on a thread and may give several results."""

    def __init__(self, key: Hashable, work: Callable[[], Iterator[T]]) -> None:
        self.key = key
        self.latest: T | None = None
        self.background = Background()
        self.future = _threads.submit(self._run, work)

    def _run(self, work: Callable[[], Iterator[T]]) -> None:
        with in_background(self.background):
            stop_if_dropped()
            for self.latest in work():
                stop_if_dropped()


def eventually(
    slot: str,
    key: Hashable,
    work: Callable[[], T],
    doing: str,
    way_out: Callable[[], object] | None = None,
) -> T | None:
    """The result of `work`, which runs once for each `key`. None while it runs, or if it failed."""
    return gradually(slot, key, lambda: iter([work()]), doing, way_out)


def gradually(
    slot: str,
    key: Hashable,
    work: Callable[[], Iterator[T]],
    doing: str,
    way_out: Callable[[], object] | None = None,
) -> T | None:
    """The latest result that `work` has yielded, even if it then failed. None before the first.

    The page is drawn again with each result. When `key` changes, the old work is dropped.
    """
    loading: _Loading[T] | None = st.session_state.get(f"slow {slot}")
    if loading is None or loading.key != key:
        forget(slot)
        loading = st.session_state[f"slow {slot}"] = _Loading(key, work)
        wait([loading.future], _PATIENCE)
    if not loading.future.done():
        return _watch_loading(loading, doing, slot)
    try:
        loading.future.result()
    except BacktrailError as error:
        st.error(md(str(error)))
        with st.container(horizontal=True):
            st.button("Try again", key=f"again {slot}", on_click=partial(forget, slot))
            if way_out:
                way_out()
    return loading.latest


def _watch_loading(loading: _Loading[T], doing: str, slot: str) -> T | None:
    shown = loading.latest

    def is_same() -> bool:
        if done := loading.future.done():
            put(awaited=slot)
        return not done and loading.latest is shown

    watch(is_same, lambda: loading.background.waiting_for or doing)
    return shown


def afresh(slot: str, key: Hashable, work: Callable[[], T], doing: str) -> T | None:
    """`eventually`, for what others may change: each click works it out again."""
    held = st.session_state.get(f"slow {slot}")
    just_came = st.session_state.get("awaited") == slot and st.session_state.pop("awaited")
    if held and held.future.done() and not just_came:
        forget(slot)
    return eventually(slot, key, work, doing)


def start(doing: str, work: Callable[[], T], then: Callable[[T], object]) -> None:
    """From a callback: do something that may be slow, and hand its result to `then`."""
    future = _threads.submit(work)
    wait([future], _PATIENCE)
    st.session_state.setdefault("started", []).append((future, doing, then))


def press(label: str, work: Callable[[], object], then: Callable[[], object], **look: Any) -> None:
    """A button whose work uses fields that were drawn in this run.

    A callback holds the last run's values, and so misses what was typed just before the click.
    """
    if st.button(label, **look):
        start("Saving…", work, lambda _: then())
        st.rerun()


def finish_started() -> None:
    """Call this before any screen is drawn."""
    started = st.session_state.get("started", [])
    # Either takes the same place, so that the screen below is not built anew.
    with st.container(key="started") if started else st.empty():
        for entry in list(started):
            future, doing, then = entry
            if future.done():
                started.remove(entry)
                act(partial(lambda then, future: then(future.result()), then, future))
            else:
                watch(partial(_is_running, future), doing)
    put(acted=False)


def forget(slot: str) -> None:
    if loading := st.session_state.pop(f"slow {slot}", None):
        loading.background.dropped.set()


@st.fragment(run_every=0.4)
def watch(is_same: Callable[[], bool], doing: str | Callable[[], str]) -> None:
    """Show progress, and draw the page again when something has changed."""
    if not is_same():
        st.rerun()
    html('<div class="working" role="status">{}</div>', doing() if callable(doing) else doing)


def _is_running(future: Future[Any]) -> bool:
    return not future.done()
