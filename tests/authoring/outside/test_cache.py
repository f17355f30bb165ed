import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import diskcache
import pytest

from authoring.outside.cache import JsonCache


def test_reading_an_empty_cache_writes_nothing(tmp_path):
    assert JsonCache(tmp_path / "cache", "mill").get("river") is None
    assert not list(tmp_path.iterdir())


def test_caches_that_start_together_lose_nothing(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: JsonCache(tmp_path, "mill").put(key, [key]), "abcdefgh"))
    assert all(JsonCache(tmp_path, "mill").get(key) == [key] for key in "abcdefgh")


def test_a_pickled_row_is_not_read(tmp_path, monkeypatch):
    (cache := JsonCache(tmp_path, "mill")).put("river", "Tay")
    monkeypatch.setattr("pickle.load", lambda stream: pytest.fail("A row was unpickled."))
    with closing(sqlite3.connect(tmp_path / "cache.db")) as database, database:
        database.execute("UPDATE Cache SET mode = ?", [diskcache.core.MODE_PICKLE])
    assert cache.get("river") is None


@pytest.mark.parametrize("value", [b"{", "{", None])
def test_a_damaged_value_is_missing_until_it_is_put_again(tmp_path, value):
    (cache := JsonCache(tmp_path, "mill")).put("river", "Tay")
    with closing(sqlite3.connect(tmp_path / "cache.db")) as database, database:
        database.execute("UPDATE Cache SET value = ?", [value])
    assert cache.get("river") is None
    cache.put("river", "Spey")
    assert cache.get("river") == "Spey"


@pytest.mark.parametrize("content", [b"", b"{", b"no database" * 1000], ids=len)
def test_a_damaged_database_is_empty_and_is_started_again(tmp_path, content):
    (tmp_path / "cache.db").write_bytes(content)
    cache = JsonCache(tmp_path, "mill")
    assert cache.get("river") is None
    cache.put("river", "Tay")
    assert JsonCache(tmp_path, "mill").get("river") == "Tay"


def test_a_folder_that_is_removed_while_in_use_is_shared_again(tmp_path):
    first, second = (JsonCache(tmp_path / "cache", "mill") for _ in range(2))
    first.put("river", "Tay")
    shutil.rmtree(tmp_path / "cache")
    assert first.get("river") is None
    second.put("river", "Spey")
    assert first.get("river") == "Spey"
