"""From a few words to a question in review, with a scripted co-author and every click counted."""

from playwright.sync_api import expect

from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.people.permissions import OWNER
from authoring.questions.views import list_questions
from tests.authoring.coauthor.scripted import ScriptedCoAuthor, with_co_author
from tests.authoring.outlines.harbour import ADA, MARIT, PAGES, ferry
from tests.browser.driver import app_on
from tests.builders import SET, Team, guessing, saying

OUTLINE = ferry() | {
    "question": "A painter trained a woman who later led a shipping line for decades. "
    "What was its first vessel called?",
    "nodes": [{"name": MARIT}, {"name": ADA}],
    "clues": ferry()["clues"][1:],
}
NO_SECOND_ANSWER = {
    "candidates": [{"number": 1, "why": "It is no vessel.", "fits": False}],
    "other_answers": [],
    "unsupported_clues": [],
    "fair": True,
    "natural": True,
    "objection": "",
}
# A batch passes over a page that is too short to write a question about.
MORE_WORDS = " The weather on the coast was mild that year, and the harvest came in early." * 3


def test_a_few_words_become_a_question_in_review_in_at_most_8_clicks(tmp_path, serve, open_tab):
    def write_or_hunt(prompt):
        return NO_SECOND_ANSWER if "Hunt for a second answer" in prompt else OUTLINE

    def solve_only_from_evidence(request):
        has_evidence = "these passages alone" in str(request.json())
        return (saying(OUTLINE["answer"]) if has_evidence else guess)(request)

    team, guess = Team(tmp_path / "team", serve), guessing()
    team.model = solve_only_from_evidence
    team.demand(samples=1, approvals=1)
    team.configure(search={"engine": "corpus"}, fetch={"archive_url": "off"})
    pages = [IndexedDocument(url, url, text + MORE_WORDS) for url, text in PAGES.items()]
    build_corpus(team.workspace.root, pages)
    workspace = with_co_author(team.workspace, serve, ScriptedCoAuthor(write_or_hunt))

    with app_on(workspace.root) as url:
        tab = open_tab(url)
        tab.go("Write")
        tab.click("Draft with the co-author")
        tab.field("What about?").click()
        tab.page.keyboard.insert_text("lighthouses")
        tab.click("Draft")
        tab.sees("Your last batch gave 1 of 3 drafts.")
        tab.picture("inbox")
        secrets = (OUTLINE["answer"], MARIT, ADA, "shipping line", "ferries.example")
        assert not list(filter(tab.was_sent, secrets))

        tab.click("Open the next draft", exact=False)
        tab.sees("trained Ada Lind from 1931")
        tab.picture("reading")
        tab.click("Take", exact=False)
        expect(tab.row("Just taken", "shipping line")).to_contain_text("in review")
        expect(tab.row("What became of the subjects", "Accepted")).to_contain_text("1")
        print("CLICKS", tab.clicks)
        assert tab.clicks <= 8
    [question] = list_questions(workspace, OWNER, SET)
    assert (question.author, question.stage) == (OWNER.name, "in_review")
