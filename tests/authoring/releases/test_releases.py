from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.errors import InputError, NotFoundError
from authoring.people.permissions import OWNER, Action
from authoring.questions.access import open_question
from authoring.questions.views import has_seen
from authoring.releases.differences import Erratum, compare
from authoring.releases.releases import (
    drafts,
    freeze,
    list_releases,
    make_release,
    release,
)
from authoring.releases.splits import choose_public
from authoring.sets.bulk_actions import retire_many
from schemas.records import Call, History, Record, Reply, ReverseTest, Solver
from tests.builders import ANSWER, REWORDED, SET

KINDS = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("xyz")), min_size=1)


def test_a_release_is_frozen_and_an_unchanged_one_is_reused(team):
    team.write()
    first = team.freeze()
    assert team.freeze().edition == first.edition
    team.edit(question=REWORDED)
    assert team.freeze().edition.release == 2
    team.demand(attempts=5)
    again = release(team.workspace, OWNER, SET, 1)
    assert (again.edition, list(again.entries)) == (first.edition, list(first.entries))
    with pytest.raises(NotFoundError, match="The latest is 2"):
        release(team.workspace, OWNER, SET, 3)


def test_entries_keep_traces_but_not_the_names_from_fetched_pages(team):
    team.write()
    call = Call(tool="read_page", result="Tides", names={"": "Zebulon Marsh"}, has_all_names=True)
    reply = Reply(solver=Solver(name="other", model="", mode="agent"), trace=(call,))
    imported = Record(key="", by="x", at="2026-01-01T00:00:00Z", body=reply)
    reverse = ReverseTest(test="second answer", reply=reply, grade="incorrect")
    with open_question(team.workspace, OWNER, team.id, Action.LEAD) as question:
        for body in (reply, reverse, History(records=(imported,))):
            question.add(body)
    for bundle in (team.freeze(), drafts(team.workspace, OWNER, SET)):
        [text] = (entry.model_dump_json() for entry in bundle.entries)
        assert text.count('"result":"Tides"') == text.count('"has_all_names":false') == 3
        assert "Zebulon" not in text
    with open_question(team.workspace, OWNER, team.id, Action.LEAD) as question:
        assert reply in [record.body for record in question.case.records]


def test_drafts_are_the_same_at_every_reading(team, monkeypatch):
    monkeypatch.setattr("authoring.releases.bundle.BATCH_SIZE", 2)
    ids = [team.write() for _ in range(3)]
    entries = drafts(team.workspace, OWNER, SET).entries
    begun = iter(entries)
    first = next(begun)
    team.edit(answer="Another")
    team.write()
    whole = list(entries)
    assert [entry.id for entry in whole] == ids
    assert "Another" not in [entry.draft.answer for entry in whole]
    assert [first, *begun] == whole == list(entries)


def test_nothing_is_frozen_when_nothing_passes(team):
    team.write(answer="")
    assert team.freeze().edition.release is None
    assert [e.unmet for e in drafts(team.workspace, OWNER, SET).entries] == [{"wording": "failed"}]
    assert list_releases(team.workspace, OWNER, SET) == []


def test_making_a_release_shows_no_answer_and_reading_it_does(team):
    team.write()
    make_release(team.workspace, OWNER, SET)
    assert not team.do(has_seen, OWNER)
    release(team.workspace, OWNER, SET, 1)
    assert team.do(has_seen, OWNER)


@given(KINDS, st.floats(0, 1))
def test_a_split_is_balanced_by_topic_and_tier(kinds, share):
    strata = {str(number): kind for number, kind in enumerate(kinds)}
    public = choose_public(strata, share, set())
    assert len(public) == round(share * len(kinds))
    taken = Counter(strata[id_] for id_ in public)
    for topic, size in Counter(topic for topic, _ in kinds).items():
        of_topic = sum(n for kind, n in taken.items() if kind[0] == topic)
        assert abs(of_topic - len(public) * size / len(kinds)) < 1
        for kind in {kind for kind in kinds if kind[0] == topic}:
            assert abs(taken[kind] - of_topic * kinds.count(kind) / size) < 1


def test_what_was_public_stays_public_and_the_share_is_kept(team):
    def public(share=None):
        bundle = freeze(team.workspace, OWNER, SET, share)
        return bundle.edition.release, {e.id for e in bundle.entries if e.split == "public"}

    for _ in range(4):
        team.write()
    _, first = public(0.5)
    assert (len(first), public()) == (2, (1, first))
    team.write(), team.write()
    number, second = public()
    assert (number, len(second), second > first) == (2, 3, True)
    assert public(0)[1] == second
    with pytest.raises(InputError, match="between 0 and 100"):
        public(float("nan"))


def test_two_releases_are_compared_with_errata(team):
    gone, reworded = team.write(), team.write()
    corrected = team.write()
    team.freeze()
    team.edit(answer="Olaf Berg")
    team.id = reworded
    team.edit(question=REWORDED)
    retire_many(team.workspace, OWNER, SET, [gone])
    new = team.write()
    team.freeze()
    found = compare(team.workspace, OWNER, SET, 1, 2)
    assert (found.added, found.removed) == ([new], [gone])
    assert {id_: [c.what for c in changes] for id_, changes in found.changed.items()} == {
        reworded: ["Question"],
        corrected: ["Answer"],
    }
    assert found.errata == [Erratum(corrected, 1, (ANSWER,), ("Olaf Berg",))]
    assert list(found.by_kind.values()) == [[corrected], [reworded], [gone], [new], []]


@given(KINDS, st.floats(0, 1))
def test_new_tiers_make_no_private_question_public(kinds, share):
    strata = {str(number): kind for number, kind in enumerate(kinds)}
    first = choose_public({id_: (topic, "") for id_, (topic, _) in strata.items()}, share, set())
    assert choose_public(strata, share, first) == first


def test_a_set_that_grows_publishes_its_new_questions():
    strata = {str(number): ("Art", "") for number in range(40)}
    private = set(list(strata)[:20])
    assert len(choose_public(strata, 0.5, set(), private) - private) == 20


def test_a_lower_share_holds_for_later_releases(team):
    team.write(), team.write()
    make_release(team.workspace, OWNER, SET, 0.5)
    make_release(team.workspace, OWNER, SET, 0)
    team.write(), team.write()
    assert [entry.split for entry in team.freeze().entries].count("public") == 1


def test_a_comparison_shows_what_became_public(team):
    team.write()
    make_release(team.workspace, OWNER, SET, 0)
    make_release(team.workspace, OWNER, SET, 1)
    found = compare(team.workspace, OWNER, SET, 1, 2)
    assert found.changed == {team.id: [("Split", "private", "public")]}
    with pytest.raises(InputError, match="earlier release first"):
        compare(team.workspace, OWNER, SET, 2, 1)
