"""A page that holds only a reader: `python -m tests.browser.reader_page ROOT ID --port PORT`."""

import sys
from functools import partial
from pathlib import Path

import streamlit as st

from app.context import PageContext, workspace_at
from app.routes import ROUTES, expire_old_content
from app.server import OPTIONS
from app.streamlit_internals import disable_ip_lookups
from authoring.people.permissions import OWNER
from authoring.questions.editing import read_working_copy
from authoring.sets.sets import list_sets


def page():
    """Show the source that `?n=` numbers. Each act is listed, and its words are marked as cited."""
    from app.widgets.reader import Mark, Offer, draw_reader

    expire_old_content()
    workspace, question_id = workspace_at(Path(sys.argv[1])), sys.argv[2]
    sources = read_working_copy(workspace, OWNER, question_id).sources
    acts = st.session_state.setdefault("acts", [])

    def record(name, selection):
        acts.append((name, *selection[:3]))

    best = [Mark(quote, "", kind="best") for quote in st.query_params.get_all("best")]
    cited = [Mark(words, where, str(n)) for n, (_, words, where, _) in enumerate(acts, 1)]
    if st.button("Move it", shortcut="m"):
        st.text("The reader has moved down.")
    with st.container(width=620):
        draw_reader(
            PageContext(workspace, OWNER, list_sets(workspace, OWNER)[0]),
            question_id,
            sources[int(st.query_params.get("n", 0))],
            marks=[*cited, *best],
            go_to=best[0] if best else None,
            offers=[
                Offer("New clue", partial(record, "clue"), asks="Your own words", key="n"),
                Offer("Cite for 3", partial(record, "cite"), key="c"),
                Offer("Hidden name", partial(record, "name"), for_names=True, key="h"),
            ],
            height="calc(100vh - 150px)",
        )
    st.text("\n".join(" | ".join(act) for act in acts))


if __name__ == "__main__":
    disable_ip_lookups()
    where = {"server.address": "127.0.0.1", "server.port": int(sys.argv[-1])}
    st.App(page, routes=ROUTES).run(config=OPTIONS | where)
