import re
import struct

import icalendar
import pytest

from tests.records import nights
from tests.records.nights import browser
from tilts.files.forum_posts import length
from tilts.models.night import load
from tilts.rules.draws import FORMATS, Format


def fetched(night, path):
    status, content = night.host.using(None).raw("GET", f"/tourneys/{night.code}/{path}")
    assert status == 200
    return content


@pytest.mark.parametrize("format", Format)
def test_every_format_is_summed_up_and_drawn(host, format):
    night = host.tourney(format=format, best_of=3 if "best_of" in FORMATS[format].settings else 1)
    for number in range(8):
        night.enter(f"Sir {number} <b>" + "*#" * 25 * (number % 2), house=("York", "Lancaster")[number % 2])
    night.do("start", seeding="entry")
    night.rule_out()
    for markup in ("markdown", "bbcode"):
        recap = fetched(night, f"chronicle?format=recap&markup={markup}").decode()
        assert length(recap) <= 2000
        assert "Champion" in recap
        assert "http" not in recap
    wanted = {Format.POOLS: "Pool B", Format.WAR: "Winning house", Format.KNOCKOUT: "2–0 in the series"}
    second = "Runner-up" if load(night.code).tourney.runner_up_id else "Champion"  # several may be level for second
    page = browser().get(f"/t/{night.code}/chronicle/").text
    for told in (recap, page, fetched(night, "chronicle").decode()):
        assert wanted.get(format, second) in told
    assert struct.unpack(">II", fetched(night, "champion.png")[16:24]) == (1200, 630)
    assert fetched(night, "draw.png").startswith(b"\x89PNG")


def test_the_longest_invitation_is_one_message_and_an_event(host):
    words = {"about": "@everyone *\n" * 120, "prizes": "🏆" * 1500, "place": "Goldshire; the green"}
    night = host.tourney(starts_at="2030-06-21T21:00:00+02:00", rules={"passes": 5}, **words)
    message = fetched(night, "invitation").decode()
    assert length(message) <= 2000
    assert "<t:1908298800:F>" in message
    assert "@everyone" not in message
    (event,) = icalendar.Calendar.from_ical(fetched(night, "calendar.ics")).walk("VEVENT")
    assert (event.start.timestamp(), event["location"]) == (1908298800, words["place"])
    assert "A tilt is 5 passes" in browser().get(f"/t/{night.code}/").text
    assert words["about"].strip() in browser(host).get(f"/t/{night.code}/settings/").text


def test_a_keepsake_holds_every_replay_and_points_at_no_server(host):
    night = nights.knockout(host)
    kept = fetched(night, "keepsake").decode()
    assert len(re.findall('<template id="replay-', kept)) == len(night.bouts("done"))
    assert not re.findall(r' (?:href|src)="(?!#|data:)|@import', kept)


def test_a_caption_reads_well_however_the_dedication_was_typed(host):
    night = host.tourney()
    for number, dedication in enumerate(["I ride for no one", "For The Queen!", "My heart is the sea's"]):
        night.enter(f"Knight {number}", dedication=dedication)
    night.favour(night.ids[0], description="A blue ribbon.")
    night.do("parade", jouster=night.ids[0])
    assert "Rides for no one" in browser().get(f"/t/{night.code}/").text
    for path in ("chronicle/", "chronicle/bbcode/"):
        text = browser().get(f"/t/{night.code}/{path}").text
        assert all(caption in text for caption in ("Rides for no one", "Rides for the Queen", "“My heart is"))
        assert "ribbon." not in text
