"""What a verifier reads beneath a clue, drawn without a browser."""

import shutil

from streamlit.testing.v1 import AppTest

from app.context import PageContext
from authoring.people.permissions import OWNER
from authoring.workspace import open_workspace
from tests.builders import Author


def _page(context, view, funnel):
    from app.screens.verify.proof import draw_evidence

    draw_evidence(context, view, funnel, with_comments=False)


def test_a_statement_is_said_once_and_counted_in_the_words_of_write(practice_root, tmp_path):
    practice = open_workspace(shutil.copytree(practice_root, tmp_path / "practice"))
    author = Author(practice)
    link = author.clue("educated at")
    author.clue("award received")
    author.clue("date of death")
    view = author.view
    arguments = (PageContext(practice, OWNER, view.set), view, author.funnel)
    screen = AppTest.from_function(_page, args=arguments, default_timeout=60).run()
    assert not screen.exception
    text = " ".join(element.proto.body for element in screen.get("html"))
    assert text.count(view.draft.says(link)) == 1
    assert " fit, " in text
    assert "cited for clues 1, 2 and 3." in text
