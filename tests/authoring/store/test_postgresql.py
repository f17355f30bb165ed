import traceback

import pytest

from authoring.errors import InputError, StorageError
from authoring.store.database import Database
from authoring.team.members import roster
from authoring.workspace import make_workspace
from tests.servers.postgres import PASSWORD


def test_the_shorter_spelling_works(postgres):
    url = postgres.new_url().replace("postgresql:", "postgres:")
    assert Database(url).engine.dialect.name == "postgresql"


@pytest.mark.parametrize(
    ("old", "new", "error", "words"),
    [
        (PASSWORD, f"{PASSWORD}2", StorageError, "password authentication failed"),
        ("/absent", "/absent", StorageError, '"absent" does not exist'),
        (PASSWORD, f"p@{PASSWORD}", InputError, "%40"),
        ("@127.0.0.1", "", InputError, "should look like"),
        ("/absent", "", InputError, "should look like"),
        ("postgresql:", "mysql:", InputError, "should look like"),
        ("://", " ", InputError, "should look like"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(postgres, old, new, error, words):
    with pytest.raises(error, match=words) as raised:
        Database(postgres.url("absent").replace(old, new))
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


def test_a_restart_is_survived_and_an_outage_is_explained(postgres, tmp_path):
    workspace, idle = make_workspace(postgres.adopt(tmp_path)), make_workspace(tmp_path)
    postgres.stop()
    try:
        with pytest.raises(StorageError, match=r"refused.*\[database\] url") as raised:
            roster(workspace)
    finally:
        postgres.start()
    assert PASSWORD not in str(raised.value)
    assert roster(workspace) == roster(idle) == {"owner": ["lead"]}
    assert not (tmp_path / "backtrail.db").exists()
