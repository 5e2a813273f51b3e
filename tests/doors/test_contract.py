"""The calls that bots and scripts rely on, taken literally."""

import json
import re

import pytest
from django.test import Client

from tests.doors.callers import stored
from tests.doors.company import calls
from tilts.api import api

KAY = {"name": "Sir Kay", "body": 4, "handling": 3}


def refusal(caller, path, body=b"", method="POST"):
    before = stored()
    status, content = caller.raw(method, path, body if isinstance(body, bytes) else json.dumps(body).encode())
    assert re.fullmatch(r"\S.{5,400}[.?]", json.loads(content)["detail"]), content
    assert stored() == before
    return status


def test_a_tourney_is_run_with_the_public_names(host):
    anyone = host.using(None)
    code = host.post("/tourneys", name="Midsummer", format="knockout", game="tilt", melee="none", rules={})["code"]
    entries = [host.post(f"/tourneys/{code}/jousters", **KAY | {"name": name}, armour_save=5) for name in "ABC"]
    (a, b, c), keys = [each["id"] for each in entries], {each["id"]: host.using(each["key"]) for each in entries}
    host.post(f"/tourneys/{code}/start", seeding="entry")
    tourney = anyone.get(f"/tourneys/{code}")
    assert (tourney["name"], tourney["phase"], tourney["champion"]) == ("Midsummer", "tilt", None)
    assert [(each["id"], each["name"]) for each in tourney["jousters"]] == [(a, "A"), (b, "B"), (c, "C")]
    told = [[bout[key] for key in ("round", "state", "a", "b", "winner")] for bout in tourney["bouts"]]
    assert told == [[1, "ready", b, c, None], [2, "waiting", a, None, None]]

    semi, final = (f"/bouts/{bout['id']}" for bout in tourney["bouts"])
    host.send("POST", f"{semi}/call")
    for ploy in ("helm", "dodge"):
        keys[b].post(f"{semi}/ploy", pass_=1, ploy=ploy)
    for caller, ploy in ((keys[b], "dodge"), (keys[c], None), (keys[a], None), (host, None), (anyone, None)):
        bout = caller.get(semi)
        assert (bout["state"], bout["pass"], bout["sealed"], bout["my_ploy"]) == ("live", 1, [True, False], ploy)
        assert (bout["winner"], bout["sheet"]["passes"]) == (None, [])
    keys[c].post(f"{semi}/ploy", pass_=1, ploy="dodge")
    bout = keys[b].get(semi)
    assert (bout["pass"], bout["sealed"], bout["my_ploy"]) == (2, [False, False], None)
    assert bout["sheet"]["passes"][0]["ploys"] == ["dodge", "dodge"]

    host.post(f"{semi}/result", winner=c)
    host.send("POST", f"/jousters/{a}/withdraw")
    assert [anyone.get(final)[key] for key in ("state", "winner")] == ["done", c]
    assert [anyone.get(f"/tourneys/{code}")[key] for key in ("phase", "champion")] == ["done", c]


def test_a_call_with_nothing_to_say_takes_no_body_or_an_empty_one_of_any_type(host):
    for body, kind in ((b"", ""), (b"{}", "application/json"), (b" \n", "text/plain")):
        night, key = host.tourney(2), {"Authorization": f"bearer {host.key}"}
        assert Client().generic("POST", f"/api/v1/tourneys/{night.code}/start", body, kind, headers=key).json()["ok"]


def test_a_wrong_value_is_refused_and_changes_nothing(company):
    bout, code = f"/bouts/{company.bout['id']}", company.host.tourney(2).code
    names = [None, "", "  ", 7, ["Kay"], "K" * 61, "Kay\n", "K\0y", "K\x1by", "K\x85y", "\u202eKay", "\u200b"]
    stats = [None, 0, 21, -1, 4.5, "4", "four", True, [4], 10**30]
    rules = [None, [], {"passes": 0}, {"passes": "3"}, {"naturals": 1}, {"naturals": "true"}, {"sudden_death": True}]
    for path, good, wrong in [
        ("/tourneys", {"name": "May"}, {"name": names, "format": ["ladder", 1], "game": ["chess"], "rules": rules}),
        ("/tourneys", {"name": "May"}, {"melee": ["chess", False], "colour": ["red"], "starts_at": ["2027-03-20"]}),
        (f"/tourneys/{code}/jousters", KAY, {"name": names, "body": stats, "handling": stats, "armour_save": [1, 7]}),
        (f"/tourneys/{code}/start", {}, {"seeding": ["best", 1, None]}),
        (f"{bout}/ploy", {"pass": 1, "ploy": "helm"}, {"pass": [None, "1", -1, 1.5, True], "ploy": ["lance", 1, None]}),
        (f"{bout}/result", {"winner": company.jouster}, {"winner": [None, 1, "\0"]}),
    ]:
        caller = company.api("jouster" if "ploy" in good else "host")
        for name, value in ((name, value) for name, values in wrong.items() for value in values):
            assert refusal(caller, path, good | {name: value}) == 422, (path, name, value)
        for name in good:
            assert refusal(caller, path, {key: good[key] for key in good if key != name}) == 422, (path, name)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        *((body, 400) for body in (b"{", b"name=May", b"\xff", b'{"name": "\\ud800"}', b'{"cap": NaN}', b"{} {}")),
        *((body, 422) for body in (b"", b"[]", b"null", b'"May"', b'{"name": "May", "cap": 1e999}')),
        pytest.param(b"[" * 100_000, 400, id="deep"),
        pytest.param(b'{"name": "May", "cap": ' + b"9" * 100_000 + b"}", 400, id="long number"),
        pytest.param(b'{"name": "May"}'.ljust(2**20 + 1), 413, id="large"),
    ],
)
def test_a_body_that_cannot_be_read_is_refused(host, body, status):
    assert refusal(host, "/tourneys", body) == status


def test_what_the_moment_does_not_allow_is_a_conflict(company):
    host, jouster, night = company.host, company.api("jouster"), company.night
    live, ready, waiting = (f"/bouts/{night.bouts(state)[0]['id']}" for state in ("live", "ready", "waiting"))
    pageant = host.tourney(["Sir Kay"]).code
    for caller, path, body in [
        (host, f"/tourneys/{pageant}/start", {}),
        (host, f"/tourneys/{pageant}/jousters", KAY | {"name": "sir kay "}),
        (host, f"/tourneys/{night.code}/start", {}),
        (host, f"/tourneys/{night.code}/jousters", KAY),
        (host, f"{live}/call", {}),
        (host, f"{waiting}/call", {}),
        (host, f"{waiting}/result", {"winner": company.jouster}),
        (host, f"{ready}/result", {"winner": company.jouster}),
        (jouster, f"{live}/ploy", {"pass": 2, "ploy": "helm"}),
        (jouster, f"{live}/ploy", {"pass": 0, "ploy": "helm"}),
        (company.api("rival"), f"{ready}/ploy", {"pass": 1, "ploy": "helm"}),
    ]:
        assert refusal(caller, path, body) == 409, (path, body)


def test_a_key_that_is_not_ours_is_unknown_even_where_none_is_needed(company):
    real = company.keys["jouster"]
    forged = [real[:-1] + "01"[real[-1] == "0"], "h" + real[1:], real.replace(".0.", ".1."), company.host.key[:-1]]
    for key in [*forged, "nonsense", "ty_", "é.é.é", "..", "j..", "k" * 5000]:
        assert refusal(company.host.using(key), f"/bouts/{company.bout['id']}", method="GET") == 401
        assert refusal(company.host.using(key), "/tourneys", {"name": "May"}) == 401
    assert Client().post("/api/v1/tourneys")["WWW-Authenticate"] == "Bearer"


def test_the_wrong_caller_is_told_so_before_the_body_is_judged(company):
    for body in (b"{", {"winner": 7}):
        assert refusal(company.api("other_host"), f"/bouts/{company.bout['id']}/result", body) == 403


def test_every_call_answers_an_unknown_id_or_a_wrong_method_in_json(host):
    for method, route in calls():
        for unknown in ("ZZZZZZZZ", "%00", "%F0%9F%90%8E") if "{" in route else ():
            status, content = host.raw(method, re.sub(r"{\w+}", unknown, route), b"{}")
            assert (status, "detail" in json.loads(content)) == (404, True), (route, unknown)
        response = Client().put("/api/v1" + re.sub(r"{\w+}", "1", route))
        assert (response.status_code, method in response["Allow"]) == (405, True)
        assert method in response.json()["detail"]
    assert refusal(host, "/tourneys/") == refusal(host, "/nothing", method="GET") == 404


def test_keys_are_listed_without_themselves_and_revoked(host):
    made = host.post("/keys", label="The overlay")
    listed = host.using(made["key"]).get("/keys")["keys"]
    assert [each["label"] for each in listed] == ["API key", "The overlay"]
    assert made["key"] not in str(listed) + str(stored())
    host.send("DELETE", f"/keys/{made['id']}")
    assert refusal(host.using(made["key"]), "/keys", method="GET") == 401


def test_the_openapi_document_is_whole_and_its_page_needs_no_other_site(client):
    text = client.get("/api/v1/openapi.json").content.decode()
    document = json.loads(text)
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', text)) <= set(document["components"]["schemas"])
    operations = [each for methods in document["paths"].values() for each in methods.values()]
    assert len({each["operationId"] for each in operations}) == len(calls())
    assert all(each["summary"][0].isupper() and "None" not in each["description"] for each in operations)
    page = client.get("/api/v1/docs").content.decode()
    assert api.title in page
    assert "//" not in page
