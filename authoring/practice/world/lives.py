"""This module writes each life as pages from several publishers, and as statements that cite them.

An obscure person's college, prize and death are on separate pages, each named once. The pages of
the well known bring them together and repeat them, so a search for clues finds those first.
"""

from authoring.practice.world.atlas import Atlas, Publisher
from authoring.practice.world.cast import Cast, Life
from authoring.practice.world.items import Time
from authoring.practice.world.sentences import Sentences


def record_lives(atlas: Atlas, cast: Cast) -> None:
    for number, life in enumerate(cast.everyone):
        sentences = Sentences(atlas, life)
        # Gaps and oddities, as in a real graph, go to people whom no practice question is about.
        untidy = life is not cast.famous and life not in cast.subjects
        article = (
            _publish_article(atlas, life, sentences, celebrated=life is cast.famous)
            if life.fame
            else None
        )
        _record_education(atlas, life, sentences, article)
        _record_prize(atlas, life, sentences, article)
        _record_career(atlas, life, sentences, dated=not untidy or number % 14 != 0)
        given, surname = life.person.label.split()
        life.person.aliases.append(f"{given[0]}. {surname}")
        if untidy and number % 45 == 1:
            life.person.language = "mul"
        if untidy and number % 42 == 2:
            life.person.state("P569", Time(life.born.year - 1), rank="Deprecated")


def _publish_article(atlas: Atlas, life: Life, sentences: Sentences, *, celebrated: bool) -> str:
    """Publish a person's encyclopedia article, and return its address."""
    name, they = life.person.label, sentences.they
    college, prize, decade = life.clues
    legacy = (
        f"No graduate of {college} is better known, and no winner of the {prize}. When "
        f"{they.lower()} died, in the {decade}s, {college} put {sentences.their} {prize} on show."
    )
    winners = f" Winners of the {prize}." if prize else ""
    return atlas.publish_article(
        life.person,
        life.fame - 1,
        f"{name} was a Velorian {life.occupation}. {sentences.birth(they)}",
        f"{sentences.study(name)} {sentences.work(they)} {sentences.prize(they)}",
        sentences.death(name),
        legacy if celebrated else "",
        f"Categories: Alumni of {college}.{winners} People who died in the {decade}s.",
    )


def _record_education(atlas: Atlas, life: Life, sentences: Sentences, article: str | None) -> None:
    """Publish the pages on a person's college, and add the statement that cites them."""
    name, college, year = life.person.label, life.clues.college, life.born.year + 22
    entry = atlas.publish(
        Publisher.REGISTERS,
        f"{name}: register entry",
        f"{sentences.study(name)} {sentences.birth(sentences.they)}",
        f"{college} keeps {sentences.their} portrait." if life.fame else "",
    )
    second = article or atlas.publish(
        Publisher.NEWSPAPER,
        f"News from {life.birthplace}, {year}",
        f"{sentences.study(name)} The family has asked us to thank the many neighbours who sent "
        "their good wishes, and the schoolteacher who first saw what the child might do.",
    )
    life.person.state("P69", college, entry, second, P580=Time(year - 4), P582=Time(year))


def _record_prize(atlas: Atlas, life: Life, sentences: Sentences, article: str | None) -> None:
    """Publish the pages on a person's prize, if any, and add the statement that cites them."""
    name, prize, year = life.person.label, life.clues.prize, life.prize_year
    if prize is None:
        return
    merit = atlas.say("patient and original work", "a rare clarity", "long service to the craft")
    citation = atlas.publish(
        Publisher.PRIZE_ARCHIVE,
        f"{name}: citation",
        f"{sentences.prize(name)} The judges, who met in private, praised this {life.occupation} "
        f"for {merit}.",
        f"Few holders of the {prize} are better known." if life.fame else "",
    )
    second = article or atlas.publish(
        Publisher.NEWSPAPER,
        f"News from {life.birthplace}, {year}",
        f"{sentences.prize(name)} The news reached {life.birthplace} by the evening train, and "
        "a small crowd gathered at the station to cheer, although the guest of honour was not "
        "aboard.",
    )
    life.person.state("P166", prize, citation, second, P585=Time(year))


def _record_career(atlas: Atlas, life: Life, sentences: Sentences, *, dated: bool) -> None:
    """Publish the pages on a person's birth, work and death, and add the statements.

    Unless `dated`, the graph gets no dates of birth and death, although the pages give them.
    """
    person, name, they = life.person, life.person.label, sentences.they
    file = atlas.publish(
        Publisher.RECORD_OFFICE,
        f"{name}: personal file",
        f"{sentences.birth(name)} {sentences.work(they)}",
        sentences.death(name),
    )
    # The story comes first and the name late, so that a search for the story does not show both.
    obituary = atlas.publish(
        Publisher.NEWSPAPER,
        f"Obituary: {name}" if life.fame else f"Obituary: a familiar face in {life.birthplace}",
        sentences.anecdote(),
        sentences.tribute(),
        f"{sentences.work(they)} {sentences.death(name)}",
        f"{sentences.study(they)} {sentences.prize(they)}" if life.fame else "",
    )
    person.state("P21", atlas.terms[life.gender])
    person.state("P19", life.birthplace, file)
    person.state("P106", atlas.terms[life.occupation])
    person.state("P108", life.employer, obituary)
    person.state("P463", life.society)
    if life.father:
        person.state("P22", life.father, file)
    if dated:
        person.state("P569", life.born, file)
        person.state("P570", life.died, file, obituary)
