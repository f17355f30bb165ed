"""Questions that are written from documents, with every click counted."""

import json

import pytest
from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from authoring.questions.views import show
from authoring.sets.sets import create_set, list_sets
from tests.files import pdf, workbook

BERG = (
    "<title>Olaf Berg</title><h1>Olaf Berg</h1><p>Olaf Berg, who built the north mole at Skerrow, "
    "died at home on 3 May 1954. The weather was mild. From 1931 his apprentice was Ada Lind.</p>"
)
LIND = [
    "Ada Lind, a life",
    "Ada Lind was born on a farm in 1910.",
    "After the war she became director of the Skerrow Ferry Company.",
]
COMPANY = "The Skerrow Ferry Company opened in 1934. Its first ship was the Morning Tern."
FINISHED = (
    "An engineer who built a harbour mole died in the 1950s. He had an apprentice who was born on "
    "a farm, and who later directed a ferry company. What was its first ship called?"
)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "berg.html").write_text(BERG)
    (folder / "lind.pdf").write_bytes(pdf([LIND]))
    (folder / "company.txt").write_text(COMPANY)
    fleet = workbook({"A1": "Ship", "B1": "Launched"}, {"A2": "Morning Tern", "B2": 1934})
    (folder / "fleet.xlsx").write_bytes(fleet)
    return [folder / name for name in ("berg.html", "lind.pdf", "company.txt", "fleet.xlsx")]


def stored(tab, workspace):
    return show(workspace, OWNER, tab.page.url.partition("q=")[2], working=True)


def drop(tab, files):
    """Choose the files, which counts as one click."""
    with tab.page.expect_file_chooser() as choosing:
        tab.page.get_by_test_id("stFileUploaderDropzone").locator("button").first.click()
    choosing.value.set_files(files)


def type_in(tab, label, text):
    tab.field(label).click()
    tab.page.keyboard.press("Control+End")
    tab.page.keyboard.insert_text(text)


def send_to_review(tab):
    tab.click("Run checks")
    tab.sees("Choose a topic")
    tab.click("History", tab.page.locator('[class*="st-key-choose-topic-History"]'))
    tab.click("Send to review")
    tab.sees("you play the reviewers too")


def test_a_finished_question_with_four_files_reaches_review_in_12_clicks(app, files, open_tab):
    tab = open_tab(app[0])
    tab.click("New question", exact=False)
    tab.picture("start")
    tab.click("A finished question", exact=False)
    type_in(tab, "The question, or an outline", FINISHED)
    type_in(tab, "Its answer", "Morning Tern")
    drop(tab, files)
    tab.sees("fleet.xlsx")
    tab.settle()
    tab.picture("form")
    tab.click("Find its clues")
    tab.sees("Evidence for clue 1")
    tab.picture("proposed")
    count = len(stored(tab, app[1]).draft.clues)
    for number in range(1, count + 1):
        tab.sees(f"Evidence for clue {number}")
        tab.sees("Proposed passages")
        tab.settle()
        tab.page.keyboard.press("1")
        expect(tab.page.get_by_role("list", name="Trail").get_by_text("cited")).to_have_count(
            number
        )
    tab.sees("Evidence for the answer")
    tab.settle()
    tab.page.keyboard.press("1")
    tab.sees("Every clue is cited")
    send_to_review(tab)
    tab.picture("sent")
    view = stored(tab, app[1])
    assert (view.stage, view.draft.topic, len(view.draft.sources)) == ("in_review", "History", 4)
    quotes = {view.draft.clue(one.supports).text: one.quote for one in view.draft.clue_citations}
    assert any("born on a farm in 1910" in quotes[words] for words in quotes if "farm" in words)
    assert tab.clicks <= 12


def three_hops(tab, files, words):
    tab.click("New question", exact=False)
    tab.click("A document", exact=False)
    drop(tab, files[:3])
    tab.sees("Who or what will the question be about?")
    tab.picture("anchors")
    tab.click("Olaf Berg", tab.page.locator(".st-key-above-reader"))
    tab.use_selection("died at home on 3 May 1954", "New clue", words[0])
    tab.select_in_source("Ada Lind")
    tab.picture("selected")
    tab.page.keyboard.press("h")
    tab.page.keyboard.insert_text(words[1])
    tab.page.keyboard.press("Enter")
    tab.settle()
    tab.click("lind.pdf")
    tab.use_selection("Skerrow Ferry Company", "Hidden name", words[2])
    tab.click("company.txt")
    tab.use_selection("Morning Tern", "Answer")
    type_in(tab, "Question", words[3])
    expect(tab.page.locator(".under .state")).to_have_text("Saved")
    tab.picture("written")


def test_three_hops_from_three_documents_in_20_clicks(app, files, open_tab):
    tab = open_tab(app[0])
    words = (
        "A harbour engineer died in the 1950s",
        "He trained a woman",
        "She later ran a shipping line",
        " What was its first vessel called?",
    )
    three_hops(tab, files, words)
    send_to_review(tab)
    assert tab.clicks <= 20
    draft = stored(tab, app[1]).draft
    assert draft.question == f"{'. '.join(words[:3])}.{words[3]}"
    assert [draft.says(link) for link in draft.connections if link.label] == [
        "Olaf Berg · He trained a woman · Ada Lind",
        "Ada Lind · She later ran a shipping line · Skerrow Ferry Company",
    ]
    assert draft.citations_of(draft.clues[1].id)[0].quote.startswith("From 1931 his apprentice")


def test_a_chinese_question_on_english_sources_gets_no_warning(app, files, open_tab):
    url, workspace = app
    protocol = list_sets(workspace, OWNER)[0].protocol
    create_set(workspace, OWNER, "zh", protocol, language="zh")
    tab = open_tab(url)
    tab.open_picker()
    tab.select("Set", "zh")
    words = ("一位港口工程师于二十世纪五十年代去世", "他培养过一名女学徒", "她后来经营一家航运公司")
    three_hops(tab, files, (*words, "该公司的第一艘船叫什么名字？"))
    view = stored(tab, workspace)
    assert view.draft.question == "。".join(words) + "。该公司的第一艘船叫什么名字？"
    assert view.gate["evidence"].status == "passed"
    for number in range(3):
        tab.click("cited", tab.on_trail(words[number]))
        tab.sees(f"Evidence for clue {number + 1}")
        assert tab.page.get_by_text("shares no word").count() == 0
    tab.picture("chinese")
    assert tab.page.locator(".problem").count() == 0


def test_a_pasted_outline_names_its_false_quote_and_is_undone_in_one_step(app, files, open_tab):
    evidence = [{"source": "company.txt", "quote": "opened in 1935"}]
    outline = {
        "question": "What did a firm of the 1930s call its first boat?",
        "answer": "Morning Tern",
        "clues": [{"words": "a firm of the 1930s", "evidence": evidence}],
    }
    tab = open_tab(app[0])
    tab.click("New question", exact=False)
    tab.click("A finished question", exact=False)
    type_in(tab, "The question, or an outline", f"```json\n{json.dumps(outline)}\n```")
    drop(tab, files[2:3])
    tab.sees("company.txt")
    tab.settle()
    tab.click("Find its clues")
    expect(tab.page.locator(".st-key-step .problem")).to_contain_text("opened in 1934")
    expect(tab.on_trail("a firm of the 1930s")).to_contain_text("cite it")
    tab.picture("outline")
    tab.click("Undo", exact=False)
    expect(tab.field("Question")).to_have_value("")
    tab.click("Redo", exact=False)
    expect(tab.field("Answer")).to_have_value("Morning Tern")
