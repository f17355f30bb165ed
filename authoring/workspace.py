"""Opening and making a workspace: the folder with the settings, the database and stored files."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import ValidationError

from authoring.errors import BacktrailError, InputError, NotFoundError, StorageError
from authoring.people.permissions import OWNER
from authoring.rules.text import properties
from authoring.settings import FILE_NAME, Settings, load_settings
from authoring.store.database import SQLITE_FILE, Database, migrate, migrations, sqlite_url
from authoring.store.files import Files
from authoring.store.tables import PersonRow, RoleRow
from schemas.records import Solver

if TYPE_CHECKING:
    from authoring.outside.graph.base import Graph

RESTORING = ".restoring"
"""While a workspace holds this folder, a restore into it has not finished."""
_NEW_SETTINGS = "# Every key is optional. Settings in the app writes here too.\n"


@dataclass(frozen=True)
class Workspace:
    """An open workspace, which every use case takes as its first argument."""

    root: Path
    settings: Settings
    database: Database

    @property
    def files(self) -> Files:
        return Files(self.root / "files")

    @cached_property
    def graph(self) -> "Graph":
        from authoring.outside.graph.connect import open_graph

        return open_graph(self.settings, self.root)

    @property
    def graph_identity(self) -> str:
        """A text that identifies the configured graph, under which counts in it are stored."""
        from authoring.outside.graph.connect import graph_identity

        return graph_identity(self.settings, self.root)

    @property
    def property_table(self) -> properties.Rules:
        """The rules for using each graph property in clues, with this workspace's overrides."""
        if not (path := self.root / properties.FILE_NAME).exists():
            return properties.property_rules()
        try:
            return properties.property_rules(path.read_text(encoding="utf-8-sig"))
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            raise InputError(f"{path} has a mistake at {where}: {first['msg']}.") from error
        except (OSError, ValueError) as error:
            raise InputError(f"{path} cannot be read: {error}. Mend it, or remove it.") from error

    @cached_property
    def panel(self) -> tuple[Solver, ...]:
        """The solvers that the `models` check asks, each a configured model in one mode."""
        models = self.settings.models
        return tuple(
            Solver(
                name=member.model,
                model=models[member.model].model,
                mode=member.mode,
                sees=models[member.model].sees,
            )
            for member in dict.fromkeys(self.settings.panel)
        )

    def reloaded(self) -> Self:
        """Return this workspace with its settings read again from the file."""
        settings = load_settings(self.root)
        return self if settings == self.settings else replace(self, settings=settings)


def open_workspace(root: Path) -> Workspace:
    """Open an existing workspace, migrating its database and adding the owner if necessary."""
    root = root.expanduser().resolve()
    _refuse_unfinished(root)
    if not (root / FILE_NAME).is_file():
        raise NotFoundError(
            f"There is no workspace in {root}. Make one with 'backtrail init', "
            "or name yours with --workspace."
        )
    try:
        settings = load_settings(root)
    except InputError:
        if (root / SQLITE_FILE).exists():
            Database(sqlite_url(root))  # raises a better error if a newer version was used here
        raise
    workspace = Workspace(root, settings, Database(settings.database.url or sqlite_url(root)))
    _bring_up_to_date(root, workspace.database)
    with workspace.database.transaction(writes=False) as db:
        if db.get(PersonRow, OWNER.name):
            return workspace
    with workspace.database.transaction() as db:
        if not db.get(PersonRow, OWNER.name):
            db.add(PersonRow(name=OWNER.name))
            db.flush()
            db.add(RoleRow(person=OWNER.name, role="lead", set_name=None))
    return workspace


def make_workspace(root: Path) -> Workspace:
    """Open the workspace in this folder, making it first if there is none."""
    root = root.expanduser()
    if root.is_file():
        raise InputError(f"{root} is a file. A workspace is a folder: choose another name.")
    _refuse_unfinished(root)
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (root / FILE_NAME).exists():
            (root / FILE_NAME).write_text(_NEW_SETTINGS, encoding="utf-8")
    except OSError as error:
        raise StorageError(
            f"Cannot make a workspace in {root}: {error.strerror}. Choose another folder."
        ) from error
    return open_workspace(root)


def _refuse_unfinished(root: Path) -> None:
    """Raise InputError if a restore into this folder has begun and not finished."""
    if (root / RESTORING).exists():
        raise InputError(
            f"A restore into {root} has not finished. Wait for it, or run it again if it was "
            "stopped."
        )


def _bring_up_to_date(root: Path, database: Database) -> None:
    """Run any migrations that the database lacks. Unless it is new, back the workspace up first."""
    latest = migrations()[-1]
    if (current := database.migration()) == latest:
        return
    if current is None:
        with database.transaction() as db:
            migrate(db)
        return
    from filelock import FileLock

    from authoring.store.backup.snapshot import BACKUPS, write_backup

    # A backup is slow, and other processes would give up waiting for the database's write lock.
    with FileLock(root / "locks" / "migration"):
        if database.migration() == latest:
            return
        try:
            write_backup(root, database, root / BACKUPS / f"before-migration-{latest}.zip")
        except BacktrailError as error:
            raise StorageError(
                "This workspace must be backed up before this Backtrail can migrate it. The "
                f"backup failed, so nothing was changed. {error}"
            ) from error
        with database.transaction() as db:
            migrate(db)
