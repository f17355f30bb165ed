"""The tools that search, read and watch. A tool's docstring is what the model is told."""

import contextlib
import io
import time
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from authoring.errors import BacktrailError, InputError, NotFoundError
from authoring.outside.corpus import Corpus
from authoring.outside.fetch import client
from authoring.outside.fetch.browser import DownloadedFile
from authoring.outside.fetch.guard import system_resolver, web_address
from authoring.outside.fetch.transfer import FetchRequest
from authoring.outside.search.engines import search
from authoring.outside.search.media import Kind, media_engine, search_media
from authoring.outside.videos.download import Download, download
from authoring.reading.images import flatten_on_white
from authoring.reading.limits import PIXELS
from authoring.reading.read import read
from authoring.reading.video import frames, tracks
from authoring.reading.video.probe import probe
from authoring.rules.gate.record_kinds import AGENTS_ENGINE
from authoring.rules.text.locators import time_range
from authoring.solving.agent.observations import Observation, lines_of, text_window
from authoring.work.model_calls import ModelCalls
from authoring.workspace import Workspace

NO_IMAGES_MESSAGE = "You cannot be shown images. Use a tool that gives text."
_THUMBNAILS, _MOST_FRAMES, _WIDTH = 5, 16, 1024


@dataclass
class Web:
    """The agent's tools that need no browser. `sees` says whether the model takes images."""

    calls: ModelCalls
    sees: bool
    deadline: float
    scratch: Path
    _videos: dict[str, Download] = field(default_factory=dict)

    @property
    def workspace(self) -> Workspace:
        return self.calls.workspace

    @property
    def corpus_only(self) -> bool:
        return self.workspace.settings.search.engine == "corpus"

    def search_text(self, query: str) -> Observation:
        """Search for pages."""
        self._disclose_to(self.workspace.settings.search.engine)
        page = search(self.workspace.settings.search, self.workspace.root, query)
        hits = tuple(f"{hit.title}\n{hit.url}\n{hit.snippet}" for hit in page.hits)
        return Observation(
            text_window(page.answer_box), hits, urls=tuple(hit.url for hit in page.hits)
        )

    def search_images(self, query: str) -> Observation:
        """Search for images by words."""
        return self._media("images", query)

    def read_page(self, url: str, start: int = 0) -> Observation:
        """Read a page or file as text, from character `start`. No scripts run."""
        if not self.corpus_only:
            return self.shown(self._fetch(url), start)
        if not (document := Corpus(self.workspace.root).get(url.strip())):
            raise NotFoundError(f"{url} is not in the corpus. Use an address from a search.")
        return Observation(
            text_window(f"{document.title}\n{document.text}", start), urls=(document.url,)
        )

    def search_videos(self, query: str) -> Observation:
        """Search for videos."""
        return self._media("videos", query)

    def read_frames(self, url: str, start: float, end: float, count: int = 8) -> Observation:
        """See up to 16 frames of a YouTube video or a video file, between two times in seconds."""
        if not self.sees:
            raise InputError(NO_IMAGES_MESSAGE)
        path = self._video(url).path
        length = probe(path).seconds
        if not 0 <= start <= min(end, length):
            raise InputError(f"Give a start and a later end, from 0 to {length:g} seconds.")
        count = max(1, min(count, _MOST_FRAMES)) if end > start else 1
        times = [start + (min(end, length) - start) * (n + 0.5) / count for n in range(count)]
        return Observation(
            f"The video lasts {length:g} s. Frames at: {', '.join(f'{t:.1f}' for t in times)}.",
            images=tuple(frames.frame(path, at, width=_WIDTH) for at in times),
            urls=(url,),
        )

    def read_subtitles(self, url: str, start: float, end: float) -> Observation:
        """Read the subtitles of a YouTube video or a video file, between two times in seconds."""
        path, subtitle_file = self._video(url).path, self._video(url).subtitles
        if not (
            cues := tracks.read_subtitles(subtitle_file)
            if subtitle_file
            else tracks.embedded_subtitles(path)
        ):
            raise InputError("This video has no subtitles. Look at its frames.")
        lines = (
            f"[{time_range(cue.start, cue.end)}] {cue.what}"
            for cue in cues
            if cue.end >= start and cue.start <= end
        )
        return Observation(text_window("\n".join(lines)), urls=(url,))

    def shown(self, file: DownloadedFile, start: int = 0) -> Observation:
        """Return a file as an observation: as an image if the model can see it, or else as text."""
        if self.sees and (image := _jpeg(file.content)):
            return Observation("An image.", images=(image,), urls=(file.url,))
        reading = read(file.content, name=file.name, media_type=file.media_type)
        text = "\n".join([reading.title, *lines_of(reading)]).strip()
        return Observation(text_window(text, start), urls=(file.url,))

    def _disclose_to(self, engine: str) -> None:
        """Check that the set allows this search engine, and record the disclosure to it.

        The model's searches may hold anything from its prompt, so they count as showing the prompt.
        """
        self.calls.require_allowed(engine)
        self.calls.record_disclosure(AGENTS_ENGINE)

    def _media(self, kind: Kind, query: str) -> Observation:
        self._disclose_to(media_engine(self.workspace.settings.search))
        found = search_media(self.workspace.settings.search, self.workspace.root, kind, query)
        hits, images = [], []
        for rank, hit in enumerate(found):
            lines = [hit.title, hit.url, hit.image, hit.snippet[:300]]
            if self.sees and kind == "images" and rank < _THUMBNAILS:
                with contextlib.suppress(BacktrailError):
                    if image := _jpeg(self._fetch(hit.thumbnail or hit.image, seconds=5).content):
                        images.append(image)
                        lines.append(f"(shown as image {len(images)})")
            hits.append("\n".join(filter(None, lines)))
        return Observation("", tuple(hits), tuple(images), tuple(hit.url for hit in found))

    def _fetch(self, url: str, seconds: float = client.DEADLINE) -> DownloadedFile:
        deadline = min(self.deadline, time.monotonic() + seconds)
        settings = self.workspace.settings
        visit = client.Visit(settings.fetch.allow_hosts, system_resolver, deadline)
        final, reply = visit.follow(
            web_address(url), obey_robots=True, ask=FetchRequest(contact=settings.contact)
        )
        client.require_success(final, reply, "Use another source.")
        name, kind = reply.file_name(final), reply.headers.get("Content-Type", "")
        return DownloadedFile(name, reply.content, str(final), kind)

    def _video(self, url: str) -> Download:
        """Return a video's file and any separate subtitles, downloading them only once in a run."""
        if url not in self._videos:
            hosts = self.workspace.settings.fetch.allow_hosts
            self._videos[url] = download(
                str(web_address(url)), self.scratch, allow_hosts=hosts, deadline=self.deadline
            )
        return self._videos[url]


def _jpeg(content: bytes) -> bytes | None:
    """Convert an image to a small JPEG, or return None if it is unreadable or too large."""
    with contextlib.suppress(OSError, ValueError, Image.DecompressionBombError):
        image = Image.open(io.BytesIO(content), formats=("JPEG", "PNG", "GIF", "WEBP"))
        if image.width * image.height <= PIXELS.most:
            image.thumbnail((_WIDTH, _WIDTH))
            flatten_on_white(image).save(jpeg := io.BytesIO(), "JPEG", quality=88)
            return jpeg.getvalue()
    return None
