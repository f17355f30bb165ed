import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.grading.showing import find_answer
from authoring.rules.probes.hidden_names import MASK, kind_in_words
from authoring.rules.probes.planning import plan_probes
from schemas.draft import Draft
from schemas.trail import Clue, Kind, Link, Node, SeedAnchor
from schemas.values import Date
from tests.probed import ADA, OLAF, TERN, WORDS, chain, ferry, sentence

FORMS = {
    "olaf": ["Olaf Berg", "Berg", "O. Berg", "OLAF BERG", "Berg, Olaf", "Olaf Berg's"],
    "ada": ["Ada Lind", "Lind", "A. Lind", "Adelheid Lindqvist", "Lindqvist", "ada lind"],
    "tern": ["Morning Tern", "the Morning-Tern", "Tern"],
}
LAST_WORDS = {"olaf": "berg", "ada": "lind", "tern": "tern"}


def find(draft, kind, part):
    (probe,) = (one for one in plan_probes(draft) if (one.kind, one.part) == (kind, part))
    return probe


@given(
    st.lists(
        st.sampled_from(["", *(form for forms in FORMS.values() for form in forms)]),
        min_size=7,
        max_size=7,
    )
)
def test_no_probe_but_the_evidence_one_holds_the_name_that_it_asks_for(leaks):
    nodes = (
        OLAF.but(description=f"teacher of {leaks[5]}"),
        ADA.but(kind=Kind(item="Q9", label=f"friend of {leaks[6]}")),
        TERN,
    )
    draft = ferry([f"{a} {b}".strip() for a, b in zip(WORDS, leaks, strict=False)], nodes=nodes)
    asking = [probe for probe in plan_probes(draft) if probe.kind != "evidence"]
    assert len(asking) == 9
    for probe in asking:
        hidden = LAST_WORDS if probe.content == "questions" else [probe.asked.id]
        assert not [node for node in hidden if LAST_WORDS[node] in probe.prompt.lower()]
        assert not find_answer(probe.prompt, probe.asked.names)


def test_a_masked_name_is_reported_and_a_plain_word_is_left_alone():
    draft = ferry(("died young", "met Lind", *WORDS[2:]))
    draft = draft.but(nodes=(OLAF.but(label="Olaf Young"), ADA, TERN))
    assert [find(draft, "clue", part).words for part in ("c1", "c2")] == [
        ("died young",),
        (f"met {MASK}",),
    ]
    assert [find(draft, "clue", part).is_masked for part in ("c1", "c2")] == [False, True]


def test_words_that_are_not_in_the_question_are_asked_as_part_of_the_trail():
    draft = ferry()
    probes = plan_probes(draft.but(question=draft.question.replace("kept bees", "sang")))
    private = [probe for probe in probes if "kept bees" in probe.prompt]
    assert {"clue", "node"} <= {probe.kind for probe in private}
    assert {probe.content for probe in private} == {"answers"}
    assert probes[0].content == "questions"


def test_a_link_between_namesakes_is_skipped_with_the_reason():
    link = find(ferry(nodes=(OLAF.but(label="Olaf Lind"), ADA, TERN)), "link", "c3")
    assert (link.prompt, link.skipped) == (
        "",
        "Naming Olaf Lind would give part of the name asked for.",
    )


def test_a_node_has_the_clue_that_leads_to_it_and_the_words_that_are_in_no_clue():
    assert find(ferry(), "node", "ada").numbers == (3, 4, 5)
    assert "referring to X: “trained a woman”" in find(ferry(), "node", "ada").prompt
    assert "“A harbour engineer who died in the 1950s”" in find(ferry(), "node", "olaf").prompt
    assert "harbour" not in find(ferry(), "clue", "c1").prompt


def test_links_name_one_end_and_the_last_one_has_the_closing_question():
    assert "Said of Olaf Berg (Norwegian engineer" in find(ferry(), "link", "c3").prompt
    last = find(ferry(), "link", "tern").prompt
    assert all(words in last for words in ("X is Ada Lind", WORDS[3], "first ship called?"))


def test_a_node_with_one_clue_shares_that_clues_call():
    draft = Draft(
        question="Who kept bees?",
        answer="Ada Lind",
        nodes=(ADA,),
        answer_node="ada",
        clues=[sentence(1, "kept bees", "ada")],
    )
    assert len({probe.prompt for probe in plan_probes(draft)} - {""}) == 1


@pytest.mark.parametrize("length", range(1, 11))
def test_the_most_linked_trail_takes_three_calls_a_clue_or_fifteen(length):
    probes = plan_probes(chain(length))
    assert len({probe.prompt for probe in probes} - {""}) <= max(3 * length, 15)
    assert all(probe.prompt for probe in probes if probe.kind in ("clue", "link"))


def test_named_nodes_are_given_and_never_asked_for():
    college = Node(id="college", label="Orvane College")
    draft = Draft(
        question="Orvane College, which has a tower, hired a woman who had studied at it. Who?",
        answer="Ada Lind",
        nodes=(college, ADA),
        answer_node="ada",
        clues=[
            sentence(1, "has a tower", "college"),
            sentence(2, "hired a woman", "college", "ada"),
            sentence(3, "had studied at it", "ada", "college"),
        ],
    )
    assert find(draft, "clue", "c1").skipped
    assert find(draft, "clue", "c2").prompt == find(draft, "link", "c2").prompt
    assert find(draft, "clue", "c2").asked.id == "ada"
    assert "(this refers to Orvane College)" in find(draft, "clue", "c3").prompt
    # A name that the question does not give belongs to the trail.
    unsaid = draft.but(question=draft.question.replace("Orvane College", "A college"))
    assert not [p for p in plan_probes(unsaid) if p.content == "questions" and "Orvane" in p.prompt]


def test_a_fact_that_is_worded_from_the_answer_is_asked_from_the_anchor():
    died = Node(id="died", label="1955", value=Date(year=1955, precision="year"), hidden=True)
    subject = OLAF.but(hidden=False, called="the person in the video")
    words = "is the year of death of the person in the video"
    draft = Draft(
        question=f"What {words}?",
        answer="1955",
        anchor=SeedAnchor(seed="Olaf", node="olaf"),
        nodes=(subject, died),
        answer_node="died",
        links=[Link(id="l", subject="olaf", label="death", object="died", property="P570")],
        clues=[Clue(id="c1", kind="fact", text=words, links=("l",))],
    )
    link = find(draft, "link", "c1")
    assert (link.given.id, link.asked.id) == ("olaf", "died")
    assert "X is a date" in link.prompt
    assert "1955" not in link.prompt  # The graph's description of him has it.


def test_clues_about_no_node_and_in_another_language_are_asked_alone():
    draft = Draft(
        question="哪位作家曾在仙台学医，笔名鲁迅？",
        answer="周树人",
        aliases=("鲁迅",),
        clues=[sentence(1, "曾在仙台学医", None), sentence(2, "笔名鲁迅", None)],
    )
    asked = [probe for probe in plan_probes(draft) if probe.prompt]
    assert [probe.words for probe in asked] == [("曾在仙台学医",), (f"笔名{MASK}",)]


@pytest.mark.parametrize(
    ("description", "kind"),
    [
        ("1917 British silent film by A. V. Bramble", "a film"),
        ("American film director (1902-1986)", "a person"),
        ("painter from Orvane", "a person"),
        ("island in the North Sea", "an island"),
        ("mainframe computer", ""),
        ("", ""),
    ],
)
def test_only_one_broad_noun_is_taken_from_a_description(description, kind):
    assert kind_in_words(Node(label="X", description=description)) == kind
