"""Every write. Pages, sockets and the API all find a command in `COMMANDS` and hand it to `run`."""

import importlib
import pkgutil

from .catalogue import COMMANDS, Answer, Command
from .dispatch import run

__all__ = ["COMMANDS", "Answer", "Command", "run"]

# A command is listed when its module is imported, so a new module needs no line here.
for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
