"""Putting a frozen workspace in this folder just as its release left it, on either database."""

import shutil
from pathlib import Path
from unittest.mock import patch

from authoring.store.database import migrate
from authoring.team import backups
from tests.promises.tour import WORKSPACE


def lay_out_workspace(folder, database):
    """On PostgreSQL, restore the backup's tables, but leave the later migrations to be run."""
    if database == "sqlite":
        shutil.unpack_archive(folder / "workspace.zip", WORKSPACE)
        return
    with patch.object(backups, "migrate", lambda db, to=None: to and migrate(db, to)):
        backups.restore(folder / "backup.zip", Path(WORKSPACE))
