"""Questions that go from one set to another."""

import pytest

from authoring.checks.decisions import waive
from authoring.errors import ConflictError, InputError
from authoring.people.events import WAIVED
from authoring.people.permissions import OWNER
from authoring.questions.moving import move
from authoring.releases.releases import drafts
from authoring.sets.imported_records import accept_history
from authoring.sets.importing import import_questions
from authoring.sets.sets import create_set
from authoring.team.audit import audit_log
from exports.exporter import export
from exports.formats import FORMATS
from exports.incoming.import_reader import ImportChoices, open_import
from tests.builders import SET


@pytest.fixture
def workspace(team):
    team.demand(samples=1)
    team.write()
    team.decide(waive, OWNER, "models", "No model is at hand")
    create_set(team.workspace, OWNER, "other", team.view.set.protocol)
    return team.workspace


def waivers(workspace, set_name):
    return [event.detail for event in audit_log(workspace, OWNER, set_name, what=WAIVED)]


def test_a_waiver_is_logged_in_the_set_where_it_counts(team, workspace):
    move(workspace, OWNER, team.id, "other")
    assert (waivers(workspace, SET), waivers(workspace, "other")) == ([], ["models"])


def test_an_imported_waiver_is_logged_once_it_is_accepted(workspace, tmp_path):
    export(OWNER, drafts(workspace, OWNER, SET), FORMATS["jsonl"], file := tmp_path / "a.jsonl")
    with open_import(file, ImportChoices()) as found:
        import_questions(workspace, OWNER, "other", found.questions())
    assert not waivers(workspace, "other")
    accept_history(workspace, OWNER, "other")
    (detail,) = waivers(workspace, "other")
    assert detail.startswith("models, as person-")


def test_an_export_whose_question_moves_meanwhile_is_refused(team, workspace, tmp_path):
    bundle = drafts(workspace, OWNER, SET)
    move(workspace, OWNER, team.id, "other")
    with pytest.raises(ConflictError, match="moved"):
        export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "a.jsonl")
    assert not (tmp_path / "a.jsonl").exists()


def test_a_rehearsal_refuses_a_set_of_report_tasks(team, workspace):
    create_set(workspace, OWNER, "tasks", team.view.set.protocol, kind="reports")
    with pytest.raises(InputError, match="report tasks"):
        import_questions(workspace, OWNER, "tasks", [(1, team.view.draft)], dry_run=True)
