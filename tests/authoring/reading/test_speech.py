import json
import wave
from pathlib import Path

import pytest

from app.cli.main import run
from authoring import practice
from authoring.errors import InputError, OutsideError
from authoring.evidence.obtain import obtain
from authoring.reading import speech
from authoring.reading.read import read
from authoring.rules.text.quotes import find_quote
from authoring.settings import Settings
from schemas.sources import Passage
from tests.servers.llama import CACHE
from tests.servers.web import Response

CLIP = Path(practice.__file__).with_name("clip.mp4")
SECOND = bytes(2 * speech.SAMPLE_RATE)


@pytest.fixture
def whisper():
    if not (CACHE / "whisper").exists():
        pytest.skip("needs a Whisper model: run scripts/test-model")
    return str(CACHE / "whisper")


@pytest.fixture
def wav(tmp_path):
    def write(sound):
        with wave.open(str(tmp_path / "sound.wav"), "wb") as file:
            file.setparams((1, 2, speech.SAMPLE_RATE, 0, "NONE", ""))
            file.writeframes(sound)
        return tmp_path / "sound.wav"

    return write


@pytest.fixture
def place(data, tmp_path, capsys):
    def captured(name, quote):
        where = ["--workspace", str(tmp_path / "w")]
        assert run(["init", *where]) == 0
        capsys.readouterr()
        assert run(["capture", str(data / "pages" / name), "--quote", quote, "--json", *where]) == 0
        return json.loads(capsys.readouterr().out)["locator"]

    return captured


def test_capture_finds_words_in_subtitles_without_a_model(place):
    quote = "the optical and science segment of the Webb space telescope in one of the largest"
    assert place("nasa-webb.mp4", quote) == "0:00–0:08"


def test_capture_finds_spoken_words(place, whisper, monkeypatch):
    monkeypatch.setenv("BACKTRAIL_SPEECH_MODEL", whisper)
    assert place("jfk.flac", "Americans: ask not what your country can do for you") == "0:00–0:10"


def test_speech_in_a_later_piece_keeps_its_time(whisper, wav):
    [(_, sound)] = speech.sound_pieces(CLIP)
    cues = speech.transcribe(wav(SECOND * 100 + sound), whisper)
    assert cues[0].start == pytest.approx(100.5, abs=1)
    assert cues[-1].end == pytest.approx(111.5, abs=1)
    assert "1960s" in cues[-1].what


def test_pieces_are_cut_in_a_pause_and_lose_nothing(wav):
    loud = b"\x10" * len(SECOND)
    sound = loud * 18 + loud[:16_000] + SECOND[:16_000] + loud * 5
    (_, first), (start, second) = speech.sound_pieces(wav(sound), seconds=20)
    assert 18.5 < start < 19
    assert first + second == sound


def test_an_address_with_silence_gives_no_words(whisper, wav, serve):
    content = wav(SECOND * 5).read_bytes()
    url = serve(lambda _: Response(content))
    settings = Settings(fetch={"allow_hosts": ["127.0.0.1"], "archive_url": "off"})
    settings = settings.model_copy(update={"speech": settings.speech.but(model=whisper)})
    reading = obtain(settings, url).reading
    assert not reading.passages
    assert "No speech was heard" in reading.problem
    assert "turned off" in obtain(settings, url, listen=False).reading.problem


def test_what_is_missing_is_named(wav, tmp_path, monkeypatch):
    content = wav(SECOND).read_bytes()
    assert "no speech model 'smol'" in read(content, speech="smol").problem
    assert "holds no Whisper model" in read(content, speech=str(tmp_path)).problem
    (cut := tmp_path / "cut.mp4").write_bytes(CLIP.read_bytes()[:100])
    with pytest.raises(InputError, match="cut off"):
        speech.transcribe(cut, "smol")
    monkeypatch.setattr(speech, "is_installed", lambda: False)
    assert "'.[speech]'" in read(content, speech="smol").problem


def test_a_refused_download_says_what_to_do(wav, tmp_path, monkeypatch, serve):
    monkeypatch.setenv("HF_ENDPOINT", serve(lambda _: Response({}, status=403)))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    with pytest.raises(OutsideError, match="could not be downloaded"):
        speech.transcribe(wav(SECOND), "tiny")


def test_only_speech_has_its_punctuation_forgiven():
    text = "Well, it rose 1.5 metres. Then it fell."
    heard = [Passage(text=text, locator="0:01–0:04")]
    assert find_quote(heard, "well it rose 1.5 metres — then").text == text[:30]
    for other in ("rose 15 metres", "rose 1 5 metres", "5 metres then", "well it rose 1"):
        assert not find_quote(heard, other)
    assert not find_quote([Passage(text=text, locator="page 1")], "well it rose")


def test_the_practice_clip_is_small_and_names_nobody():
    content = CLIP.read_bytes()
    assert len(content) < 300_000
    assert not any(name in content for name in (b"Silvan", b"Brackenyard", b"Ilverne"))
    assert find_quote(read(content).passages, "the Yarrowby Prize").locator == "0:07–0:11"
