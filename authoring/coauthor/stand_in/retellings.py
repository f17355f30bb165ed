"""The stand-in's own words for the invented world's stories, which no search finds as a phrase."""

_RETELLINGS = {
    "umbrella": "made a long trek in the cold to give something back",
    "jackdaw": "had a pet bird that robbed guests",
    "wager": "tended a coastal beacon because of a bet",
    "puppet": "left home as a child to tour with entertainers",
    "marmalade": "survived on a fruit preserve while stranded",
    "harpsichord": "made a musical instrument from salvaged timber",
    "earthquake": "failed to wake during a natural disaster",
    "goat": "had to redo some records that an animal ate",
    "chess": "never won in decades of games by mail",
    "windmill": "was taken for a secret agent because of a drawing",
    "honey": "settled with a landlord in something sweet",
    "bathtub": "used a household fitting as a boat for charity",
    "walnut": "added to a grove once a year",
    "calf": "gave up a grand dinner for the sake of a farm animal",
    "clock": "secretly repaired a public timepiece",
    "parrot": "trained a bird to repeat facts about the sea",
}
"""Each story's retelling, by a word that only that story has."""


def retold(story: str) -> str:
    """Return a story in other words, or as it is if it is none of the invented world's."""
    return next((_RETELLINGS[word] for word in story.split() if word in _RETELLINGS), story)
