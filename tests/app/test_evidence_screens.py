"""A trail that meets the evidence rules of `opends`, from several sites."""

import shutil

from authoring.people.permissions import OWNER
from authoring.sets.sets import change_protocol
from authoring.team.setup import configure
from authoring.workspace import open_workspace
from schemas.protocol import PRESETS
from tests.authoring.evidence.sites import page, picture, sites
from tests.servers.searxng import searxng
from tests.servers.web import Response

FILLER = ["The weather was mild that spring.", "Subscriptions are now due."]
ROLL = "name,medal,year\nOlaf Berg,Orimund Prize,1914\nIsaude Quennerby,Auberon Medal,1915\n"


def test_two_publishers_a_clue_and_two_of_each_kind(practice_root, tmp_path, serve, visit):
    """The protocol is `opends`, but from a seed, and with only the checks that bear on evidence."""
    with sites(3) as (publish, fetch):
        story = "Isaude Quennerby kept a tame jackdaw."
        alumni = page(
            "Alumni notes", *FILLER, "Isaude Quennerby left Orvane College in 1899.", story
        )
        results = [
            (publish(0, "/alumni", alumni), "Alumni notes", "Old students"),
            (publish(0, "/pets", page("Pets", "A jackdaw lived with Quennerby.")), "Pets", ""),
            (
                publish(1, "/roll.csv", Response(ROLL, headers={"Content-Type": "text/csv"})),
                "Roll",
                "",
            ),
        ]
        tour = publish(2, "/tour", page("Museum tour"))
        workspace = open_workspace(shutil.copytree(practice_root, tmp_path / "workspace"))
        engine = {"engine": "searxng", "url": serve(searxng(lambda query: results))}
        workspace = configure(workspace, OWNER, fetch=fetch, search=engine)
        protocol = PRESETS["opends"].but(
            name="copy", anchor="seed", searches=0, samples=0, attempts=0
        )
        change_protocol(workspace, OWNER, "practice", protocol)
        tab = visit(workspace)
        cite_from_results(tab)
        add_screenshot(tab, tour)
        verify(tab)
        publish(0, "/alumni", page("Alumni notes", *FILLER))
        recheck(tab)


def cite_from_results(tab):
    tab.start_from("Isaude Quennerby")
    tab.make_clues("educated at", "award received")
    tab.add_clue("kept a jackdaw")
    for clue, result, quoted in (
        ("Orvane", "Alumni notes", "left Orvane College"),
        ("Auberon", "Roll", "Auberon Medal"),
        ("jackdaw", "Pets", "jackdaw"),
    ):
        tab.open_evidence(clue)
        tab.click("Search")
        tab.click("Read", tab.row("Results", result))
        tab.cite_best_passage()
        tab.open_evidence(clue)
        assert quoted in tab.row("Citations", "127.0.0.")
    tab.sees("kept a tame jackdaw")
    tab.click("Cite")
    tab.sees("It has too few publishers")
    tab.sees("Both come from 127.0.0.2")
    tab.click("All sources")
    tab.sees("Still missing: 1 of image, audio, video")


def add_screenshot(tab, tour):
    tab.upload("room.png", picture())
    tab.field("The address that it came from, if any").set_value(tour)
    tab.field("If it appears only after some steps, list them").set_value("Walk to the second room")
    tab.widget("How it is reached", "selectbox").set_value("interactive view")
    tab.click("Save the file")
    tab.sees("To cite a picture")
    tab.fill("What it shows", "Her portrait, with the bird on her shoulder", then="Cite for clue 3")
    tab.has_cited("jackdaw")
    tab.send_to_review()
    assert tab.row("Checks", "must tick 3 claims")


def verify(tab):
    tab.click("Go on as the verifier")
    tab.click("Start verifying")
    tab.sees("Walk to the second room")
    assert b"left Orvane College" in tab.download("Saved copy")
    for _ in range(3):
        tab.click("Tick")
    tab.has_passed("evidence", "Every clue is cited")


def recheck(tab):
    tab.act_as("owner")
    tab.go("Delivery")
    tab.pick("Quality")
    tab.unfold("How varied they are")
    tab.click("Re-check the sources")
    assert "quote gone" in tab.row("Sources that changed", "127.0.0.2")
    assert "over-used" in tab.row("Publishers", "practice.example")
