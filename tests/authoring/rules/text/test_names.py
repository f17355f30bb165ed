import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.text.names import find_names
from authoring.rules.text.quotes import find_phrase

WORDS = st.text("bdgklmnprtaeou", min_size=5, max_size=9).map(lambda word: f"Z{word}")
NAMES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
ANYTHING = st.text("aAbé青嵐ｶﾞカ1,. -’ʻ\u0301\u00ad", max_size=20)
DISGUISES = [
    str.upper,
    str.lower,
    lambda name: name.replace("a", "á").replace("e", "e\u0301"),
    lambda name: name.replace(" ", "-"),
    lambda name: name.replace(" ", ""),
    lambda name: "".join(chr(ord(c) + 0xFEE0) if c.isalpha() else c for c in name),
]


@given(NAMES, st.sampled_from(DISGUISES), st.sampled_from(["", "’s", ".", "的"]))
def test_a_name_is_found_in_any_disguise_exactly_where_it_stands(name, disguise, after):
    said = disguise(name)
    assert find_names(f"See {said}{after} now", [name]) == [(name, 4, 4 + len(said))]


@given(NAMES, st.booleans())
def test_a_name_inside_a_longer_word_is_not_found(name, misspelt):
    assert not find_names(f"Can{name.lower()}ian", [name], misspelt=misspelt)


@given(WORDS, st.data())
def test_a_slip_is_found_only_when_asked_for_and_never_in_a_quote(name, data):
    at = data.draw(st.integers(1, len(name) - 1))
    text = f"See {name[:at]}h{name[at + 1 :]} now"
    assert find_names(text, [name], misspelt=True) == [(name, 4, 4 + len(name))]
    assert not find_names(text, [name])
    assert not find_phrase(text, name)


@given(st.lists(WORDS, min_size=2, max_size=3).map(" ".join), st.data())
def test_swapped_letters_are_forgiven_wherever_they_fall(name, data):
    said = list(name)
    for _ in range(1 if len(name.replace(" ", "")) < 14 else 2):
        places = [n for n in range(len(name) - 1) if " " not in name[n : n + 2]]
        untouched = [n for n in places if said[n : n + 2] == list(name[n : n + 2])]
        at = data.draw(st.sampled_from(untouched))
        said[at : at + 2] = said[at + 1], said[at]
    assert find_names(f"See {''.join(said)} now", [name], misspelt=True)


@given(ANYTHING, st.lists(ANYTHING, max_size=4), st.booleans())
def test_mentions_are_in_order_and_never_overlap(text, names, misspelt):
    found = find_names(text, names, misspelt=misspelt)
    edges = [edge for _, *span in found for edge in span]
    assert edges == sorted(edges)
    assert all(0 <= start < end <= len(text) for _, start, end in found)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("他乘青嵐號出發", "青岚号"),
        ("黒沢明の映画", "黑澤明"),
        ("ｶﾞﾝﾀﾞﾑの話", "ガンダム"),
        ("in Hawaiʻi", "Hawaii"),
        ("at McDonalds", "McDonald's"),
        ("in the U.S. then", "US"),
        ("She read It twice", "It"),
        ("some 12,500 people", "12500"),
    ],
)
def test_these_are_the_same_name(text, name):
    assert find_names(text, [name])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("tell us", "US"),
        ("tell us", "U.S."),
        ("It was late, and it rained", "It"),
        ("give it to me", "Tomé"),
        ("3.5 metres", "35"),
        ("3.5 metres", "5"),
        ("インドネシアの島", "インド"),
        ("under Henry VIII", "Henry VII"),
        ("rich in vitamin C", "Vitamin A"),
        ("Parts of it", "Paris"),
        ("in Zambia", "Gambia"),
    ],
)
def test_these_are_not(text, name):
    assert not find_names(text, [name], misspelt=True)
