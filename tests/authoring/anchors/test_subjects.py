"""Finding subjects, and the pool from which authors claim them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.anchors.claims import reject_entry, release_entry
from authoring.anchors.seed import anchor_on
from authoring.anchors.subject_choices import choice_called, common_choices
from authoring.anchors.subject_pool import (
    add_subjects,
    claim_subject,
    count_free_subjects,
    list_subjects,
)
from authoring.anchors.subjects import choose_subject, find_subjects
from authoring.errors import ConflictError, InputError, NotAllowedError, NotFoundError, OutsideError
from authoring.outside.graph.surveys import Survey
from authoring.people.permissions import OWNER, Actor
from authoring.questions import editing, views
from authoring.questions.fame import fame_of
from authoring.questions.pool_claims import SUBJECTS
from authoring.questions.undo import undo
from authoring.review.blind import record_attempt
from authoring.rules.trail.subject_filters import SubjectFilter, read_period
from authoring.sets.bulk_actions import hand_over
from authoring.team.members import add_person
from authoring.team.setup import use_graph
from tests.builders import ANN, SET
from tests.servers.web import free_port

BO, LEA = Actor("bo"), Actor("lea")
COMPOSERS = SubjectFilter(where=(("P106", "Q10"),), country="Q11", between=(1880, 1889))
IN_ORDER = ["Plain", "Noted", "Busy", "Famous"]


def person(number, name, *, born=1884, country=11, awards=2, wikipedias=()):
    lines = [
        f'wd:Q{number} rdfs:label "{name}"@en ; wdt:P31 wd:Q5 ; wdt:P21 wd:Q14 ; wdt:P106 wd:Q10 ;'
        f' wdt:P27 wd:Q{country} ; wdt:P214 "an identifier" ;'
        f' wdt:P569 "{born}-03-04T00:00:00Z"^^xsd:dateTime .',
        *(f"wd:Q{number} wdt:P166 wd:Q{900 + award} ." for award in range(awards)),
        *(
            f"<https://{code}.wikipedia.org/wiki/{name}> schema:about wd:Q{number} ."
            for code in wikipedias
        ),
    ]
    return "\n".join(lines)


WORLD = "\n".join(
    [
        """@prefix wd: <http://www.wikidata.org/entity/> .
        @prefix wdt: <http://www.wikidata.org/prop/direct/> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
        @prefix schema: <http://schema.org/> .
        wd:Q5 rdfs:label "human"@en . wd:Q10 rdfs:label "composer"@en .
        wd:Q11 rdfs:label "France"@en . wd:Q12 rdfs:label "Peru"@en .
        wd:Q20 rdfs:label "film"@en . wd:Q21 rdfs:label "short film"@en ; wdt:P279 wd:Q20 .
        wd:Q30 rdfs:label "Composer"@en ; wdt:P31 wd:Q21 ; wdt:P495 wd:Q11 ; wdt:P57 wd:Q101 ;
            wdt:P577 "1889-12-31T00:00:00Z"^^xsd:dateTime .
        <https://en.wikipedia.org/wiki/Composer> schema:about wd:Q30 .""",
        person(101, "Famous", wikipedias=("en", "fr", "de")),
        person(102, "Noted", wikipedias=("fr",), born=1889),
        person(103, "Busy", awards=9),
        person(104, "Plain", born=1880),
        person(105, "Thin", awards=1),
        person(106, "Late", born=1890),
        person(107, "Abroad", country=12),
    ]
)


@pytest.fixture
def team(team, tmp_path):
    (tmp_path / "world.ttl").write_text(WORLD)
    use_graph(team.workspace, OWNER, [tmp_path / "world.ttl"])
    team.workspace = team.workspace.reloaded()
    add_person(team.workspace, OWNER, BO.name, "author")
    add_person(team.workspace, OWNER, LEA.name, "lead")
    return team


def found(team, wanted=COMPOSERS, count=20, actor=ANN):
    return find_subjects(team.workspace, actor, wanted, count, SET)


def names(result):
    return [subject.item.label for subject in result.subjects]


def fill(team, count):
    return add_subjects(team.workspace, OWNER, SET, "Music", found(team, count=count).subjects)


def answer_of(team, question_id, actor):
    return views.show(team.workspace, actor, question_id).draft.answer


def test_subjects_with_enough_facts_come_least_famous_first(team):
    assert names(result := found(team)) == IN_ORDER
    assert (result.is_sample, result.remark) == (False, "")
    assert names(found(team, count=2)) == IN_ORDER[:2]
    assert "Famous" not in names(found(team, SubjectFilter(most_sitelinks=1)))
    films = SubjectFilter(kind="Q20", country="Q11", between=(1880, 1889))
    assert names(found(team, films)) == ["Composer"]
    any_kind = SubjectFilter(where=(("P57", "Q101"),), between=(1889, 1889))
    assert names(found(team, any_kind)) == ["Composer"]
    assert "Nothing in the graph" in found(team, SubjectFilter(between=(1, 2))).remark
    assert "too well known" in found(team, SubjectFilter(kind="Q20", most_sitelinks=0)).remark
    with pytest.raises(NotFoundError, match="Q777"):
        found(team, SubjectFilter(kind="Q777"))


def test_what_write_would_call_famous_comes_last(team, tmp_path, monkeypatch):
    # Given names are statements but not facts, so only the look-up shows that Titled is famous.
    given_names = (f"wd:Q109 wdt:P735 wd:Q{number} ." for number in range(800, 825))
    more = [person(108, "Laden", awards=40), person(109, "Titled"), *given_names]
    (tmp_path / "more.ttl").write_text("\n".join([WORLD, *more]))
    use_graph(team.workspace, OWNER, [tmp_path / "more.ttl"])
    team.workspace = team.workspace.reloaded()
    monkeypatch.setattr("authoring.anchors.subjects._NAMES_PER_REQUEST", 2)
    assert all(fame.is_famous for fame in fame_of(team.workspace, ["Q108", "Q109"]).values())
    assert names(found(team)) == [*IN_ORDER, "Titled", "Laden"]
    assert names(found(team, count=4)) == IN_ORDER


@pytest.mark.parametrize(("max_rows", "max_items"), [(3, 100), (100, 3)])
def test_a_sample_is_said_to_be_one(team, monkeypatch, max_rows, max_items):
    graph = team.workspace.graph
    survey = Survey(graph.select, graph._vocabulary(), max_rows, max_items)
    monkeypatch.setattr(graph, "survey", lambda: survey)
    assert "in a sample of 3" in found(team, SubjectFilter()).remark
    # The join starts from the narrowest condition, so this list is whole.
    assert not found(team, SubjectFilter(kind="Q5", country="Q12")).is_sample


def test_in_full_statements_references_count_and_the_famous_come_last(practice):
    people = find_subjects(practice, OWNER, SubjectFilter(), 60).subjects
    fame = fame_of(practice, [one.item.id for one in people])
    ranks = [(fame[one.item.id].rank, not one.profile.has_references) for one in people]
    assert len(people) == 60
    assert ranks == sorted(ranks)
    assert any(one.profile.has_references for one in people)
    famous = practice.graph.search("Aurelia Stormvogel")[0].id
    assert fame_of(practice, [famous])[famous].rank > ranks[-1][0]
    # This graph has no citizenship, so a person's country is that of their birthplace.
    country = common_choices(practice, OWNER, "practice")["country"][0]
    assert find_subjects(practice, OWNER, SubjectFilter(kind="Q5", country=country.id), 3).subjects


def test_choices_are_those_that_the_graph_uses(team):
    choices = common_choices(team.workspace, ANN, SET)
    assert {facet: [item.label for item in items] for facet, items in choices.items()} == {
        "kind": ["human", "short film"],
        "occupation": ["composer"],
        "country": ["France", "Peru"],
    }
    assert choice_called(team.workspace, ANN, SET, "occupation", "Composers").id == "Q10"
    assert choice_called(team.workspace, ANN, SET, "kind", "film").id == "Q20"
    with pytest.raises(NotFoundError, match="No country"):
        choice_called(team.workspace, ANN, SET, "country", "composer")
    graph = team.workspace.graph
    too_large = Survey(graph.select, graph._vocabulary(), max_rows=2, max_items=2)
    assert too_large.common_values("P27", ["Q99", "Q12", "Q10", "Q11"], 5) == ["Q12", "Q11"]


def test_a_graph_that_is_down_is_not_an_empty_list(team):
    closed = f"http://127.0.0.1:{free_port()}"
    team.configure(graph={"kind": "wikibase", "api_url": closed, "sparql_url": closed})
    with pytest.raises(OutsideError):
        found(team)


def test_what_the_set_has_is_left_out_and_a_late_chooser_is_exposed(team):
    stale = found(team, actor=BO).subjects
    first = editing.new_question(team.workspace, ANN, SET)
    choose_subject(team.workspace, ANN, first, stale[0])
    draft = views.show(team.workspace, ANN, first).draft
    assert (draft.answer, draft.anchor_node.kind.label) == ("Plain", "person")
    team.write(answer="Noted")
    assert names(found(team, actor=BO)) == IN_ORDER[2:]
    assert not views.has_seen(team.workspace, BO, first)
    with pytest.raises(ConflictError, match="just taken"):
        choose_subject(team.workspace, BO, editing.new_question(team.workspace, BO, SET), stale[0])
    assert views.has_seen(team.workspace, BO, first)


def test_authors_who_claim_at_once_get_different_subjects(team):
    again = found(team).subjects
    assert fill(team, 4) == 4
    assert add_subjects(team.workspace, OWNER, SET, "Art", again) == 0
    assert names(found(team)) == []
    authors = [ANN, BO, ANN, BO]
    with ThreadPoolExecutor(4) as pool:
        ids = list(pool.map(lambda one: claim_subject(team.workspace, one, SET, "Music"), authors))
    assert sorted(answer_of(team, id_, OWNER) for id_ in ids) == sorted(IN_ORDER)
    assert views.show(team.workspace, ANN, ids[0]).draft.topic == "Music"
    with pytest.raises(ConflictError, match="No subject is left"):
        claim_subject(team.workspace, ANN, SET, "Music")


def test_only_those_who_saw_a_subject_learn_of_it_and_they_lose_blindness(team):
    workspace = team.workspace
    fill(team, 1)
    assert list_subjects(workspace, ANN, SET) == []
    anns = claim_subject(workspace, ANN, SET, "Music")
    assert "Plain" not in repr([list_subjects(workspace, one, SET) for one in (BO, LEA)])
    seen = [views.has_seen(workspace, one, anns) for one in (OWNER, BO, LEA)]
    assert seen == [True, False, False]
    (entry,) = list_subjects(workspace, ANN, SET)
    with pytest.raises(NotAllowedError):
        release_entry(workspace, BO, SUBJECTS, entry.id)
    release_entry(workspace, ANN, SUBJECTS, entry.id)
    assert answer_of(team, anns, ANN) == ""

    bos = claim_subject(workspace, BO, SET, "Music")
    editing.revise(workspace, BO, bos, lambda draft: draft.but(question="Who composed?"))
    with pytest.raises(NotAllowedError, match="already knows the answer"):
        record_attempt(workspace, OWNER, bos, ANN.name, None, 8)
    with pytest.raises(ConflictError, match="bo has claimed"):
        undo(workspace, ANN, anns)
    # Somebody who types the name by chance is told nothing of the claim.
    item = workspace.graph.search("Plain")[0]
    anchor_on(workspace, LEA, editing.new_question(workspace, LEA, SET), "Plain", item)
    assert not views.has_seen(workspace, LEA, bos)


def test_a_subject_is_given_back_rejected_or_handed_over(team):
    workspace = team.workspace
    fill(team, 3)
    team.write(answer="Busy")  # A question has it without a claim, so it is not handed out.
    assert count_free_subjects(workspace, BO, SET) == {"Music": 2}
    assert [one.title for one in list_subjects(workspace, OWNER, SET)] == ["Plain", "Noted"]
    question_id = claim_subject(workspace, ANN, SET, "Music")
    (plain,) = list_subjects(workspace, ANN, SET)
    release_entry(workspace, ANN, SUBJECTS, plain.id)
    claim_subject(workspace, ANN, SET, "Music", question_id)
    assert answer_of(team, question_id, ANN) == "Noted"
    hand_over(workspace, OWNER, SET, [question_id], BO.name)
    (noted,) = list_subjects(workspace, BO, SET, question_id)
    reject_entry(workspace, BO, SUBJECTS, noted.id, "No sources")
    assert [(one.state, one.detail) for one in list_subjects(workspace, BO, SET)] == [
        ("rejected", "No sources")
    ]
    assert count_free_subjects(workspace, BO, SET) == {"Music": 1}
    assert names(found(team)) == ["Famous"]


@given(st.integers(1, 2100), st.integers(1, 2100), st.sampled_from(["-", " – ", " to ", " "]))
def test_a_typed_period_is_read(first, last, dash):
    assert read_period(f" {first}{dash}{last}") == (first, last)
    assert read_period(str(first)) == (first, first)
    assert read_period(f"The {first // 10}0s") == (first // 10 * 10, first // 10 * 10 + 9)


def test_a_century_is_a_period():
    for text in ("19th century", "The nineteenth century ", "19th-century", "19th c."):
        assert read_period(text) == (1800, 1899)
    assert read_period("21st century") == read_period("twenty-first century") == (2000, 2099)


def test_a_list_without_sitelinks_says_that_fame_is_unknown(team):
    result = found(team, count=1)
    assert "says little about fame" in result.remark
    assert replace(result, has_every_sitelink=True).remark == ""


@pytest.mark.parametrize(
    "text", ["", "soon", "0th century", "last century", "1885s", "18800", "1889-1880"]
)
def test_what_is_no_period_is_refused(text):
    with pytest.raises(InputError, match="period"):
        SubjectFilter(between=read_period(text))
