import pytest

from authoring.anchors.resolve import items_called
from authoring.errors import ForbiddenServiceError, InputError
from authoring.evidence.discovery import mentions_elsewhere, search_for_evidence
from authoring.evidence.source_names import names_in_source
from authoring.evidence.sources import save_page, save_upload
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.outside.search.engines import search
from authoring.people.permissions import OWNER
from authoring.sets.privacy import limit_services
from tests.authoring.inversion.boyle import boyles_question
from tests.builders import ANN, SET
from tests.servers.searxng import searxng
from tests.servers.web import Response

NOTES = b"In May, Isaude Quennerby left Dunholm with Olaf Nobodysson. Later Quennerby came back."


def test_names_are_offered_whether_or_not_the_graph_has_them(author):
    found = author.do(names_in_source, author.do(save_upload, "notes.txt", NOTES))
    assert [(one.name, one.count, len(one.items)) for one in found] == [
        ("Isaude Quennerby", 2, 1),
        ("Dunholm", 1, 1),
        ("Olaf Nobodysson", 1, 0),
    ]
    assert found[1].passage.text.startswith("In May")


def test_a_graph_that_is_down_gives_names_without_items(team, serve):
    url = serve(lambda request: Response(status=404))
    team.configure(graph={"kind": "wikibase", "api_url": url, "sparql_url": url})
    team.write()
    found = team.do(names_in_source, ANN, team.do(save_upload, ANN, "notes.txt", NOTES), limit=2)
    assert [(one.name, one.items) for one in found] == [("Isaude Quennerby", []), ("Dunholm", [])]


def test_chinese_names_are_those_of_the_graph_without_common_nouns(slice_root, tmp_path):
    author = boyles_question(slice_root, tmp_path)
    source = author.do(save_upload, "zh.txt", "这位作家离开法国以后到德国读大学。".encode())
    assert [one.name for one in author.do(names_in_source, source)] == ["法国", "德国"]


def test_a_selected_name_finds_its_item(author):
    (college,) = author.do(items_called, "the Orvane College’s")
    assert author.do(items_called, "Nobodysson") == author.do(items_called, " ,") == []
    assert college.label == "Orvane College"


def test_the_corpus_gives_the_sentences_that_mention_a_name_elsewhere(author):
    texts = {f"near{n}": "Zeno met Vantongeren. " * 3 for n in range(12)}
    texts["own"] = "Zeno Vantongeren was a pilot."
    texts["other"] = "It rained. " * 90 + "The boat was Zeno Vantongeren's. It sank."
    documents = [IndexedDocument(f"https://{key}.test/", key, text) for key, text in texts.items()]
    build_corpus(author.workspace.root, documents)
    author.do(save_page, "https://own.test/")
    (first,) = author.do(mentions_elsewhere, "Zeno Vantongeren", author.draft)
    assert (first.title, first.snippet) == ("other", "The boat was Zeno Vantongeren's.")
    query, workspace = "“Zeno Vantongeren” boat", author.workspace
    hits = author.do(search_for_evidence, query).hits
    assert ({hit.title for hit in hits[:2]}, len(hits)) == ({"other", "own"}, 10)
    checked = search(workspace.settings.search, workspace.root, '"Zeno Vantongeren"')
    assert checked.hits[0].title.startswith("near")


def test_an_engine_is_asked_for_the_phrase_if_the_set_allows(team):
    team.engine = searxng(
        lambda query: [("https://a.test/", "Ada", "Fares"), ("https://b.test/", "B", query)]
    )
    team.write()
    hits = team.do(mentions_elsewhere, ANN, "Ada Lind", team.view.draft)
    assert [hit.snippet for hit in hits] == ['"Ada Lind"', "Fares"]
    with pytest.raises(InputError, match="Type what"):
        team.do(mentions_elsewhere, ANN, ' " ', team.view.draft)
    limit_services(team.workspace, OWNER, SET, {"searxng": "questions"})
    with pytest.raises(ForbiddenServiceError):
        team.do(mentions_elsewhere, ANN, "Ada Lind", team.view.draft)
