import pytest
from django.utils import timezone

from tests.commands.lists import beats, herald, refused, upon
from tests.guild import Evening
from tilts.commands import hosts
from tilts.models import Favour, Invitation, Jouster, LogEntry
from tilts.refusals import Illegal, Invalid, Missing

PASSWORD = "a long and winding road"


def make_cohost(night, api):
    hosts.accept_invitation(hosts.open_invitation(night.do("invite")["id"]), api.user)
    return Evening(api, night.code, night.ids, night.keys)


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"rules": {"passses": 3}}, "There is no rule called 'passses'."),
        ({"rules": {"passes": 10}}, "Passes must be a whole number from 1 to 9."),
        ({"rules": {"naturals": "maybe"}}, "Naturals must be true or false."),
        ({"rules": {"lance_breaks_on": "miss"}}, "Lance breaks on"),
        ({"format": "ladder"}, "Format"),
        ({"game": "chess"}, "Game"),
        ({"melee": "brawl"}, "Melee"),
        ({"name": "Mid\tsummer"}, "control characters"),
        ({"currency": "\ufb2c" * 40}, "Currency can have at most 40 characters."),
        ({"chat_prefix": "\ufb2c" * 12}, "Chat prefix can have at most 12 characters."),
        ({"starts_at": "2027-03-20T20:00"}, "timezone"),
    ],
)
def test_a_bad_setting_is_refused_when_making_or_changing_a_tourney(host, fields, why):
    night = host.tourney()
    before = night.facts()
    with refused(422, why):
        host.tourney(**fields)
    with refused(422, why):
        night.do("settings", **fields)
    assert (night.facts(), len(host.get("/tourneys")["tourneys"])) == (before, 1)


def test_saving_a_title_leaves_the_round_in_progress_untouched(host):
    night = host.tourney(4, start=True, rules={"naturals": True})
    beats(night, 1, 4)
    beats(night, 2, 3)
    night.seal(final := night.call(), "a", "helm")
    facts, bout = night.facts(), night.bout(final)
    night.do("settings", name="Michaelmas")
    assert (night.facts(), night.bout(final)) == (facts | {"name": "Michaelmas"}, bout)


@pytest.mark.parametrize("change", [{"game": "joust"}, {"format": "swiss"}, {"rounds": 2}])
def test_the_draw_fixes_the_game_and_the_format(host, change):
    with refused(409, "cannot change after the draw"):
        host.tourney(2, start=True).do("settings", **change)


def test_a_host_copies_only_their_own_tourneys_settings(host, make_host):
    past = host.tourney(2, price=50, rules={"passes": 5})
    copy = host.tourney(copy_of=past.code.lower(), rules={"naturals": True}).facts()
    assert (copy["settings"]["price"], copy["rules"]["passes"], copy["rules"]["naturals"]) == (50, 5, True)
    assert copy["jousters"] == []
    with refused(403):
        make_host("Elaine").tourney(copy_of=past.code)


def test_deleting_needs_confirming_and_leaves_nothing(host):
    night = host.tourney(2, start=True)
    night.favour(night.ids[0])
    night.rule_out()
    with refused(422, "must be confirmed"):
        night.do("delete")
    night.do("delete", confirm=True)
    with refused(404):
        night.facts()
    assert [kind.objects.count() for kind in (Jouster, Favour, LogEntry)] == [0, 0, 0]


def test_a_cohost_runs_the_tourney_until_dismissed(host, make_host):
    night = host.tourney(2)
    shared = make_cohost(night, make_host("Elaine"))
    shared.do("settings", name="Michaelmas")
    with refused(403, "the host who made the tourney"):
        shared.do("delete", confirm=True)
    (cohost,) = host.get(f"/tourneys/{night.code}/registry")["cohosts"]
    night.do("dismiss", cohost=cohost["id"])
    with refused(403):
        shared.do("start")


def test_a_cohosts_edit_does_not_forget_that_the_host_rides(host, make_host):
    night = host.tourney(2, start=True)
    upon(night, 1, "edit", staff="me")
    upon(make_cohost(night, make_host("Elaine")), 1, "edit", title="Bold", staff=None)
    bout = night.call()
    with refused(409, "You are riding in this tilt"):
        night.on(bout, "whisper", jouster=bout["b"], pass_=1, ploy="helm")
    upon(night, 1, "edit", staff=None)
    night.on(bout, "whisper", jouster=bout["b"], pass_=1, ploy="helm")


def test_the_heralds_link_can_be_revoked(host):
    night = host.tourney(2, start=True)
    old, fresh = herald(night), host.using(night.do("relink-herald")["key"])
    with refused(401, "has been replaced"):
        old.post(f"/tourneys/{night.code}/call-all")
    fresh.post(f"/tourneys/{night.code}/chat", chat="discord")
    assert night.facts()["settings"]["chat"] == "discord"


def test_an_invitation_makes_one_host_and_survives_a_taken_name(host):
    invitation = hosts.open_invitation(host.post("/invitations")["id"])
    with pytest.raises(Illegal, match="already a host called"):
        hosts.accept_invitation(invitation, None, "MORGAN", PASSWORD)
    with pytest.raises(Invalid, match="too short"):
        hosts.accept_invitation(invitation, None, "Elaine", "short")
    hosts.accept_invitation(invitation, None, "Elaine", PASSWORD)
    with pytest.raises(Missing, match="has been used"):
        hosts.accept_invitation(invitation, None, "Nimue", PASSWORD)
    assert hosts.names() == ["Elaine", "Morgan"]


def test_an_invitation_can_be_cancelled_and_expires(host):
    cancelled, expired = (host.post("/invitations")["id"] for _ in range(2))
    host.send("DELETE", f"/invitations/{cancelled}")
    Invitation.objects.update(expires_at=timezone.now())
    for invitation in (cancelled, expired):
        with pytest.raises(Missing):
            hosts.open_invitation(invitation)


def test_only_the_first_to_claim_the_site_has_it(db):
    hosts.claim_site("Morgan", PASSWORD)
    with pytest.raises(Illegal, match="already has its first host"):
        hosts.claim_site("Elaine", PASSWORD)


def test_a_hosts_name_is_measured_as_it_is_stored(db):
    with pytest.raises(Invalid, match="at most 60 characters"):
        hosts.add_host("\ufdfa" * 10)


def test_a_key_works_until_its_own_host_revokes_it(host, make_host):
    key = host.post("/keys", label="Overlay")
    with refused(404, "no such key"):
        make_host("Elaine").send("DELETE", f"/keys/{key['id']}")
    assert host.using(key["key"]).get("/tourneys") == {"tourneys": []}
    host.send("DELETE", f"/keys/{key['id']}")
    with refused(401, "not known here"):
        host.using(key["key"]).get("/tourneys")
