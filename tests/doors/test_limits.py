"""Each limit lets its own figure through, and refuses one more."""

import json

import pytest

from tests.doors.callers import Browser

KAY = {"name": "Kay", "body": 4, "handling": 4}


@pytest.mark.parametrize(
    ("field", "most"), [("name", 60), ("house", 60), ("title", 40), ("dedication", 140), ("notes", 500)]
)
def test_lengths_of_text(host, field, most):
    path = f"/tourneys/{host.tourney().code}/jousters"
    for length, status in ((most + 1, 422), (most, 200)):
        assert host.raw("POST", path, json.dumps(KAY | {field: "武" * length}).encode())[0] == status


def test_the_field_and_the_registry(host):
    night = host.tourney()
    path, entry = f"/tourneys/{night.code}/jousters", json.dumps(KAY).encode()
    night.do("entries", entries=[KAY | {"name": f"Knight {number}"} for number in range(256)])
    assert b"at most 256 knights" in host.raw("POST", path, entry)[1]
    night.do("settings", cap=256)
    night.do("entries", entries=[KAY | {"name": f"Reserve {number}"} for number in range(256)])
    assert b"at most 512 entries" in host.raw("POST", path, entry)[1]


def test_api_keys(host):
    assert [host.raw("POST", "/keys")[0] for _ in range(50)] == [200] * 49 + [409]


@pytest.mark.parametrize(
    ("body", "most", "refusal"),
    [
        (lambda size: b"{}".ljust(size), 2**20, 413),
        (lambda count: json.dumps(dict.fromkeys(range(count))).encode(), 10_000, 413),
        (lambda depth: b'{"a":' * depth + b"1" + b"}" * depth, 200, 400),
    ],
    ids=["bytes", "values", "nesting"],
)
def test_json(host, body, most, refusal):
    assert [host.raw("POST", "/tourneys", body(each))[0] for each in (most, most + 1)] == [422, refusal]


def test_only_staff_can_send_a_large_form(company):
    form = {"game": "joust", "a": "Kay", "b": "Bors", "log": "Enid: JOUST\nKay: ADVANCE\nBors: X\n" + "x" * 64 * 1024}
    for role, status in (("nobody", 413), ("jouster", 413), ("herald", 200), ("host", 200)):
        assert company.browser(role).send(f"{company.home}judge/", form).status_code == status
    assert company.browser("host").send("/host/import/", {"file": "x" * 6 * 2**20}).status_code == 413


def test_fields_of_a_form(host):
    path = f"/t/{host.tourney().code}/join/"
    forms = [dict.fromkeys(range(count - 1), "") for count in (2000, 2001)]  # the CSRF token is one more
    assert [Browser().send(path, form).status_code for form in forms] == [422, 400]
