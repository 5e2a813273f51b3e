from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from tilts.management.soundness import check_data_folder
from tilts.refusals import Invalid
from tilts.storage import backups


class Command(BaseCommand):
    help = "Copy the database and the site's secret to one file. The site may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="where to write the backup")

    def handle(self, *, file: Path, **options: Any) -> None:
        backups.require_sqlite()
        target = file.resolve()
        if target == settings.SECRET_FILE or str(target).startswith(str(settings.DATABASE_FILE)):
            raise Invalid(f"{file} would be mistaken for one of the site's own files. Choose another name.")
        if settings.DATABASE_FILE.exists():
            check_data_folder()
        backups.write(file)
        self.stdout.write(f"Backed up to {file}. It holds the site's secret, so keep it private.")
