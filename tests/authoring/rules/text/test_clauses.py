import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.text.clauses import clauses_of

MARKED = [
    "[A harbour engineer who died in the 1950s] [trained a woman who later ran a ferry company]."
    " What was its first ship called?",
    "Please identify [the painter who often signs in green], [has a brother in the navy], [is known"
    " for his humour], and [had a radio show that aired between the 1960s and 1980s].",
    "[He made a short portrait of a city] [whose harbour froze twice]; [his brother designed"
    " lettering]. [Which of his helpers comes last alphabetically by surname]?",
    "I am looking for a town that meets the following criteria:\n1. [It had 12,500 people on May 3,"
    ' 1954].\n2. [Dr. J. R. Smith, Jr. was born there]\n- [Its motto is "Work, and be glad. Now"]'
    "\nWhat is its name?",
    "Name the school: (a) [founded between 1950 and 1965]; (b) [merged with a U.S. college], and"
    " (c) [has a red tower]. Give the answer in English.",
    "[In 1966, a writer born in Tulsa, Oklahoma, wrote and directed a film about bees, wasps, and"
    " ants]. Who is she?",
    "[一位工程师于20世纪50年代去世]，[他曾培养过一名女学徒]。请问该公司的第一艘船叫什么名字？",
    "[1950年，某位作家出版了《风，雨》]，[获得过小说、诗歌和戏剧奖]；[他的弟弟是一名医生]。他是谁？",
    "[ある技師は、1950年代に亡くなり]、[その弟子は後にフェリー会社を経営した]。その船の名前は何ですか？",
    "[Ein Ingenieur starb in den 1950er Jahren]. Wie hieß sein erstes Schiff?",
    "[The lawyer came from the same state as Dr. Mercer]; in which city was he based?",
    "[A lawyer argued the case in 2009], so where was he born?",
    "[A lawyer argued the case in 2009], for whom did he work?",
    "[A lawyer argued the case in 2009]—at which college did he teach?",
    "[A lawyer argued the case in 2009] - who was his wife?",
    "[A lawyer argued the case in 2009]: in whose house did he die?",
    "[Which river flows past the old paper mill], [which burned down]?",
    "[Who wrote Hamlet]?",
    "[Who is she]?",
    " ? ",
]


@pytest.mark.parametrize("marked", MARKED)
def test_a_question_is_split_into_its_clues(marked):
    expected = [piece.split("]")[0] for piece in marked.split("[")[1:]]
    assert clauses_of(marked.replace("[", "").replace("]", "")) == expected


def assert_verbatim_and_in_order(question):
    done = 0
    for clause in clauses_of(question):
        assert clause == clause.strip() != ""
        done = question.index(clause, done) + len(clause)


@given(st.lists(st.sampled_from([*" ".join(MARKED).split(), "\n", "(", "“", ",", "，", "and"])))
def test_any_clauses_are_verbatim_and_in_order(pieces):
    assert_verbatim_and_in_order(" ".join(pieces))


def test_real_questions_give_about_as_many_clues_as_their_authors_did(data):
    for file in (data / "outlines").glob("*.json"):
        outline = json.loads(file.read_text(encoding="utf-8"))
        assert abs(len(clauses_of(outline["question"])) - len(outline["clues"])) <= 2
    with (data / "question-sets" / "frames_test_set.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            assert clauses_of(row["question"])
            assert_verbatim_and_in_order(row["question"])
