import errno
import socket
import sys
import time
import webbrowser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandParser

from tilts.access import links
from tilts.addresses import Address
from tilts.management.data_folder import AlreadyRunning, sole_use
from tilts.models.hosts import owner_id
from tilts.refusals import Illegal
from tourney_site.management import recovery, running
from tourney_site.management.commands import serve

PORTS_TRIED = 500  # Windows sets whole hundreds aside for its virtual machines
WAIT_SECONDS = 120
IF_NO_BROWSER = "If your browser does not open, copy this link into it. Keep it to yourself, and use it once"


class Command(serve.Command):
    help = "Run the site on a free port, or find it running, and open it in the browser as its owner."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("backup", nargs="?", type=Path, help="a backup to go back to first, if you then say yes")

    def handle(self, **options: Any) -> None:
        if options["backup"]:  # Windows passes on a file that is dropped on the launcher
            with sole_use():
                recovery.offer_to_go_back(options["backup"])
        wanted = options["port"]
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            options["port"] = _free_port(options["bind"], wanted)
            try:
                super().handle(**options)
                return
            except AlreadyRunning:
                if site := running.find():
                    self._open_again(site)
                    return
            time.sleep(0.5)  # the other is still starting, or is stopping
        raise Illegal("Tiltyard is busy in another window. See whether that one is asking you something, or close it.")

    def open_the_data(self, *, new_secret: bool) -> None:
        super().open_the_data(new_secret=new_secret or recovery.offer_repairs())

    def invitations(self) -> dict[str, str]:
        return {IF_NO_BROWSER: _way_in()}

    def opens_a_browser(self) -> bool:
        return True

    def announce(self, here: str, direct: Address, invitations: dict[str, str]) -> None:
        print(f"\nTiltyard is running at {here}/ and is opening in your browser.")
        print(f"{IF_NO_BROWSER}:\n{here}{invitations[IF_NO_BROWSER]}\n")
        print(f"Your tourneys are kept in {settings.DATA_DIR}")
        print("Leave this window open while you play. Closing it, or Ctrl-C, stops the site.", flush=True)

    def _open_again(self, site: running.Running) -> None:
        link = site.url + _way_in()
        print(f"Tiltyard is already running. {IF_NO_BROWSER}:\n{link}", flush=True)
        webbrowser.open(link)
        if site.program != str(settings.PACKAGE):
            raise Illegal("That is a copy from another folder. To use this one, close the other's window first.")


def _way_in() -> str:
    return links.first_host_path() or links.of_owner(User.objects.get(pk=owner_id() or 0)).path


def _free_port(bind: str, first: int) -> int:
    """0, for the system to choose, if none nearby is free."""
    # Windows lets us listen on every address while another program has the same port on loopback alone.
    # The browser would then carry the owner's link to that program.
    addresses = {bind, "127.0.0.1", "::1"} if bind in ("0.0.0.0", "::") else {bind}
    for port in range(first, min(first + PORTS_TRIED, 2**16)):
        if not any(_is_taken(address, port) for address in addresses):
            return port
    return 0


def _is_taken(address: str, port: int) -> bool:
    try:
        with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as trial:
            # Each system's way to fail if, and only if, another program is listening.
            if sys.platform == "win32":
                trial.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
            else:
                trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((address, port))
    except OSError as error:
        return error.errno == errno.EADDRINUSE or isinstance(error, PermissionError)
    return False
