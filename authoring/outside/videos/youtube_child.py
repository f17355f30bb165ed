"""This script downloads one video with yt-dlp: `youtube_child.py URL FOLDER MAX_BYTES`.

The script leaves the video, `page.json` and any `subtitles` in the folder, or fails with the reason
on its last line. It ends when its input closes, so that it never outlives its parent.
"""

import contextlib
import heapq
import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

import av
import yt_dlp  # type: ignore[import-untyped]

_PLAIN_PROTOCOLS = (
    "[protocol~='^https?$|^http_dash_segments$']"  # other protocols may call for ffmpeg
)
_FIELDS = ("id", "title", "description", "tags", "channel", "uploader", "license")
_MAX_SUBTITLE_BYTES = 20_000_000


def main(extractor: Any) -> None:
    url, folder, max_bytes = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ["YTDLP_NO_PLUGINS"] = "1"
    options = {
        "format": f"bv*{_PLAIN_PROTOCOLS}+ba{_PLAIN_PROTOCOLS}/b{_PLAIN_PROTOCOLS}",
        "format_sort": ["res:720", "vcodec:h264", "lang", "acodec:aac"],
        "noplaylist": True,
        "cachedir": False,
        "quiet": True,
        "noprogress": True,
        "color": "never",
        "socket_timeout": 30,
        "retries": 3,
        "fragment_retries": 3,
        "skip_unavailable_fragments": False,
    }
    try:
        with yt_dlp.YoutubeDL(options, auto_init=False) as client:
            client.add_info_extractor(extractor())
            _download(client, url, folder, max_bytes)
    except (yt_dlp.utils.YoutubeDLError, av.FFmpegError, OSError, ValueError) as error:
        sys.exit("\n" + " ".join(str(error).split()))


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def _download(client: Any, url: str, folder: Path, max_bytes: int) -> None:
    page = client.extract_info(url, download=False, process=False)
    if page.get("is_live") or page.get("live_status") in ("is_live", "is_upcoming", "post_live"):
        sys.exit("\nIt is a live stream.")
    page = client.process_ie_result(page, download=False)
    formats = page.get("requested_formats") or [page]
    parts: list[Path] = []

    def require_room(size: int) -> None:
        if size + sum(part.stat().st_size for part in parts) > max_bytes:
            raise ValueError("It is over the size limit.")

    require_room(sum(chosen.get("filesize") or 0 for chosen in formats))
    client.add_progress_hook(
        lambda now: require_room(now.get("total_bytes") or now.get("downloaded_bytes") or 0)
    )
    for chosen in formats:
        part = folder / f"{len(parts)}.{chosen['ext']}"
        client.dl(str(part), {**page, "requested_formats": None, **chosen})
        parts.append(part)
    video = parts[0] if len(parts) == 1 else _mux(parts)
    # A video without subtitles is still of use, since its speech can be transcribed.
    with contextlib.suppress(yt_dlp.utils.YoutubeDLError):
        if address := subtitle_address(page):
            with client.urlopen(address) as reply:
                (folder / "subtitles").write_bytes(reply.read(_MAX_SUBTITLE_BYTES))
    fields = {name: page.get(name) for name in _FIELDS}
    (folder / "page.json").write_text(json.dumps({"file": video.name, **fields}))


def subtitle_address(page: dict[str, Any]) -> str | None:
    """Return the address of a video's best subtitles, or None if it has none.

    The uploader's track in the spoken language is preferred, then the automatic one, and then a
    translation.
    """
    own, automatic = page.get("subtitles") or {}, page.get("automatic_captions") or {}
    originals = [name for name in automatic if name.endswith("-orig")]
    spoken = (page.get("language") or next(iter(originals), "")).partition("-")[0]
    choices = [
        *(own[name] for name in own if name.partition("-")[0] == spoken),
        *(automatic[name] for name in originals if name.partition("-")[0] == spoken),
        *own.values(),
    ]
    for tracks in choices:
        for kind in ("srt", "vtt"):  # automatic WebVTT repeats its lines
            for track in tracks:
                if track.get("ext") == kind and "m3u8" not in track.get("protocol", ""):
                    return str(track["url"])
    return None


def _mux(parts: list[Path]) -> Path:
    """Copy the picture and the sound into one file, a packet at a time."""
    kinds = {part.suffix.replace("m4a", "mp4") for part in parts}
    path = parts[0].with_name("video" + (kinds.pop() if len(kinds) == 1 else ".mkv"))
    with contextlib.ExitStack() as stack:
        options = {"movflags": "faststart"} if path.suffix == ".mp4" else {}
        output = stack.enter_context(av.open(str(path), "w", options=options))
        sources = [stack.enter_context(av.open(str(part))) for part in parts]
        copies = {
            stream.type: output.add_stream_from_template(stream, opaque=True)
            for source in sources
            for stream in source.streams
        }
        packets = [(packet for packet in source.demux() if packet.size) for source in sources]
        for packet in heapq.merge(*packets, key=lambda p: (p.dts or 0) * (p.time_base or 0)):
            packet.stream = copies[packet.stream.type]
            output.mux(packet)
    return path


if __name__ == "__main__":
    main(yt_dlp.extractor.get_info_extractor("Youtube"))
