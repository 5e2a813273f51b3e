"""Whatever people call themselves stays itself, and stays text."""

import json

from tests.doors.callers import Page
from tests.doors.company import SCREENS, Company

NAMES = ["D'Arcy", "Ash+Oak", "Добрыня", "武田", "Sir <Bold>", "=1+1", "@everyone", "{{ 7 }}", "W" * 60]
MARKUP = "\"'></title></textarea></script><bold bold=1>"
NAMES += ["<!--inner-->", "&amp; %s {0} \\1", MARKUP]


def _as_html(route, text):
    """None for what no browser takes for HTML."""
    if route.endswith("/now/"):
        return "".join(json.loads(text)["put"].values())
    return text if text.startswith("<") else None


def _assert_inert(html, where):
    page = Page(html)
    assert not [tag for tag, attributes in page.tags if tag == "bold" or "bold" in attributes], where
    assert "&lt;" not in page.text, where
    return page.text


def test_names_are_inert_text_on_every_page_and_in_every_frame(connect, make_host):
    texts = {"name": MARKUP, "currency": MARKUP[-20:], "listed": True, "show_odds": False}
    company = Company(make_host, NAMES, giver=MARKUP, description=MARKUP, suffix=MARKUP, **texts)
    night, host = company.night, company.host
    host.post(f"/jousters/{company.jouster}/edit", title=MARKUP[-20:], house=MARKUP, dedication=MARKUP, notes=MARKUP)
    roles = dict(zip(SCREENS, ["nobody", "jouster", "giver", "herald", "host", "host"], strict=True))
    sockets = [connect(company.socket(screen), cookie=company.browser(role).cookie) for screen, role in roles.items()]

    def look():
        seen = {}
        for role in ("jouster", "giver", "host"):
            for route, text in company.everything(role).items():
                if html := _as_html(route, text):
                    seen[route] = _assert_inert(html, (role, route))
        return seen

    look()
    company.api("jouster").post(f"/favours/{company.token['id']}/accept")
    night.ride_out(company.bout)
    while ready := night.bouts("ready"):
        night.on(ready[0], "result", winner=max(ready[0]["a"], ready[0]["b"], key=night.ids.index), why=MARKUP)
    seen = look()

    for page in ("", "crowd/now/", "host/", "desk/", "cards/", "chronicle/"):
        assert [name for name in NAMES if name not in seen[f"/t/<code>/{page}"]] == [], page
    assert [each["name"] for each in night.facts()["jousters"]] == NAMES
    for socket in sockets:
        frames = [socket.greeting, *socket.drain()]
        assert MARKUP in _assert_inert("".join(html for each in frames for html in each.get("put", {}).values()), "")


def test_what_was_typed_is_inert_when_it_is_shown_back(company):
    browser, home = company.browser("host"), company.home
    for response in [
        browser.get("/", {"code": MARKUP}),
        browser.get("/login/", {"next": f"/{MARKUP}".replace(" ", "/")}),
        browser.send("/login/", {"name": MARKUP}),
        browser.send(f"{home}join/", {"name": MARKUP, "body": MARKUP}),
        browser.send(f"{home}favour/", {"giver": MARKUP * 2}),
        browser.send("/host/new/", {"name": MARKUP, MARKUP: MARKUP}),
        browser.send("/host/account/", {"label": MARKUP}),
        browser.send(f"{home}roster/", {"text": f"Name|Body|Handling\n{MARKUP}|{MARKUP}|4"}),
        browser.send(f"{home}judge/", {"game": "joust", "a": "A", "b": "B", "log": f"J: JOUST\nA: {MARKUP}\nB: no"}),
    ]:
        _assert_inert(response.text, response.wsgi_request.path)
        assert "&lt;bold" in response.text
        assert "default-src 'self'" in response["Content-Security-Policy"]
