import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.text.quotes import find_quote
from authoring.rules.text.words import collapse_spaces
from schemas.sources import Passage

WORDS = st.lists(
    st.sampled_from(["mill", "Zoë", "Straße", "oﬃce", "can’t", "1.5", "-5", "1896", "7%", "青岚"]),
    min_size=1,
    max_size=12,
)


def passages(*texts):
    return [Passage(text=text, locator=str(number)) for number, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("She didn’t say “sail”", 'she didn\'t  say\n"sail"'),
        ("an inter-\nnational ﬁrm", "an international firm"),
        ("an international firm", "an inter-\nnational ﬁrm"),
        ("a well-\nknown inter\xadnational firm", "a well-known international firm"),
        ("Model 737– 9", "Model 737-9"),
        ("born in 1909,[3][note 1] he[a] left", "born in 1909, he left"),
        ("born in 1909, he left", "born in 1909,[3] he left"),
        ("by Netscape.¹² Later† sold", "by Netscape. Later sold"),
        ("by Netscape.12 Later sold", "by Netscape. Later sold"),
        ("for oral\n12 argument be-\n13 fore the\n14 Court", "for oral argument before the Court"),
        ("for oral\n12 argument in\n13 the\n14 Court", "for oral 12 argument in 13 the 14 Court"),
        ("Zoe\u0308 in １９０９", "Zoë in 1909"),
        ("この男の\n外に", "この男の外に"),
    ],
)
def test_layout_is_forgiven_and_the_sources_own_text_comes_back(source, quote):
    found = find_quote(passages("Straße ﬁ " * 200, f"So {source} then."), quote)
    assert found == Passage(text=collapse_spaces(source.replace("\xad", "")), locator="1")


@pytest.mark.parametrize(
    ("source", "quotes"),
    [
        ("it was 1.5 m", ["was 15 m", "was 1,5 m", "was 1 5 m", "was 1", "was 1.", "5 m", ".5 m"]),
        ("it was 15 m", ["was 1.5 m", "was 1 5 m", "was -15 m", "was 15% m"]),
        ("it was -5 C", ["was 5 C", "5 C"]),
        ("in 1987 or 268,000 or 268 000", ["in 198", "987", "or 268", "000"]),
        ("by 5% then 6 %", ["by 5", "by 5 then", "then 6"]),
        ("10² km² in all", ["102", "10", "10 km²", "km in all"]),
        ("he can't go", ["he can", "he can go", "t go"]),
        ("a non-profit, not able, un-\nknown", ["profit", "notable", "known", "able, un"]),
        ("he did [not] go", ["he did go"]),
        ("Müller and Johnson", ["Muller", "and John"]),
        ("it killed\n12 people", ["killed people", "killed 13 people"]),
        ("二十五日", ["五日", "二十"]),
        ("776\t154", ["776,154", "776154"]),
        ("Well… yes", ["…", "", " "]),
    ],
)
def test_a_changed_number_name_or_negation_is_not_found(source, quotes):
    assert find_quote(passages(source), source)
    assert [quote for quote in quotes if find_quote(passages(source), quote)] == []


def test_a_later_whole_match_is_found_after_a_partial_one():
    assert find_quote(passages("up 5%", "up 5.5", "up 5, then"), "Up 5.").locator == "2"


@given(WORDS, st.data())
def test_any_run_of_words_is_found_however_it_is_laid_out(row, data):
    gaps = st.sampled_from([" ", "  ", "\n", "\xa0", "[12] ", "\r\n"])
    source = passages("Preface", "".join(word + data.draw(gaps) for word in row))
    first = data.draw(st.integers(0, len(row) - 1))
    run = row[first : data.draw(st.integers(first + 1, len(row)))]
    found = find_quote(source, " ".join(run).upper().replace("’", "'"))
    assert (found.text.replace("[12]", "").split(), found.locator) == (run, "1")
    assert find_quote(source, found.text) == found


@given(*[st.from_regex(r"-?[1-9][0-9]?([.,][0-9]{1,3})?%?", fullmatch=True)] * 2)
def test_a_number_matches_only_itself(number, other):
    for quote in (other, f"by {other}", f"{other} in", f"by {other} in"):
        assert bool(find_quote(passages(f"up by {number} in May"), quote)) == (number == other)


@given(st.text(), st.text())
def test_any_text_may_be_a_quote(source, quote):
    found = find_quote(passages(source, quote), quote)
    assert found is None or found.text


def test_a_bracket_that_stands_apart_must_be_the_sources_own():
    passages = [Passage(text="He had [12] ships.[3] They sank.", locator="paragraph 1")]
    assert find_quote(passages, "He had [12] ships.[4] They sank")
    assert not find_quote(passages, "He had [13] ships")
