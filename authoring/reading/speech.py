"""This module transcribes speech with faster-whisper, in a child process that frees its memory."""

import contextlib
import faulthandler
import importlib
import importlib.util
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from authoring.errors import InputError, OutsideError
from authoring.reading.child_process import ChildCrashError, call_in_child
from schemas.video import Cue

SAMPLE_RATE = 16_000
PIECE_SECONDS = 90
# The child may take this long for the model's download, and then again for each piece.
_HANG_SECONDS = 3600
_NO_TELEMETRY = {"HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1"}
_DAMAGED = "Its sound cannot be read: the file is missing, cut off or damaged."
_SETTING_ADVICE = "Set model under [speech] to a size, such as small, or to a model's folder."


def is_installed() -> bool:
    """Tell whether the speech extra is installed."""
    return importlib.util.find_spec("faster_whisper") is not None


def transcribe(path: Path, model: str) -> list[Cue]:
    """Return what is said in a file, or no cues for silence. `model` is a size or a folder."""
    if not model:
        raise InputError(f"Recognition of speech is turned off. {_SETTING_ADVICE}")
    if not is_installed():
        raise InputError("Speech recognition needs an extra: uv tool install '.[speech]'.")
    model = os.path.expanduser(model)  # noqa: PTH111  The model may be a name, and not a path.
    try:
        cues = call_in_child(_cues_as_json, [str(path), model], environment=_NO_TELEMETRY)
    except ChildCrashError as error:
        raise InputError(
            "Speech recognition crashed, hung or ran out of memory. "
            "Try a smaller model under [speech]."
        ) from error
    return [Cue(**cue) for cue in cues]


def sound_pieces(path: Path, seconds: int = PIECE_SECONDS) -> Iterator[tuple[float, bytes]]:
    """Yield the sound in pieces of 16-bit mono, each with the time at which it starts."""
    # A playlist could name other files and addresses, so no protocol is allowed.
    options = {"protocol_whitelist": "none"}
    with (
        path.open("rb") as stream,
        av.open(stream, "r", options=options, metadata_errors="replace") as file,
    ):
        zero = (file.start_time or 0) / av.time_base
        start, sound, shape = 0.0, bytearray(), None
        for frame in _frames(file):
            time = (frame.time or 0) - zero
            if time > start + len(sound) / 2 / SAMPLE_RATE + 0.5:
                if sound:
                    yield start, bytes(sound)
                start, sound = time, bytearray()  # The sound begins late, or has a gap.
            frame_shape = (frame.format.name, frame.layout.name, frame.rate)
            if frame_shape != shape:
                shape = frame_shape
                resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
            for mono in resampler.resample(frame):
                sound += memoryview(mono.planes[0])[: 2 * mono.samples]
            if len(sound) >= 2 * SAMPLE_RATE * seconds:
                cut = _find_pause(sound)
                yield start, bytes(sound[:cut])
                start, sound = start + cut / 2 / SAMPLE_RATE, sound[cut:]
        if sound:
            yield start, bytes(sound)


def _frames(file: InputContainer) -> Iterator[av.AudioFrame]:
    if not file.streams:
        raise InputError(_DAMAGED)
    for packet in file.demux(file.streams.audio[0]) if file.streams.audio else ():
        with contextlib.suppress(av.InvalidDataError):  # A damaged packet is skipped.
            yield from packet.decode()


def _find_pause(sound: bytearray) -> int:
    """Return the byte offset of the quietest moment near the end, so that a cut splits no word."""
    samples, step = memoryview(sound).cast("h"), SAMPLE_RATE // 4
    starts = range(len(samples) * 9 // 10, len(samples) - step, step)
    return 2 * min(starts, key=lambda at: sum(map(abs, samples[at : at + step]))) + step


def _load_model(model: str) -> Any:
    """Load a Whisper model from a folder, or by its size, which is downloaded on first use."""
    whisper = importlib.import_module("faster_whisper")
    importlib.import_module("onnxruntime").disable_telemetry_events()
    folder = Path(model)
    if not folder.is_dir():
        if model not in whisper.available_models():
            raise InputError(f"There is no speech model {model!r}. {_SETTING_ADVICE}")
        for offline in (True, False):  # A downloaded model is used without asking the hub.
            try:
                folder = Path(whisper.download_model(model, local_files_only=offline))
            except Exception:  # noqa: BLE001  The hub's client has many kinds of error.
                continue
            if _is_model(folder):
                break
        else:
            raise OutsideError(
                f"The speech model {model!r} could not be downloaded from Hugging Face. "
                "Check the connection, or set model under [speech] to a model's folder."
            )
    if not _is_model(folder):
        raise InputError(f"{model} holds no Whisper model in CTranslate2 format. {_SETTING_ADVICE}")
    # On a GPU it would need NVIDIA's libraries, which the extra does not bring.
    return whisper.WhisperModel(str(folder), device="cpu", compute_type="int8")


def _is_model(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ("model.bin", "tokenizer.json"))


def _recognise(path: Path, model: str) -> Iterator[Cue]:
    """Yield the cues of a file's speech. The model is loaded only if the file has sound."""
    numpy, whisper = importlib.import_module("numpy"), None
    for start, sound in sound_pieces(path):
        faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
        whisper = whisper or _load_model(model)
        segments, _ = whisper.transcribe(
            numpy.frombuffer(sound, "int16").astype("float32") / 32768,
            vad_filter=True,  # Whisper would invent words for silence.
            word_timestamps=True,  # This also tightens each segment's times.
            condition_on_previous_text=False,  # Otherwise one mistake can repeat for minutes.
        )
        for segment in segments:
            if text := segment.text.strip():
                begins, ends = (round(start + time, 2) for time in (segment.start, segment.end))
                yield Cue(start=begins, end=ends, what=text)


def _cues_as_json(path: str, model: str) -> Iterator[dict[str, Any]]:
    """Yield each cue as it is recognised. This runs in the child, and ends it if it hangs."""
    faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
    try:
        for cue in _recognise(Path(path), model):
            yield cue.model_dump(mode="json")
    except (av.FFmpegError, OSError) as error:
        raise InputError(_DAMAGED) from error
