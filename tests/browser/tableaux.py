"""Tourneys in every state worth seeing, set up through the API of a real server.

A tableau is a generator. It moves its tourneys on between one `Sight` and the next, so look at each as it comes.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from tests.browser.gestures import roll
from tests.guild import Evening
from tilts.rules.swordplay import OPENING

PHONE, WIDE = {"width": 360, "height": 640}, {"width": 1280, "height": 720}
GIVEN = (
    "Dame Britomart", "Sir Gawain", "Bradamante", "Sir Palamedes", "Sir Kay", "Dame Marfisa", "Sir Bedivere",
    "Clorinda", "Sir Percival", "Dame Ragnelle", "Sir Lamorak", "Silence", "Sir Dinadan", "Sir Tristram",
    "Dame Lyonesse", "Sir Bors",
)  # fmt: skip
KNIGHTS = tuple(name + place for place, name in product(("", " of Orkney", " the Younger", " of Lyonne"), GIVEN))
HOUSES = ("House Pendragon", "The Silver Hand", "Order of the Rose", "Lothian")
LONGEST = "W" * 60
# The first and the eighth seeds meet, so the two longest names share a card.
AWKWARD = (LONGEST, "D'Arcy", "Ash+Oak", "Добрыня", "武田", "Sir <Bold>", "=1+1", "M" * 60, "@everyone", "{{ 7 }}")


class Sight(NamedTuple):
    template: str
    state: str
    path: str
    keys: dict = {}  # by cookie; the host's pages need none, since `visit` is given the host's session
    then: Callable | None = None  # what is done on the page before it is looked at

    @property
    def name(self):
        return f"{self.template.removesuffix('.html').replace('/', '-')}-{self.state}"

    @property
    def hosted(self):
        return self.template.startswith(("host/", "run/", "records/")) or self.state == "amending"


def visit(page, base, session, sight):
    """`session` is the cookies of a browser in which the host has logged in."""
    page.context.clear_cookies()
    keys = [{"name": name, "value": key, "url": base} for name, key in sight.keys.items()]
    page.context.add_cookies(keys or (session if sight.hosted else []))
    page.goto(base + sight.path)
    if page.locator("#connection").count():
        page.locator("#connection[data-state=live]").wait_for(state="attached")
    if sight.then:
        sight.then(page)


def worded(names, usual):
    """Knights with awkward names get the longest of every other text too."""
    return LONGEST if names is AWKWARD else usual


def muster(host, names, *, start=True, **settings):
    """`names` is a number of knights, or their names."""
    night = host.tourney(name=worded(names, "The Midsummer Tourney"), **settings)
    for number, name in enumerate(KNIGHTS[:names] if isinstance(names, int) else names):
        night.enter(
            name,
            body=3 + number % 3,
            handling=5 - number % 4,
            title=worded(names, "the Bold")[:40] * (number % 3 == 0),
            house=worded(names, HOUSES[number % 4]),
            dedication=worded(names, "the Queen of May"),
        )
    if start:
        night.do("start", seeding="entry")
    return night


def at(night, template, state, path="", then=None, **keys):
    return Sight(template, state, f"/t/{night.code}/{path}", keys, then)


def seat(night, state, jouster, then=None):
    return at(night, "ride/ride.html", state, "ride/", then, jouster=night.keys[jouster])


def watched(night, state, *layouts):
    paths = {"crowd": "", "hall": "hall/", "overlay": "overlay/", "dashboard": "host/", "desk": "desk/"}
    for layout in layouts or paths:
        yield at(night, f"{'run' if layout in ('dashboard', 'desk') else 'crowd'}/{layout}.html", state, paths[layout])


def rule(night, count):
    for _ in range(count):
        bout = night.bouts("ready")[0]
        night.on(bout, "result", winner=bout["ab"[bout["number"] % 3 == 0]], why="Agreed between them")


def filling(button, **fields):
    def fill(page):
        for name, value in fields.items():
            page.fill(f"[name={name}]", value)
        with page.expect_response(lambda response: response.request.method == "POST"):
            page.get_by_role("button", name=button, exact=True).click()
        page.wait_for_selector("main table, .complaint:not(:empty)")

    return fill


def unfolding(page):
    for details in page.locator("details:not([hidden])").all():
        details.evaluate("details => details.open = true")


def opening_a_phrase(page):
    page.goto(page.locator("a[href*='phrase=']").first.evaluate("link => link.href"))


def riding_again_too_late(war):
    def ride_again(page):
        war.do("signups", open=False)
        page.get_by_role("radio").first.check()
        page.get_by_role("button", name="Ride again").click()
        page.wait_for_url("**/ride-again/")

    return ride_again


def front_door(host):
    host.tourney(name="The Midsummer Tourney", listed=True, starts_at="2027-06-24T19:00:00Z")
    yield Sight("site/home.html", "listed", "/")
    yield Sight("site/login.html", "refused", "/login/", then=filling("Log in", name="Nobody", password="wrong"))
    yield Sight("site/rules.html", "whole", "/rules/")
    yield Sight("site/refused.html", "missing", "/k/nonsense/")
    yield Sight("site/account_link.html", "invited", host.post("/invitations")["link"])
    yield Sight("host/tourneys.html", "some", "/host/")
    yield Sight("host/new.html", "unfolded", "/host/new/", then=unfolding)
    yield Sight("host/friendly.html", "blank", "/host/friendly/")
    yield Sight("host/site.html", "invited", "/host/site/")
    yield Sight("host/account.html", "invited", "/host/account/")
    yield Sight("host/phrasebook.html", "usual", "/host/phrasebook/")
    yield Sight("host/phrase.html", "usual", "/host/phrasebook/", then=opening_a_phrase)
    yield Sight("records/import.html", "blank", "/host/import/")


def pageant(host, names=3):
    night = muster(host, 0, start=False, melee="swordplay", price=50, check_in=True)
    yield from watched(night, "empty", "dashboard", "hall")
    yield at(night, "ride/join.html", "blank", "join/", unfolding)
    night = muster(host, names, start=False, melee="swordplay", price=50, approval=True)
    first, second = night.ids[:2]
    night.host.using(None).post(f"/tourneys/{night.code}/join", name="The Green Knight", body=19, handling=3)
    night.host.using(None).post(f"/tourneys/{night.code}/ask", giver="Elaine")
    night.favour(first, worded(names, "Lady Isolde"), worded(names, "a green silk ribbon"))
    token = night.do("favours", giver="Lord Pellam")
    yield from watched(night, "gathering", "dashboard", "crowd")
    yield Sight("site/place_link.html", "seat", f"/k/{night.keys[first]}/")
    yield at(night, "ride/ask.html", "blank", "favour/")
    yield at(night, "ride/favour.html", "sold", "favour/", giver=token["key"])
    yield at(night, "run/token.html", "sold", f"tokens/{token['id']}/", unfolding)
    host.using(token["key"]).post(f"/favours/{token['id']}/offer", description="a glove", jouster=second)
    yield seat(night, "offered", second)
    yield at(night, "ride/profile.html", "own", "profile/", jouster=night.keys[first])
    yield at(night, "ride/discord.html", "unasked", "ping/", jouster=night.keys[first])
    yield at(night, "ride/practice.html", "choosing", "practice/")
    for page in ("ledger", "seeding", "cards", "staff", "settings", "champion", "discord"):
        yield at(night, f"run/{page}.html", "pageant", f"{page}/")
    yield at(night, "run/knight.html", "pageant", f"knights/{first}/")
    table = f"Name | Body | Handling | Save\nSir Ector | 4 | 3 | 4+\n{LONGEST} | lots | 2 | 4\nsir ector | 3 | 3 | 4"
    yield at(night, "run/roster.html", "faulty", "roster/", filling("Preview", text=table))
    log = "Judge: JOUST\nKay: ADVANCE\nBors: ADVANCE\nKay: SWEEP\nBors: LUNGE"
    yield at(night, "run/judge.html", "judged", "judge/", filling("Judge it", log=log, a="Kay", b="Bors"))
    night.do("signups", open=False)
    night.do("parade", jouster=first)
    yield from watched(night, "parade", "crowd", "hall", "overlay", "desk")


def tilt(host, names=16):
    night = muster(host, names, start=False, dice="table", reroll_seconds=600, ploy_seconds=900, melee="swordplay")
    night.favour(night.ids[0], worded(names, "Lady Isolde"), worded(names, "a green silk ribbon"))
    night.do("start", seeding="entry")
    bout = next(each for each in night.bouts() if night.ids[0] in (each["a"], each["b"]))
    while bout["state"] != "ready":
        rule(night, 1)
        bout = night.bout(bout)
    yield seat(night, "next", bout["a"])
    yield from watched(night, "drawn", "crowd", "hall")
    bout = night.call(bout)
    yield seat(night, "called", bout["a"])
    night.ride(bout, "shield", "helm")
    roll(night, bout, 1)
    yield seat(night, "reroll", bout["a"])
    night.knight(bout["a"]).post(f"/bouts/{bout['id']}/reroll", spend=True)
    roll(night, bout, 6, 6, 5, 6, 6)
    yield at(night, "run/desk.html", "dice", "desk/", herald=night.do("herald")["key"])
    roll(night, bout, 2, 1)
    night.seal(bout, "b", "crest")
    for other in night.bouts("ready")[:2]:
        night.call(other)
    yield seat(night, "sealed", bout["b"])
    yield from watched(night, "tilting")
    yield at(night, "run/small_desk.html", "tilting", "desk/small/")
    riding = {each[side] for each in night.bouts("live") for side in "ab"}
    yield seat(night, "watching", next(knight for knight in night.ids if knight not in riding))
    yield at(night, "crowd/bout.html", "amending", f"bouts/{bout['id']}/")
    night.seal(bout, "a", "shield")
    roll(night, bout, 6, 6, 1, 6)
    yield seat(night, "beaten", bout["b"])
    yield at(night, "crowd/bout.html", "replay", f"bouts/{bout['id']}/")
    for live in night.bouts("live"):
        night.on(live, "result", winner=live["a"])
    night.rule_out()
    night.do("host-champion", name="The Green Knight")
    yield seat(night, "warming-up", night.ids[0])
    yield at(night, "ride/grudge.html", "choosing", "grudge/", jouster=night.keys[bout["b"]])
    rival = night.knight(bout["b"]).get(f"/tourneys/{night.code}/grudges")["rivals"][0]
    night.knight(bout["b"]).post(f"/jousters/{bout['b']}/challenge", rival=rival)
    yield seat(night, "challenged", rival)
    yield from watched(night, "melee", "crowd", "hall")
    melee = night.call()
    yield from watched(night, "melee-called", "hall")
    night.on(melee, "result", winner=night.ids[0])
    yield from watched(night, "honours", "crowd", "hall", "overlay", "dashboard")
    yield seat(night, "champion", night.ids[0])
    yield at(night, "records/chronicle.html", "whole", "chronicle/")
    yield at(night, "records/forum_post.html", "markdown", "chronicle/markdown/")
    yield Sight("records/honour.html", "crowned", "/host/honour/")


def friendly(host, game, names, **settings):
    made = host.post("/friendlies", game=game, judge="herald", a={"name": names[0]}, b={"name": names[1]}, **settings)
    keys = {each["id"]: each["key"] for each in made["jousters"]}
    night = Evening(host, made["code"], list(keys), keys)
    return night, night.bout({"id": made["bout"]})


def engage(night, bout, *ceremony):
    for side, word in product("ab", (*ceremony, "READY")):
        night.say(bout, side, word)
    night.on(bout, "engage", exchange=night.bout(bout)["exchange"])


def typed_games(host, names=GIVEN):
    for tapping, how in ((False, "typed"), (True, "tapped")):
        night, bout = friendly(host, "joust", names, tapping=tapping)
        if not tapping:
            yield seat(night, "saluting", bout["a"])
            yield from watched(night, "friendly", "dashboard", "crowd")
        engage(night, bout, *["SALUTE"] * 3)
        for side, word in zip("ababa", ("ADVANCE", "RETREAT", "SWEEP", "PARRY", "LUNGE"), strict=True):
            night.say(bout, side, word)
        yield seat(night, f"joust-{how}", bout["b"])

        night, bout = friendly(host, "swordplay", names, tapping=tapping)
        engage(night, bout)
        for line in (*(line for line in OPENING for _ in "ab"), "LUNGES Upper Body", "Parries Lunge, Sweeps Low"):
            night.say(bout, night.bout(bout)["turn"], line)
        night.on(bout, "pause")
        yield seat(night, f"swordplay-{how}", bout[night.bout(bout)["turn"]])
    yield from watched(night, "swordplay", "hall", "desk")
    practice = host.using(None).post(f"/tourneys/{night.code}/practice", game="tilt")
    yield Sight("ride/ride.html", "practice", f"/t/{practice['code']}/ride/", {"jouster": practice["key"]})


def tie(host):
    night = muster(host, 3, format="round_robin")
    for bout in night.bouts():
        a, b = (night.ids.index(bout[side]) for side in "ab")
        night.on(bout, "result", winner=bout["a" if (b - a) % 3 == 1 else "b"])
    yield from watched(night, "tie", "crowd", "hall", "dashboard")


def contests(host, names=GIVEN[:6]):
    night = host.tourney(format="war")
    for number, name in enumerate(names):
        night.enter(name, house=worded(names, "House Pendragon") if number % 2 else "Lothian")
    night.do("start", seeding="entry")
    rule(night, 1)
    night.call()
    yield from watched(night, "war", "crowd", "hall", "overlay")
    night = muster(host, names, format="pools")
    rule(night, 1)
    night.do("call-all")
    yield from watched(night, "pools", "crowd", "hall")


def two_months(host, names=GIVEN[:4]):
    season = host.post("/seasons", name=worded(names, "The Winter Season"))["code"]
    night = muster(host, names, season=season, best_of=3)
    wat = host.using(host.using(None).post(f"/tourneys/{night.code}/spectate", name=worded(names, "Wat"))["key"])
    bout = night.bouts("ready")[0]
    wat.post(f"/bouts/{bout['id']}/pick", jouster=bout["a"])
    night.ride_out(night.call(bout))
    night.rule_out()
    knight = night.facts()["jousters"][0]["knight"]
    yield at(night, "crowd/picks.html", "scored", "picks/", unfolding, spectator=wat.key)
    yield Sight("site/picker_link.html", "named", f"/k/{wat.key}/")
    yield at(night, "records/recap.html", "whole", "recap/")
    war = host.tourney(format="war", first_house=worded(names, "York"), second_house="Lancaster", season=season)
    yield at(war, "run/pick.html", "war", "pick/")
    war.do("jousters", knight=knight, house="Lancaster")
    war.enter("Margaret", house=worded(names, "York"))
    yield Sight("site/knight_link.html", "entered", host.post(f"/knights/{knight}/link")["link"])
    yield at(war, "ride/again.html", "refused", "join/", riding_again_too_late(war), knights=night.keys[night.ids[1]])
    yield at(war, "ride/thats_me.html", "knight", "thats-me/?place=knight")
    war.do("start", seeding="entry")
    war.ids = [each["id"] for each in war.facts()["jousters"]]
    war.rule_out()
    yield Sight("records/season.html", "two-nights", f"/s/{season}/", then=unfolding)
    yield Sight("records/career.html", "two-nights", f"/s/{season}/careers/{knight}/")
    yield Sight("host/seasons.html", "some", "/host/seasons/")
    yield Sight("host/roll.html", "some", "/host/knights/")
    yield Sight("host/roll_knight.html", "unfolded", f"/host/knights/{knight}/", then=unfolding)


def crowded(host, format, names=64):
    night = muster(host, names, start=False, format=format)
    if format == "knockout":
        yield from watched(night, "crowded-pageant", "hall", "dashboard")
    night.do("start", seeding="entry")
    rule(night, 0 if format == "knockout" else len(night.ids) * 3 // 4)
    night.do("call-all")
    for bout in night.bouts("live")[:4]:
        night.ride(bout)
    yield from watched(night, f"crowded-{format}", "crowd", "hall", *["desk", "dashboard"] * (format == "knockout"))
