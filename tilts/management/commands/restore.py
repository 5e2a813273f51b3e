from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from tilts.management.data_folder import lock, sole_use
from tilts.management.database import refuse_newer
from tilts.refusals import Illegal
from tilts.storage import backups
from tilts.storage.files import has_secret, write_secret

ABOUT_KEYS = (
    "Keys, links and passwords that were replaced on this computer since the backup stay ended. "
    "Any that were replaced on another computer work again, so replace those once more."
)


class Command(BaseCommand):
    help = "Put a backup in the site's place, keeping what was there. Stop the site first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file written by `tiltyard backup`")
        parser.add_argument("--secret-only", action="store_true", help="put back a lost secret, and change no data")

    def handle(self, *, file: Path, secret_only: bool, **options: Any) -> None:
        backups.require_sqlite()
        backup = backups.read(file)
        if secret_only:
            self._restore_secret(backup)
            return
        refuse_newer(backup.migrations, str(file))
        with sole_use(), lock("migrate"):
            kept = backups.restore(backup)
        self.stdout.write(f"Restored {file}. {ABOUT_KEYS}")
        if kept:
            self.stdout.write(f"What it replaced is kept in {kept}.")
        if settings.SECRET_KEY_IS_GIVEN and backup.secret != settings.SECRET_KEY:
            self.stdout.write("TILTYARD_SECRET_KEY is not the backup's secret. Unset it, or old links will not work.")

    def _restore_secret(self, backup: backups.Backup) -> None:
        with sole_use():
            if has_secret():
                raise Illegal(f"This site has its secret. To use the backup's, first remove {settings.SECRET_FILE}.")
            write_secret(backup.secret)
        self.stdout.write(f"Took the site's secret from {backup.path}. Nothing else has changed.")
