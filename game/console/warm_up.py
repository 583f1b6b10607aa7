"""Does at start-up, in the background, the slow work that each page would otherwise do on its first visit."""

import importlib
from contextlib import suppress

from game.console import catalogue
from game.console.desk import Desk
from game.console.templating import templates
from intent.errors import UserError


def warm_up(desk: Desk) -> None:
    # There may be no OpenGL, which the pictures' own pages will say; or the console may have closed.
    with suppress(UserError, RuntimeError):
        for name in templates().list_templates():
            templates().get_template(name)
        importlib.import_module("game.range_of_motion.report")
        for level in catalogue.built_in().values():
            desk.studio.level(level, False)
        desk.studio.clusters((), ())
