"""This module invents what the people made: books, films, papers and ships."""

from authoring.practice.world import names
from authoring.practice.world.atlas import Atlas, Publisher
from authoring.practice.world.cast import Life
from authoring.practice.world.items import InventedItem, Quantity, Time
from authoring.practice.world.vocabulary import CLASSES

_STUDIES = {
    "botanist": ["mosses", "ferns", "orchids", "lichens", "seaweeds"],
    "geologist": ["slates", "fossils", "caves", "gravels", "sea cliffs"],
    "chemist": ["mineral springs", "dyes", "clays", "peat fuels", "brines"],
}
_FIRST_FILM = 1912


def invent_works(atlas: Atlas, lives: list[Life], towns: list[InventedItem]) -> None:
    chance = atlas.chance
    titles, ships = names.story_titles(chance), names.ship_names(chance)
    for life in lives:
        if life.occupation in CLASSES["writer"]:
            for _ in range(chance.randint(1, 4)):
                _story(atlas, "book", next(titles), life, chance.choice(towns))
        elif life.occupation == "film director":
            for _ in range(chance.randint(1, 3)):
                _story(atlas, "film", next(titles), life, chance.choice(towns))
        elif life.occupation == "naval architect":
            _ship(atlas, next(ships), life)
        elif life.occupation in _STUDIES:
            colleagues = [o for o in lives if o.occupation == life.occupation and o is not life]
            for town in chance.sample(towns, chance.randint(2, 5)):
                _paper(atlas, life, colleagues, town)


def _working_years(life: Life) -> range:
    return range(life.born.year + 25, life.died.year)


def _story(atlas: Atlas, kind: str, title: str, life: Life, town: InventedItem) -> None:
    """Add a book or a film that this person made, with its pages."""
    years = [year for year in _working_years(life) if kind == "book" or year >= _FIRST_FILM]
    year, maker = atlas.chance.choice(years), life.person
    role, made = ("P50", "written") if kind == "book" else ("P57", "directed")
    work = atlas.add(kind, title, f"{year} {kind} by {maker}")
    record = atlas.publish(
        Publisher.LIBRARY,
        title,
        f"{title} is a {kind} of {year}, {made} by {maker}. Set in {town}.",
    )
    verdict = atlas.say("It is slow to start and hard to forget", "Our critic wished it longer")
    review = atlas.publish(
        Publisher.NEWSPAPER,
        f"Review: {title}",
        f"Among the new {kind}s of {year} is {title}, in which {maker} takes us to {town}. "
        f"{verdict}.",
    )
    work.state(role, maker, record)
    work.state("P577", Time(year), record)
    work.state("P840", town, review)


def _paper(atlas: Atlas, life: Life, colleagues: list[Life], town: InventedItem) -> None:
    year = atlas.chance.choice(_working_years(life))
    active = [other.person for other in colleagues if year in _working_years(other)]
    authors = [
        life.person,
        *atlas.chance.sample(active, min(len(active), atlas.chance.randint(0, 2))),
    ]
    opening = atlas.say("On", "Notes on", "A survey of", "New observations of")
    title = f"{opening} the {atlas.say(*_STUDIES[life.occupation])} of {town}"
    byline = " and ".join(author.label for author in authors)
    paper = atlas.add("scientific paper", title, f"scientific paper published in {year}")
    record = atlas.publish(
        Publisher.LIBRARY, title, f"“{title}” is a paper by {byline}, published in {year}."
    )
    atlas.publish(
        Publisher.NEWSPAPER,
        f"Science notes, {year}",
        f"Readers in {town} will be curious about “{title}”, the work of {byline}, out in {year}.",
    )
    for position, author in enumerate(authors, start=1):
        paper.state("P50", author, record, P1545=str(position))
    paper.state("P577", Time(year), record)


def _ship(atlas: Atlas, name: str, life: Life) -> None:
    kind, year = atlas.say(*CLASSES["ship"]), atlas.chance.choice(_working_years(life))
    length = atlas.chance.randint(25, 140)
    ship = atlas.add(kind, name, f"{kind} built in {year}")
    article = atlas.publish_article(
        ship,
        atlas.chance.randint(0, 2),
        f"The {name} was a {kind}, {length} metres long, designed by {life.person} "
        f"and built in {year}.",
    )
    survey = atlas.publish(
        Publisher.RECORD_OFFICE,
        f"Shipping register: {name}",
        f"The {kind} {name} was completed in {year} to plans by {life.person}. "
        f"She measures {length} metres from stem to stern.",
    )
    ship.state("P287", life.person, article)
    ship.state("P571", Time(year), survey)
    ship.state("P2043", Quantity(length, atlas.terms["metre"]), survey)
