"""This module invents the world's people, so that three broad clues single out certain ones."""

from dataclasses import dataclass
from typing import NamedTuple

from authoring.practice.world import names
from authoring.practice.world.atlas import MAX_EDITIONS, Atlas
from authoring.practice.world.items import InventedItem, Time
from authoring.practice.world.setting import Setting
from authoring.practice.world.vocabulary import CLASSES

# No generated name resembles these, so not even a surname turns up on another person's page.
_SUBJECTS = {
    "female": "Isaude Quennerby, Mirabeth Oxlowe, Sunniva Thrushcombe, Ottoline Zeverin, "
    "Philomel Yaxendell, Rosalba Ingleswift, Verity Umbergate, Wilhelma Crowsetter",
    "male": "Casimir Whitlarch, Evander Sprigmoor, Lucan Abberwhistle, Barnaby Uxendrake, "
    "Gideon Plumridden, Matthias Izzleton, Rufus Oakenshade, Silvan Brackenyard",
}
_FAMOUS = "Aurelia Stormvogel"
_DECADES = range(1930, 1990, 10)
_PEOPLE = 700


class Clues(NamedTuple):
    """The three facts that sample questions ask about: college, prize and decade of death."""

    college: InventedItem
    prize: InventedItem | None
    decade: int  # of death


@dataclass(frozen=True)
class Life:
    """The facts of one invented person's life."""

    person: InventedItem
    clues: Clues
    gender: str
    born: Time
    died: Time
    birthplace: InventedItem
    occupation: str
    employer: InventedItem
    society: InventedItem
    prize_year: int
    fame: int  # This many editions of the encyclopedia have an article on the person.
    father: InventedItem | None


@dataclass(frozen=True)
class Cast:
    """All the invented people. `subjects` are the obscure ones whom three clues single out."""

    subjects: list[Life]
    famous: Life
    others: list[Life]

    @property
    def everyone(self) -> list[Life]:
        return sorted([*self.subjects, self.famous, *self.others], key=lambda life: life.person.id)


def invent_cast(atlas: Atlas, setting: Setting) -> Cast:
    """Invent everyone. Nobody shares all three clues with a subject or the famous person."""
    chance = atlas.chance
    leads = [(name, gender) for gender, listed in _SUBJECTS.items() for name in listed.split(", ")]
    reserved = [
        Clues(
            setting.colleges[n % len(setting.colleges)],
            setting.prizes[n % len(setting.prizes)],
            _DECADES[n % len(_DECADES)],
        )
        for n in range(len(leads) + 1)
    ]
    subjects = [
        _life(atlas, setting, name, gender, clues, fame=0, relatives=[])
        for (name, gender), clues in zip(leads, reserved, strict=False)
    ]
    famous = _life(atlas, setting, _FAMOUS, "female", reserved[-1], MAX_EDITIONS + 1, [])

    def draw(
        college: InventedItem | None = None, prize: InventedItem | None = None, decade: int = 0
    ) -> Clues:
        while True:
            any_prize = chance.choice(setting.prizes) if chance.random() < 0.85 else None
            any_college, any_decade = chance.choice(setting.colleges), chance.choice(_DECADES)
            clues = Clues(college or any_college, prize or any_prize, decade or any_decade)
            if clues not in reserved:
                return clues

    # Better-known people share each pair of a subject's clues, and so fill a page of results.
    roles = [
        (clues, chance.randint(1, 9))
        for college, prize, decade in reserved * 2
        for clues in (
            draw(college=college, prize=prize),
            draw(college=college, decade=decade),
            draw(prize=prize, decade=decade),
        )
    ]
    roles += [(draw(), max(0, chance.randint(-4, 7))) for _ in range(_PEOPLE - len(roles))]
    roles.sort(key=lambda role: role[0].decade)  # fathers come before their children

    others: list[Life] = []
    surnames = names.surnames(chance)
    for number, (clues, fame) in enumerate(roles, start=1):
        gender = atlas.say("female", "male")
        name = f"{names.given_name(chance, gender)} {next(surnames)}"
        if number % 100 == 0:
            namesake = chance.choice(others)
            name, gender = namesake.person.label, namesake.gender
        relatives = others if number % 10 == 5 else []
        others.append(_life(atlas, setting, name, gender, clues, fame, relatives))
    return Cast(subjects, famous, others)


def _life(
    atlas: Atlas,
    setting: Setting,
    name: str,
    gender: str,
    clues: Clues,
    fame: int,
    relatives: list[Life],
) -> Life:
    """Invent one life. A man of the right age among `relatives` becomes the father."""
    chance = atlas.chance
    died = _date(atlas, clues.decade + chance.randrange(10))
    born = _date(atlas, died.year - chance.randint(58, 88))
    fathers = [
        other.person
        for other in relatives
        if other.gender == "male" and 22 <= born.year - other.born.year <= 45
    ]
    father = chance.choice(fathers) if fathers else None
    if father:
        name = f"{name.split()[0]} {father.label.split()[-1]}"
    field = chance.choice(list(setting.employers))
    occupation = chance.choice(CLASSES[field])
    birthplace = chance.choice(setting.towns)
    return Life(
        person=atlas.add("human", name, f"{occupation} from {birthplace}"),
        clues=clues,
        gender=gender,
        born=born,
        died=died,
        birthplace=birthplace,
        occupation=occupation,
        employer=chance.choice(setting.employers[field]),
        society=chance.choice(setting.societies),
        # Before the decade of death, so that the page about the prize hints at one clue only.
        prize_year=chance.randrange(born.year + 30, clues.decade),
        fame=fame,
        father=father,
    )


def _date(atlas: Atlas, year: int) -> Time:
    if atlas.chance.random() < 0.12:
        return Time(year)
    return Time(year, atlas.chance.randint(1, 12), atlas.chance.randint(1, 28))
