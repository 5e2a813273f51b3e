"""A herald's night: every line reaches the clipboard once, whatever changes on the way."""

from playwright.sync_api import expect

from tests.browser.gestures import at, button, clipboard, fill, live, press, roll, unfold

SMALL = {"viewport": {"width": 400, "height": 480}}


def cries(night):
    """But for those that were undone before they could be said."""
    every = night.host.get(f"/tourneys/{night.code}/cries")["cries"]
    return [cry for cry in every if cry["said"] or not cry["undone"]]


def lines(night):
    return [line.removeprefix("/e ") for cry in cries(night) for line in cry["lines"]]


def settled(desk):
    """Until the server has every mark."""
    expect(desk.locator("#script .said:not([data-said])")).to_have_count(0)


def copy_next(desk):
    offered = desk.locator("#next-line").input_value()
    desk.keyboard.press("c")
    return offered.removeprefix("/e ")


def test_a_herald_who_is_far_behind_loses_and_repeats_nothing(screens, host):
    night = host.tourney(8, start=True, telling="full", chat="gw2", dice="table")
    for _ in range(5):
        bout = night.call()
        night.ride(bout, "helm", "dodge")
        roll(night, bout, 6, 6, 1, 6)
    bout = night.call()
    night.ride(bout)
    roll(night, bout, 1, 1)
    key = night.do("herald")["key"]
    desk = live(screens.wide(key=key))

    heard = [desk.locator("#next-line").input_value()]
    button(desk, "Copy the next line").dblclick()
    assert [clipboard(desk)] == heard
    heard += [copy_next(desk) for _ in range(4)]
    settled(desk)

    unfold(desk, "Fit the lines")
    fill(desk, chat_prefix="/e")
    press(desk, "Apply")
    expect(live(desk).locator("#script .up")).to_contain_text("/e ")
    heard += [copy_next(desk) for _ in range(4)]
    settled(desk)

    night.on(bout, "undo", why="A slip of the thumb")
    night.ride(bout)
    roll(night, bout, 1, 1)
    second = live(screens.open(at(night, "desk/small/"), key=key, **SMALL))
    while second.locator("#script .up").count() or not all(cry["said"] for cry in cries(night)):
        assert len(heard) < 200
        heard.append(copy_next(second))
        settled(second)
    assert " ".join(heard) == " ".join(lines(night))
    assert sum("A slip of the thumb" in line for line in heard) == 1
    expect(desk.locator("#script .up")).to_have_count(0)

    button(second, "Not said").last.click()
    expect(desk.locator("#script .up")).to_have_count(1)


def test_the_small_desk_stays_on_top_with_a_line_to_edit_and_the_next_action_in_view(screens, host):
    night = host.tourney(4, start=True, pace="herald", chat_prefix="/e")
    desk = live(screens.wide(key=night.do("herald")["key"]))
    with desk.context.expect_page() as opened:
        desk.get_by_role("link", name="Open a small desk").click()
    opened.value.set_viewport_size(SMALL["viewport"])
    assert desk.evaluate("documentPictureInPicture.window !== null")
    small = live(opened.value.frame_locator("iframe"))

    for name in ("Copy the next line", "Call them to the lists"):
        expect(button(small, name)).to_be_in_viewport(ratio=1)
    small.locator("#next-line").fill("/e Hear ye, " + "hear ye, " * 40)
    small.locator("#next-line").press("Enter")
    expect(small.locator("#toast")).to_contain_text("too long")
    small.locator("#next-line").fill("/e Hear ye!")
    small.locator("#next-line").press("Enter")
    assert clipboard(desk) == "/e Hear ye!"

    press(small, "Call them to the lists")
    expect(small.locator("#step")).to_contain_text("under way")
    expect(small.locator("#step").get_by_role("button")).to_have_count(0)
    night.ride(night.bouts("live")[0])
    for name in ("Copy the next line", "Reveal the ploys"):
        expect(button(small, name)).to_be_in_viewport(ratio=1)

    press(small, "Copy all")
    assert clipboard(desk) == "/e " + "\n".join(lines(night)[1:])
    expect(desk.locator("#script .up")).to_have_count(0)
