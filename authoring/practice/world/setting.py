"""This module invents the country, and its towns, institutions and prizes."""

from dataclasses import dataclass

from authoring.practice.world.atlas import MAX_EDITIONS, Atlas, Publisher
from authoring.practice.world.items import InventedItem, Quantity, Time
from authoring.practice.world.names import place_names

_REGIONS = "Averly Corrowan Drevane Essary Ithmoor Lumeria Ondale Quillon"
_COLLEGES = "Orvane Tessaly Brightwen Calloran Huxmere Ilverne Marlowen Penhallin Sarrow Wystan"
_SOCIETIES = "Lamplighters Meridian Wayfarers Halcyon Larkspur Evenfall Tidewater Farthing"
_PRIZES = "Auberon Celandry Davenith Ferelith Kestrane Lysanne Orimund Yarrowby"
_TRADES = {"writer": "Press", "scientist": "Laboratories", "artist": "Studios", "engineer": "Works"}
_TOWNS = 120


@dataclass(frozen=True)
class Setting:
    """The places, institutions and prizes that the invented people's lives draw on."""

    towns: list[InventedItem]
    colleges: list[InventedItem]
    societies: list[InventedItem]
    prizes: list[InventedItem]
    employers: dict[str, list[InventedItem]]  # by the broad class of the occupations they employ


def invent_setting(atlas: Atlas) -> Setting:
    country = atlas.add("country", "Veloria", "invented island country")
    atlas.publish_article(country, MAX_EDITIONS, "Veloria is an island country. It is invented.")
    regions = [_region(atlas, name, country) for name in _REGIONS.split()]
    names = place_names(atlas.chance)
    towns = [
        _town(atlas, next(names), atlas.chance.choice(regions), country) for _ in range(_TOWNS)
    ]
    seats = iter(towns)
    colleges = [
        _institution(atlas, "college", f"{name} College", next(seats)) for name in _COLLEGES.split()
    ]
    societies = [
        _institution(atlas, "learned society", f"{name} Society", next(seats))
        for name in _SOCIETIES.split()
    ]
    prizes = [
        _prize(atlas, f"{name} {atlas.say('Prize', 'Medal')}", society)
        for name, society in zip(_PRIZES.split(), societies, strict=True)
    ]
    employers = {
        field: [
            _institution(atlas, "company", f"{next(names)} {trade}", next(seats)) for _ in range(5)
        ]
        for field, trade in _TRADES.items()
    }
    return Setting(towns, colleges, societies, prizes, employers)


def _region(atlas: Atlas, name: str, country: InventedItem) -> InventedItem:
    region = atlas.add("region", name, f"region of {country}")
    article = atlas.publish_article(region, 9, f"{name} is one of the regions of {country}.")
    region.state("P17", country, article)
    return region


def _town(atlas: Atlas, name: str, region: InventedItem, country: InventedItem) -> InventedItem:
    town = atlas.add("town", name, f"town in {region}, {country}")
    founded = atlas.chance.randint(1100, 1600)
    earlier = atlas.chance.randint(800, 60_000)
    later = round(earlier * atlas.chance.uniform(0.8, 2.5))
    sight = atlas.say("tide mill", "covered market", "leaning clock tower", "pear orchards")
    article = atlas.publish_article(
        town,
        atlas.chance.randint(0, 8),
        f"{name} is a town in {region}, {country}, founded in {founded} and known for its {sight}.",
        f"It had {earlier:,} inhabitants in 1900 and {later:,} in 1980.",
    )
    census = atlas.publish(
        Publisher.RECORD_OFFICE,
        f"Census returns for {name}",
        f"The charter of {name}, in the {region} region of {country}, dates from {founded}.",
        f"The census of 1900 counted {earlier:,} people there, and that of 1980 counted {later:,}.",
    )
    town.state("P17", country)
    town.state("P131", region, article)
    town.state("P571", Time(founded), census)
    town.state("P1082", Quantity(earlier), census, P585=Time(1900))
    town.state("P1082", Quantity(later), census, rank="Preferred", P585=Time(1980))
    return town


def _institution(atlas: Atlas, kind: str, name: str, town: InventedItem) -> InventedItem:
    institution = atlas.add(kind, name, f"{kind} in {town}")
    founded = atlas.chance.randint(1650, 1820)
    called = name if kind == "college" else f"The {name}"
    # Titles leave the name out: a title that matched a clue would outrank every biography.
    article = atlas.publish(
        Publisher.ENCYCLOPEDIA,
        f"Institutions of {town}",
        f"{called} is a {kind} in {town}. It was founded in {founded}.",
    )
    deed = atlas.publish(
        Publisher.RECORD_OFFICE,
        f"Deeds of foundation, {town}",
        f"{called} was established at {town} by a deed of {founded}.",
    )
    institution.state("P131", town, article)
    institution.state("P571", Time(founded), article, deed)
    return institution


def _prize(atlas: Atlas, name: str, society: InventedItem) -> InventedItem:
    prize = atlas.add("prize", name, f"award of the {society}")
    founded = atlas.chance.randint(1825, 1865)
    article = atlas.publish(
        Publisher.ENCYCLOPEDIA,
        f"Honours of the {society}",
        f"The {society} has given the {name} since {founded}, for work in any field.",
    )
    rules = atlas.publish(
        Publisher.PRIZE_ARCHIVE,
        f"Rules of {founded}",
        f"The {name} was instituted in {founded}. The {society} chooses who receives it.",
    )
    prize.state("P1027", society, article)
    prize.state("P571", Time(founded), article, rules)
    return prize
