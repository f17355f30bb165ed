import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.text.blurred import blurred_ranges

RANGES = {
    "died in the early 1950s": (1950, 1959),
    "between 1950 and 1965": (1950, 1965),
    "between the 1960s and 1980s": (1960, 1989),
    "between 1,000 and 2,500 people": (1000, 2500),
    "in her late forties": (40, 49),
    "in the sixties": (1960, 1969),
    "a nineteenth-century mill": (1800, 1900),
    "at about fifty": (40, 60),
    "于20世纪50年代去世": (1950, 1959),
    "二十世纪五十年代": (1950, 1959),
    "1950至1965年间": (1950, 1965),
    "四十多岁": (40, 49),
    "in den 1950er Jahren": (1950, 1959),
}


@pytest.mark.parametrize(("text", "expected"), RANGES.items())
def test_a_range_is_read(text, expected):
    assert [(found.low, found.high) for found in blurred_ranges(text)] == [expected]


def test_an_exact_date_is_no_range():
    assert blurred_ranges("on 3 May 1954, or 1954-05-03") == []


@given(st.lists(st.sampled_from([*" ".join(RANGES).split(), "٣", "ſix", "十十"])))
def test_any_ranges_are_ordered_and_apart(pieces):
    ranges = sorted(blurred_ranges(" ".join(pieces)), key=lambda found: found.start)
    edges = [edge for found in ranges for edge in (found.start, found.end)]
    assert edges == sorted(edges)
    assert all(found.low <= found.high for found in ranges)
