"""What the page and the API do with a roster."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.files.test_roster_spreadsheets import packed, xlsx
from tests.records.nights import browser

TABLE = "Name | Body | Handling\nSir Kay | 4 | 3\n"


def names(night):
    return [each["name"] for each in night.facts()["jousters"]]


def test_a_form_sent_twice_enters_them_once_and_lands_on_the_dashboard(host):
    night = host.tourney()
    page, path = browser(host), f"/t/{night.code}/roster/"
    for _ in range(2):
        assert page.post(path, {"text": TABLE, "save": "yes"}).url == f"/t/{night.code}/host/"
    assert page.post(path, {"text": TABLE.replace("4", "5"), "save": "yes"}).status_code == 422
    assert names(night) == ["Sir Kay"]


def test_a_file_does_not_override_pasted_text(host):
    night = host.tourney()
    form = {"text": TABLE, "file": SimpleUploadedFile("roll.xlsx", packed(xlsx())), "save": "yes"}
    assert "both text in the box and a file" in browser(host).post(f"/t/{night.code}/roster/", form).text
    assert names(night) == []


@pytest.mark.parametrize("mends", ["[", "[]", '{"a": 1}', '{"a": "\\ud800"}'])
def test_unreadable_mends_are_refused(host, mends):
    assert browser(host).post(f"/t/{host.tourney().code}/roster/", {"text": TABLE, "mends": mends}).status_code == 422


def test_the_api_refuses_a_line_that_may_be_an_entry_and_its_preview_shows_it(host):
    night = host.tourney()
    path, data = f"/tourneys/{night.code}/roster", f"{TABLE}Please add Dame Enid".encode()
    assert (host.raw("POST", path, data)[0], names(night)) == (422, [])
    report = host.send("POST", f"{path}?preview=true", data)
    assert report["left_out"] == [{"line": 3, "text": "Please add Dame Enid", "doubtful": True}]
    assert [column["field"] for column in report["columns"]] == ["name", "body", "handling"]
    night.do("entries", entries=report["entries"])
    assert names(night) == ["Sir Kay"]
