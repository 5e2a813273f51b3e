from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from tilts.management import backups
from tilts.management.data_folder import lock, sole_use
from tilts.management.database import refuse_newer


class Command(BaseCommand):
    help = "Put a backup in the site's place, keeping what was there. Stop the site first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file written by `tiltyard backup`")

    def handle(self, *, file: Path, **options: Any) -> None:
        backups.require_sqlite()
        backup = backups.read(file)
        refuse_newer(backup.migrations, str(file))
        with sole_use(), lock("migrate"):
            kept = backups.restore(backup)
        self.stdout.write(f"Restored {file}.")
        if kept:
            self.stdout.write(f"What it replaced is kept in {kept}.")
        if settings.SECRET_KEY_IS_GIVEN and backup.secret != settings.SECRET_KEY:
            self.stdout.write("TILTYARD_SECRET_KEY is not the backup's secret. Unset it, or old links will not work.")
