from pathlib import Path

import pytest

from tests.promises.tour import WORKSPACE


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The kind of database that the workspace in the test's folder will have."""
    if request.param == "sqlite":
        yield request.param
        return
    server = request.getfixturevalue("postgres")
    server.adopt(Path(tmp_path, WORKSPACE))
    yield request.param
    server.disconnect()
