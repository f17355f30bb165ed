import pytest

from authoring.errors import InputError
from authoring.evidence.citations import cite
from authoring.evidence.selections import sentence_around
from authoring.evidence.sources import store_source
from authoring.workspace import make_workspace
from schemas.draft import Draft
from schemas.sources import Passage, Reading
from schemas.trail import Clue

PASSAGES = {
    "paragraph 1": "Dunholm is cold.[2] She sketched Dunholm in 1954. It sold for 12,500 crowns.",
    "paragraph 2": "Canada was far. Ada left Dunholm.",
    "paragraph 3": "Dunholm is cold.",
    "paragraph 4": "Nobody came.",
    "Fleet!A1:C1": "Gull\tSkarvik\tDunholm",
    "Fleet!A2:C2": "Tern\tDunholm\tDunholm",
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    workspace = make_workspace(tmp_path_factory.mktemp("selections"))
    passages = [Passage(text=text, locator=locator) for locator, text in PASSAGES.items()]
    return workspace, store_source(workspace, b"notes", Reading(format="", passages=passages), "")


def cited(saved, quote, near):
    workspace, source = saved
    draft = Draft(clues=[Clue(id="clue", kind="sentence", text="drew")], sources=[source])
    return cite(draft, workspace, source.id, "clue", quote, near).citations[0]


@pytest.mark.parametrize(
    ("locator", "words", "before", "sentence"),
    [
        ("paragraph 1", "Dunholm", "", "Dunholm is cold.[2]"),
        ("paragraph 1", "Dunholm", "She sketched ", "She sketched Dunholm in 1954."),
        ("paragraph 2", "Dunholm", "", "Ada left Dunholm."),
        ("paragraph 3", "cold.\nNobody", "", "Dunholm is cold. Nobody came."),
        ("Fleet!C2", "Dunholm", "", "Tern Dunholm Dunholm"),
    ],
)
def test_the_sentence_around_a_selection_is_citable(saved, locator, words, before, sentence):
    assert sentence_around(*saved, locator, words, before) == sentence
    assert cited(saved, sentence, locator).locator in (locator, "Fleet!A2:C2")


@pytest.mark.parametrize("cut", ["etched Dunholm in 19", "500"])
def test_a_cut_word_is_refused(saved, cut):
    with pytest.raises(InputError, match="not in the saved copy"):
        cited(saved, cut, "paragraph 1")


@pytest.mark.parametrize("near", ["paragraph 3", "Fleet!C1", "Fleet!B2", "Fleet!C2"])
def test_the_occurrence_at_the_locator_is_cited(saved, near):
    assert cited(saved, "Dunholm", near).locator == near


@pytest.mark.parametrize("words", [" ", "Tromsø"])
def test_a_selection_that_the_source_lacks_is_refused(saved, words):
    with pytest.raises(InputError, match="Select"):
        sentence_around(*saved, "paragraph 1", words)
