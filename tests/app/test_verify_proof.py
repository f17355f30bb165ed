"""What a verifier reads beneath a clue, drawn without a browser."""

import shutil
from unittest.mock import patch

import pytest
from streamlit.testing.v1 import AppTest

from app.context import PageContext
from app.widgets import evidence
from authoring.evidence.citations import cite
from authoring.evidence.sources import save_upload
from authoring.people.permissions import OWNER
from authoring.questions.editing import change
from authoring.review.verification import CHECKLIST
from authoring.workspace import open_workspace
from schemas.records import Hunt, Vote
from schemas.trail import Clue, Node
from tests.app.test_grading_screens import click, screen_of, shown
from tests.builders import ANN, VERA, Author, Team


def _page(context, view, funnel):
    from app.screens.verify.proof import draw_evidence

    draw_evidence(context, view, funnel, with_comments=False)


def test_a_statement_is_said_once_and_counted_in_plain_words(practice_root, tmp_path):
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
    assert " fit this clue, " in text
    assert "cited for clues 1, 2 and 3." in text


def test_the_work_is_in_order_and_approval_waits_for_the_hunt(tmp_path, serve):
    team = Team(tmp_path / "team", serve)
    team.demand(funnel=True, approvals=1)
    olaf = Node(label="Olaf Berg")
    clue = Clue(kind="sentence", text="painted lighthouses", node=olaf.id)
    team.write(nodes=(olaf,), clues=(clue,))
    source = team.do(save_upload, ANN, "a.html", b"<title>Gazette</title><p>He painted them.</p>")
    team.do(change, ANN, lambda old: cite(old, team.workspace, source.id, clue.id, "painted them"))
    team.edit()
    team.submit()
    screen = screen_of(team, "screens.verify.frame", actor=VERA, opening=team.id)
    screen.query_params["q"] = team.id
    with patch.object(evidence, "download_button"):
        page = shown(screen.run())
        parts = ("Answer:", "Olaf Berg: ", "<mark>painted them", "Gazette", "Open at the quote")
        parts += ("Hunt for a second answer", "I found none", "Approve")
        assert sorted(parts, key=page.index) == list(parts)
        for label in (*CHECKLIST.values(), "Approve"):
            click(screen, label)
        assert "second answer first" in screen.toast[0].value
        assert not team.view.case.bodies(Vote)
        next(box for box in screen.text_input if "hunt" in box.label).set_value("The guild's list")
        click(screen, "I found none")
        click(screen, "Approve")
    assert [len(team.view.case.bodies(kind)) for kind in (Hunt, Vote)] == [1, 1]


@pytest.mark.parametrize("address", ["", "javascript:void(0)", "corpus:1", "gazette.html"])
def test_only_a_web_address_is_a_link(address):
    assert not evidence.live_link(address, "Live page")


def test_a_links_address_stays_text():
    assert 'href="https://a.example/&#34;&gt;"' in evidence.live_link('https://a.example/">', "It")
