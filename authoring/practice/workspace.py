"""This module makes the practice workspace: an invented world, with questions at every stage."""

import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

from authoring.errors import InputError, StorageError
from authoring.people.permissions import OWNER
from authoring.practice.samples import SET, SOLVER, VERIFIER, write_samples
from authoring.practice.world import write_world
from authoring.sets.sets import create_set
from authoring.settings import FILE_NAME, load_settings
from authoring.solving.solver import STAND_IN
from authoring.team.members import add_person
from authoring.team.setup import add_to_corpus, configure, use_graph
from authoring.workspace import Workspace, make_workspace, open_workspace
from schemas.protocol import Protocol

PROTOCOL = Protocol(name="practice", closed_book=False, attempts=1, least_effort=0)


def make_practice(root: Path) -> Workspace:
    """Open the practice workspace in this folder, and build it first if it is not there.

    A build that is interrupted never leaves a folder that opens as a workspace.
    """
    root = root.expanduser().resolve()
    if not (root / FILE_NAME).is_file():
        try:
            root.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(root.with_name(f".{root.name}.lock")):
                if not (root / FILE_NAME).is_file():
                    _build(root)
            root.with_name(f".{root.name}.lock").unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(
                f"Cannot make a workspace in {root}: {error.strerror}. Choose another folder."
            ) from error
    if not load_settings(root).practice:
        raise InputError(f"{root} holds a real workspace. Choose another folder to practise in.")
    return open_workspace(root)


def _build(root: Path) -> None:
    """Build the workspace in a temporary folder, and then move its contents into `root`."""
    if root.exists() and (root.is_file() or any(root.iterdir())):
        raise InputError(f"{root} is not an empty folder. Choose a new one to practise in.")
    with tempfile.TemporaryDirectory(dir=root.parent, prefix=".building-") as scratch:
        world = write_world(Path(scratch))
        staged = Path(scratch) / "workspace"
        staged.mkdir(mode=0o700)
        (staged / FILE_NAME).write_text("practice = true\n")
        workspace = make_workspace(staged)
        use_graph(workspace, OWNER, [world.graph_file])
        add_to_corpus(workspace, OWNER, [world.corpus_file])
        workspace = configure(
            workspace,
            OWNER,
            models={"stand-in": {"model": STAND_IN}},
            panel=[{"model": "stand-in", "mode": "agent"}],
        )
        create_set(workspace, OWNER, SET, PROTOCOL)
        for person in (VERIFIER, SOLVER):
            add_person(workspace, OWNER, person.name, "reviewer")
        write_samples(workspace, world)
        workspace.database.engine.dispose()
        # The folder itself stays, since it may be where somebody's shell is. Settings go last.
        root.mkdir(mode=0o700, exist_ok=True)
        for part in sorted(staged.iterdir(), key=lambda part: part.name == FILE_NAME):
            shutil.move(part, root / part.name)
