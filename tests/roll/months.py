"""Tourneys that follow one another, for the tests of the roll."""

import pytest

from tests.guild import Refused


def roll(host):
    return [(each["name"], each["house"]) for each in host.get("/knights")["knights"]]


def entry(night, number):
    """From 1, in order of entry."""
    return next(each for each in night.facts()["jousters"] if each["id"] == night.ids[number - 1])


def knight(night, number):
    return entry(night, number)["knight"]


def bring(night, knight_id, **changes):
    made = night.do("jousters", knight=knight_id, **changes)
    night.ids.append(made["id"])
    night.keys[made["id"]] = made["key"]
    return entry(night, len(night.ids))


def won_by_isolde(host, virtue="ardour", **settings):
    night = host.tourney(**settings)
    voice = {"short_name": "Is", "pronouns": "she", "salute": "For Cornwall!"}
    night.enter("Isolde", house="Cornwall", title="the Fair", body=5, handling=3, **voice)
    night.enter("Bors")
    night.do("start", seeding="entry")
    night.rule_out()
    if virtue:
        host.post(f"/jousters/{night.ids[0]}/virtue", virtue=virtue)
    return night


def ride_again(night, key, **fields):
    return night.host.using(None).post(f"/tourneys/{night.code}/ride-again", key=key, **fields)


def titles(host):
    return {each["knight"]: each["titles"] for each in host.get("/honours")["knights"] if each["titles"]}


def refused(status, words):
    return pytest.raises(Refused, match=f"{status}: .*{words}")
