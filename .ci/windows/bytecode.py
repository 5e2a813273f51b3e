"""bytecode.py PROGRAM: compiles what a start imports, or the first double click would have to.

Run it on the download's version of Python, with Tiltyard installed. Explorer unzips slowly, file by file, so the
standard library becomes one file, and the modules that a start does not import are left uncompiled.
"""

import os
import py_compile
import shutil
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import django
from django.urls import get_resolver

STARTED_BY = ("console", "management.commands.launch", "asgi", "launcher")


def pack_standard_library(program: Path) -> None:
    """Python looks for this file beside itself, as in its own embeddable download."""
    library = program / "Lib"
    name = f"python{sys.version_info.major}{sys.version_info.minor}.zip"
    with zipfile.ZipFile(program / name, "w") as packed:
        for source in sorted(library.rglob("*.py")):
            module = source.relative_to(library)
            if module.parts[0] != "site-packages":
                packed.write(compiled(source, library), module.with_suffix(".pyc"))
    for each in library.iterdir():
        if each.is_file():
            each.unlink()
        elif each.name != "site-packages":
            shutil.rmtree(each)


def compiled(source: Path, top: Path) -> str:
    """Not checked against the source's time, which unzipping changes."""
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    return py_compile.compile(source, dfile=source.relative_to(top), doraise=True, invalidation_mode=unchecked)


def imported_by_a_start() -> list[str]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tourney_site.settings"
    django.setup()
    for name in STARTED_BY:
        import_module(f"tourney_site.{name}")
    get_resolver().check()
    return list(sys.modules)


def main(program: Path) -> None:
    pack_standard_library(program)
    packages = program / "Lib/site-packages"
    for name in imported_by_a_start():
        stem = packages.joinpath(*name.split("."))
        for source in filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py")):
            compiled(source, packages)


main(Path(sys.argv[1]))
