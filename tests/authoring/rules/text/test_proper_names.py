import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.text.proper_names import proper_names
from authoring.rules.text.quotes import sentences

ARTICLE = """Born 3 May 1881
Early Life
Olaf Berg[1] was a Norwegian engineer. In March he met Dr. Ada Lind² at the Bank of Skarvik.
However, the Prime Minister sent Berg to Tromsø on Monday. Engineers there spoke French.
After Lind's death, Berg's son left Tromsø for the People's Republic of China."""


def sure(text, title=""):
    return {one.name: one.count for one in proper_names(sentences(text), title) if one.is_sure}


def test_only_real_names_are_found_and_a_surname_counts_for_its_owner():
    assert list(sure(ARTICLE).items()) == [
        ("Olaf Berg", 3),
        ("Ada Lind", 2),
        ("Tromsø", 2),
        ("Bank of Skarvik", 1),
        ("People's Republic of China", 1),
    ]


@pytest.mark.parametrize(
    ("title", "text", "names"),
    [
        ("Max and Helen (film)", "Max and Helen is set in Lviv.", ["Max and Helen", "Lviv"]),
        ("Algorithm", "Algorithm design is old. An algorithm was known to Euclid.", ["Euclid"]),
        ("", "Vessel\tHome Port\nMorning Tern\tSkarvik\nTotal\t2", ["Morning Tern", "Skarvik"]),
        ("", "Im Jahr darauf baute der Ingenieur mit Olaf Berg die Mole.", ["Olaf Berg"]),
        ("", "他在三月写了《北方的港口》。", ["北方的港口"]),
    ],
)
def test_titles_tables_and_other_languages(title, text, names):
    assert list(sure(text, title)) == names


@given(st.lists(st.sampled_from([*ARTICLE.split(), "\t", "\n", "&", "of", "北京", "A.", "-"])))
def test_a_name_is_in_the_sentence_that_is_given_for_it(pieces):
    texts = sentences(" ".join(pieces))
    for one in proper_names(texts, "Olaf Berg"):
        assert one.name in texts[one.sentence]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("He is a Brazilian-born Canadian director, born to Canadian Baptist parents.", []),
        ("She hired the Oslo-based Ada Lind, a Skarvik City Councillor.", ["Ada Lind"]),
        (
            'He directed "Ticket to Heaven" and said "we sail to Oslo".',
            ["Ticket to Heaven", "Oslo"],
        ),
        ('He directed "The First Season" in its Second Season.', ["The First Season"]),
        (
            "He sailed to Oslo.\n^ a b Wilson, John (March 2009).\nMcLintock, Alexander (ed.).",
            ["Oslo"],
        ),
    ],
)
def test_descriptions_and_pieces_of_titles_and_references_are_no_names(text, names):
    assert list(sure(text)) == names
