"""A second night, with a phone that rode last month, a new phone, and a stranger who has the champion's name."""

from playwright.sync_api import expect

from tests.browser.gestures import at, fill, follow, live, press, shows, unfold
from tests.guild import Evening


def sign_up(phone, name, house=""):
    fill(phone, name=name, body=5, handling=3)
    if house:
        unfold(phone, "Title, house")
        fill(phone, house=house)
    phone.get_by_role("button", name="Enter", exact=True).click()
    phone.wait_for_url("**/ride/")


def test_two_months(screens, host):
    january = host.tourney(name="Plough Monday")
    isolde = screens.phone(at(january, "join/"))
    sign_up(isolde, "Isolde of Ireland")
    for name in ("Dinadan", "Sagramore"):
        january.enter(name)
    then = january.facts()["jousters"]
    january.ids = [each["id"] for each in then]
    january.do("start", seeding="entry")
    january.rule_out()

    desk = screens.wide("/host/", host=True)
    follow(desk.get_by_role("listitem").filter(has_text="Plough Monday"), "Start another like this")
    fill(desk, name="Candlemas")
    press(desk, "Create the tourney")
    desk.wait_for_url("**/t/*/host/")
    february = Evening(host, desk.url.split("/")[-3])

    isolde.goto(at(february))
    press(isolde, "Ride again as Isolde of Ireland")
    isolde.wait_for_url("**/ride/")
    host.post(f"/jousters/{january.ids[0]}/virtue", virtue="ardour")  # chosen late

    namesake = screens.phone(at(february, "join/"))
    expect(namesake.get_by_role("button", name="Ride again")).to_have_count(0)
    sign_up(namesake, "Isolde of Ireland", house="Brittany")

    new_phone = screens.phone(at(february, "join/"))
    follow(new_phone, "Get my knight back")
    fill(new_phone, name="dinadan")
    press(new_phone, "That's me")
    shows(new_phone, "Tell the host these words")
    shows(live(desk), new_phone.locator("h1").inner_text(), "#claims")
    press(desk, "Give them the knight")
    press(new_phone, "Ride again as Dinadan")
    new_phone.wait_for_url("**/ride/")

    follow(desk, "Pick from your knights")
    expect(desk.get_by_role("checkbox")).to_have_count(1)
    press(desk, "Enter those ticked")
    desk.wait_for_url("**/t/*/host/")

    champion, stranger, *others = february.facts()["jousters"]
    assert champion == then[0] | {"id": champion["id"], "virtue": "ardour"}
    assert [each["knight"] for each in others] == [each["knight"] for each in then[1:]]
    assert (stranger["knight"] == champion["knight"], stranger["virtue"]) == (False, None)

    desk.goto(f"/host/knights/{champion['knight']}/")
    unfold(desk, "They are on the roll twice")
    fill(desk, search="Brittany")
    press(desk, "Find")
    shows(desk, "They were in one tourney, so they are two knights")
