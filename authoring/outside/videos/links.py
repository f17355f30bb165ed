"""This module finds the addresses of videos in pasted text."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qsl

from authoring.errors import InputError
from authoring.outside.fetch.guard import web_address
from authoring.rules.text.addresses import host_of, split_address, without_tracking

_YOUTUBE = r"(?:[a-z]+\.)?(?:youtube(?:-nocookie)?\.com|youtu\.be)"
_BEGINNING = rf"https?://|{_YOUTUBE}\b|(?:[a-z\d-]+\.)+[a-z]{{2,}}(?::\d+)?/"
# Commas and paired brackets belong to an address, unless another address follows the comma.
_ADDRESS = re.compile(
    rf"(?:[a-z]{{3,5}}://|(?<![a-z\d@./-])(?={_BEGINNING}))"
    rf"(?:(?![,;](?:{_BEGINNING}))[^\s<>\"`|()\[\]“”‘’，。、；（）「」]|\([^\s()]*\)|\[[^\s\[\]]*\])+",
    re.IGNORECASE,
)
_MARKDOWN_LABEL = re.compile(r"\[[^\[\]]*\]\(")
_NUMBER = r"(\d{1,9}(?:\.\d+)?)"
_TIME_IN_UNITS = re.compile(rf"(?:{_NUMBER}h)?(?:{_NUMBER}m)?(?:{_NUMBER}s?)?")
_TIME_ON_A_CLOCK = re.compile(rf"(?:{_NUMBER}:)?{_NUMBER}:{_NUMBER}")


@dataclass(frozen=True)
class VideoLink:
    """The address of one video, and the time at which it starts playing."""

    url: str
    key: str
    """This key is the same for all the ways to write one video's address."""
    start: float = 0
    """The second at which the link starts the video."""

    @property
    def url_with_start(self) -> str:
        """Return an address that `read_link` parses back into this link, with its start time."""
        return f"{self.url}&t={self.start:.0f}" if self.on_youtube and self.start else self.url

    @property
    def on_youtube(self) -> bool:
        return self.key.startswith("youtube:")


def read_links(text: str) -> list[VideoLink | str]:
    """List each address in a text, with repeats, as a link or as the reason why it is unusable."""
    links: list[VideoLink | str] = []
    for address in _ADDRESS.findall(_MARKDOWN_LABEL.sub(" ", text)):
        try:
            links.append(read_link(address.rstrip(".,;:!?'*")))
        except InputError as error:
            links.append(str(error))
    return links


def read_link(address: str) -> VideoLink:
    """Parse one video's address. An invalid one, or a YouTube playlist, raises InputError."""
    address = address.strip()
    if not re.match(r"\w+://", address):
        address = f"https://{address}"
    url = web_address(address)
    if re.fullmatch(_YOUTUBE, host_of(address)):
        return _youtube(address, split_address(address))
    key = without_tracking(str(url.copy_with(fragment=None))).partition("://")[2]
    # A file's query string is its server's business. Only the fragment says where to start.
    return VideoLink(address, key, _start(dict(parse_qsl(url.fragment))))


def _youtube(address: str, parts: SplitResult) -> VideoLink:
    fields = dict(parse_qsl(parts.query.replace("&amp;", "&").replace("?", "&")))
    if parts.path == "/attribution_link" and fields.get("u", "").startswith("/watch"):
        return read_link(f"youtube.com{fields['u']}")
    before = "/" if host_of(address).endswith("youtu.be") else "/(?:shorts|live|embed|v|e|watch)/"
    in_path = re.match(rf"{before}(?!videoseries|live_stream)([^/&]+)", parts.path)
    video = in_path[1] if in_path else fields.get("v")
    if video is None:
        raise InputError(
            f"{address} is a playlist, a channel or another page, not one video. "
            "Open the video and copy its address."
        )
    if not re.fullmatch(r"[A-Za-z0-9_-]{11}", video):
        raise InputError(
            f"{address} has no valid video id, which is 11 characters long. Copy the address again."
        )
    start = int(_start(fields | dict(parse_qsl(parts.fragment))))
    return VideoLink(f"https://www.youtube.com/watch?v={video}", f"youtube:{video}", start)


def _start(fields: dict[str, str]) -> float:
    """Read `t` or `start`, written as 90, 90s, 1m30s, 1:30 or 90,120. Anything else gives 0."""
    text = fields.get("t", fields.get("start", "")).removeprefix("npt:").partition(",")[0]
    if not (time := _TIME_IN_UNITS.fullmatch(text) or _TIME_ON_A_CLOCK.fullmatch(text)):
        return 0
    hours, minutes, seconds = (float(part or 0) for part in time.groups())
    return 3600 * hours + 60 * minutes + seconds
