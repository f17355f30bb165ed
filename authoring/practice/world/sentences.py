"""This module words the facts of an invented life, in several ways each."""

from authoring.practice.world.atlas import Atlas
from authoring.practice.world.cast import Life

# Many people share each story, so that a sentence clue is broad too.
_ANECDOTES = [
    "once walked forty miles through snow to return a borrowed umbrella",
    "kept a tame jackdaw that stole the spoons of every visitor",
    "spent a winter as a lighthouse keeper after losing a wager",
    "ran away at twelve to join a travelling puppet theatre",
    "was shipwrecked on a sandbank and lived for a week on marmalade",
    "built a harpsichord out of driftwood and never learned to play it",
    "slept through an earthquake and complained about the state of the room",
    "lost a year of notes to a hungry goat and wrote them again from memory",
    "played chess by post with a stranger for thirty years without a single victory",
    "was arrested as a spy while sketching a windmill",
    "paid the rent for two years in jars of honey",
    "crossed the estuary in a bathtub to raise money for a library",
    "planted a walnut tree on every birthday",
    "missed a royal banquet to help deliver a calf",
    "mended the town clock at night and let the mayor take the credit",
    "taught a parrot to recite the tide tables",
]


class Sentences:
    """Writes sentences about one life, picking a wording at random on each call.

    Each method's `who` is the name or pronoun that starts the sentence.
    """

    def __init__(self, atlas: Atlas, life: Life) -> None:
        self._say = atlas.say
        self._life = life
        self.they, self.their = ("She", "her") if life.gender == "female" else ("He", "his")

    def birth(self, who: str) -> str:
        life = self._life
        child = "daughter" if life.gender == "female" else "son"
        parent = f", the {child} of {life.father}" if life.father else ""
        return self._say(
            f"{who} was born in {life.birthplace} {life.born.phrase}{parent}.",
            f"{who} was born {life.born.phrase} at {life.birthplace}{parent}.",
        )

    def study(self, who: str) -> str:
        college, year = self._life.clues.college, self._life.born.year + 22
        return self._say(
            f"{who} studied at {college}, graduating in {year}.",
            f"{who} was educated at {college} and took {self.their} degree in {year}.",
            f"{who} attended {college} until {year}.",
        )

    def work(self, who: str) -> str:
        life = self._life
        job = f"a {life.occupation}"
        return self._say(
            f"{who} worked as {job} for the {life.employer}, and belonged to the {life.society}.",
            f"{who} made {self.their} career as {job} with the {life.employer}, "
            f"and was a member of the {life.society}.",
            f"{who} joined the {life.employer} as {job}, and was elected to the {life.society}.",
        )

    def prize(self, who: str) -> str:
        """Write a sentence on the person's prize, or return "" if they won none."""
        prize, year = self._life.clues.prize, self._life.prize_year
        if prize is None:
            return ""
        return self._say(
            f"{who} won the {prize} in {year}.",
            f"{who} received the {prize} for {year}.",
            f"{who} was awarded the {prize} in {year}.",
        )

    def death(self, who: str) -> str:
        when = self._life.died.phrase
        return self._say(
            f"{who} died {when}.",
            f"{who} died at home {when}.",
            f"{who} died {when}, after a short illness.",
        )

    def anecdote(self) -> str:
        """Write a story about the person that is not in the graph and does not name them."""
        opening = self._say(
            "Friends liked to recall that", "The story goes that", "It is said that"
        )
        return f"{opening} {self.they.lower()} {self._say(*_ANECDOTES)}."

    def tribute(self) -> str:
        """Write two sentences of filler for an obituary, which give no fact away."""
        they, their = self.they.lower(), self.their
        return " ".join(
            [
                self._say(
                    f"Asked about it in later years, {they} would only smile and pour more tea.",
                    f"The tale grew with each telling, though {they} never troubled to correct it.",
                ),
                self._say(
                    f"Neighbours remember {their} patience, {their} long evening walks, and a "
                    "front door that stood open to callers in all but the worst of the weather.",
                    f"Colleagues speak of {their} dry humour, {their} dreadful handwriting, and "
                    "many small kindnesses to beginners that came to light only long afterwards.",
                ),
            ]
        )
