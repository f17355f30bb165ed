"""Loading a graph into a workspace, and reading it."""

import gzip
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from authoring.errors import InputError, NotFoundError, OutsideError, StorageError
from authoring.outside.graph import embedded as embedded_module
from authoring.outside.graph.asks import GraphAsk
from authoring.outside.graph.connect import graph_identity
from authoring.outside.graph.load import load_graph
from authoring.settings import GraphSettings, Settings
from tests.authoring.outside.graph.parts import CROWD, HUMANS, RUNAWAY, count, turtle

SMALL = turtle('wd:Q1 rdfs:label "Zoë"@en ; wdt:P31 wd:Q5 .')
FULL = turtle("""
wd:P69 rdfs:label "educated at"@en .
wd:P214 wikibase:propertyType wikibase:ExternalId .
wd:Q11573 rdfs:label "metre"@en .
wd:Q9 owl:sameAs wd:Q1 .
wd:Q2 rdfs:label "College"@en, "Kolleg"@de .
wd:Q1 rdfs:label "Ada"@mul ; skos:altLabel "The Countess"@en ;
  p:P69 [ ps:P69 wd:Q2 ; wikibase:rank wikibase:PreferredRank ;
    pq:P580 "1831-01-01T00:00:00Z"^^xsd:dateTime ;
    pqv:P580 [ wikibase:timeValue "1831-01-01T00:00:00Z"^^xsd:dateTime ;
      wikibase:timePrecision 8 ] ;
    prov:wasDerivedFrom [ pr:P854 <https://college.example/ada> ; pr:P248 wd:Q3 ],
      [ pr:P4656 <https://en.wikipedia.org/wiki/Ada> ] ] ;
  p:P108 [ ps:P108 wd:Q2 ; wikibase:rank wikibase:DeprecatedRank ] ;
  p:P19 [ ps:P19 <http://www.wikidata.org/.well-known/genid/1> ] ;
  p:P20 [ ps:P20 [] ] ;
  p:P214 [ ps:P214 "12345" ] ;
  p:P569 [ ps:P569 "-0043-01-01T00:00:00Z"^^xsd:dateTime ;
    psv:P569 [ wikibase:timeValue "-0043-01-01T00:00:00Z"^^xsd:dateTime ;
      wikibase:timePrecision 9 ] ] ;
  p:P2048 [ ps:P2048 1.65 ;
    psv:P2048 [ wikibase:quantityAmount 1.65 ; wikibase:quantityUnit wd:Q11573 ] ] .
""")


def told(statements):
    return [(each.subject.label, each.property.label, each.value.label) for each in statements]


@pytest.mark.parametrize(
    "text", ["Robert F. Boyle", "robert f boyle", "Boyle Robert", "Robert Boy"]
)
def test_search_finds_a_name_however_it_is_typed(embedded, slice_root, text):
    assert "Q521400" in [item.id for item in embedded(slice_root).search(text)]


def test_search_puts_the_exact_and_better_known_name_first(embedded, slice_root):
    found = embedded(slice_root).search("Paris", limit=1)
    assert [item.id for item in found] == ["Q90"]  # A football club has it as an alias.


def test_search_takes_any_text(embedded):
    graph = embedded(text=SMALL)
    assert [item.id for item in graph.search("ZOE")] == ["Q1"]
    for text in ("", " ", ".*", '"(', "name:zoe OR", "\x00", "\udcff", "²½", "z" * 300):
        assert graph.search(text) == []


def test_an_article_leads_to_its_item(embedded, slice_root):
    graph = embedded(slice_root)
    assert (
        graph.by_article("https://en.m.wikipedia.org/wiki/Robert%20F._Boyle#Life").id == "Q521400"
    )
    for url in ("https://en.wikipedia.org/wiki/Xyzzy_1", "https://a.example/wiki/Paris", "//["):
        assert graph.by_article(url) is None


def test_truthy_facts_are_read_in_both_directions(embedded, slice_root):
    graph = embedded(slice_root)
    facts = {each.property.id: each.value.label for each in graph.statements("Q521400")}
    assert (facts["P569"], facts["P69"]) == ("10 October 1909", "University of Southern California")
    films = {each.subject.id for each in graph.incoming("Q521400")}
    assert films == {"Q1199406", "Q2471619", "Q934036"}

    to_a_university = graph.incoming("Q4614", limit=6)
    assert len(to_a_university) == 6
    assert len({each.property.id for each in to_a_university}) > 1


def test_full_statements_keep_rank_precision_unit_and_evidence(embedded):
    graph = embedded(text=FULL)
    statements = graph.statements("Q9")  # merged into Q1
    assert told(statements) == [
        ("Ada", "educated at", "College"),
        ("Ada", "P569", "44 BCE"),
        ("Ada", "P2048", "1.65 metre"),
    ]
    assert statements[0].preferred
    assert [each.value.label for each in statements[0].qualifiers] == ["1830s"]
    assert statements[0].references == ("https://college.example/ada",)
    assert told(graph.incoming("Q2", language="de")) == [("Ada", "educated at", "Kolleg")]
    assert [item.label for item in graph.search("the countess")] == ["Ada"]
    with pytest.raises(NotFoundError, match="Q404"):
        graph.statements("Q404")


def test_a_runaway_query_is_stopped_and_the_next_ones_run(embedded, monkeypatch):
    graph = embedded(text=CROWD)
    with monkeypatch.context() as patch:
        patch.setattr(embedded_module, "QUERY_SECONDS", 0.3)
        unknown = count(graph, RUNAWAY)
    assert unknown.number is None
    assert "gave up" in unknown.problem
    with pytest.raises(OutsideError, match="could not run"):
        graph.select("not a query")
    with ThreadPoolExecutor(6) as pool:
        counts = pool.map(
            lambda cap: graph.ask_all([GraphAsk(HUMANS, cap)])[GraphAsk(HUMANS, cap)].count.number,
            range(1, 13),
        )
    assert list(counts) == list(range(1, 13))


def test_a_load_takes_effect_at_once_and_old_ones_are_cleared_away(embedded, tmp_path):
    settings = Settings(graph=GraphSettings(kind="embedded"))
    graph, identities = embedded(), []
    with pytest.raises(OutsideError, match="backtrail graph load"):
        graph.check()
    for text, humans in ((SMALL, 1), (CROWD, 100), (SMALL, 1)):
        embedded(text=text)
        graph.check()
        assert count(graph, HUMANS).number == humans
        identities.append(graph_identity(settings, tmp_path))
    assert identities[0] == identities[2] != identities[1]
    assert len(list((tmp_path / "graph").glob("build-*"))) == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("windows.TTL", b"\xef\xbb\xbf" + SMALL.replace("\n", "\r\n").encode()),
        ("packed.ttl.gz", gzip.compress(SMALL.encode())),
        ("unpacked-by-a-browser.ttl.gz", SMALL.encode()),
        ("still-packed.ttl", gzip.compress(SMALL.encode())),
        ("powershell.ttl", SMALL.encode("utf-16")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_loads_however_it_was_saved(embedded, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert load_graph(tmp_path, [tmp_path / name]) == 2
    assert embedded().items(["Q1"])["Q1"].label == "Zoë"


def test_addresses_that_are_not_valid_iris_do_not_spoil_a_dump(embedded):
    bad = "<https://a.test/#x#y>, <https://a.test/5%>, <https://a.test/a b|c>"
    rank = "wikibase:rank wikibase:NormalRank"
    cited = f"wd:Q1 p:P31 [ ps:P31 wd:Q5 ; {rank} ; prov:wasDerivedFrom [ pr:P854 {bad} ] ] ."
    graph = embedded(text=f"{SMALL}\nwd:Q1 wdt:P856 {bad} .\n{turtle(cited)}")
    assert graph.items(["Q1"])["Q1"].label == "Zoë"
    [statement] = graph.statements("Q1")
    assert "https://a.test/5%" in statement.references


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.nt", None, "Cannot read"),
        ("graph.json", b"{}", "ends in .nt"),
        ("broken.nt", b"<a:a> <a:b> <a:c> .\n<a:a> oops .\n", "line 2"),
        ("latin.ttl", SMALL.encode("latin-1"), "UTF-8"),
        ("cut.ttl", SMALL.encode("utf-16")[:-1], "UTF-8"),
        ("cut.ttl.gz", gzip.compress(SMALL.encode())[:-20], "not a whole gzip"),
        ("empty.nt", b"", "no Wikibase facts"),
        ("other.nt", b"<a:a> <a:b> <a:c> .\n", "no Wikibase facts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_and_the_old_graph_stays(embedded, tmp_path, name, content, message):
    embedded(text=CROWD)
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_graph(tmp_path, [tmp_path / name])
    assert count(embedded(), HUMANS).number == 100
    assert len(list((tmp_path / "graph").glob("build-*"))) == 1


def test_several_files_make_one_graph(embedded, tmp_path):
    files = {tmp_path / "small.ttl": SMALL, tmp_path / "crowd.ttl": CROWD}
    for file, text in files.items():
        file.write_text(text, encoding="utf-8")
    assert load_graph(tmp_path, list(files)) == 2102
    assert count(embedded(), HUMANS).number == 101


def test_truthy_facts_are_not_silently_hidden_by_full_statements(embedded):
    with pytest.raises(InputError, match=r"Q1\d\d.*only"):
        embedded(text=CROWD + FULL)


def test_a_workspace_that_cannot_be_written_is_reported(embedded, tmp_path):
    (tmp_path / "graph").write_text("in the way")
    with pytest.raises(StorageError, match="Cannot write"):
        embedded(text=SMALL)


@pytest.mark.parametrize("part", ["store", "names"])
def test_a_damaged_graph_says_how_to_mend_it(embedded, tmp_path, part):
    embedded(text=SMALL)
    shutil.rmtree(next((tmp_path / "graph").glob(f"build-*/{part}")))
    with pytest.raises(OutsideError, match="Load it again"):
        embedded().check()
