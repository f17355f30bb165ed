"""The screens, and whom each is for. One is imported when it is first needed."""

import threading
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from app.desk import Desk
from authoring.people.permissions import Action

_importing = threading.Lock()


class Screen(NamedTuple):
    title: str
    module: str
    needs: Action
    """Others get no link to it. If they have its address, it says whom it is for."""

    def load(self) -> Callable[[Desk], None]:
        with _importing:
            draw: Callable[[Desk], None] = import_module(f"{__name__}.{self.module}").draw
        return draw


SCREENS = {
    "questions": {
        "home": Screen("Home", "home", Action.READ),
        "write": Screen("Write", "write.write", Action.WRITE),
        "videos": Screen("Videos", "videos", Action.WRITE),
        "verify": Screen("Verify", "verify.frame", Action.VERIFY),
        "solve": Screen("Solve", "solve", Action.SOLVE),
        "questions": Screen("Questions", "questions", Action.READ),
        "set": Screen("Set", "overview", Action.READ),
        "release": Screen("Release", "release", Action.LEAD),
        "evaluate": Screen("Evaluate", "evaluate.frame", Action.LEAD),
        "settings": Screen("Settings", "settings", Action.LEAD),
    },
    "reports": {
        "home": Screen("Tasks", "reports.tasks", Action.READ),
        "evaluate": Screen("Evaluate", "reports.evaluate", Action.VERIFY),
        "release": Screen("Release", "reports.release", Action.LEAD),
        "settings": Screen("Settings", "settings", Action.LEAD),
    },
}
"""By the kind of set, and then by address."""
