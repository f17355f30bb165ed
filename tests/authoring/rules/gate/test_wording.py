import random

import pytest

from authoring.rules.gate.wording import lint
from schemas.draft import Draft
from schemas.sources import Citation
from schemas.trail import Clue, Kind, Link, Node
from schemas.values import Date, Number, NumberRange
from tests.benchmarks import leaks

BIRTH = Date(year=1909, month=10, day=10)
NODES = (
    Node(
        id="a",
        label="Robert F. Boyle",
        aliases=("The Master", "Art", "罗博", "罗伯特·博伊尔"),
        kind=Kind(item="Q5", label="human"),
    ),
    Node(id="b", label="Orvane College", hidden=True),
    Node(id="c", label="Orvane Herald"),
    Node(id="d", label=BIRTH.label, value=BIRTH, blur=BIRTH.within("decade")),
    Node(
        id="e",
        label="1,250 metre",
        value=Number(amount=1250),
        blur=NumberRange(low=1000, high=2000, label="between 1,000 and 2,000"),
    ),
)
DRAFT = Draft(answer="Robert Boyle", nodes=NODES, answer_node="a")


def found(question, draft=DRAFT, **changes):
    findings = lint(draft.but(question=question, **changes))
    return [(f.code, f.blocking, f.span and question[slice(*f.span)]) for f in findings]


@pytest.mark.parametrize(
    ("said", "code"),
    [
        ("Robert Boyel", "answer_leak"),
        ("Boyle", "answer_leak"),
        ("boyle", "answer_leak"),
        ("the Master", "answer_leak"),
        ("博伊爾", "answer_leak"),
        ("羅博", "answer_leak"),
        ("ORVANE-COLLEGE", "hidden_name"),
        ("Orvane", "hidden_name"),
        ("October 10th, 1909", "exact_value"),
        ("1909", "exact_value"),
        ("1250", "exact_value"),
    ],
)
def test_a_leak_blocks_and_is_marked(said, code):
    assert found(f"Who is known for {said}?") == [(code, True, said)]


@pytest.mark.parametrize(
    ("answer", "question", "said"),
    [
        ("장보고", "장보고가 세운 진의 대사는 누구인가?", "장보고"),
        ("دمشق", "ما المدينة بين حلب ودمشق؟", "دمشق"),
        ("חיפה", "איזו עיר נמצאת בחיפה?", "חיפה"),
        ("ลำปาง", "เมืองลำปางคือเมืองอะไร?", "ลำปาง"),
        ("9 March 1954", "When did the ferry of 9 Mar 54 sail?", "9 Mar 54"),
        ("9 March 1954", "When did the ferry of 3/9/54 sail?", "3/9/54"),
        ("$7 million", "What did the $7m ferry cost?", "$7m"),
    ],
)
def test_the_answer_blocks_with_a_particle_or_in_a_short_form(answer, question, said):
    assert ("answer_leak", True, said) in found(question, Draft(answer=answer))


def test_a_hidden_name_blocks_with_a_particle():
    draft = Draft(answer="장보고", nodes=(Node(id="b", label="완도", hidden=True),))
    assert ("hidden_name", True, "완도") in found("완도에서 태어난 사람은 누구인가?", draft)


def test_plain_words_and_blurred_values_are_no_leak():
    assert not found("Who, born in the 1900s, was the master of an art college?")
    assert not found("Who was a young baker?", Draft(answer="Thomas Young", aliases=("Jo Baker",)))
    assert not found("Which film ends at dawn?", Draft(answer="Breaking Dawn"))


def test_part_of_another_name_only_warns():
    assert found("Who wrote for the Orvane Herald?") == [("name_overlap", False, "Orvane")]
    for before in ("Although", "Later director", "In Hollywood", "The American"):
        assert found(f"{before} Boyle left. Who?") == [("answer_leak", True, "Boyle")]
    assert found("How many flew on Apollo 3?", Draft(answer="3")) == [("name_overlap", False, "3")]


def test_a_date_leaks_in_another_order():
    draft = Draft(answer="March 3, 1909")
    assert found("What day was 3 Mar 1909?", draft) == [("answer_leak", True, "3 Mar 1909")]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("The Evening Gull", "Evening Gull"),
        ("7 km", "7,000 metres"),
        ("12", "twelve"),
        ("64 (60 to 68)", "sixty-four"),
        ("Brevik and Sund", "Sund and Brevik"),
        ("1909-03-04", "04/03/1909"),
        ("€", "€"),
    ],
)
def test_the_answer_leaks_in_any_form_that_would_be_accepted(answer, said):
    assert found(f"What goes with {said}?", Draft(answer=answer)) == [("answer_leak", True, said)]


def test_a_word_that_is_the_answer_by_chance_only_warns():
    assert found("How many sank first?", Draft(answer="1")) == [("name_overlap", False, "first")]
    assert found("How far is pier 7?", Draft(answer="7 km")) == [("name_overlap", False, "7")]


@pytest.mark.parametrize("answer", ["?", "-", "…", " ?? ", "()", "—", "？"])
def test_an_answer_that_says_nothing_blocks(answer):
    assert found("What is it - or was it ?", Draft(answer=answer)) == [("empty_answer", True, None)]


@pytest.mark.parametrize("answer", ["∞", "+", "%", "♭", "π"])
def test_a_symbol_is_an_answer(answer):
    assert not found("Which sign is on the flag?", Draft(answer=answer))


def test_a_findings_id_survives_edits_around_it():
    for question in ("Who met Boyle?", "Long ago, who met BOYLE?"):
        assert [f.id for f in lint(DRAFT.but(question=question))] == ["answer_leak:boyle"]


@pytest.mark.parametrize(
    ("question", "wrong", "right", "asks"),
    [
        ("On what date did the ferry first sail?", "Jules Verne", "2 May 1901", "what date"),
        ("It sank. How many were saved?", "Lisbon", "Twelve", "How many"),
        ("Who built the ferry?", "1901", "Jules Verne", "Who"),
        ("这艘船是哪一年下水的？", "凡尔纳", "一九〇一年", "哪一年"),
    ],
)
def test_an_answer_of_the_wrong_kind_blocks(question, wrong, right, asks):
    assert found(question, Draft(answer=wrong)) == [("answer_kind", True, asks)]
    assert not found(question, Draft(answer=right))


def test_a_clause_that_asks_nothing_sets_no_kind():
    assert not found("When she left, which ship did she take?", Draft(answer="Argo"))
    assert not found("The man who built it died in what year?", Draft(answer="1901"))


def test_wording_and_facts_that_time_will_change_warn_unless_dated():
    link = Link(id="l", subject="b", label="population", object="e", property="P1082")
    clue = Clue(kind="fact", text="is small", links=("l",))
    draft = DRAFT.but(links=(link,), clues=(clue,))
    assert found("Whose school currently is small?", draft) == [
        ("time_wording", False, "currently"),
        ("time_fact", False, "is small"),
    ]
    assert not found("As of 2020, whose school currently is small?", draft)


def test_weak_answers_and_missing_clues_warn():
    assert found("Was there no ferry?", Draft(answer="No")) == [("yes_no_answer", False, None)]
    assert found("Why?", Draft(answer="word " * 9)) == [("long_answer", False, None)]
    clue = Clue(kind="sentence", text="kept bees")
    assert found("Who kept goats?", clues=(clue,)) == [("clue_missing", False, None)]


@pytest.mark.parametrize("key", ["TBD", "TODO", "N/A", "nan", "null", "[t.b.d.]", "Unknown"])
def test_a_placeholder_for_a_key_warns_but_a_name_that_holds_one_does_not(key):
    assert found("Which ferry sank?", Draft(answer=key)) == [("placeholder_answer", False, None)]
    assert not found("Which ferry sank?", Draft(answer=f"{key} Holm"))


def test_a_phrase_lifted_from_a_quote_warns_but_a_long_name_does_not():
    phrase = "lost his job in the slump and worked as an extra"
    citation = Citation(source="s", supports="l", quote=f"In 1931 he {phrase} there.")
    draft = Draft(answer="Boyle").model_copy(
        update={"question": f"Who {phrase}?", "citations": (citation,)}
    )
    assert [(f.code, f.span) for f in lint(draft)] == [("lifted_phrase", (4, 4 + len(phrase)))]
    assert not lint(draft.model_copy(update={"nodes": (Node(label=phrase[5:]),)}))


def test_public_questions_raise_few_alarms_and_planted_answers_are_caught(data):
    rows = list(leaks.questions(data))
    # Every block counts as false here, unless the question has its answer letter for letter.
    alarms = [d for _, d, _ in rows if leaks.blocking(d) and not leaks.spelt_out(d)]
    assert len(alarms) < 0.01 * len(rows)
    chance = random.Random(1)
    sample = chance.sample(rows, 300), chance.sample(leaks.chinese_titles(data), 50)
    tried, missed = leaks.catches(*sample)
    assert len(missed) <= 0.02 * tried.total()
