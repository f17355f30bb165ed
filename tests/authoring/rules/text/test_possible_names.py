import random

import pytest

from authoring.rules.grading.showing import find_answer
from authoring.rules.text.names import find_names
from authoring.rules.text.possible_names import possible_names, searchable

NAMES = ["Ada Lind", "Gone with the Wind", "Ludwig van Beethoven", "J. R. O'Neil", "李白", "Ørsted"]
FILLER = ["the", "harbour", "was", "rebuilt,", "Then", "in", "1931.", "(see", "below)", "\n", "NB:"]


def test_a_name_is_kept_in_any_surroundings_and_no_other_appears():
    chance = random.Random(7)
    for _ in range(200):
        name = chance.choice(NAMES)
        text = " ".join([*chance.choices(FILLER, k=8), name, *chance.choices(FILLER, k=8)])
        found = find_names(searchable(possible_names(text)), NAMES)
        assert {mention.name for mention in found} == {name}, text


def test_two_names_are_not_joined_into_a_third():
    kept = searchable(possible_names("Ada travelled widely with Lind."))
    assert find_names(kept, ["Ada"])
    assert not find_names(kept, ["Ada Lind"])


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("She sailed on the 3rd of May 1901, alone.", "3 May 1901"),
        ("it carried 1,200 passengers", "1200"),
        ("a link https://ships.example/morning-tern here", "Morning Tern"),
    ],
)
def test_dates_numbers_and_addresses_are_kept(text, answer):
    assert find_answer(searchable(possible_names(text)), [answer])
