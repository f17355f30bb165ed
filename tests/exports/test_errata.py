"""A released key that is corrected, so that its question fails a check and leaves the release."""

import csv

import pytest

from authoring.evaluation.grading import results_of
from authoring.evaluation.runs import Prediction, add_predictions
from authoring.people.permissions import OWNER
from authoring.releases.differences import Erratum, compare
from authoring.releases.releases import freeze, release
from exports.exporter import export
from exports.formats import FORMATS
from tests.authoring.evaluation.graded import sample
from tests.builders import ANSWER, QUESTION, SET, Team

LEAKED = "Northern College"
"""The question spells this out, so it fails the wording check."""


@pytest.fixture
def team(tmp_path, serve):
    team = Team(tmp_path / "team", serve)
    team.write(question="Which port froze?", answer="Bergen")
    team.write()
    return team


def errata_in(bundle, path, name="csv", **options):
    files = export(OWNER, bundle, FORMATS[name], path, **options)
    texts = [file.read_text("utf-8-sig") for file in files if file.name.endswith("errata.csv")]
    return [row[:4] for text in texts for row in csv.reader(text.splitlines()[1:])]


def test_it_gives_an_erratum_and_old_runs_are_graded_again(team, tmp_path):
    def graded():
        results = results_of(team.workspace, OWNER, run.id)
        return results.key_release, [one.outcome for one in results.questions[1].samples]

    def first_release():
        bundle = release(team.workspace, OWNER, SET, 1)
        return [f.read_bytes() for f in export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "one")]

    team.freeze()
    said = [Prediction(team.id, sample(answer).reply) for answer in (ANSWER, LEAKED)]
    run, _ = add_predictions(team.workspace, OWNER, SET, "mine", said)
    before = first_release()
    team.edit(answer=LEAKED)
    assert graded() == (1, ["correct", "incorrect"])
    second = team.freeze()
    assert (len(second.entries), graded()) == (1, (2, ["incorrect", "correct"]))
    assert errata_in(second, tmp_path / "two") == [[team.id, "1", ANSWER, LEAKED]]
    assert "earlier release: 1." in (tmp_path / "two.datasheet.md").read_text()
    assert errata_in(second, tmp_path / "two", "browsecomp") == []
    found = compare(team.workspace, OWNER, SET, 1, 2)
    assert (found.removed, found.by_kind["erratum"]) == ([team.id], [team.id])
    assert found.errata == [Erratum(team.id, 1, (ANSWER,), (LEAKED,))]

    team.edit(topic="Art")
    assert team.freeze().edition.release == 2
    team.edit(answer="")
    assert team.freeze().edition.release == 2
    team.edit(question="Which secret is new?", answer="Secret")
    assert team.freeze().edition.release == 2
    team.edit(question=QUESTION, answer=ANSWER)
    assert errata_in(team.freeze(), tmp_path / "three") == [[team.id, "2", LEAKED, ANSWER]]
    assert first_release() == before
    assert errata_in(release(team.workspace, OWNER, SET, 2), tmp_path / "two")[0][3] == LEAKED


def test_a_correction_after_the_question_has_left_makes_a_release(team, tmp_path):
    team.freeze()
    team.edit(question=f"Is it {ANSWER}, of a northern college?")
    assert errata_in(team.freeze(), tmp_path / "two") == []
    team.edit(question=QUESTION, answer=LEAKED)
    third = team.freeze()
    assert third.edition.release == 3
    assert errata_in(third, tmp_path / "three") == [[team.id, "1", ANSWER, LEAKED]]


def test_a_question_rewritten_into_another_gives_no_erratum(team, tmp_path):
    team.freeze()
    team.edit(question="Who, if not Ines Holm, kept the light?", answer="Ines Holm")
    second = team.freeze()
    assert (second.edition.release, second.edition.corrected) == (2, {})
    assert errata_in(second, tmp_path / "two") == []


def test_a_private_question_has_no_erratum_in_the_public_part(team, tmp_path):
    team.write(), team.write()
    entries = freeze(team.workspace, OWNER, SET, 0.5).entries
    team.id = [
        entry.id for entry in entries if entry.split == "private" and entry.draft.answer == ANSWER
    ][-1]
    team.edit(answer=LEAKED)
    second = team.freeze()
    assert errata_in(second, tmp_path / "q", split="public") == []
    assert [row[0] for row in errata_in(second, tmp_path / "q", split="private")] == [team.id]
