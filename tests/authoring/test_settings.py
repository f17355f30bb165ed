import pytest

from authoring.errors import InputError, StorageError
from authoring.settings import load_settings, save_settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('contakt = "x"', "unknown key 'contakt'. Did you mean 'contact'"),
        ('[search]\nengin = "corpus"', "'search.engin'. Did you mean 'engine'"),
        ('[models.a]\nmodel = "x:y"\nbaseurl = "z"', "Did you mean 'base_url'"),
        ('[[panel]]\nmodle = "a"', "Did you mean 'model'"),
        ('[[panel]]\nmodel = "a"', r"there is no \[models.a\]"),
        ("contact = ", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_and_never_overwritten(tmp_path, text, message):
    (tmp_path / "backtrail.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_settings(tmp_path)
    with pytest.raises(InputError, match=message):
        save_settings(tmp_path, {"practice": True})
    assert (tmp_path / "backtrail.toml").read_text() == text


def test_variables_override_the_file_key_by_key(tmp_path, monkeypatch):
    (tmp_path / "backtrail.toml").write_text('[graph]\nkind = "embedded"\napi_url = "file"')
    monkeypatch.setenv("BACKTRAIL_GRAPH_API_URL", "variable")
    monkeypatch.setenv("BACKTRAIL_FETCH_ALLOW_HOSTS", '["wiki.test"]')
    monkeypatch.setenv("BACKTRAIL_WORKSPACE", "not a setting")
    settings = load_settings(tmp_path)
    assert (settings.graph.kind, settings.graph.api_url) == ("embedded", "variable")
    assert settings.fetch.allow_hosts == ("wiki.test",)
    monkeypatch.setenv("BACKTRAIL_PANEL", "not JSON")
    with pytest.raises(InputError, match="written as JSON"):
        load_settings(tmp_path)


def test_saving_keeps_comments_and_writes_no_variable(tmp_path, monkeypatch):
    file = tmp_path / "backtrail.toml"
    file.write_text('# Ours.\n[search]\nengine = "corpus"\n')
    file.chmod(0o600)
    monkeypatch.setenv("BACKTRAIL_DATABASE_URL", "postgresql://me:secret@db.test/name")
    save_settings(tmp_path, {"contact": "me@example.org"})
    assert load_settings(tmp_path).contact == "me@example.org"
    assert "# Ours." in file.read_text()
    assert "secret" not in file.read_text()
    assert file.stat().st_mode & 0o777 == 0o600


def test_settings_that_cannot_be_written_say_so(tmp_path):
    with pytest.raises(StorageError, match="Cannot write"):
        save_settings(tmp_path / "gone", {"practice": True})


def test_a_failed_save_leaves_no_scratch_file(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("pathlib.Path.replace", full)
    with pytest.raises(StorageError, match="No space"):
        save_settings(tmp_path, {"practice": True})
    assert not list(tmp_path.iterdir())
