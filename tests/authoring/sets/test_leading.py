import shutil
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.anchors import pool
from authoring.checks import bulk
from authoring.checks.forecast import forecast
from authoring.errors import InputError, NotAllowedError
from authoring.people.permissions import OWNER, Action, Actor
from authoring.practice.film import CLIP
from authoring.questions import editing, lists, views, word_index
from authoring.questions.access import open_question
from authoring.questions.lists import WITHHELD, Filter, count_questions, find_ids, find_questions
from authoring.rules.statistics import agreement, apportion
from authoring.sets import bulk_actions, progress, quotas, sets
from authoring.sets.importing import import_questions
from authoring.store.tables import now
from authoring.team.members import add_person
from schemas.draft import Draft
from schemas.records import Vote
from tests.builders import ANN, ANSWER, QUESTION, REWORDED, SET, SOLVERS, VERA
from tests.many import fill

BO = Actor("bo")


@pytest.fixture
def lead(team):
    return lambda use_case, *arguments, **options: use_case(
        team.workspace, OWNER, SET, *arguments, **options
    )


def cast(team, person, approves, **more):
    with open_question(team.workspace, person, team.id, Action.READ) as question:
        question.add(Vote(approves=approves, comment="Why", **more), question.case.review)


@given(st.dictionaries(st.text(max_size=3), st.integers(1, 10**6), min_size=1), st.integers(0, 999))
def test_apportioning_adds_up_and_rounds_up_the_largest_remainders(weights, total):
    shares = apportion(weights, total)
    over = [shares[k] - Fraction(n * total, sum(weights.values())) for k, n in weights.items()]
    assert sum(shares.values()) == total
    assert all(abs(one) < 1 for one in over)
    assert max(over) - min(over) <= 1
    assert apportion(dict(reversed(weights.items())), total) == shares


def test_quotas_add_topics_and_say_what_is_short(team, lead):
    team.write(topic="Art")
    lead(bulk_actions.retire_many, [team.write(topic="Art")])
    lead(quotas.set_quotas, {"ART": 3})
    lead(quotas.set_quotas, {"Shipping": 4})
    lead(sets.set_guidelines, "No quizzes.")
    lead(quotas.drop_unused_topics)
    with pytest.raises(InputError, match="from 0"):
        lead(quotas.set_quotas, {"Music": 1, "Art": -1})
    [kept] = sets.list_sets(team.workspace, VERA)
    assert (kept.topics, kept.guidelines) == (("Art", "Other", "Shipping"), "No quizzes.")
    found = quotas.progress_by_topic(kept, lead(count_questions))
    assert [(one.topic, one.short) for one in found] == [("Shipping", 4), ("Art", 2)]
    lead(quotas.set_quotas, {"Art": 1}, replace=True)
    assert sets.list_sets(team.workspace, VERA)[0].quotas == {"Art": 1}


def test_agreement_matches_a_sum_done_by_hand():
    # 9 pairable votes, 5 yes and 4 no. Disagreement seen: (2/1 + 4/2) / 9; by chance: 40 / 72.
    found = agreement(["yy", "nn", "yn", "yyn", "y"])
    assert (found.items, found.pairs, found.agreeing) == (4, 6, 3)
    assert found.alpha == pytest.approx(1 - (4 / 9) / (40 / 72))
    assert agreement(["yy", "yy", "n"]).alpha is None


def test_only_first_votes_on_one_version_are_compared(team, lead):
    team.write()
    cast(team, VERA, False)
    cast(team, VERA, True)
    cast(team, SOLVERS[0], True)
    cast(team, OWNER, True, settles=True)
    team.edit(question=REWORDED)
    cast(team, SOLVERS[1], True)
    found = lead(progress.people_figures).agreement
    assert (found.pairs, found.agreeing) == (1, 0)


def test_solve_rates_count_as_the_gate_does_and_time_counts_all(team, lead):
    team.demand(attempts=3)
    team.write(topic="Art")
    team.attempts(ANSWER, None, None, ANSWER)
    team.write(topic="Music")
    team.attempts(None)
    found = lead(progress.people_figures)
    assert found.by_author == {"ann": {"solve": 1, "miss": 3, "questions": 2}}
    assert found.by_topic["Music"] == {"miss": 1, "questions": 1}
    assert list(found.solved.values()) == [{"solve": 1, "miss": 2, "questions": 1}]
    assert found.seconds["solver1"]["solving"] == 2 * 8 * 60
    team.edit(question=REWORDED)
    assert "Music" not in lead(progress.people_figures).by_topic
    assert lead(progress.why_held) == {"reviewers": {"stale": 1}}


def test_the_wait_follows_the_question(team, lead):
    def waits():
        return [(one.on, one.to, dict(one.authors)) for one in lead(progress.waiting)]

    team.demand(approvals=2, attempts=1)
    ids = [team.write()]
    assert waits() == [("ann", "finish", {"ann": 1})]
    team.submit()
    before = now()
    lead(bulk_actions.ask_to_verify, ids, "vera")
    assert waits() == [("vera", "verify", {"ann": 1})]
    assert lead(progress.waiting)[0].since >= before
    cast(team, VERA, True)
    assert waits() == [("any verifier", "verify", {"ann": 1})]
    cast(team, SOLVERS[5], True)
    assert waits() == [("solvers", "attempt", {"ann": 1})]
    team.attempts(ANSWER)
    assert waits() == [("ann", "mend", {"ann": 1})]
    assert not views.has_seen(team.workspace, OWNER, team.id)


def test_search_folds_text_and_finds_nothing_that_is_hidden(team, lead):
    team.demand(attempts=5)
    plain = team.write(question="Which Zürich captain sailed 100% of it?")
    chinese = team.write(question="哪位船长画过灯塔？", topic="Art")
    japanese = team.write(question="ガラスの灯台を描いた船長は誰？")
    leaking = team.write(question=f"Did captain {ANSWER} paint?")
    searches = {
        "CAPTAIN zurich": [plain],
        "灯塔": [chinese],
        "塔灯": [],
        "ｶﾞﾗｽ": [japanese],
        "Quillhaven": [],
        leaking: [leaking],
    }
    for search, ids in searches.items():
        assert lead(find_ids, Filter(search)) == ids
    assert find_ids(team.workspace, VERA, SET, Filter("captain")) == []
    assert len(find_ids(team.workspace, ANN, SET, Filter("Quillhaven"))) == 4
    assert lead(find_ids, Filter(topic="Art", author="ann", stages=("draft",))) == [chinese]
    [line] = lead(find_questions, Filter(unmet="wording", search=leaking)).questions
    assert (line.question, line.answer) == (WITHHELD, None)
    assert [one.id for one in lead(find_questions, Filter(), 9, 3).questions] == [plain]
    assert not views.has_seen(team.workspace, OWNER, leaking)


@pytest.mark.parametrize("few", [0, 3000], ids=["by reading", "by the index"])
def test_search_follows_edits_and_counts_only_a_little_ahead(team, lead, monkeypatch, few):
    monkeypatch.setattr(word_index, "_RARE_BELOW", few)
    monkeypatch.setattr(word_index, "_BATCH_SIZE", 2)
    monkeypatch.setattr(lists, "_COUNT_AHEAD", 1)
    texts = ["Who built the theatre?", "Who sang in Thebes?", "ใครสร้างโรงละคร"]
    rows = enumerate(Draft(question=text, answer="Marit") for text in texts)
    lead(import_questions, rows)
    thai, thebes, theatre = lead(find_ids, Filter())
    searches = {"theat": [theatre], "the": [thebes, theatre], "eatre": [], "โรงละคร": [thai]}
    assert {search: lead(find_ids, Filter(search)) for search in searches} == searches
    pages = [lead(find_questions, Filter("marit"), number, 1) for number in (1, 2)]
    assert [(page.total, page.more) for page in pages] == [(2, True), (3, False)]
    editing.change(team.workspace, OWNER, thai, lambda old: old.but(question="Which zeppelin?"))
    assert lead(find_ids, Filter("zeppelin")) == [thai]
    editing.save(team.workspace, OWNER, thai)
    assert lead(find_ids, Filter("zeppelin")) == [thai]
    assert lead(find_ids, Filter("โรงละคร")) == []


def test_a_question_seen_before_is_shown_while_another_person_writes(team):
    team.write()
    with team.workspace.database.transaction():
        assert views.has_seen(team.workspace, ANN, team.id)
        assert team.view.draft.answer == ANSWER


def test_stages_are_rebuilt_when_the_protocol_changes(team, lead):
    team.write()
    assert lead(find_questions, Filter(stages=("ready",))).total == 1
    team.demand(searches=5)
    assert lead(find_questions, Filter(stages=("ready",))).total == 0
    assert lead(progress.why_held) == {"search": {"not_run": 1}}


def test_a_leavers_unsaved_work_goes_to_the_new_author(team, lead):
    team.demand(approvals=1)
    add_person(team.workspace, OWNER, "bo", "author")
    approved = team.write()
    cast(team, BO, True)
    team.edit(question=REWORDED)  # which its new author could undo
    team.write()
    team.do(editing.change, ANN, lambda draft: draft.but(question=REWORDED))
    with pytest.raises(InputError, match="not an author"):
        lead(bulk_actions.hand_over, [team.id], "vera")
    done = lead(bulk_actions.hand_over, [approved, team.id], "bo")
    assert (done.ids, done.left) == ([team.id], {"approved by bo": 1})
    [line] = find_questions(team.workspace, BO, SET, Filter(author="bo")).questions
    assert (line.question, line.answer) == (REWORDED, None)
    assert team.view.draft.question == QUESTION
    team.do(editing.save, BO)
    assert team.view.draft.question == REWORDED
    with pytest.raises(NotAllowedError):
        team.edit(question="Mine again?")


def test_nobody_is_asked_to_verify_their_own(team, lead):
    ids = [team.write()]
    with pytest.raises(InputError, match="not a reviewer"):
        lead(bulk_actions.ask_to_verify, ids, "ann")
    add_person(team.workspace, OWNER, "ann", "reviewer")
    assert lead(bulk_actions.ask_to_verify, ids, "ann").left == {"written by ann": 1}
    assert not team.view.case.records


def test_undoing_a_retirement_spares_what_was_retired_before(team, lead):
    old, new = team.write(), team.write()
    lead(bulk_actions.retire_many, [old])
    done = lead(bulk_actions.retire_many, [old, new])
    lead(bulk_actions.retire_many, done.ids, retired=False)
    assert lead(find_ids, Filter(stages=("retired",))) == [old]


def test_a_lead_of_another_set_reaches_none_of_these(team):
    ids = [team.write()]
    sets.create_set(team.workspace, OWNER, "other", team.view.set.protocol)
    add_person(team.workspace, OWNER, "bo", "lead", "other")
    assert bulk_actions.retire_many(team.workspace, BO, "other", ids).ids == []
    for actor in (BO, ANN):
        with pytest.raises(NotAllowedError):
            bulk_actions.retire_many(team.workspace, actor, SET, ids)


def test_checking_a_selection_calls_only_for_it(team, lead):
    fill(team, 3)
    ids = lead(find_ids, Filter())[:2]
    assert lead(forecast, ids).due.total() == 2
    for chosen, calls in ((ids, 2), (None, 3)):
        lead(bulk.check_set, chosen)
        assert Counter(team.calls) == {"model": calls}


def test_a_claimed_video_goes_with_its_question(team, lead):
    add_person(team.workspace, OWNER, "bo", "author")
    with team.workspace.files.incoming() as folder:
        clip = shutil.copy(CLIP, folder / "clip.mp4")
        video = pool.add_file(team.workspace, ANN, SET, "Art", clip, "clip.mp4")
    lead(bulk_actions.hand_over, [pool.claim_video(team.workspace, ANN, video)], "bo")
    assert [one.mine for one in pool.list_pool(team.workspace, BO, SET)] == [True]
    pool.release_video(team.workspace, BO, video)
