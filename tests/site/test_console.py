import pytest

from tests.site.processes import ROOT, refusal, tiltyard


def test_help_lists_our_commands_and_the_version_is_ours(tmp_path):
    assert "adjudicate" in tiltyard(tmp_path).stdout
    assert "--bind" in tiltyard(tmp_path, "help", "serve").stdout
    assert tiltyard(tmp_path, "--version").stdout.startswith("Tiltyard ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["joust"], "no command 'joust'"),
        (["backup"], "required: file"),
        (["serve", "--port", "70000"], "not a port number"),
        (["serve", "--bind", "somewhere"], "not an IP address"),
    ],
)
def test_a_mistyped_command_is_refused_in_words(tmp_path, arguments, cause):
    assert cause in refusal(tiltyard(tmp_path, *arguments))


@pytest.mark.parametrize("name", ["PUBLIC_URL", "TRUSTED_PROXIES", "DATABASE_URL", "REDIS_URL"])
def test_a_bad_setting_is_named(tmp_path, name):
    assert f"TILTYARD_{name}" in refusal(tiltyard(tmp_path, "check", **{f"TILTYARD_{name}": "nonsense"}))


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


def test_one_setting_passes_the_deployment_checks(tmp_path):
    done = tiltyard(tmp_path, "check", "--deploy", "--fail-level", "WARNING", TILTYARD_PUBLIC_URL="https://example.org")
    assert done.returncode == 0, done.stderr
