"""The `tiltyard` command."""

import atexit
import gc
import io
import os
import sys
import tempfile
from contextlib import ExitStack

import django
from django.conf import settings
from django.core.management import CommandError, get_commands, load_command_class
from django.db import Error as DatabaseError

from tilts.refusals import Invalid, Refusal
from tourney_site.signals import stop_in_good_order

COMMANDS = {
    "serve": "run the site",
    "launch": "run it and open it in the browser as its owner, as a double click does",
    "runserver": "run it for development, with reloading and debug pages",
    "demo": "run it on throw-away data, with a tourney under way",
    "addhost": "make a host's account and API key",
    "resetpassword": "print a link at which a host can set a new password",
    "adjudicate": "judge score sheets or a pasted chat log",
    "roster": "read a sign-up table",
    "odds": "work out the exact odds of a pass",
    "backup": "copy the site to one file, even while it runs",
    "restore": "put a backup in the site's place",
}
WITHOUT_A_SITE = ("adjudicate", "odds", "roster")
DEMO_PREFIX = "tiltyard-demo-"


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    stop_in_good_order()
    try:
        _dispatch(*sys.argv[1:])
        sys.stdout.flush()
    except Refusal as refusal:
        is_double_click = sys.argv[1:2] == ["launch"]
        sys.exit(str(refusal) if is_double_click else f"{refusal} {refusal.for_typists}".strip())
    except CommandError as error:
        sys.exit(str(error).removeprefix("Error: "))
    except DatabaseError as error:
        sys.exit(f"Cannot use the database: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails aloud
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


def _dispatch(name: str = "help", *arguments: str) -> None:
    if name in ("--version", "version"):
        from importlib.metadata import version

        print(f"Tiltyard {version('tiltyard')}")
    elif name == "help" and arguments and not arguments[0].startswith("-"):
        _dispatch(arguments[0], "--help")
    elif name in ("help", "--help", "-h"):
        print(_usage())
    else:
        with ExitStack() as afterwards:
            if name == "demo":
                _use_throw_away_data(afterwards)
            _run(_set_up(name), name, arguments)


def _usage() -> str:
    commands = "\n".join(f"  {name:<15}{purpose}" for name, purpose in COMMANDS.items())
    return (
        f"usage: tiltyard COMMAND [options]\n\n{commands}\n\n"
        "`tiltyard COMMAND --help` lists a command's options. Django's own, such as check, work too."
    )


def _use_throw_away_data(afterwards: ExitStack) -> None:
    folder = tempfile.TemporaryDirectory(prefix=DEMO_PREFIX, ignore_cleanup_errors=True)
    os.environ["TILTYARD_DATA_DIR"] = afterwards.enter_context(folder)
    for name in ("DATABASE_URL", "REDIS_URL", "SECRET_KEY"):
        os.environ.pop(f"TILTYARD_{name}", None)


def _set_up(name: str) -> str:
    """Start as much of Django as the command needs, and say which app the command is in."""
    gc.set_threshold(500_000)  # more than a start makes: imports leave many objects and little garbage
    if name in WITHOUT_A_SITE:
        atexit.register(gc.freeze)  # Python's last collection would be a tenth of the whole run
        settings.configure(USE_I18N=False)
        return "tilts"
    os.environ["DJANGO_SETTINGS_MODULE"] = "tourney_site.settings"
    django.setup()
    if name not in get_commands():
        raise Invalid(f"There is no command {name!r}. Choose from {', '.join(COMMANDS)}.")
    return get_commands()[name]


def _run(app: str, name: str, arguments: tuple[str, ...]) -> None:
    command = load_command_class(app, name)
    # Used this way, the parser raises CommandError where it would exit with status 2.
    options = vars(command.create_parser("tiltyard", name).parse_args(arguments))
    if name in COMMANDS:
        options["skip_checks"] = True
    else:
        from tilts.management.data_folder import make_data_folder

        make_data_folder()  # Django's own commands expect to be able to open the database
    command.execute(*options.pop("args", ()), **options)
