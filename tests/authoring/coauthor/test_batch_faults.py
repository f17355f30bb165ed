"""Whom a batch exposes, what it sets aside, and which subjects it leaves for a later one."""

import json

import pytest
from sqlmodel import select

from authoring.coauthor import batch_steps, inbox_claims
from authoring.coauthor.batch_faults import outage
from authoring.errors import ConflictError, OutsideError
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.people.permissions import OWNER
from authoring.questions.views import list_questions
from authoring.solving.solver import prompt_for
from authoring.store.tables import BatchSubjectRow, InboxRow
from authoring.team.setup import use_graph
from tests.authoring.coauthor.test_batches import KEEPERS, Coast, address, fallen, life, outline
from tests.builders import ANN, SET
from tests.servers.chat import completion
from tests.servers.web import Response

INVENTED = [{"source": address("Aune"), "quote": "He once swam to Iceland and back"}]


@pytest.fixture
def coast(team, serve):
    return Coast(team, serve)


def inbox_rows(coast):
    with coast.team.workspace.database.transaction(writes=False) as db:
        return db.exec(select(InboxRow.question_id)).all()


def is_the_question(request):
    """Tell a solver's try at Ola Aune's question from the probes of it."""
    return request.json()["messages"][-1]["content"] == prompt_for(KEEPERS["Aune"][1])


def test_whoever_gives_the_source_or_the_name_is_exposed(coast):
    for given in (
        {"about": address("Aune")},
        {"about": "ola eide"},
        {"about": "Foss"},
        {"uploads": [("keeper.txt", life("Holm").encode())]},
    ):
        [question_id] = coast.draft(1, **given).question_ids
        assert (coast.has_seen(ANN, question_id), coast.has_seen(OWNER, question_id)) == (
            True,
            False,
        )


@pytest.mark.parametrize("fault", ["cut off", "mumbled probe", "other script", "mumbled hunt"])
def test_one_unusable_reply_sets_aside_only_its_subject_which_stays_free(coast, monkeypatch, fault):
    solve = coast.team.model
    guess = "Explanation: Other candidates: none\nExact Answer: Терн\nConfidence: 40%"

    def spoil_links(request):
        is_link = b"Ola Aune" in request.body and b"was the Tern" not in request.body
        return (
            completion(guess if fault == "other script" else "Hm.") if is_link else solve(request)
        )

    with monkeypatch.context() as patch:
        if fault == "cut off":
            patch.setitem(coast.replies, "Aune", completion("Here it", "length"))
        elif fault == "mumbled hunt":
            patch.setitem(coast.hunts, "Aune", "Hm.")
        else:
            patch.setattr(coast.team, "model", spoil_links)
        page = IndexedDocument(address("Eide"), "Ola Eide", life("Eide") + "He hated goats.")
        build_corpus(coast.team.workspace.root, [page])
        batch = coast.draft(2, about="goats")
    assert (len(batch.question_ids), batch.is_finished) == (1, True)
    assert [(one.subject, one.step) for one in coast.dropped(batch)] == [
        ("Ola Aune", "unusable reply")
    ]
    [again] = coast.draft(1, OWNER, about="goats").question_ids
    assert (coast.has_seen(ANN, again), coast.has_seen(OWNER, again)) == (True, False)


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (completion("Exact Answer: Tern or Skua\nConfidence: 40%"), "is not graded"),
        (completion("Exact Answer: Nor", "length"), "was cut off"),
    ],
)
def test_a_solvers_reply_that_proves_nothing_sets_its_subject_aside(coast, response, reason):
    solve = coast.team.model
    coast.team.model = lambda request: response if is_the_question(request) else solve(request)
    [dropped] = coast.dropped(coast.draft(1, about="goats"))
    assert dropped.step == "unusable reply"
    with coast.team.workspace.database.transaction(writes=False) as db:
        assert reason in db.exec(select(BatchSubjectRow.reason)).one()


def test_an_outage_in_the_words_of_an_unusable_reply_keeps_its_subject(coast):
    solve, body = coast.team.model, b'{"error": {"message": "The upstream refused to answer"}}'
    down = Response(status=400, body=body, headers={"Content-Type": "application/json"})
    coast.team.model = lambda request: down if is_the_question(request) else solve(request)
    with pytest.raises(OutsideError, match="refused to answer"):
        coast.draft(1, about="goats")
    with coast.team.workspace.database.transaction(writes=False) as db:
        assert db.exec(select(BatchSubjectRow.state)).one() == "written"


def test_three_unusable_replies_in_a_row_stop_the_batch(coast, capsys):
    coast.replies = dict.fromkeys(KEEPERS, completion("Here it", "length"))
    status, out = coast.command(capsys, "--count", "2", "--about", "lighthouse", "--json")
    assert (status, len(coast.asked), "in a row" in json.loads(out)["problem"]) == (3, 3, True)


def test_a_notice_quotes_no_reply():
    assert (
        str(outage("The reply names “Терн” or “Tern”. Try again.", []))
        == "The reply names …. Try again."
    )


def test_an_outline_gets_one_chance_and_its_subject_a_later_batch(coast, capsys):
    coast.replies["Aune"] = coast.mended = outline("Aune", answer_evidence=INVENTED)
    batch = coast.draft(1, about="goats")
    assert (fallen(batch.figures), batch.figures.cost.calls) == ({"checking the outline": 1}, 2)
    [dropped] = inbox_rows(coast)
    with pytest.raises(ConflictError, match="has dropped"):
        inbox_claims.open_draft(coast.team.workspace, ANN, dropped)
    assert not list_questions(coast.team.workspace, OWNER, SET)
    assert coast.command(capsys, "--count", "1", "--about", "goats")[0] == 1
    assert coast.command(capsys, "--count", "1", "--about", " ")[0] == 2

    coast.mended = outline("Aune")
    [question_id] = coast.draft(1, about="goats").question_ids
    assert "Iceland" not in coast.take(question_id).model_dump_json()


def test_a_kill_while_a_draft_is_begun_leaves_no_orphan(coast, monkeypatch):
    def killed(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(batch_steps, "expose_whoever_chose", killed)
        with pytest.raises(KeyboardInterrupt):
            coast.draft(1, about="goats")
    assert coast.draft(1, about="goats").question_ids == inbox_rows(coast)


def test_with_no_graph_a_batch_that_runs_out_of_pages_is_no_outage(coast):
    coast.team.configure(graph={"kind": "embedded"})
    batch = coast.draft(2, about="goats")
    assert (len(batch.question_ids), batch.is_finished) == (1, True)


def test_classes_and_concepts_cost_nothing_and_looser_hits_are_tried(coast, tmp_path):
    wiki, entity = "https://en.wikipedia.org/wiki/", "<http://www.wikidata.org/entity/Q{}>".format
    (graph := tmp_path / "graph.nt").write_text(
        f'{entity(1)} <http://www.w3.org/2000/01/rdf-schema#label> "燈塔看守"@zh .\n'
        f"{entity(1)} <http://www.wikidata.org/prop/direct/P279> {entity(2)} .\n"
        f"<{wiki}Wickie> <http://schema.org/about> {entity(1)} .\n"
    )
    use_graph(coast.team.workspace, OWNER, [graph])
    workspace = coast.team.workspace = coast.team.workspace.reloaded()
    text = "A lighthouse keeper tends a lamp, and is among the coastal trades. " * 6
    titles = ("Wickie", "Lighthouse keeper", "List of lights")
    pages = [IndexedDocument(wiki + title.replace(" ", "_"), title, text) for title in titles]
    build_corpus(
        workspace.root, [*pages, IndexedDocument(address("Aune"), "Ola Aune", life("Aune"))]
    )
    batch = coast.draft(1, about="goats tends")
    assert (coast.asked, len(batch.question_ids)) == (["Aune"], 1)
    batch = coast.draft(1, about="coastal trades")
    assert (batch.figures.cost.calls, fallen(batch.figures)) == (0, {"subject": 2})
