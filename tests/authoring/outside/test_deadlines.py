import time

import pytest

from authoring.errors import OutsideError, TooSlowError
from authoring.outside.search import brave, paid, searxng
from authoring.outside.videos.download import download
from authoring.settings import SearchSettings
from tests.servers.web import Drip, Response


@pytest.mark.parametrize(("module", "client"), [(searxng, searxng), (paid, brave)])
def test_a_search_engine_that_drips_is_cut_off(serve, tmp_path, monkeypatch, module, client):
    monkeypatch.setenv("BRAVE_API_KEY", "made-up")
    monkeypatch.setattr(module, "TIMEOUT", 0.3)
    settings, start = SearchSettings(url=serve(lambda _: Response(Drip()))), time.monotonic()
    with pytest.raises(OutsideError, match="No answer from"):
        client.first_page(settings, tmp_path, "ferries")
    assert time.monotonic() - start < 10


def test_a_youtube_download_ends_at_its_callers_deadline(tmp_path):
    hangs, start = ["sh", "-c", "exec sleep 20"], time.monotonic()
    with pytest.raises(TooSlowError, match="time ran out"):
        download(
            "https://youtu.be/aB3_-xYz019",
            tmp_path,
            allow_hosts=(),
            command=hangs,
            deadline=start + 0.2,
        )
    assert time.monotonic() - start < 10
