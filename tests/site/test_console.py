import re

import pytest
from django.core.management import CommandError, call_command, get_commands

from tests.site.processes import ROOT, refusal, tiltyard
from tilts.refusals import Invalid
from tourney_site import environment
from tourney_site.console import COMMANDS


def test_help_lists_our_commands_and_the_version_is_ours(tmp_path):
    assert "adjudicate" in tiltyard(tmp_path).stdout
    assert "--bind" in tiltyard(tmp_path, "help", "serve").stdout
    assert tiltyard(tmp_path, "--version").stdout.startswith("Tiltyard ")


@pytest.mark.parametrize(("command", "cause"), [("joust", "no command 'joust'"), ("backup", "required: file")])
def test_a_mistyped_command_is_refused_in_words(tmp_path, command, cause):
    assert cause in refusal(tiltyard(tmp_path, command))


@pytest.mark.parametrize(("option", "cause"), [("--port=70000", "not a port"), ("--bind=somewhere", "not an IP")])
def test_serve_says_what_is_wrong_with_an_option(option, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("serve", option)


def test_a_bad_setting_is_refused_in_words(tmp_path):
    assert "TILTYARD_PUBLIC_URL" in refusal(tiltyard(tmp_path, "check", TILTYARD_PUBLIC_URL="nonsense"))


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("TRUSTED_PROXIES", environment.trusted_proxies),
        ("DATABASE_URL", environment.postgresql),
        ("DATABASE_URL", lambda nonsense: environment.check_cluster("", "redis://127.0.0.1")),
        ("REDIS_URL", lambda nonsense: environment.check_cluster("postgresql://127.0.0.1/tiltyard", nonsense)),
    ],
)
def test_each_setting_names_itself_when_it_is_wrong(name, read):
    with pytest.raises(Invalid, match=f"TILTYARD_{name}"):
        read("nonsense")


def test_the_docs_list_every_command():
    hosting = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    ours = {name for name, app in get_commands().items() if app in ("tilts", "tourney_site")}
    assert ours == set(COMMANDS) == set(re.findall(r"^\| `tiltyard (\w+)", hosting, re.MULTILINE))


@pytest.mark.parametrize(
    "arguments", [["odds", "--a", "3,3", "--b", "4,4"], ["adjudicate", ROOT / "tests/cases/joust.jsonl"]]
)
def test_commands_that_need_no_site_make_nothing(tmp_path, arguments):
    done = tiltyard(tmp_path / "missing", *arguments, PYTHONIOENCODING="ascii", PYTHONPROFILEIMPORTTIME=1)
    assert done.returncode == 0
    assert "daphne" not in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "TILTYARD_DATA_DIR" in refusal(tiltyard(tmp_path / "file" / "data", "check"))
