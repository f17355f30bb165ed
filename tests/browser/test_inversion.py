"""Questions of each shape, from nothing to review."""

import shutil

import pytest
from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from authoring.team.setup import add_to_corpus, use_graph
from authoring.workspace import open_workspace
from schemas.values import Date
from tests.authoring.outside.graph.parts import turtle
from tests.authoring.outside.graph.test_counts import snak
from tests.browser.driver import app_on


def conference():
    """Invented papers: only Q100 has a Dartmoor first author and a Penrith fourth, in its years."""
    names = {"Q1": "the Lantern Conference", "Q2": "Dartmoor College", "Q3": "Penrith University"}
    names |= {"Q4": "paper", "P1433": "published in", "P577": "publication date", "P50": "author"}
    names |= {"P69": "educated at", "P1545": "series ordinal", "P31": "instance of"}
    said = []

    def say(subject, property_id, value, more=""):
        rank = "wikibase:rank wikibase:NormalRank"
        said.append(
            f"wd:{subject} p:{property_id} [ {snak('ps', property_id, value)}{more}{rank} ] ."
        )

    for paper in range(100, 140):
        names[f"Q{paper}"] = "Folding Bread" if paper == 100 else f"Study {paper}"
        say(f"Q{paper}", "P31", "Q4")
        say(f"Q{paper}", "P1433", "Q1")
        say(f"Q{paper}", "P577", Date(year=2021 - paper % 4 * 2, precision="year"))
        for place in range(1, 5):
            author = f"Q{paper}{place}"
            names[author] = f"{['Ada', 'Bo', 'Cy', 'Di'][place - 1]} Number{paper}"
            say(f"Q{paper}", "P50", author, f'pq:P1545 "{place}" ; ')
            # Every paper has an author from each college, but they change places.
            dartmoor = 1 if paper == 100 or paper % 4 == 3 else 2 + paper % 3
            say(author, "P69", "Q2" if place == dartmoor else "Q3")
    labels = [f'wd:{key} rdfs:label "{name}"@en .' for key, name in names.items()]
    return turtle("\n".join(said + labels))


@pytest.fixture(scope="module")
def app(practice_root, tmp_path_factory):
    root = shutil.copytree(practice_root, tmp_path_factory.mktemp("app") / "workspace")
    with app_on(root) as url:
        yield url


def start(tab, seed):
    tab.click("New question", exact=False)
    tab.fill("Seed fact", seed, then="Enter")
    tab.click("Choose", tab.row("Candidates", seed))
    return tab


def reaches_review(tab):
    tab.send_to_review()
    tab.sees("Wait for other people")


def test_a_paper_by_its_conference_years_and_two_authors(practice_root, tmp_path, open_tab):
    workspace = open_workspace(shutil.copytree(practice_root, tmp_path / "workspace"))
    (tmp_path / "papers.ttl").write_text(conference())
    use_graph(workspace, OWNER, [tmp_path / "papers.ttl"])
    # Searching a corpus that lacks the answer would prove nothing.
    (tmp_path / "shelf.txt").write_text("Folding Bread stands upon our topmost shelf.")
    add_to_corpus(workspace, OWNER, [tmp_path / "shelf.txt"])
    with app_on(workspace.root) as url:
        tab = start(open_tab(url), "Folding Bread")
        tab.make_clues("Lantern", "publication date")
        for author in ("Ada Number100", "Di Number100"):
            tab.click("Follow", tab.row("Facts", author))
            tab.make_clues("educated at")
            tab.menu("Folding Bread", "Its facts")
        tab.click("blur", tab.on_trail("2021"))
        tab.field("From").fill("2018")
        tab.fill("To", "2023", then="Enter")
        for author in ("Ada", "Di"):
            tab.click("Back to the list")
            tab.click("Change", tab.row("Nodes", f"series ordinal of author: {author}"))
            tab.click("Use", tab.row("Choices", "exact"))
        tab.click("Back to the list")
        tab.sees("1 match in this graph · 4 of 4 clues counted")
        for words in ("1st", "4th", "between 2018 and 2023", "Dartmoor", "Penrith"):
            assert words in tab.field("Question").input_value()
        tab.picture("paper")
        reaches_review(tab)


def test_an_answer_off_the_graph(app, open_tab):
    tab = start(open_tab(app), "Mirabeth Oxlowe")
    tab.make_clues("educated at", "award received", "date of death")
    tab.blur("died on", "0s")
    tab.picture("choices")
    tab.fill("A clue in your own words", "died in a familiar place", then="Enter")
    tab.field("A clue in your own words").fill("own house")
    tab.click("Add hidden name")
    tab.menu("familiar place", "It leads to own house")
    tab.click("Back to the list")
    tab.select("The answer is", "own house")
    why = tab.page.get_by_role("textbox", name="only one such answer")
    why.fill("A person dies once")
    why.press("Enter")
    tab.menu("Mirabeth Oxlowe", "Where else is it mentioned?")
    tab.click("Read", tab.row("Results", "personal file"))
    tab.use_selection("died at home", "Cite for clue 4")
    # The quote says "at home", so it does not show the answer.
    tab.sees("Cite the answer")
    tab.fill("A clue in your own words", "is put in other words", then="Enter")
    tab.menu("in other words", "Make it a worked step")
    expect(tab.page.get_by_text("Cite the answer")).to_have_count(0)
    tab.sees("1 match in this graph")
    tab.picture("off")
    reaches_review(tab)


def test_only_sentences_in_at_most_25_clicks_and_fields(app, open_tab):
    tab = start(open_tab(app), "Sunniva Thrushcombe")
    tab.click("Search")
    tab.click("Read", tab.row("Results", "Obituary"))
    for clue, quote in (
        ("was fond of a stroll", "her long evening walks"),
        ("welcomed visitors", "stood open to callers"),
        ("died in old age", "Sunniva Thrushcombe died on 11 December 1953"),
    ):
        tab.fill("A clue in your own words", clue, then="Enter")
        tab.use_selection(quote, "Cite for clue")
    tab.fill("Question", "Who was fond of a stroll, welcomed visitors and died in old age?")
    reaches_review(tab)
    expect(tab.row("Checks", "No clue can be counted")).to_be_visible()
    assert tab.actions <= 25


def test_a_suggestion_is_used_and_a_near_miss_becomes_a_rival(app, open_tab):
    tab = start(open_tab(app), "Isaude Quennerby")
    tab.click("Suggest a question")
    expect(tab.row("Suggestions", "alone leave")).to_be_visible()
    tab.picture("suggest")
    tab.click("Use", tab.row("Suggestions", "alone leave"))
    tab.sees("1 match in this graph")
    expect(tab.row("Suggestions", "alone leave")).to_contain_text("in use")
    tab.click("Back to the list")
    tab.click("Make it a rival")
    tab.picture("near")
    tab.click("4 Check")
    expect(tab.row("Checks", "may fit too")).to_contain_text("failed")
    tab.click("Rules it out")
    expect(tab.row("Checks", "may fit too")).to_have_count(0)
    tab.click("Try one model")
    tab.sees("To try a chat product")
    tab.picture("tried")
