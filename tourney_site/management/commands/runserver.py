import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from tourney_site.management.commands import serve

WATCHED = ("tilts/**/*.py", "tourney_site/**/*.py", "templates/**/*.*", "static/**/*.*")
LOOK_SECONDS = 0.5


class Command(serve.Command):
    help = "Run the site for development: with debug pages, and afresh whenever code, a template or a style changes."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("addrport", nargs="?", default="", metavar="[ADDR:]PORT", help="as Django spells them")
        parser.add_argument("--noreload", action="store_true", help="do not watch for changes")
        parser.set_defaults(bind="127.0.0.1")  # debug pages show the code and its variables

    def handle(self, **options: Any) -> None:
        bind, _, port = options["addrport"].rpartition(":")
        given = [f"--bind={bind or options['bind']}", f"--port={port or options['port']}"]
        where = self.create_parser("tiltyard", "runserver").parse_args(given)
        if options["noreload"]:
            settings.DEBUG = True
            super().handle(**options | {"bind": where.bind, "port": where.port})
        else:
            _serve_afresh_at_each_change()

    def opens_a_browser(self) -> bool:
        return False  # it would, at every change


def _serve_afresh_at_each_change() -> None:
    """Django's reloader would serve on a second thread, where Twisted hears no signal and stops in no order."""
    with suppress(KeyboardInterrupt):
        while True:
            before = _times_of_change()
            with subprocess.Popen([sys.executable, *sys.orig_argv[1:], "--noreload"]) as server:
                try:
                    while _times_of_change() == before:  # even if a mistake has ended the server
                        time.sleep(LOOK_SECONDS)
                finally:
                    server.terminate()
            print("A file has changed. Starting again.", flush=True)


def _times_of_change() -> dict[Path, int]:
    times = {}
    for pattern in WATCHED:
        for path in settings.PACKAGE.parent.glob(pattern):
            with suppress(FileNotFoundError):  # an editor is replacing it
                times[path] = path.stat().st_mtime_ns
    return times
