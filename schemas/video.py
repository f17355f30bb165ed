"""Videos, and what is seen and heard in them. Times are in seconds from a file's start."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from schemas.base import Model
from schemas.sources import Sha256

Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, le=1)]


class Video(Model):
    """A stored video file, with the title and other details from the page that it came from."""

    sha256: Sha256
    seconds: Seconds
    has_sound: bool
    name: str = Field(default="", description="The name of the file, as it arrived.")
    url: str = ""
    title: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    channel: str = ""
    licence: str = ""

    @property
    def page_text(self) -> str:
        """The video's title, description, tags and channel, one on each line."""
        return "\n".join(filter(None, (self.title, self.description, *self.tags, self.channel)))


class Region(Model):
    """A rectangle in the upright picture. Its edges are fractions of the width and height."""

    left: Share
    top: Share
    right: Share
    bottom: Share

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if self.left >= self.right or self.top >= self.bottom:
            raise ValueError("a region needs a width and a height")
        return self


class Cue(Model):
    """Something seen or heard in a span of a video: an author's mark, or a transcript's line."""

    start: Seconds
    end: Seconds
    what: str
    region: Region | None = None
