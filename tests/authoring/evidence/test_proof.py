"""The evidence check needs the answer to be shown, and every quote to be real."""

import json
import shutil

import pytest

from authoring.anchors.resolve import resolve
from authoring.checks.due_work import run_due
from authoring.errors import InputError
from authoring.evidence.citations import cite, cite_by_description, quote_in_context, uncite
from authoring.evidence.discovery import search_for_evidence
from authoring.evidence.proposals import proposals_for
from authoring.evidence.sources import save_page, save_upload
from authoring.people.permissions import OWNER
from authoring.questions.editing import save
from authoring.questions.views import list_questions, show
from authoring.releases.releases import drafts
from authoring.review.verification import tick
from authoring.rules.gate import evidence, keys
from authoring.rules.gate.case import Case
from authoring.rules.trail.clues import add_sentence
from authoring.rules.trail.links import remove_link
from authoring.sets.importing import import_questions
from authoring.sets.sets import create_set
from authoring.workspace import open_workspace
from exports.exporter import export
from exports.formats import FORMATS
from exports.incoming.import_reader import open_import
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.sources import THE_ANSWER
from schemas.trail import VideoAnchor
from tests.authoring.rules.trail.drafts import add_step
from tests.builders import ANN, ANSWER, VERA

PAINTED, NAMED = "She painted 40 lighthouses.", f"The captain was {ANSWER}."
INVENTED = "Isaude Quennerby once wrestled a walrus."


def edit(team, function, *arguments):
    team.edit(**dict(function(team.view.draft, *arguments)))


def write_with_quote(team, quote, **fields):
    """Write a question with one cited sentence, and return the source, which names the answer."""
    team.demand(publishers=1, approvals=1)
    team.write(**fields)
    source = team.do(save_upload, ANN, "annals.txt", f"{quote}\n\n{NAMED}".encode())
    team.do(save, ANN)
    edit(team, add_sentence, "painted lighthouses", None)
    edit(team, cite, team.workspace, source.id, team.view.draft.clues[0].id, quote)
    return source


def tick_all(team):
    for doubt in evidence.open_doubts(team.view.case):
        team.do(tick, VERA, doubt)


def test_an_answer_that_no_quote_shows_must_be_cited_or_worked_out(team):
    source = write_with_quote(team, PAINTED)
    assert team.status("evidence") == "failed"
    assert team.view.gate["evidence"].reason.startswith("Cite the answer")
    with pytest.raises(InputError, match="do not show the answer"):
        edit(team, cite, team.workspace, source.id, THE_ANSWER, PAINTED)
    (lead,) = team.do(proposals_for, ANN, team.view.draft, THE_ANSWER)
    edit(team, cite, team.workspace, source.id, THE_ANSWER, lead.quote)
    assert team.status("evidence") == "passed"
    team.edit(answer="Olaf Berg")
    assert team.status("evidence") == "failed"
    edit(team, uncite, team.view.draft.citations_of(THE_ANSWER)[0])
    edit(team, add_step, "her successor")
    assert team.status("evidence") == "passed"


def test_a_clues_quote_may_show_the_answer_in_another_spelling(team):
    write_with_quote(team, "She began on July 14, 1953.", answer="14 July 1953")
    assert team.status("evidence") == "passed"


@pytest.mark.parametrize(
    ("quote", "alias", "status"),
    [
        (NAMED, "Marit Q", "passed"),
        ("Quillhaven painted lighthouses.", "Quillhaven", "passed"),
        (PAINTED, "lighthouses", "not_run"),
        ("The Grey Widow painted.", "Grey Widow", "not_run"),
    ],
)
def test_an_alias_on_the_authors_word_alone_waits_for_a_tick(team, quote, alias, status):
    write_with_quote(team, quote, aliases=[alias])
    assert team.status("evidence") == status
    tick_all(team)
    assert team.status("evidence") == "passed"


def test_the_graphs_own_alias_of_the_answer_needs_no_tick(team):
    node = {"id": "n", "label": ANSWER, "item": "Q1", "aliases": ["Grey Widow"], "hidden": True}
    fields = {"aliases": ["Grey Widow"], "nodes": [node], "answer_node": "n"}
    write_with_quote(team, "The Grey Widow painted.", **fields)
    assert team.status("evidence") == "passed"
    team.edit(answer="Olaf Berg")
    assert team.status("evidence") == "not_run"


def test_a_description_of_the_answer_waits_for_a_tick(team):
    source = write_with_quote(team, PAINTED)
    edit(team, cite_by_description, source.id, THE_ANSWER, f"A plaque reads {ANSWER}", "top")
    assert team.status("evidence") == "not_run"
    tick_all(team)
    assert team.status("evidence") == "passed"


def test_a_videos_cue_that_gives_the_answer_is_a_claim_to_tick():
    video = {"sha256": "1" * 64, "seconds": 9, "has_sound": False}
    anchor = VideoAnchor(video=video, end=9, seen={"start": 5, "end": 5, "what": "Pier 17"})
    case = Case(PRESETS["opends"], Draft(answer="Pier 17", anchor=anchor))
    assert evidence.has_evidence_for_answer(case)
    assert not evidence.has_evidence_for_answer(case, evidence.open_doubts(case))
    assert not evidence.has_evidence_for_answer(Case(case.protocol, case.draft.but(answer="18")))


def test_one_file_from_two_hosts_is_one_publisher_on_the_meter(team):
    write_with_quote(team, PAINTED)
    team.edit(citations=[])
    for url, text, publishers in (
        ("https://one.test/a.txt", NAMED, ["one.test"]),
        ("https://two.test/a.txt", NAMED, ["one.test"]),
        ("https://three.test/a.txt", f"{NAMED} So we hear.", ["one.test", "three.test"]),
    ):
        source = team.do(save_upload, ANN, "a.txt", text.encode(), url=url)
        team.do(save, ANN)
        edit(team, cite, team.workspace, source.id, team.view.draft.clues[0].id, NAMED)
        assert evidence.source_variety(team.view.case)["publishers"] == publishers


@pytest.fixture
def row(author, tmp_path):
    """An exported question with a statement, a page of the corpus, and a citation of its answer."""
    link = author.clue("educated at")
    spare = author.follow("award received")
    page = author.do(save_page, author.do(search_for_evidence, author.draft.answer).hits[0].url)
    quote = author.do(proposals_for, author.draft, THE_ANSWER)[0].quote
    for part in (link.id, THE_ANSWER):
        author.edit(cite, author.workspace, page.id, part, quote)
    author.edit(remove_link, spare.id)
    author.edit(Draft.but, question="Who studied at Orvane College, and kept bees?")
    author.do(save)
    bundle = drafts(author.workspace, OWNER, "practice")
    file = export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "out.jsonl")[0]
    return next(r for r in map(json.loads, file.read_text().splitlines()) if r["id"] == author.id)


def imported(workspace, row, name):
    create_set(workspace, OWNER, name, PRESETS["solo"])
    (file := workspace.root / f"{name}.jsonl").write_text(json.dumps(row))
    with open_import(file) as found:
        import_questions(workspace, OWNER, name, found.questions())
    return show(workspace, OWNER, list_questions(workspace, OWNER, name)[0].id)


def with_quote(row, number, quote):
    citations = [dict(citation) for citation in row["citations"]]
    citations[number]["quote"] = quote
    return row | {"citations": citations}


def test_imported_quotes_are_verified_where_their_sources_are_held(author, row):
    honest = imported(author.workspace, row, "honest")
    assert honest.gate["evidence"].status == "passed"
    assert [citation.supports for citation in honest.draft.citations][-1] == THE_ANSWER
    assert keys.review_key("", honest.draft) == keys.review_key("", author.draft)
    other_college = resolve(author.workspace, OWNER, "Ilverne College")[0].id
    relinked = row | {
        "nodes": [
            node | {"item": other_college} if node["label"] == "Orvane College" else node
            for node in row["nodes"]
        ]
    }
    forged = [*(with_quote(row, number, INVENTED) for number in range(3)), relinked]
    for number, one in enumerate(forged):
        result = imported(author.workspace, one, f"forged{number}").gate["evidence"]
        assert (result.status, "does not bear out" in result.reason) == ("failed", True)


def test_the_corpus_and_the_graph_verify_quotes_that_came_without_copies(
    row, practice_root, tmp_path
):
    other = open_workspace(shutil.copytree(practice_root, tmp_path / "other"))
    for source in row["sources"]:
        for sha256 in (source["sha256"], source["reading"]):
            other.files.path(sha256).unlink(missing_ok=True)
    for name, one, before, after in (
        ("honest", row, "not_run", "passed"),
        ("statement", with_quote(row, 0, INVENTED), "not_run", "not_run"),
        ("page", with_quote(row, 1, INVENTED), "failed", "failed"),
    ):
        view = imported(other, one, name)
        assert view.gate["evidence"].status == before
        run_due(other, OWNER, view.id, ["evidence"])
        assert show(other, OWNER, view.id).gate["evidence"].status == after


def test_a_quote_whose_source_is_not_held_waits_for_a_tick_that_its_source_overrules(
    team, author, row
):
    view = imported(team.workspace, with_quote(row, 1, INVENTED), "elsewhere")
    assert (view.gate["evidence"].status, view.gate["evidence"].waits) == ("not_run", True)
    citation = view.draft.citations[1]
    source = view.draft.source(citation.source)
    assert quote_in_context(team.workspace, source, citation)[0] == INVENTED
    doubts = evidence.open_doubts(view.case)
    assert len(doubts) == 3
    for doubt in doubts:
        assert show(team.workspace, OWNER, view.id).gate["evidence"].status == "not_run"
        tick(team.workspace, OWNER, view.id, doubt)
    assert show(team.workspace, OWNER, view.id).gate["evidence"].status == "passed"
    shutil.copytree(author.workspace.files.folder, team.workspace.files.folder, dirs_exist_ok=True)
    assert show(team.workspace, OWNER, view.id).gate["evidence"].status == "failed"
