"""Mending a roster in its preview."""

from playwright.sync_api import expect

from tests.browser.gestures import agree, at, fill, press, shows

THREAD = """Player | Alias | Body | Handling | Save
Al | Sir Kay | 4 | 3 | 4+
Good luck, all
Bo | Sir Bors | lots | 2 |
I would like to enter Dame Enid, body 5, handling 4
"""


def knights(night):
    return [(each["name"], each["body"], each["handling"]) for each in night.facts()["jousters"]]


def test_columns_lines_and_cells_are_mended_in_place_and_a_double_tap_saves_once(screens, host):
    night = host.tourney()
    page = screens.phone(at(night, "roster/"), host=True)
    fill(page, text=THREAD)
    shows(page, "Good luck, all", "#chatter")
    page.locator("#columns").get_by_label("Alias").select_option("name")
    expect(page.get_by_label("Name, row 2")).to_have_value("Sir Kay")
    press(page, "Take in row 5")
    page.get_by_label("Name, row 5").fill("Dame Enid")
    page.get_by_label("Body, row 4").fill("6")
    shows(page, "Enter these 3 knights", "#verdict")
    expect(page.get_by_label("Body, row 4")).to_be_focused()
    page.locator("#save").dblclick()
    shows(page, "Dame Enid", "#registry")
    assert knights(night) == [("Sir Kay", 4, 3), ("Sir Bors", 6, 2), ("Dame Enid", 5, 4)]


def test_a_full_file_asks_before_it_replaces_text_and_can_be_mended_on_disk_or_in_place(screens, host, tmp_path):
    night = host.tourney(cap=256)
    page = screens.wide(at(night, "roster/"), host=True)
    file = tmp_path / "roll.csv"
    file.write_text("Name,Body,Handling\nKay,lots,3")
    fill(page, text="Sir Bors | 4 | 4")
    page.locator("[name=file]").set_input_files(file)
    agree(page)
    expect(page.get_by_label("Body, row 2")).to_have_value("lots")

    file.write_text("Name,Body,Handling\nKay,40,3\n" + "".join(f"Knight {number},4,3\n" for number in range(511)))
    press(page, "Preview")
    page.locator("[name=file]").set_input_files(file)
    shows(page, "512 knights", "#entries h2")
    press(page.locator("#verdict"), "Show me")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("5")
    page.locator("#save").click()
    page.wait_for_url("**/host/")
    assert (len(knights(night)), knights(night)[0]) == (512, ("Kay", 5, 3))
