"""Requests made up from our OpenAPI document, with real keys and ids. TILTYARD_TEST_EFFORT=10 hunts for longer."""

import os
import subprocess
import sys

from tests.site.processes import serving

EFFORT = int(os.environ.get("TILTYARD_TEST_EFFORT", 1))
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]


def _configuration(host):
    """Calls that would end the tourney, or its live bout, are given others to work on."""
    night = host.tourney(8, start=True, show_odds=False)
    bout = night.call()
    token = night.favour(bout["a"])
    spare, pageant = night.bouts("ready")[0], host.tourney(4)
    rules = [
        ("^/api/v1/bouts/{id}(/(log|odds|whisper|advance|engage|pause|resume|extend))?$", bout["id"], host.key),
        ("^/api/v1/bouts/{id}/(ploy|line|reroll)$", bout["id"], night.keys[bout["a"]]),
        ("^/api/v1/bouts/{id}/(call|result|forfeit|reverse|undo|void)$", spare["id"], host.key),
        ("^/api/v1/jousters/{id}(?!/(profile|leave))", spare["a"], host.key),
        ("^/api/v1/jousters/{id}/(profile|leave)$", pageant.ids[0], pageant.keys[pageant.ids[0]]),
        ("^/api/v1/favours/", token["id"], host.key),
    ]
    text = f'headers = {{ Authorization = "Bearer {host.key}" }}\nparameters = {{ "path.code" = "{night.code}" }}\n'
    for paths, row, key in rules:
        text += f"[[operations]]\ninclude-path-regex = '{paths}'\nparameters = {{ 'path.id' = '{row}' }}\n"
        text += f"headers = {{ Authorization = 'Bearer {key}' }}\n"
    others = {"jousters|entries|join|roster|parade|settings": pageant}
    for verbs, tourney in (others | {verbs: host.tourney(2) for verbs in ("undraw|start", "delete")}).items():
        text += f"[[operations]]\ninclude-path-regex = '{{code}}/({verbs})$'\n"
        text += f"parameters = {{ 'path.code' = '{tourney.code}' }}\n"
    return text


def test_no_request_finds_a_fault_or_an_answer_that_the_document_does_not_describe(tmp_path):
    with serving(tmp_path / "data") as server:
        (tmp_path / "schemathesis.toml").write_text(_configuration(server.add_host("Morgan")), encoding="utf-8")
        options = {
            "checks": ",".join(CHECKS),
            "phases": "fuzzing" if EFFORT == 1 else "coverage,fuzzing",
            "max-examples": 5 * EFFORT,
            "seed": EFFORT,
            "suppress-health-check": "all",
            "request-timeout": 60,
        }
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json"]
        command += [f"--{name}={value}" for name, value in options.items()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=600 * EFFORT)
    assert done.returncode == 0, done.stdout + done.stderr
