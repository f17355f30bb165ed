import pytest

from authoring.anchors.resolve import resolve
from authoring.anchors.seed import anchor_on
from authoring.errors import InputError
from authoring.people.permissions import OWNER
from authoring.questions.undo import undo
from authoring.team.setup import configure
from authoring.workspace import make_workspace


@pytest.fixture(scope="module")
def real(slice_root, tmp_path_factory):
    workspace = make_workspace(tmp_path_factory.mktemp("real"))
    (workspace.root / "graph").symlink_to(slice_root / "graph")
    return configure(workspace, OWNER, graph={"kind": "embedded"})


@pytest.mark.parametrize(
    "text",
    [
        "Robert F. Boyle",
        "  robert f boyle ",
        "q521400",
        "https://www.wikidata.org/wiki/Q521400",
        "http://www.wikidata.org/entity/Q521400",
        "https://en.wikipedia.org/wiki/Robert_F._Boyle#Early_life",
        "en.m.wikipedia.org/wiki/Robert_F._Boyle",
        "In 1959 Robert F. Boyle designed North by Northwest.",
    ],
)
def test_every_way_of_naming_an_item_finds_it_first(real, text):
    assert resolve(real, OWNER, text)[0].id == "Q521400"


def test_nothing_is_found_for_what_the_graph_lacks(real):
    assert resolve(real, OWNER, "Q999999999") == []
    with pytest.raises(InputError, match="Type a name"):
        resolve(real, OWNER, " ? ")


def test_a_new_anchor_drops_the_old_ones_facts_until_it_is_undone(author):
    author.clue("educated at")
    before = author.draft
    author.do(anchor_on, "a ferry", "The Merganser")
    assert (author.draft.answer, author.draft.clues) == ("The Merganser", ())
    assert "not in the graph" in author.view.gate["anchor"].reason
    assert author.do(undo) == before
