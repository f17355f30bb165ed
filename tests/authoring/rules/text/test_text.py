import random

from authoring.rules.text.likeness import are_near_duplicates, minhash_bands, terms
from authoring.rules.text.names import find_names


def test_names_match_as_whole_words_whatever_their_case_and_accents():
    assert not find_names("Canada", ["Ada"])
    assert find_names("To TORSHAVN.", ["Tórshavn"]) == [("Tórshavn", 3, 11)]
    assert find_names("他乘青岚号出发", ["青岚号"]) == [("青岚号", 2, 5)]


def test_texts_that_are_just_alike_nearly_always_share_a_band_and_others_seldom():
    chance, near, far = random.Random(1), 0, 0
    for _ in range(1000):
        row = [f"word{number}" for number in chance.sample(range(5000), 44)]
        one, similar, other = (" ".join(row[start : start + 23]) for start in (0, 4, 19))
        assert are_near_duplicates(terms(one), terms(similar))
        near += not set(minhash_bands(one)).isdisjoint(minhash_bands(similar))
        far += not set(minhash_bands(one)).isdisjoint(minhash_bands(other))
    assert near >= 975
    assert far <= 10
