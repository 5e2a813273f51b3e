from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand

from tilts.access import links
from tilts.access.actors import Actor
from tilts.commands import hosts
from tilts.management.database import prepare_database
from tilts.management.soundness import check_data_folder


def password_link(host: User) -> str:
    link = (settings.PUBLIC_URL or "http://localhost:8000") + links.of_password(host).path
    port = "" if settings.PUBLIC_URL else " (change the port if you serve on another)"
    return f"Within three days, set {host.username}'s password at this link{port}:\n{link}"


class Command(BaseCommand):
    help = "Make a host. Prints a link to set the password, then an API key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        check_data_folder()
        prepare_database()
        host = hosts.add_host(name)
        key = hosts.new_key(Actor(host.pk), hosts.KeyLabel(label="From the command line"))["key"]
        self.stdout.write(f"{password_link(host)}\nThe API key, shown only now:\n{key}")
