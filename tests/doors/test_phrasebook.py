import json

import pytest

from tests.guild import Refused
from tilts.models.night import load
from tilts.rules.draws import Format
from tilts.voice import ceremony, phrases
from tilts.voice.people import Person


def welcome(evening):
    return ceremony.welcome(load(evening.code))


def test_the_standard_phrasebook_passes_its_own_checks():
    assert phrases.checked({key: each.wordings for key, each in phrases.standard().items()}) == {}
    assert {f"format.{each}" for each in Format} <= phrases.standard().keys()


def test_verbs_agree_and_names_stay_text():
    wording = "{knight.They} {knight:rides|ride} with {knight.their} {knight:sie|er|es} {knight}"
    told = [phrases.filled(wording, {"knight": Person("{knight.full}", "", each)}) for each in ("she", "they")]
    assert told == ["She rides with her sie {knight.full}", "They ride with their es {knight.full}"]


def test_a_phrase_reaches_old_and_new_tourneys_and_survives_export(host):
    earlier = host.tourney()
    host.post("/phrasebook", phrases={"night.welcome": ["Willkommen: {tourney}!"]})
    assert welcome(earlier) == welcome(host.tourney()) == "Willkommen: Midsummer!"
    exported = host.get("/phrasebook/export")
    host.post("/phrasebook", phrases={"night.welcome": []})
    assert "Willkommen" not in welcome(earlier)
    host.send("POST", "/phrasebook", json.dumps(exported).encode("utf-16"))
    assert [each["key"] for each in host.get("/phrasebook")["phrases"] if each["reworded"]] == ["night.welcome"]


@pytest.mark.parametrize("wording", ["{knight.__class__}", "{nobody}", "{knight", "{house.they}", "{knight:>999}"])
def test_a_bad_placeholder_is_refused_and_nothing_is_kept(host, wording):
    with pytest.raises(Refused, match=r"422: Wording 2 of parade\.house"):
        host.post("/phrasebook", phrases={"night.welcome": ["Hello"], "parade.house": ["Fine", wording]})
    assert not any(each["reworded"] for each in host.get("/phrasebook")["phrases"])


def test_the_page_checks_a_wording_and_shows_an_example(client, host, django_user_model):
    client.force_login(django_user_model.objects.first())
    page = "/host/phrasebook/?phrase=blow.miss"
    refused = client.post(page, {"wordings": "{knigt} misses"})
    assert refused.status_code == 422
    assert "{knigt} misses</textarea>" in refused.text
    assert (
        "Hilda drops her lance"
        in client.post(page, {"wordings": "{knight} drops {knight.their} lance"}, follow=True).text
    )
    assert "Yours" in client.get("/host/phrasebook/").text
