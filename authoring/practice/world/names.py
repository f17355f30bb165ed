"""This module invents names by putting syllables and words together."""

import itertools
from collections.abc import Iterator
from random import Random

WOMEN = "Adrena Belisa Cerys Delphia Elowen Fenna Ilsabet Junia Liora Maren Nerys Odile Tamsin"
MEN = "Ansel Bram Corvin Dorian Emeric Florian Hale Ivo Joren Leander Osric Perrin Tobin"


def given_name(chance: Random, gender: str) -> str:
    return chance.choice((WOMEN if gender == "female" else MEN).split())


def surnames(chance: Random) -> Iterator[str]:
    return _shuffled_combinations(
        chance,
        "Ald Bel Cal Dor Elm Fen Gal Hal Jas Kel Lor Mar Nor Pel Ros Sel Tal Ver",
        "a e i o",
        "brin dane fell lock mont nick quist rith sey thorn van wyn",
    )


def place_names(chance: Random) -> Iterator[str]:
    return _shuffled_combinations(
        chance,
        "Amber Bryn Cindel Dun Esker Fallow Glim Heather Ister Lark Mistle Otter Sorrel Wren",
        "bourne combe haven holm mere minster mouth reach stead strand vale wick",
    )


def story_titles(chance: Random) -> Iterator[str]:
    return _shuffled_combinations(
        chance,
        "The_ A_",
        "Borrowed_ Crooked_ Distant_ Drowned_ Gilded_ Hollow_ Patient_ Painted_ Quiet_ Restless_ "
        "Salt_ Second_ Sleeping_ Stolen_ Tin_ Velvet_ Wandering_ Winter_",
        "Almanac Bell Bridge Compass Ferryman Garden Harvest Island Kite Ladder Lantern Letter "
        "Meadow Mirror Orchard Parade Road Staircase Tide Window",
    )


def ship_names(chance: Random) -> Iterator[str]:
    return _shuffled_combinations(
        chance,
        "Amber_ Bonny_ Bright_ Dawn_ Fair_ Gallant_ Grey_ Merry_ Northern_ Silver_ Swift_ Wild_",
        "Avocet Curlew Dunlin Fulmar Gannet Kestrel Linnet Merlin Petrel Plover Puffin Tern",
    )


def _shuffled_combinations(chance: Random, *parts: str) -> Iterator[str]:
    """Iterate in random order over every name that takes one word from each part.

    An underscore in a word stands for a space.
    """
    words = (part.split() for part in parts)
    names = ["".join(choice).replace("_", " ") for choice in itertools.product(*words)]
    chance.shuffle(names)
    return iter(names)
