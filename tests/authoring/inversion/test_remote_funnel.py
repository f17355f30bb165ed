"""Boyle's funnel on a remote graph that is slow, busy or changing."""

import re
from itertools import pairwise
from unittest.mock import patch

import pytest

from authoring.checks.due_work import run_due
from authoring.drafting import suggest
from authoring.inversion.choices import choice_updates
from authoring.inversion.count_failures import unknown_counts
from authoring.inversion.funnel import PENDING, count_again, count_total, funnel_updates
from authoring.inversion.problems import offer_clue
from authoring.outside import politeness
from authoring.outside.background import BackgroundWork, DroppedError, in_background
from authoring.outside.graph import plans
from authoring.outside.graph.builds import FOLDER, STORE, current_build
from authoring.people.permissions import OWNER
from authoring.questions.editing import save
from authoring.rules.trail.clues import far_end
from authoring.team.setup import configure
from schemas.pattern import Constant, Count, Variable
from tests.authoring.inversion.boyle import boyles_question, here, told
from tests.authoring.outside.graph.parts import ANSWER, fact, matches, pattern
from tests.servers.documents import action_api
from tests.servers.moody_graph import TIMEOUT, MoodyGraph, scans_dates
from tests.servers.oxigraph import oxigraph_server
from tests.servers.web import Response


@pytest.fixture(scope="module")
def services(slice_root):
    store = slice_root / FOLDER / current_build(slice_root).folder / STORE
    with oxigraph_server(store) as url:
        yield url, action_api(store)


@pytest.fixture
def graph(services):
    return MoodyGraph(*services)


@pytest.fixture
def boyle(slice_root, tmp_path, graph, serve):
    author, address = boyles_question(slice_root, tmp_path), serve(graph)
    remote = {"kind": "wikidata", "sparql_url": address, "api_url": address}
    author.workspace = configure(author.workspace, OWNER, graph=remote, contact="a@example.org")
    return author


def alone(funnel):
    return [step.alone.label for step in funnel.steps.values()]


def blur_death(boyle, precision):
    told(boyle, boyle.draft.link(boyle.draft.clues[0].links[0]), precision)


def gaps(boyle, funnel):
    return [gap.message for gap in unknown_counts(boyle.draft, funnel)]


def test_the_total_arrives_first_and_no_count_is_taken_back(boyle):
    updates = list(funnel_updates(*here(boyle)))

    first = next(one for one in updates if one.tally.count != PENDING)
    assert (first.tally.count, first.tally.fits) == (Count(number=1), True)
    assert next(iter(first.steps.values())).alone == PENDING
    for before, after in pairwise(updates):
        for old, new in zip(before.steps.values(), after.steps.values(), strict=True):
            assert all(count in (PENDING, getattr(new, name)) for name, count in vars(old).items())
    assert alone(updates[-1]) == ["682", "100", "48"]
    assert len(updates[-1].near.lacks) >= 4


def test_an_edit_pays_only_for_what_it_changed(boyle, graph):
    assert boyle.funnel.tally.count.number == 1
    graph.queries.clear()
    assert boyle.funnel.near.lacks
    assert graph.queries == []

    blur_death(boyle, "century")

    assert alone(boyle.funnel) == ["over 1,000", "100", "48"]
    assert 0 < len(graph.queries) <= 5
    assert not any("Q4614" in query for query in graph.queries)


def test_every_query_has_an_outermost_limit_and_none_lists_a_decade(boyle, graph):
    offer_clue(*here(boyle), boyle.funnel)
    list(choice_updates(*here(boyle), far_end(boyle.draft, boyle.draft.clues[0]).id))
    suggest(boyle.workspace, OWNER, "Q521400")
    boyle.workspace.graph.incoming("Q4614")
    boyle.workspace.graph.between([("Q4614", "Q277751")])

    assert all(re.search(r"\} LIMIT \d+$", query) for query in graph.queries)
    scans = list(filter(scans_dates, graph.queries))
    assert scans
    assert all("{ { SELECT (COUNT(*)" in query for query in scans)


def test_a_scan_that_times_out_spares_the_total_and_is_not_paid_for_again(boyle, graph):
    graph.time_out_on_scans_of_dates()

    funnel = boyle.funnel

    assert funnel.tally.count == Count(number=1)
    assert alone(funnel) == ["unknown", "100", "48"]
    assert [step.so_far.label for step in funnel.steps.values()] == ["unknown", "3", "1"]
    assert len(funnel.near.lacks) >= 4
    [gap] = gaps(boyle, funnel)
    assert "blocks nothing" in gap
    assert "narrower" not in gap
    paid = len(graph.failed)
    blur_death(boyle, "year")
    assert boyle.funnel.tally.count == Count(number=1)
    assert len(graph.failed) == paid

    graph.fails = lambda query: None
    count_again(boyle.workspace, OWNER, "practice")
    assert gaps(boyle, boyle.funnel) == []


def test_suggestions_and_choices_need_no_scan_of_dates(boyle, graph):
    graph.time_out_on_scans_of_dates()

    assert suggest(boyle.workspace, OWNER, "Q172544")
    assert graph.failed == []
    *_, ways = choice_updates(*here(boyle), far_end(boyle.draft, boyle.draft.clues[0]).id)
    assert {way.label: way.left.number for way in ways}["in the 2010s"] == 1


@pytest.mark.parametrize(
    "failure", [TIMEOUT, Response({"exception": "Tried to allocate 9 GB, but only 1 GB"}, 500)]
)
def test_one_clue_that_cannot_be_listed_is_tested_instead(boyle, graph, failure):
    def fails(query):
        starts_there = re.search(r"WHERE \{\s+\?answer wdt:P69 wd:Q4614", query)
        return failure if starts_there else None

    graph.fails = fails

    funnel = boyle.funnel

    assert graph.failed
    assert funnel.tally.count == Count(number=1)
    assert alone(funnel)[::2] == ["682", "48"]


def test_a_service_that_times_out_on_everything_is_soon_left_alone(boyle, graph):
    assert boyle.workspace.graph.dialect == "truthy"
    graph.fails = lambda query: TIMEOUT

    funnel = boyle.funnel

    assert (funnel.tally.count.number, funnel.tally.fits) == (None, None)
    assert len(graph.failed) <= 6


def test_a_long_pause_keeps_the_counts_that_had_arrived(boyle, graph):
    graph.fails = lambda query: (
        Response("", 429, {"Retry-After": 1000}) if scans_dates(query) else None
    )

    funnel = boyle.funnel

    assert funnel.tally.count == Count(number=1)
    assert alone(funnel) == ["unknown", "100", "48"]
    assert "Try again in 1000 seconds" in gaps(boyle, funnel)[0]


def test_the_checks_sit_out_a_pause_and_retry_an_unknown_count(boyle, graph, monkeypatch):
    def recorded():
        boyle.do(run_due, ["unique"])
        return boyle.view.gate["unique"].reason

    monkeypatch.setattr(politeness, "_LONGEST_WAIT", 0)
    boyle.edit(lambda draft: draft.but(question="Who?"))
    boyle.do(save)
    graph.fails = lambda query: TIMEOUT if "Q4614" in query else None
    assert "The count is unknown" in recorded()

    graph.fails = lambda query: None
    graph.pause_once(1)
    assert "1 match in Wikidata" in recorded()
    assert graph.failed[-1] == 429


def test_work_that_is_dropped_sends_nothing_more(boyle, graph):
    assert boyle.workspace.graph.dialect == "truthy"
    graph.queries.clear()
    work = BackgroundWork()
    graph.fails = lambda query: work.dropped.set()

    with in_background(work), pytest.raises(DroppedError):
        list(funnel_updates(*here(boyle)))

    assert len(graph.queries) == 1


def test_hints_for_an_engine_that_was_replaced_give_no_false_zero(boyle, graph):
    one_row = Response({"results": {"bindings": [{"one": {"value": "1"}}]}})
    graph.fails = lambda query: one_row if "BIND (1 AS ?one)" in query else None
    assert boyle.workspace.graph.dialect == "truthy"
    graph.fails = lambda query: None

    tally = boyle.funnel.tally

    assert "hint:" in graph.queries[-1]
    assert (tally.count.number, tally.fits) == (None, None)
    assert boyle.funnel.tally.count == Count(number=1)


def test_an_unknown_engine_gets_plain_sparql(boyle, graph):
    graph.fails = lambda query: Response("Syntax error", 400) if "LATERAL" in query else None

    assert alone(boyle.funnel) == ["682", "100", "48"]
    assert graph.failed == [400]
    assert sum("hint:" in query for query in graph.queries) == 1


def test_clues_that_are_all_broad_are_joined_from_a_constant(boyle, graph, monkeypatch):
    monkeypatch.setattr(plans, "NARROW", 10)
    updates = funnel_updates(*here(boyle))

    assert next(u for u in updates if u.tally.count != PENDING).tally.count == Count(number=1)
    assert re.search(r"WHERE \{\s+\?answer wdt:P69 wd:Q4614", graph.queries[-1])


def test_clues_that_are_all_too_broad_give_advice_that_helps(boyle, monkeypatch):
    monkeypatch.setattr(plans, "NARROW", 2)
    monkeypatch.setattr(plans, "FEW_ROWS", 3)
    monkeypatch.setattr(plans, "MAX_ROWS", dict.fromkeys(plans.MAX_ROWS, 30))

    funnel = boyle.funnel

    assert (funnel.tally.count.number, funnel.tally.fits) == (None, True)
    assert alone(funnel)[1] == "over 20"
    [gap] = unknown_counts(boyle.draft, funnel)
    assert "names something specific" in gap.message
    assert not gap.is_worth_retrying


def test_a_total_that_is_only_a_bound_goes_on_record_as_unknown(boyle, monkeypatch):
    monkeypatch.setattr(plans, "NARROW", 2)
    monkeypatch.setattr(plans, "FEW_ROWS", 3)
    monkeypatch.setattr(plans, "MAX_ROWS", dict.fromkeys(plans.MAX_ROWS, 30))
    boyle.edit(lambda draft: draft.but(clues=draft.clues[1:2]))

    assert boyle.funnel.tally.count.label == "over 20"
    recorded = count_total(boyle.workspace, boyle.draft).count
    assert recorded.number is None
    assert "names something specific" in recorded.problem


def test_a_date_that_timed_out_is_not_called_too_broad(boyle, graph):
    graph.fails = lambda query: (
        TIMEOUT if re.search(r"WHERE \{\s+\?answer wdt:P570", query) else None
    )
    boyle.edit(lambda draft: draft.but(clues=draft.clues[:1]))
    blur_death(boyle, "day")
    with patch.object(plans, "MAX_ROWS", dict.fromkeys(plans.MAX_ROWS, 3_000)):
        first, again = (unknown_counts(boyle.draft, boyle.funnel)[0] for _ in range(2))

    assert first.is_worth_retrying
    assert "ran out of time. Add a clue that names" in first.message
    assert "a short while ago" in again.message


def test_a_pair_of_broad_clues_is_counted_too(boyle, monkeypatch):
    monkeypatch.setattr(plans, "NARROW", 2)
    assert [count.number for count in boyle.funnel.pairs.values()] == [3, 1, 6]


def test_runs_that_share_a_graph_may_answer_for_each_other(boyle):
    overtaken = funnel_updates(*here(boyle))
    assert next(overtaken).tally.count == PENDING

    assert boyle.funnel == list(overtaken)[-1]


def test_near_misses_arrive_when_a_clue_adds_nothing_to_count(boyle):
    before = boyle.funnel.near.lacks
    boyle.edit(lambda draft: draft.but(clues=(*draft.clues, draft.clues[1].but(id="again"))))

    assert set(boyle.funnel.near.lacks) >= set(before) != set()


def test_a_path_to_a_country_is_not_tested_from_all_that_lies_in_it(boyle, graph):
    college = Variable(name="college")
    path = pattern(fact("P69", college, Constant(item="Q521400")), fact("P17", ANSWER, college))

    assert matches(boyle.workspace.graph, path, limit=9, among=["Q30", "Q142"]) == ["Q30"]
    assert not any("VALUES ?answer" in query for query in graph.queries)


def test_an_item_that_the_endpoint_lacks_is_not_counted_rather_than_zero(boyle):
    boyle.edit(lambda d: d.but(nodes=[d.nodes[0].but(item="Q99999999"), *d.nodes[1:]]))
    tally = boyle.funnel.tally
    assert (tally.count.number, tally.fits) == (None, None)
    assert "scholarly" in tally.count.problem
