from authoring.evaluation.runs import Prediction, add_predictions
from authoring.evaluation.views import record_trace_exposure, standing_of
from authoring.people.permissions import OWNER, Actor
from authoring.questions.views import has_seen
from authoring.team.members import add_person
from tests.authoring.evaluation.graded import sample
from tests.builders import SET


def test_a_standing_is_kept_until_an_erratum_and_only_a_trace_exposes(team):
    add_person(team.workspace, OWNER, (lead := Actor("lena")).name, "lead")
    team.write()
    team.freeze()
    said = [Prediction(team.id, sample("Olaf").reply)]
    run, _ = add_predictions(team.workspace, lead, SET, "mine", said)
    before = standing_of(team.workspace, lead, run.id)
    assert standing_of(team.workspace, lead, run.id) is before
    team.edit(aliases=("Olaf",))
    team.freeze()
    after = standing_of(team.workspace, lead, run.id)
    assert (before.scores.accuracy, after.scores.accuracy, after.key_release) == (0, 1, 2)
    assert not team.do(has_seen, lead)
    record_trace_exposure(team.workspace, lead, run.id, team.id)
    assert team.do(has_seen, lead)
