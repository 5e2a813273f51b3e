import gc
import os
import sys
import threading
import webbrowser
from argparse import ArgumentTypeError
from contextlib import ExitStack, nullcontext
from functools import partial
from typing import Any

import segno
from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connections
from django.urls import get_resolver

from tilts import live, sharing, workers
from tilts.access.links import first_host_path
from tilts.addresses import Address, as_ip, shareable_address
from tilts.management.data_folder import sole_use
from tilts.management.database import prepare_database
from tilts.management.soundness import check_data_folder
from tilts.models.hosts import TidingKind
from tilts.models.night import lineage
from tilts.storage import caretaker
from tilts.web.jinja import warm
from tourney_site.management import running

AUDIENCES = {"public": "for everyone", "lan": "for anyone on this network", "local": "on this computer only"}


class Command(BaseCommand):
    help = "Run the site, making or upgrading its database first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--bind",
            type=_ip_address,
            default="0.0.0.0",
            metavar="ADDR",
            help="address to listen on (default: %(default)s)",
        )
        parser.add_argument("--port", type=_port, default=8000, metavar="N", help="port to listen on (default: 8000)")
        parser.add_argument("--share", action="store_true", help="open a quick link, for players anywhere")
        parser.add_argument("--new-secret", action="store_true", help="if the secret is lost, make a new one")

    def handle(self, *, bind: str, port: int, share: bool, new_secret: bool, **options: Any) -> None:
        settings.BIND = bind
        with ExitStack() as afterwards:
            if not settings.DATABASE_URL:
                afterwards.enter_context(sole_use())
                running.forget()
                afterwards.callback(running.forget)
            afterwards.callback(_let_go_of_the_database)
            self.open_the_data(new_secret=new_secret)
            self._serve(bind, port, share=share)

    def open_the_data(self, *, new_secret: bool) -> None:
        is_secret_new = check_data_folder(new_secret=new_secret)
        str(settings.SECRET_KEY)  # made now, not on the event loop
        prepare_database()
        lineage.renumber()  # nothing in a database says whether it was taken back in time while no server ran
        if is_secret_new:
            lineage.warn_owner(TidingKind.NEW_SECRET, file=str(settings.SECRET_FILE))

    def invitations(self) -> dict[str, str]:
        """The paths to print, by label. The first is opened in a browser."""
        path = first_host_path()
        return {"Become the host (this link works once)": path} if path else {}

    def opens_a_browser(self) -> bool:
        """Without a display, Linux would open a text browser over the server's own output."""
        has_a_display = sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
        return has_a_display and sys.stdout.isatty()

    def _serve(self, bind: str, port: int, *, share: bool) -> None:
        # Imported late, because importing daphne installs Twisted's reactor and the application writes files.
        from tourney_site.asgi import application
        from tourney_site.launcher import Launcher, raise_open_file_limit

        get_resolver().check()  # imports every view
        invitations = self.invitations()
        connections.close_all()
        launcher = Launcher(application, open_files=raise_open_file_limit())
        port = launcher.listen(bind, port)
        with (
            nullcontext() if settings.DATABASE_URL else caretaker.on_duty(),
            sharing.available(port, open_now=share, announce=_tell_of_the_link),
        ):
            launcher.run(partial(self._ready, _own_host(bind), port, invitations))

    async def _ready(self, host: str, port: int, invitations: dict[str, str]) -> None:
        live.start()
        here = f"http://{host}:{port}"
        if not settings.DATABASE_URL:
            running.note(here)
        self.announce(here, shareable_address(host, str(port)), invitations)
        if invitations and self.opens_a_browser():
            first = here + next(iter(invitations.values()))
            threading.Thread(target=webbrowser.open, args=[first], daemon=True).start()
        _tune_interpreter()
        await workers.run_slow(warm)
        gc.freeze()  # the templates too

    def announce(self, here: str, direct: Address, invitations: dict[str, str]) -> None:
        shared = Address(settings.PUBLIC_URL, "public") if settings.PUBLIC_URL else direct
        if shared.reach != "local":
            segno.make_qr(shared.url).terminal(sys.stdout, compact=True, border=2)
        print(f"Tiltyard is at {shared.url}/ {AUDIENCES[shared.reach]}.")
        if shared.url != here:
            print(f"On this computer it is also at {here}/")
        for label, path in invitations.items():
            print(f"{label}: {shared.url}{path}")
        print(f"Its data is in {'PostgreSQL' if settings.DATABASE_URL else settings.DATA_DIR}.")
        print("Ctrl-C stops it.", flush=True)


def _tell_of_the_link(status: sharing.Status) -> None:
    if status.url:
        print(f"Your guild can reach it at {status.url}/", flush=True)
    if status.detail:
        print(status.detail, flush=True)


def _let_go_of_the_database() -> None:
    workers.dismiss()
    connections.close_all()
    gc.unfreeze()
    gc.collect()  # closes the workers' connections too: Windows cannot delete an open file


def _ip_address(text: str) -> str:
    ip = as_ip("127.0.0.1" if text == "localhost" else text)
    if ip is None:
        raise ArgumentTypeError(f"{text!r} is not an IP address, such as 127.0.0.1 or 0.0.0.0")
    return str(ip)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f"{text!r} is not a port number from 0 to 65535")
    return int(text)


def _own_host(bind: str) -> str:
    if bind in ("0.0.0.0", "::"):
        return "localhost"
    return f"[{bind}]" if ":" in bind else bind


def _tune_interpreter() -> None:
    # A full collection walks every socket's objects, so it should be rare and skip what start-up made.
    # `tilts.live` makes one sooner, when nobody is watching.
    gc.freeze()
    gc.set_threshold(10_000, 4, 1000)
    # A ploy gives up the GIL at every query, and waits this long for it each time that an import is running.
    # Windows waits in whole milliseconds. Less would be no wait at all, and busy threads would swap without end.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)
