"""The search check passes only if a search could have found the answer, and did not."""

import pytest

from authoring.checks.decisions import dismiss
from authoring.checks.pasted_results import paste_page
from authoring.errors import NotAllowedError
from authoring.evidence.sources import drop_source, save_upload
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.people.permissions import OWNER, Action
from authoring.questions.access import open_question
from authoring.questions.editing import change, save
from authoring.rules.gate import keys
from schemas.records import Dismissal, ResultsPage, Sighting
from schemas.sources import FirstPage, Hit
from tests.builders import ANN, ANSWER, VERA, showing
from tests.servers.searxng import searxng

ADDRESS = "https://en.annals.test/harbour/1931"
FERRIES = IndexedDocument("timetable", "Timetable", "The ferry captain sails from the college.")
OTHER_SPELLINGS = [
    ("14 July 1953", "Launched on July 14, 1953."),
    ("1953-07-14", "Launched Jul 14, 1953."),
    ("The Evening Skua", "Evening Skua took the mail."),
    ("Skarvik (Iceland)", "It called at Skarvik twice."),
    ("340 (335 to 345)", "It had 340 berths."),
    ("12 km", "The crossing is 12 kilometres."),
    ("Nils P. Harker", "Built by Nils Harker."),
    ("['Skarvik', 'Port Skar']", "It called at Skarvik twice."),
]


@pytest.fixture
def team(team):
    team.demand(searches=1)
    return team


def set_search(team, **changes):
    team.configure(search=team.workspace.settings.search.model_dump(exclude_none=True) | changes)


def add_source(team, text=f"Her captain was {ANSWER}."):
    source = team.do(save_upload, ANN, "annals.txt", text.encode(), url=ADDRESS)
    team.do(save, ANN)
    return source


def finding(address=ADDRESS):
    return searxng(lambda query: [(address, "Harbour annals", "Ships and their years.")])


def store(team, *bodies):
    """Store records as the first release made them."""
    with open_question(team.workspace, OWNER, team.id, Action.WRITE) as question:
        for body in bodies:
            question.add(body, question.case.wording)


def old_page(*hits, engine="searxng", **fields):
    return ResultsPage(query="ferry captain", page=FirstPage(engine=engine, hits=hits), **fields)


@pytest.mark.parametrize(("answer", "snippet"), OTHER_SPELLINGS)
def test_another_spelling_in_a_snippet_fails(team, answer, snippet):
    team.engine = showing(snippet)
    team.write(answer=answer)
    team.check()
    assert team.status("search") == "failed"


@pytest.mark.parametrize("way", ["pasted", "not kept", "read", "stored before", "own source"])
def test_another_spelling_fails_however_it_was_seen(team, way):
    answer, text = OTHER_SPELLINGS[0]
    team.write(answer=answer)
    if way == "pasted":
        team.do(paste_page, ANN, "Engine", "ferry captain", text)
    elif way == "stored before":
        store(team, old_page(Hit(url=ADDRESS, snippet=text)))
    elif way == "not kept":
        team.engine = showing(text)
        set_search(team, keep_results=False)
    elif way == "own source":
        team.engine = finding()
        add_source(team, text)
    else:
        long = f"A ferry captain. {'Waves roll. ' * 200} {text}"
        build_corpus(team.workspace.root, [IndexedDocument("doc", "Ferries", long)])
        team.configure(search={"engine": "corpus", "read_pages": True})
    team.check()
    assert team.status("search") == "failed"


@pytest.mark.parametrize(
    ("address", "keep"),
    [
        (ADDRESS, True),
        (ADDRESS, False),
        ("http://en.m.annals.test/harbour/1931/?utm_source=x", True),
        (f"https://web.archive.org/web/2020/{ADDRESS}", True),
    ],
)
def test_an_own_source_with_the_answer_fails_until_two_dismiss_it(team, address, keep):
    team.engine = finding(address)
    set_search(team, keep_results=keep)
    team.write()
    add_source(team)
    team.check()
    (hit,) = [one for one in team.view.gate["search"].findings if one.blocking]
    assert "your own source “annals.txt”" in hit.message
    for person in (ANN, VERA):
        assert team.status("search") == "failed"
        team.do(dismiss, person, hit.id, "The annals run to 900 pages")
    assert team.status("search") == "passed"


@pytest.mark.parametrize("way", ["pasted", "not kept", "answer box"])
def test_dismissing_a_coincidence_on_a_page_does_not_hide_an_own_source_there(team, way):
    team.write(answer="1874")
    add_source(team, "She sank in 1874.")
    set_search(team, keep_results=way != "not kept")
    text = f"{ADDRESS} Harbour annals\nshop.test Sharps 1874 rifles"
    if way == "answer box":
        page = FirstPage(engine="searxng", answer_box=text, hits=[Hit(url="https://a.test/")])
        store(team, ResultsPage(query="ferry captain", page=page))
    else:
        team.do(paste_page, ANN, "Engine", "ferry captain", text)
    hits = [one for one in team.view.gate["search"].findings if one.blocking]
    coincidence, own = sorted(hits, key=lambda hit: "your own source" in hit.message)
    for hit, status in ((coincidence, "failed"), (own, "passed")):
        for person in (ANN, VERA):
            team.do(dismiss, person, hit.id, "A coincidence")
        assert team.status("search") == status


def test_an_own_source_without_the_answer_only_warns(team):
    team.engine = finding()
    team.write()
    add_source(team, "The ferry had a captain.")
    team.check()
    result = team.view.gate["search"]
    assert (result.status, [f.code for f in result.findings]) == ("passed", ["search_own_source"])


@pytest.mark.parametrize("written", [f"({ADDRESS}).", "en.annals.test › harbour › 1931"])
def test_an_own_source_is_recognised_in_a_pasted_page(team, written):
    team.write()
    add_source(team)
    team.do(paste_page, ANN, "Engine", "ferry captain", "Timetables")
    team.do(paste_page, ANN, "Engine", "ferry captain", f"Harbour annals\n{written}\nShips")
    assert team.status("search") == "failed"


def test_removing_the_source_does_not_remove_the_hit(team):
    team.engine = finding()
    team.write()
    source = add_source(team)
    team.check()
    team.do(change, ANN, lambda draft: drop_source(draft, source.id))
    team.do(save, ANN)
    assert team.status("search") == "failed"


@pytest.mark.parametrize("kept", [True, False])
def test_an_old_page_with_an_own_source_fails_with_no_new_search(team, kept):
    team.write()
    source = add_source(team)
    seen = Sighting(what="source", name=source.id, place="result 1")
    unkept = old_page(withheld=1, scanned_for=[ANSWER], seen=[seen])
    store(team, old_page(Hit(url=ADDRESS)) if kept else unkept)
    team.check()
    assert (team.status("search"), team.calls) == ("failed", [])
    team.do(change, ANN, lambda draft: drop_source(draft, source.id))
    with pytest.raises(NotAllowedError, match="would undo a result"):
        team.do(save, ANN)


def test_an_old_dismissal_of_a_result_covers_its_being_an_own_source(team):
    team.write()
    add_source(team)
    store(team, old_page(Hit(url=ADDRESS, title="Annals", snippet=ANSWER)))
    about = keys.digest(f"Annals\n{ANSWER}\n{ADDRESS}")[:16]
    for person in (ANN, VERA):
        with open_question(team.workspace, person, team.id, Action.READ) as question:
            question.add(
                Dismissal(finding=f"search_hit:{about}", reason="-"), question.case.wording
            )
    assert team.status("search") == "passed"


def test_only_text_that_old_rules_scanned_and_did_not_keep_is_labelled(team):
    set_search(team, keep_results=False)
    for stored, is_labelled in (
        ([], False),
        ([old_page(Hit(snippet="Fares"))], False),
        ([old_page(withheld=3, scanned_for=[ANSWER])], True),
        ([old_page(Hit(snippet="Fares"), scanned_for=[ANSWER])], True),
    ):
        team.write()
        store(team, *stored)
        team.check()
        result = team.view.gate["search"]
        assert result.status == "passed"
        assert ("checked under the old rules" in result.reason) == is_labelled


@pytest.mark.parametrize(
    ("document", "status"),
    [
        (IndexedDocument("choir", "Choir", f"{ANSWER} sang alto."), "passed"),
        (IndexedDocument(ADDRESS, "Annals", "Herring were scarce."), "passed"),
        (
            IndexedDocument("choir", "Choir", "Marit sang, and so did Mr Quillhaven."),
            "inconclusive",
        ),
        (IndexedDocument("new", "Ferries", f"The ferry captain {ANSWER} painted."), "failed"),
        (IndexedDocument(ADDRESS, "Ferry", f"A ferry. {'Waves roll. ' * 99}{ANSWER}"), "failed"),
    ],
)
def test_a_corpus_must_hold_the_answer_or_a_source(team, document, status):
    build_corpus(team.workspace.root, [FERRIES])
    team.configure(search={"engine": "corpus"})
    team.write(addresses=[ADDRESS])
    for _ in range(2):
        team.check()
    assert len(team.view.case.bodies(ResultsPage)) == 1
    assert "neither the answer nor any" in team.view.gate["search"].reason
    build_corpus(team.workspace.root, [document])
    assert team.status("search") == "inconclusive", "the old search could not have found it"
    team.check()
    assert team.status("search") == status


def test_an_old_search_of_the_corpus_is_judged_by_what_the_corpus_holds(team):
    build_corpus(team.workspace.root, [FERRIES])
    team.write()
    store(team, old_page(Hit(url="timetable"), engine="corpus"))
    assert team.status("search") == "inconclusive"
    build_corpus(team.workspace.root, [IndexedDocument("choir", "Choir", f"{ANSWER} sang.")])
    assert team.status("search") == "passed"
