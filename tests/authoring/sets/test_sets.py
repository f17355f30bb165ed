import pytest

from authoring.errors import InputError
from authoring.people.permissions import OWNER
from authoring.questions.editing import change, new_question
from authoring.questions.lists import Filter, find_ids
from authoring.questions.views import list_questions
from authoring.sets.importing import import_questions, lack_trails
from authoring.sets.protocols import copy_protocol, find_protocol
from authoring.sets.sets import create_set, list_sets, what_is_lacking
from authoring.workspace import make_workspace
from schemas.draft import Draft
from schemas.protocol import PRESETS
from tests.builders import SET

ROWS = [
    (1, Draft(question="Which ferry?", answer="Aurora", topic="art")),
    (2, "It is broken."),
    (3, Draft(question="Which  ferry?", answer="Borealis")),
    (4, Draft(question="Which port?", answer="Skarvik", topic="Shipping")),
]


def test_a_new_set_has_ten_topics_and_says_what_it_lacks(tmp_path):
    workspace = make_workspace(tmp_path)
    assert len(create_set(workspace, OWNER, SET, PRESETS["browsecomp"]).topics) == 10
    lacking = ["a closed-book model", "a model that searches", "6 more people"]
    assert what_is_lacking(workspace, OWNER, SET) == lacking
    with pytest.raises(InputError, match="already a set"):
        create_set(workspace, OWNER, f" {SET} ", PRESETS["solo"])


def test_a_changed_protocol_never_keeps_the_name_of_a_preset(tmp_path):
    file = tmp_path / "quick.toml"
    file.write_text('based_on = "solo"\nsearches = 2')
    assert find_protocol(str(file)) == PRESETS["solo"].but(name="quick", searches=2)
    assert copy_protocol(PRESETS["solo"], {"searches": 2}).name == "solo (changed)"
    for line, problem in (
        ("atempts = 2", "Did you mean 'attempts'"),
        ("minutes = 1e30", "minutes"),
    ):
        file.write_text(line)
        with pytest.raises(InputError, match=problem):
            find_protocol(str(file))


def test_a_dry_run_reports_what_an_import_does_and_repeats_are_skipped(team):
    dry = import_questions(team.workspace, OWNER, SET, ROWS, dry_run=True)
    assert (dry.count, list(dry.skipped), dry.skipped[2]) == (2, [2, 3], "It is broken.")
    assert dry.skipped[3].startswith("This question repeats row 1, but with another answer")
    assert list_questions(team.workspace, OWNER, SET) == []
    assert import_questions(team.workspace, OWNER, SET, ROWS) == dry
    assert import_questions(team.workspace, OWNER, SET, ROWS).count == 0
    assert [row.topic for row in list_questions(team.workspace, OWNER, SET)] == ["Art", "Shipping"]
    assert list_sets(team.workspace, OWNER)[0].topics[-1] == "Shipping"


def test_an_imported_question_is_its_importers_work_only_once_edited(team):
    import_questions(team.workspace, OWNER, SET, ROWS)
    here, only = (team.workspace, OWNER, SET), Filter(author=OWNER.name, worked_on=True)
    assert find_ids(*here, only) == []
    edited, _ = find_ids(*here, Filter())
    change(team.workspace, OWNER, edited, lambda draft: draft.but(answer="Narvik"))
    assert set(find_ids(*here, only)) == {edited}
    written = new_question(*here)
    assert set(find_ids(*here, only)) == {edited, written}


def test_bare_questions_lack_a_trail_only_where_one_is_demanded():
    assert lack_trails(PRESETS["solo"], [ROWS[0][1]])
    assert not lack_trails(PRESETS["difficulty-only"], [ROWS[0][1]])


def test_an_import_that_breaks_off_adds_nothing(team):
    def rows():
        yield ROWS[0]
        raise InputError("The file is cut off.")

    with pytest.raises(InputError):
        import_questions(team.workspace, OWNER, SET, rows())
    assert list_questions(team.workspace, OWNER, SET) == []
