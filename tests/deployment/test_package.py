"""Installed into a fresh environment, with no checkout left to lean on."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.deployment.programs import find
from tests.site.processes import ROOT, Server, serving, tiltyard


def run(program, *arguments, **options):
    done = subprocess.run([find(program), *arguments], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def as_a_wheel(source):
    run("uv", "build", cwd=source)  # by way of the source distribution
    return next(source.glob("dist/*.whl"))


def as_a_git_url(source):
    run("git", "init", cwd=source)
    run("git", "add", "--all", cwd=source)
    run("git", "-c", "user.name=Tiltyard", "-c", "user.email=", "commit", "--no-gpg-sign", "-m", "Copy", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.fixture(scope="module", params=[as_a_wheel, as_a_git_url])
def program(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "dist", "tests")
    source = shutil.copytree(ROOT, folder / "source", ignore=unwanted)
    run("uv", "venv", "--python", sys.executable, folder / "venv")
    run("uv", "pip", "install", "--python", folder / "venv", request.param(source))
    shutil.rmtree(source)
    return [folder / "venv" / "bin" / "tiltyard"]


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def test_it_serves_its_pages_and_every_static_file(program, tmp_path):
    with serving(tmp_path / "data", program=program) as server:
        night = server.add_host("Morgan").tourney(2, start=True)
        pages = [server.ask(path) for path in ("/", "/rules/", "/api/v1/docs", f"/t/{night.code}/")]
        assert {page.status for page in pages} == {200}
        linked = {path for page in pages for path in re.findall(r'"(/static/[^"]+)"', page.body.decode())}
        [prefix] = {re.match(r"/static/\w+/", path)[0] for path in linked}
        ours = {prefix + file.relative_to(ROOT / "static").as_posix() for file in ROOT.glob("static/**/*.*")}
        assert [path for path in linked | ours if server.ask(path).status != 200] == []


def test_the_demo_has_a_tourney_under_way(program, tmp_path):
    with Server(tmp_path / "data", "demo", program=program) as server:
        assert b"Sir Gawain" in server.ask(re.search(r"/t/\w+/hall/", server.banner)[0]).body
        server.process.terminate()
        assert server.process.wait(30) == 0


def test_it_judges_score_sheets(program, tmp_path):
    cases = ROOT / "tests/cases/joust.jsonl"
    verdicts = tiltyard(tmp_path, "adjudicate", cases, "--json", program=program).stdout.splitlines()
    winners = [json.loads(case)["expect"]["winner"] for case in cases.read_text(encoding="utf-8").splitlines()]
    assert [json.loads(verdict)["winner"] for verdict in verdicts] == winners


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["odds", "--a", "3,3", "--b", "4,5"], ["roster"]])
def test_the_console_command_is_manage_py(program, tmp_path, arguments):
    installed, checked_out = tiltyard(tmp_path, *arguments, program=program), tiltyard(tmp_path, *arguments)
    assert vars(installed) | {"args": ()} == vars(checked_out) | {"args": ()}
