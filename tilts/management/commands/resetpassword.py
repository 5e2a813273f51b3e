from typing import Any

from tilts.commands import hosts
from tilts.management.database import prepare_database
from tilts.management.soundness import check_data_folder
from tilts.refusals import Missing

from . import addhost


class Command(addhost.Command):
    help = "Print a link at which a host can set a new password."

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        check_data_folder()
        prepare_database()
        host = hosts.find_host(name)
        if host is None:
            raise Missing(f"No host is called {name!r}. The hosts are: {', '.join(hosts.names()) or 'none yet'}.")
        self.stdout.write(addhost.password_link(host))
