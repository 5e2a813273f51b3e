"""The door for programs: JSON under /api/v1."""

import importlib
import pkgutil

from .door import api

__all__ = ["api"]

# A call is listed when its module is imported, so a new module needs no line here.
for _module in pkgutil.iter_modules(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
