"""Tourneys with a history: between them, every game and format, favours, corrections and a bout in mid-play."""

import json

from django.test import Client

from tests.guild import Evening

AWKWARD = ["D'Arcy", "Ash+Oak", "Добрыня", "武田", "Sir <Bold>", "=1+1", "@everyone", "{{ 7 }}", "W" * 60]


def browser(host=None):
    client = Client()
    if host:
        client.force_login(host.user)
    return client


def archive_of(night):
    return night.host.get(f"/tourneys/{night.code}/archive")


def imported(host, archive):
    """The new tourney, with a fresh key for each knight."""
    night = Evening(host, host.send("POST", "/archives", json.dumps(archive).encode())["code"])
    night.ids = [knight["id"] for knight in host.get(f"/tourneys/{night.code}/registry")["jousters"]]
    night.keys = {knight: host.post(f"/jousters/{knight}/link")["key"] for knight in night.ids}
    return night


def engage(night, bout):
    now = night.bout(bout)
    first = now["game"] == "joust" and not now["sheet"]["lines"]
    for side in "ab":
        for word in ["SALUTE"] * 3 * first + ["READY"]:
            night.knight(now[side]).post(f"/bouts/{now['id']}/line", exchange=now["exchange"], text=word)
    night.on(bout, "engage", exchange=now["exchange"])


def fight_out(night, bout):
    """Whoever speaks first fumbles."""
    while (now := night.bout(bout))["state"] == "live":
        if not now["engaged"]:
            engage(night, bout)
        night.say(bout, night.bout(bout)["turn"] or "b", "Oops")
    return now


def knockout(host):
    """Tilts to the end: a favour spent, a reversal, a third place, a Melee in swordplay and a Virtue."""
    settings = {"melee": "swordplay", "judge": "herald", "third_place": True, "price": 5, "rules": {"points": 1}}
    night = host.tourney(name="Midsummer", starts_at="2026-06-21T19:00:00Z", **settings)
    night.enter("Sir Kay", title="the Seneschal", house="Ector", dedication="the Queen", notes="Pays late")
    for name, house in (("Dame Brangaine", "Cornwall"), ("Добрыня", "Ector"), ("武田", ""), ("D'Arcy", "Cornwall")):
        night.enter(name, house=house)
    defender = night.do("host-champion", name="The Black Knight")
    night.keys[defender["id"]] = defender["key"]
    night.favour(night.ids[0], "Lady Anne", "a blue ribbon")
    night.favour(night.ids[4], "Lord Ash", "a glove")
    host.post(f"/favours/{night.do('favours', giver='Old Tom')['id']}/refund")
    night.do("start", seeding="entry")
    night.on(night.ride_out(night.call()), "reverse", confirm=True, why="A loose girth")
    while night.facts()["phase"] == "tilt":
        night.ride_out(night.call())
    fight_out(night, night.call())
    host.post(f"/jousters/{night.facts()['champion']}/virtue", virtue="ardour")
    return night


def double_elimination(host):
    """Typed jousts, after a draw that was taken back and a knight who was then removed."""
    settings = {"game": "joust", "format": "double_elimination", "judge": "herald", "rules": {"points": 1}}
    night = host.tourney(["Sir Kay", "Ash+Oak", "=1+1", "Sir Gone"], start=True, name="Harvest", **settings)
    fight_out(night, night.call())
    night.do("undraw", confirm=True, why="Sir Gone never came")
    host.post(f"/jousters/{night.ids.pop()}/remove")
    night.do("start", seeding="entry")
    fight_out(night, night.call())
    night.rule_out()
    return night


def round_robin(host):
    """Swordplay that ends level, and is settled by lots."""
    settings = {"game": "swordplay", "format": "round_robin", "judge": "herald", "rules": {"points": 1}}
    night = host.tourney(["Sir <Bold>", "@everyone", "{{ 7 }}"], start=True, name="Twelfth Night", **settings)
    night.on(fight_out(night, night.call()), "void", confirm=True, why="The judge sneezed")
    while unfinished := night.bouts("live") + night.bouts("ready"):
        a, b = (night.ids.index(unfinished[0][side]) for side in "ab")
        night.on(unfinished[0], "result", winner=night.ids[a if (a + 1) % 3 == b else b])
    night.do("break-tie", by="lots")
    return night


def swiss(host, sealed="helm"):
    """In mid-play: a knight has withdrawn, one awaits approval, and a live tilt has one ploy sealed."""
    names = ["Sir Kay", "Sir Bors", "Dame Enid", "Sir Tor", "Sir Lamorak"]
    night = host.tourney(names, name="Lent", format="swiss", approval=True, ploy_seconds=600)
    host.using(None).post(f"/tourneys/{night.code}/join", name="Sir Unvetted", body=3, handling=3)
    night.favour(night.ids[1])
    night.do("start", seeding="entry")
    night.ride_out(night.call())
    night.on(night.bouts("ready")[0], "forfeit", loser="b", why="Lame horse")
    host.post(f"/jousters/{night.ids[3]}/withdraw")
    bout = night.call()
    night.ride(bout, "dodge", "dodge")
    night.seal(bout, "a", sealed)
    return night


def pools(host):
    """In a season, with picks, a knight's own words and a final that is the best of three."""
    season = host.post("/seasons", name="Summer")["code"]
    night = host.tourney(name="Whitsun", format="pools", pools=2, advance=1, best_of=3, season=season, about="A story")
    night.enter("Dame Enid of Devon", short_name="Enid", pronouns="she", salute="For Devon!")
    for name in ("Sir Kay", "Sir Bors", "Sir Tor"):
        night.enter(name)
    night.do("start", seeding="entry")
    wat = host.using(host.using(None).post(f"/tourneys/{night.code}/spectate", name="Wat")["key"])
    while ready := night.bouts("ready"):
        wat.post(f"/bouts/{ready[0]['id']}/pick", jouster=ready[0]["a"])
        night.ride_out(night.call())
    night.do("said", cries=[cry["id"] for cry in host.get(f"/tourneys/{night.code}/cries")["cries"][:3]], said=True)
    return night


def war(host):
    """Two against one, with equal stats and carried wounds."""
    night = host.tourney(name="The Roses", format="war", stats="equal", rules={"carry_wounds": True})
    for name, house in (("Richard", "York"), ("Edmund", "York"), ("Margaret", "Lancaster")):
        night.enter(name, house=house)
    night.do("start", seeding="entry")
    while night.bouts("ready"):
        night.ride_out(night.call())
    return night


NIGHTS = (knockout, double_elimination, round_robin, swiss, pools, war)
