import pytest

from tests.commands.lists import beats, entry, herald, log, notices, pairs, refused, upon


def join(night, name, **fields):
    joined = night.host.using(None).post(f"/tourneys/{night.code}/join", name=name, body=4, handling=4, **fields)
    night.ids.append(joined["id"])
    night.keys[joined["id"]] = joined["key"]
    return joined["status"]


def statuses(night):
    return [each["status"] for each in night.host.get(f"/tourneys/{night.code}/registry")["jousters"]]


def squires(count):
    return [{"name": f"Squire {number}", "body": 4, "handling": 4} for number in range(count)]


def test_a_sign_up_is_hidden_and_undrawn_until_it_is_approved(host):
    night = host.tourney(1, approval=True)
    assert [join(night, "Kay"), join(night, "Tor")] == ["pending", "pending"]
    assert [each["name"] for each in night.facts()["jousters"]] == ["Knight 1"]
    upon(night, 2, "approve")
    night.do("start", seeding="entry")
    upon(night, 3, "edit", name="Rude")
    assert (pairs(night), notices(night)) == ([(1, 2)], [])
    night.do("approve-all")
    assert statuses(night) == ["entered", "entered", "reserve"]


def test_approval_is_the_default_under_a_public_address(host, settings):
    settings.PUBLIC_URL = "https://lists.example"
    assert join(host.tourney(), "Kay") == "pending"


def test_closed_sign_ups_refuse_strangers_but_not_the_host(host):
    night = host.tourney()
    night.do("signups", open=False)
    with refused(409, "Sign-ups are closed"):
        join(night, "Kay")
    night.enter("Kay")
    assert statuses(night) == ["entered"]


def test_a_free_place_goes_to_the_reserve_who_has_waited_longest(host):
    night = host.tourney(5, cap=2)
    upon(night, 1, "withdraw")
    assert statuses(night) == ["withdrawn", "entered", "entered", "reserve", "reserve"]
    upon(night, 2, "remove")
    assert statuses(night) == ["withdrawn", "entered", "entered", "reserve"]
    night.do("settings", cap=None)
    assert statuses(night) == ["withdrawn", "entered", "entered", "entered"]


def test_those_who_do_not_check_in_give_their_places_to_reserves_who_do(host):
    night = host.tourney(3, cap=2, check_in=True)
    night.knight(night.ids[1]).post(f"/jousters/{night.ids[1]}/check-in")
    with refused(409, "at least two knights who have checked in"):
        night.do("start")
    herald(night).post(f"/jousters/{night.ids[2]}/check-in")
    night.do("start", seeding="entry")
    assert (pairs(night), statuses(night)) == ([(2, 3)], ["reserve", "entered", "entered"])


def test_after_the_draw_an_entry_must_be_marked_late_and_nobody_drawn_can_be_removed(host):
    night = host.tourney(2, start=True)
    with refused(409, "The draw has been made"):
        night.enter("Kay")
    with refused(409, "Knight 1 is in the draw"):
        upon(night, 1, "remove")
    night.enter("Kay", late=True)
    assert statuses(night) == ["entered", "entered", "reserve"]


@pytest.mark.parametrize("lookalike", ["sir kay ", "SIR  KAY", "Sir K\u200bay", "Ｓir Kay"])
def test_a_taken_name_is_refused_however_it_is_spelt(host, lookalike):
    night = host.tourney(["Sir Kay"])
    with refused(409, "is taken"):
        night.do("entries", entries=[*squires(2), {"name": lookalike, "body": 4, "handling": 4}])
    assert statuses(night) == ["entered"]


def test_true_namesakes_are_told_apart_by_their_houses(host):
    night = host.tourney()
    night.enter("D'Arcy", house="Orkney")
    night.enter("D’Arcy", house="Wales")
    night.do("start", seeding="entry")
    upon(night, 2, "withdraw")
    assert notices(night) == ["D’Arcy (Wales) withdrew."]


def test_any_printable_name_stays_itself(host):
    names = ["D'Arcy", "Ash+Oak", "Добрыня", "武田", "Sir <Bold>", "=1+1", "@everyone", "{{ 7 }}", "W" * 60]
    assert [each["name"] for each in host.tourney(names).facts()["jousters"]] == names


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"name": " "}, "Name is needed."),
        ({"name": "W" * 61}, "Name can have at most 60 characters."),
        ({"name": "\ufb2c" * 60}, "Name can have at most 60 characters."),
        ({"name": "Kay\n"}, "control characters"),
        ({"name": "K\x00y"}, "control characters"),
        ({"body": 0}, "Body must be a whole number from 1 to 20."),
        ({"body": True}, "Body must be a whole number from 1 to 20."),
        ({"handling": 21}, "Handling must be a whole number from 1 to 20."),
        ({"handling": None}, "Handling is needed"),
        ({"armour_save": 1}, "Armour save must be a whole number from 2 to 6."),
        ({"virtue": "sloth"}, "Virtue"),
        ({"arms": "plaid"}, ""),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(host, fields, why):
    night = host.tourney()
    with refused(422, why):
        night.enter(**{"name": "Kay", **fields})
    assert statuses(night) == []


@pytest.mark.parametrize("privilege", [{"armour_save": 6}, {"virtue": "ardour"}])
def test_only_the_host_gives_a_save_or_a_virtue(host, privilege):
    with refused(422, "There is no field called"):
        join(host.tourney(), "Kay", **privilege)


def test_a_typed_tourney_asks_for_no_stats_but_the_tilt_does(host):
    night = host.tourney(game="joust")
    night.do("entries", entries=[{"name": "Kay"}, {"name": "Tor"}])
    night.do("settings", game="tilt")
    with refused(409, "these have none: Kay, Tor."):
        night.do("start")


def test_a_field_holds_256_and_no_more(host):
    night = host.tourney()
    night.do("entries", entries=squires(256))
    with refused(409, "at most 256 knights"):
        night.enter("Kay")
    night.do("start")
    assert (len(night.bouts()), len(night.bouts("ready"))) == (255, 128)


def test_the_registry_holds_512_with_its_reserves(host):
    night = host.tourney(cap=8)
    night.do("entries", entries=squires(512))
    with refused(409, "at most 512 entries"):
        night.enter("Kay")


def test_a_knight_changes_their_own_entry_until_the_draw_and_then_only_their_arms(host):
    night = host.tourney(2)
    knight, path = night.knight(night.ids[0]), f"/jousters/{night.ids[0]}/profile"
    knight.post(path, body=5, dedication="For the Queen")
    night.do("start")
    with refused(409, "Only your arms and pronouns can be changed now"):
        knight.post(path, body=6)
    knight.post(path, body=5, arms=entry(night, 2)["arms"])
    assert (entry(night, 1)["body"], entry(night, 1)["arms"]) == (5, entry(night, 2)["arms"])


def test_renaming_takes_the_old_name_out_of_every_notice_and_log(host):
    night = host.tourney(["Rude", "Sir Rude", "Tor", "Kay"], start=True)
    beats(night, 2, 3)
    night.ride(bout := night.call(), "dodge", "dodge")
    night.knight(night.ids[0]).post(f"/jousters/{night.ids[0]}/leave")
    upon(night, 1, "edit", name=r"Entrant \1")
    assert [(notice["text"], notice["by"]) for notice in night.facts()["notices"]] == [
        ("Sir Rude v Tor (Semi-final) was awarded to Sir Rude.", "Morgan"),
        (r"Entrant \1 withdrew.", "the knight"),
        (r"An entry was renamed Entrant \1.", "Morgan"),
    ]
    assert "Rude" not in str(log(night, bout))


def test_removing_an_entry_takes_its_name_out_of_the_notices(host):
    night = host.tourney(["Rude"])
    upon(night, 1, "disqualify")
    upon(night, 1, "remove")
    assert notices(night) == ["A knight was disqualified."]


def test_a_fresh_link_stops_the_old_one_and_keeps_the_seat(host):
    night = host.tourney(2, start=True)
    night.seal(bout := night.call(), "a", "helm")
    assert upon(night, 1, "link")["key"] == night.keys[bout["a"]]
    fresh = upon(night, 1, "relink")["key"]
    with refused(401, "has been replaced"):
        night.seal(bout, "a", "dodge")
    assert host.using(fresh).get(f"/bouts/{bout['id']}")["my_ploy"] == "helm"


def test_the_herald_presents_knights_until_the_draw(host):
    night = host.tourney(4, cap=3)
    desk, path = herald(night), f"/tourneys/{night.code}/parade"
    with refused(409, "not in the field"):
        desk.post(path, jouster=night.ids[3])
    desk.post(path, jouster=night.ids[2])
    assert night.facts()["presenting"] == night.ids[2]
    upon(night, 3, "withdraw")
    assert night.facts()["presenting"] is None
    desk.post(path, jouster=night.ids[0])
    night.do("start")
    assert night.facts()["presenting"] is None
    with refused(409, "The Pageant is over."):
        desk.post(path, jouster=night.ids[0])
