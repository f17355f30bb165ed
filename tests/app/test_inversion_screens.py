"""Questions that are made from the graph, by hand and from a suggestion."""

import shutil

from authoring.people.permissions import OWNER
from authoring.team.setup import add_to_corpus, use_graph
from authoring.workspace import open_workspace
from schemas.values import Date
from tests.authoring.outside.graph.parts import turtle
from tests.authoring.outside.graph.test_counts import snak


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


def test_a_paper_by_its_conference_years_and_two_authors(practice_root, tmp_path, visit):
    workspace = open_workspace(shutil.copytree(practice_root, tmp_path / "workspace"))
    (tmp_path / "papers.ttl").write_text(conference())
    use_graph(workspace, OWNER, [tmp_path / "papers.ttl"])
    # Searching a corpus that lacks the answer would prove nothing.
    (tmp_path / "shelf.txt").write_text("Folding Bread stands upon our topmost shelf.")
    add_to_corpus(workspace, OWNER, [tmp_path / "shelf.txt"])
    tab = visit(workspace)
    tab.start_from("Folding Bread")
    tab.make_clues("Lantern", "publication date")
    for author in ("Ada Number100", "Di Number100"):
        tab.click("Follow", tab.row("Facts", author))
        tab.make_clues("educated at")
        tab.menu("Folding Bread", "Its facts")
    tab.menu("2021", "blur")
    tab.field("From").set_value("2018")
    tab.fill("To", "2023", then="Use this range")
    for author in ("Ada", "Di"):
        tab.click("Back to the list")
        tab.click("Change", tab.row("Nodes", f"series ordinal of author: {author}"))
        tab.click("Use", tab.row("Choices", "exact"))
    tab.click("Back to the list")
    tab.sees("1 match in this graph · 4 of 4 clues counted")
    for words in ("1st", "4th", "between 2018 and 2023", "Dartmoor", "Penrith"):
        assert words in tab.elements("editor")[0][1]["text"]
    tab.send_to_review()
    tab.sees("you play the reviewers too")


def test_a_suggestion_is_used_and_a_near_miss_becomes_a_rival(practice_root, tmp_path, visit):
    tab = visit(open_workspace(shutil.copytree(practice_root, tmp_path / "workspace")))
    tab.start_from("Isaude Quennerby")
    tab.click("Suggest a question")
    assert tab.row("Suggestions", "alone leave")
    tab.click("Use", tab.row("Suggestions", "alone leave"))
    tab.sees("1 match in this graph")
    assert "in use" in tab.row("Suggestions", "alone leave")
    tab.click("Back to the list")
    tab.click("Make it a rival")
    tab.click("4 Check")
    assert "failed" in tab.row("Checks", "may fit too")
    tab.click("Rules it out")
    assert not any("may fit too" in row for row in tab.rows("Checks"))
    tab.click("Try one model")
    tab.sees("To try a chat product")
