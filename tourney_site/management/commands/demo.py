from typing import Any

from django.conf import settings

from tilts.commands.demo import stage_demo
from tilts.refusals import Illegal
from tourney_site.console import DEMO_PREFIX
from tourney_site.management.commands import serve


class Command(serve.Command):
    help = "Run the site on throw-away data, with a tourney of computer knights under way and a seat free for you."

    def handle(self, **options: Any) -> None:
        # The console swaps the data folder before the settings are read. django-admin would not have.
        if not settings.DATA_DIR.name.startswith(DEMO_PREFIX):
            raise Illegal("Run this as `tiltyard demo`, which keeps it away from your own data.")
        super().handle(**options)

    def invitations(self) -> dict[str, str]:
        return stage_demo()
