"""The scenes, with motion on. A page's timers are held still wherever a test must look in mid-scene."""

import re

from playwright.sync_api import expect

from tests.browser.gestures import MOTION, at, button, choose, engaged, held, live, middle, press, roll, seat, shows

UNHORSING = (6, 6, 1, 6)  # by Helm against Dodge: hit, wound, saddle, recovery


def caption(page):
    return page.locator("#stage .sc-caption")


def on_stage(page):
    return page.locator("#stage .sc-name")


def run_until(page, wanted):
    for _ in range(300):
        if wanted.count():
            return
        page.clock.run_for(250)
    expect(wanted).to_be_attached()


def test_the_scoreboard_waits_for_the_scene_but_a_late_joiner_does_not(screens, host):
    night = host.tourney(2, start=True)
    bout, crowd = night.call(), live(held(screens.wide(at(night), **MOTION)))
    night.ride(bout, "dodge", "dodge")
    shows(crowd, "Pass 1", "#stage")
    shows(screens.wide(at(night), **MOTION), "Pass 2 of 3", "#lists")
    crowd.clock.run_for(1500)
    expect(caption(crowd)).to_have_text("Both dodge")
    shows(crowd, "Pass 1 of 3", "#lists")
    crowd.clock.run_for(1500)
    shows(crowd, "Pass 2 of 3", "#lists")

    night.ride(bout, "dodge", "dodge")
    press(crowd, "Skip")
    shows(crowd, "Pass 3 of 3", "#lists")
    expect(button(crowd, "Skip")).to_be_hidden()


def test_a_phone_shows_the_scene_and_then_makes_room_for_the_ploys(screens, host):
    night = host.tourney(2, start=True)
    bout, phone = night.call(), live(held(seat(screens, night, 0, **MOTION)))
    choose(phone, 1, "dodge")
    shows(phone, "Dodge is sealed")
    phone.get_by_role("link", name="The rules").scroll_into_view_if_needed()
    night.seal(bout, "b", "dodge")
    expect(phone.locator("#stage")).to_be_in_viewport(ratio=0.95)
    phone.locator("#stage").tap()
    shows(phone, "Pass 2: choose")
    expect(phone.locator("#stage")).to_be_hidden()
    expect(phone.locator("[data-ploy=dodge]")).to_be_in_viewport(ratio=0.95)


def test_a_winner_who_is_called_again_at_once_still_sees_the_pass_that_won(screens, host):
    night = host.tourney(3, start=True, dice="table", auto_lists=1)
    (bout,) = night.bouts("live")
    night.ride(bout, "helm", "dodge")
    roll(night, bout, *UNHORSING[:-1])
    phone = live(held(seat(screens, night, 1, **MOTION)))
    roll(night, bout, UNHORSING[-1])
    run_until(phone, caption(phone).get_by_text("Unhorsed!"))
    press(phone, "Skip")
    shows(phone, "Knight 1", "#lists .live")


def test_the_hall_goes_to_the_list_with_news_and_does_not_fall_behind(screens, host):
    night = host.tourney(8, start=True)
    night.do("call-all")
    bouts, hall = night.bouts("live"), live(held(screens.wide(at(night, "hall/"), **MOTION)))
    night.ride(bouts[2], "dodge", "dodge")
    expect(on_stage(hall)).to_have_text(["Knight 2", "Knight 7"])
    calm = live(screens.wide(at(night)))
    for bout in bouts * 2:
        night.ride(bout, "dodge", "dodge")
    expect(calm.locator("#lists [data-pass='2']")).to_have_count(3)
    for number in (1, 3):
        shows(hall, f"Pass {number}", "#stage")
        press(hall, "Skip")
    expect(hall.locator("#lists [data-pass='2']")).to_have_count(3)
    expect(button(hall, "Skip")).to_be_hidden()


def test_a_pass_paused_for_a_re_roll_resumes_and_the_champion_has_a_finale(screens, host):
    night = host.tourney(["Sir Kay", "Sir Bors"], dice="table", reroll_seconds=600)
    night.favour(night.ids[0])
    night.do("start", seeding="entry")
    bout, crowd = night.call(), live(held(screens.wide(at(night), **MOTION)))
    night.ride(bout, "helm", "dodge")
    roll(night, bout, 1)
    run_until(crowd, crowd.get_by_text("Weighing a re-roll"))
    expect(crowd.locator("#stage .sc-rolled > *")).to_have_count(1)
    night.knight(night.ids[0]).post(f"/bouts/{bout['id']}/reroll", spend=True)
    roll(night, bout, UNHORSING[0])
    run_until(crowd, crowd.locator("#stage .sc-rolled > *").nth(1))
    roll(night, bout, *UNHORSING[1:])
    run_until(crowd, caption(crowd).get_by_text("Victory to Sir Kay"))
    run_until(crowd, caption(crowd).get_by_text("Champion"))
    expect(crowd.locator("#stage")).to_have_attribute("data-scene", "finale")


def test_a_finished_bout_is_replayed_pass_by_pass(screens, host):
    night = host.tourney(2, start=True, dice="table")
    bout = night.call()
    night.ride(bout, "dodge", "dodge")
    night.ride(bout, "helm", "dodge")
    roll(night, bout, *UNHORSING)
    page = held(screens.wide(at(night, f"bouts/{bout['id']}/"), **MOTION))
    told = page.locator("[data-pass]:visible")
    press(page, "Pass by pass")
    expect(told).to_have_count(0)
    press(page, "Next")
    expect(told).to_have_count(1)
    press(page, "Next")
    shows(page, "Pass 2", "#stage")
    page.clock.run_for(8000)
    expect(told).to_have_count(2)
    expect(caption(page)).to_have_text("Victory to Knight 1")


def test_a_replay_keeps_score_and_can_be_paused_and_stepped_back(screens, host):
    night = host.tourney(2, start=True, dice="table")
    bout = night.call()
    night.ride(bout, "dodge", "dodge")
    night.ride(bout, "helm", "dodge")
    roll(night, bout, *UNHORSING)
    night.on(bout, "reverse", step=night.bout(bout)["step"], why="A loose girth", confirm=True)
    page = held(screens.wide(at(night, f"bouts/{bout['id']}/"), **MOTION))
    score, ending = page.locator(".tally b"), [str(each) for each in night.bout(bout)["score"]]
    expect(caption(page)).to_have_text("Awarded to Knight 2")
    expect(page.locator("[data-seat=fallen]")).to_have_count(0)
    shows(page, "A loose girth", ".ruling")
    press(page, "Play it again")
    press(page, "Pause")
    page.clock.run_for(20_000)
    shows(page, "Pass 1", ".stage")
    expect(score).to_have_text(["0", "0"])
    press(page, "Play on")
    run_until(page, caption(page).get_by_text("Unhorsed!"))
    shows(page, "Pass 2", ".stage")
    expect(score).to_have_text(ending)
    press(page, "Back")
    shows(page, "After pass 1", ".stage")
    expect(score).to_have_text(["0", "0"])


def test_the_score_rises_as_the_lance_breaks(screens, host):
    night = host.tourney(2, start=True, dice="table")
    bout = night.call()
    night.ride(bout, "helm", "dodge")
    hall = live(held(screens.wide(at(night, "hall/"), **MOTION)))
    roll(night, bout, 6)
    run_until(hall, caption(hall).get_by_text("Lance broken"))
    expect(hall.locator("body")).to_have_class(re.compile("playing"))
    expect(hall.locator(".tally b")).to_have_text(["1", "0"])


def test_a_spectator_follows_a_knight_and_cheers_for_everyone_to_see(screens, host):
    night = host.tourney(4, start=True)
    night.do("call-all")
    fan, other = live(screens.phone(at(night), **MOTION)), live(screens.wide(at(night), **MOTION))
    press(fan, "Cheer Knight 1")
    expect(button(other, "Cheer Knight 1")).to_have_text(re.compile(r"Knight 1\s*1"))
    fan.locator(f"[data-follow='{night.ids[2]}']").tap()
    expect(on_stage(fan)).to_have_text(["Knight 2", "Knight 3"])
    fan.reload()
    expect(on_stage(fan)).to_have_text(["Knight 2", "Knight 3"])
    expect(button(fan, "Cheer Knight 3")).to_be_visible()
    press(fan, "Watch")
    expect(on_stage(fan)).to_have_text(["Knight 1", "Knight 4"])
    expect(fan.locator("#stage")).to_be_in_viewport()


def test_a_double_tap_on_a_switch_is_one_tap(screens, host):
    night = host.tourney(4, start=True)
    night.do("call-all")
    page = live(screens.wide(at(night)))
    for name in ("Sound", "Follow"):
        switch = button(page, name).first
        page.mouse.dblclick(*middle(switch))
        expect(switch).to_have_attribute("aria-pressed", "true")
    page.mouse.dblclick(*middle(button(page, "Watch")))
    expect(on_stage(page)).to_have_text(["Knight 2", "Knight 3"])


def test_the_hall_remembers_its_hidden_code_and_its_sound(screens, host):
    night = host.tourney(2)
    hall = screens.wide(at(night, "hall/"))
    code = hall.get_by_role("region", name="Join")
    expect(code).to_be_visible()
    expect(button(hall, "Sound")).to_have_attribute("aria-pressed", "false")
    press(hall, "Hide the code")
    press(hall, "Sound")
    hall.reload()
    expect(code).to_be_hidden()
    expect(button(hall, "Sound")).to_have_attribute("aria-pressed", "true")


def test_the_overlay_plays_a_point_of_the_typed_joust(screens, host):
    night, bout = engaged(host)
    overlay = live(held(screens.wide(at(night, "overlay/?sound"), **MOTION)))
    for side, line in (("a", "ADVANCE"), ("a", "SWEEP"), ("b", "advance")):
        night.say(bout, side, line)
    run_until(overlay, overlay.locator("#stage").get_by_text("1 – 0"))
    expect(caption(overlay)).to_have_text(overlay.locator("[data-point]").text_content())


def test_a_screen_reader_hears_each_pass_once(screens, host):
    night = host.tourney(2, start=True, dice="table")
    bout, crowd = night.call(), live(screens.wide(at(night)))
    stories = []
    for number, faces in enumerate(((1,), (6, 6, 1, 1)), 1):
        night.ride(bout, "helm", "dodge")
        for count, face in enumerate(faces):
            expect(crowd.locator(f"[data-pass='{number}'] [data-die]")).to_have_count(count)
            roll(night, bout, face)
        stories.append(crowd.locator(f"[data-pass='{number}'][data-complete] .story").text_content())
    night.on(bout, "undo", step=night.bout(bout)["step"])
    expect(crowd.locator("[data-pass='1']")).to_be_visible()
    assert " ".join(crowd.locator("#crier p").all_text_contents()).split() == " ".join(stories).split()


def test_the_crowds_page_weighs_under_seventy_kilobytes(screens, host):
    night = host.tourney(32, start=True)
    night.do("call-all")
    for bout in night.bouts("live"):
        night.ride(bout)
    crowd = live(screens.phone(at(night), **MOTION))
    sizes = crowd.evaluate("performance.getEntries().flatMap((entry) => entry.transferSize ?? [])")
    assert len(sizes) > 1
    assert sum(sizes) < 70_000
