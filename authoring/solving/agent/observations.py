"""What a tool gives back, and how much of it stays in the model's view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from authoring.errors import InputError
from schemas.sources import Reading

UNTRIMMED_OBSERVATIONS, OLD_HITS, OLD_CHARACTERS = 4, 2, 2000
MOST_IMAGES = 100
"""The most images in one request, which is all that some of Anthropic's models take."""
MOST_CHARACTERS = 20_000


@dataclass(frozen=True)
class Observation:
    """The result of one tool call: text, search hits, images and the addresses involved."""

    text: str = ""
    hits: tuple[str, ...] = ()
    images: tuple[bytes, ...] = ()
    urls: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        """The text and hits as one string of valid UTF-8, as the model is sent them."""
        words = "\n\n".join(filter(None, (self.text, *self.hits))) or "Nothing was found."
        return words.encode(errors="replace").decode()


Tool = Callable[..., Observation]
"""A function that a model may call. The model is told its name, arguments and docstring."""


def trimmed(
    observations: Sequence[Observation],
    other_images: int = 0,
    untrimmed: int = UNTRIMMED_OBSERVATIONS,
) -> list[Observation]:
    """Return the observations as the model now sees them.

    All but the latest `untrimmed` are cut short, and the oldest images over the limit
    are dropped. Nothing is summarised.
    """
    room, kept = max(MOST_IMAGES - other_images, 0), []
    for age, observation in enumerate(reversed(observations)):
        if age >= untrimmed:
            cut = "\n[trimmed]" if len(observation.text) > OLD_CHARACTERS else ""
            observation = replace(
                observation,
                text=observation.text[:OLD_CHARACTERS] + cut,
                hits=observation.hits[:OLD_HITS],
            )
        kept.append(replace(observation, images=observation.images[-room:] if room else ()))
        room -= len(kept[-1].images)
    return kept[::-1]


def text_window(text: str, start: int = 0) -> str:
    """Return as much of the text from `start` as fits in one observation, noting any cut."""
    end = max(start, 0) + MOST_CHARACTERS
    more = f"\n[Cut at character {end} of {len(text)}.]" if len(text) > end else ""
    return text[max(start, 0) : end] + more


def lines_of(reading: Reading) -> list[str]:
    """Return a document's text as lines, with locators unless it is HTML or plain text."""
    if not reading.passages:
        raise InputError(reading.problem or "No text was found in it.")
    has_locators = reading.format not in ("HTML", "plain text")
    lines = [f"[{p.locator}] {p.text}" if has_locators else p.text for p in reading.passages]
    return "\n".join([*lines, reading.problem]).splitlines()
