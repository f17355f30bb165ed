"""A count, a ruling or a judge's verdict holds only while its clue says the same."""

import pytest

from authoring.checks.due_work import run_due
from authoring.evidence.sources import save_upload
from authoring.people.permissions import OWNER, Action
from authoring.questions.access import open_question
from authoring.questions.editing import revise, save
from authoring.review.rivals import raise_rival, rule_out
from authoring.review.verification import record_hunt
from authoring.rules.gate import keys
from authoring.rules.gate.evidence import support_key
from authoring.rules.trail.clues import link_clue, move_clue, set_working
from authoring.rules.trail.question_text import reword_clue, say_clue
from authoring.sets.sets import change_protocol
from schemas.protocol import PRESETS
from schemas.records import Ruling
from tests.builders import ANN, ANSWER, chat

TRAIL = {
    "question": "Who studied at Varn College, and trained a woman who kept bees?",
    "answer_node": "her",
    "nodes": [
        {"id": "her", "label": ANSWER, "item": "Q1", "hidden": True},
        {"id": "college", "label": "Varn College", "item": "Q2"},
        {"id": "ada", "label": "Ada Lind", "hidden": True},
    ],
    "links": [
        {"id": "at", "subject": "her", "label": "at", "object": "college", "property": "P69"}
    ],
    "clues": [
        {"id": "studied", "kind": "fact", "text": "studied at Varn College", "links": ["at"]},
        {
            "id": "trained",
            "kind": "sentence",
            "text": "trained a woman",
            "node": "her",
            "to": "ada",
        },
        {"id": "bees", "kind": "sentence", "text": "kept bees", "node": "ada"},
    ],
}


def rule_out_as_0_1_0_did(workspace, actor, question_id, answer, clue, reason):
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        key = keys.digest(clue, question.case.draft.clue(clue).text)
        question.add(Ruling(answer=answer, clue=clue, reason=reason), key)


@pytest.mark.parametrize("rule", [rule_out, rule_out_as_0_1_0_did])
def test_a_ruling_lapses_when_its_clue_says_something_else(team, rule):
    team.write(**TRAIL)
    team.do(raise_rival, ANN, "Olaf Berg")
    for number, (clue, edit) in enumerate(
        [
            ("studied", lambda draft: reword_clue(draft, "studied", "went to school")),
            ("bees", lambda draft: reword_clue(draft, "trained", "met a woman")),
            ("trained", lambda draft: link_clue(draft, "trained", None)),
            ("bees", lambda draft: move_clue(draft, "bees", "her")),
        ]
    ):
        team.do(rule, ANN, "Olaf Berg", clue, "")
        team.edit(question=f"{team.view.draft.question} Story {number}.")
        assert team.status("unique") == "passed"
        team.do(revise, ANN, edit)
        assert "“Olaf Berg” may fit too" in team.view.gate["unique"].reason


def test_with_no_verifier_a_fact_in_broader_words_needs_a_hunt(author):
    change_protocol(author.workspace, OWNER, "practice", PRESETS["solo"])
    author.clue("date of death")
    author.edit(say_clue, author.draft.clues[0].id)
    author.do(save)
    author.do(run_due, ["unique"])
    assert author.view.gate["unique"].status == "passed"
    author.edit(reword_clue, author.draft.clues[0].id, "died in the last century")
    author.do(save)
    assert author.view.gate["unique"].status == "not_run"
    author.do(record_hunt, "The parish register", seen_revision=author.view.revision)
    assert author.view.gate["unique"].status == "passed"


def test_the_judge_reads_a_clues_working_and_is_asked_again_when_it_changes(team):
    def judge(request):
        is_shown = "Hives hold bees" in str(request.body)
        return chat(f"verdict: {'supported' if is_shown else 'unsupported'}")(request)

    team.demand(publishers=1)
    team.configure(judge={"model": "judge"})
    team.judge = judge
    team.write(clues=[{"id": "bees", "kind": "sentence", "text": "kept bees"}])
    quote = f"{ANSWER} had hives."
    page = team.do(save_upload, ANN, "hives.txt", quote.encode(), url="https://annals.test/")
    team.edit(citations=[{"source": page.id, "supports": "bees", "quote": quote}])
    team.check()
    assert "must tick" in team.view.gate["evidence"].reason
    draft = team.view.draft
    key_in_0_1_0 = keys.digest("support", "kept bees", page.sha256, quote)
    assert support_key(draft, draft.citations[0]) == key_in_0_1_0
    team.do(revise, ANN, lambda draft: set_working(draft, "bees", "Hives hold bees."))
    assert "have the judge read" in team.view.gate["evidence"].reason
    team.check()
    assert team.status("evidence") == "passed"
