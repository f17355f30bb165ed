"""The list of the app's screens, and who may use each. A screen is imported on first use."""

import threading
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from app.context import PageContext
from authoring.people.permissions import Action

_importing = threading.Lock()


class Screen(NamedTuple):
    """One screen of the app: its title in the menu, and the module that draws it."""

    title: str
    module: str
    needs: Action
    """The permission that a person needs to see a link to the screen.

    Somebody without it who opens the screen's address is told whom the screen is for.
    """

    def load(self) -> Callable[[PageContext], None]:
        """Import the screen's module, and return its `draw` function."""
        with _importing:
            draw: Callable[[PageContext], None] = import_module(f"{__name__}.{self.module}").draw
        return draw


SCREENS = {
    "questions": {
        "home": Screen("Home", "home", Action.READ),
        "write": Screen("Write", "write.frame", Action.WRITE),
        "videos": Screen("Videos", "videos", Action.WRITE),
        "verify": Screen("Verify", "verify.frame", Action.VERIFY),
        "solve": Screen("Solve", "solve", Action.SOLVE),
        "questions": Screen("Questions", "questions", Action.READ),
        "set": Screen("Set", "set_overview", Action.READ),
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
"""The screens for each kind of set, by their path in the app's address."""
