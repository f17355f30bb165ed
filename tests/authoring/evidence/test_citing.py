import pytest

from authoring.errors import InputError
from authoring.evidence.citations import cite, quote_in_context
from authoring.evidence.discovery import search_for_evidence
from authoring.evidence.proposals import proposals_for
from authoring.evidence.sources import save_page, save_upload
from authoring.people.permissions import OWNER
from authoring.rules.trail.clues import add_sentence
from authoring.rules.trail.links import remove_link
from authoring.team.setup import configure
from tests.servers.web import Response

PAGE = "<title>Notes</title><p>It rained. She rowed 40 miles in 1901.</p><p>She never sang.</p>"


@pytest.fixture
def page(author, serve):
    url = serve(lambda request: Response(PAGE, headers={"Content-Type": "text/html"}))
    allowed = {"allow_hosts": [url.removeprefix("http://")]}
    author.workspace = configure(author.workspace, OWNER, fetch=allowed)
    return author.do(save_page, f"{url}/notes")


def test_only_a_quote_that_is_in_the_saved_copy_cites(author, page):
    clue = author.edit(add_sentence, "rowed a long way", None).clues[0]
    with pytest.raises(InputError, match="not in the saved copy"):
        author.edit(cite, author.workspace, page.id, clue.id, "She rowed 50 miles")
    assert author.view.gate["evidence"].status == "failed"
    best = author.do(proposals_for, author.draft, clue.id)[0]
    (citation,) = author.edit(cite, author.workspace, page.id, clue.id, best.quote).citations
    assert author.view.gate["evidence"].reason.startswith("Cite the answer")
    author.follow("educated at")  # The statement names her.
    assert author.view.gate["evidence"].status == "passed"
    text, (start, end) = quote_in_context(author.workspace, page, citation)
    assert text.startswith("It rained.")
    assert text[start:end].startswith("She rowed 40 miles in 1901")


def test_a_search_result_is_saved_once(author):
    url = author.do(search_for_evidence, "Isaude Quennerby").hits[0].url
    assert author.do(save_page, url) == author.do(save_page, url)
    assert [source.url for source in author.draft.sources] == [url]


def test_removing_a_link_removes_what_hangs_on_it(author):
    college = author.follow("educated at")
    author.clue("inception", "Orvane College")
    kept = author.clue("award received")
    draft = author.edit(remove_link, college.id)
    assert draft.links == (kept,)
    assert [clue.links for clue in draft.clues] == [(kept.id,)]
    assert len(draft.sources) == len(draft.citations) == 1


def test_a_trail_with_no_anchor_loses_only_the_link_removed(author):
    gone, kept = author.clue("educated at"), author.clue("award received")
    author.edit(lambda draft: draft.but(anchor=None))
    assert author.edit(remove_link, gone.id).links == (kept,)


def test_the_context_of_a_quote_is_cut_between_words(author):
    filler = "September " * 40
    source = author.do(save_upload, "notes.txt", f"{filler}so she rowed far, {filler}".encode())
    clue = author.edit(add_sentence, "rowed a long way", None).clues[0]
    (citation,) = author.edit(cite, author.workspace, source.id, clue.id, "she rowed").citations
    text, (start, end) = quote_in_context(author.workspace, source, citation)
    assert text[start:end] == "she rowed"
    assert set(text.split()) == {"…", "September", "so", "she", "rowed", "far,"}
