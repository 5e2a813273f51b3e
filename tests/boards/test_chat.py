import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tilts.boards.chat import Chat, cut
from tilts.refusals import Invalid

LIMITS = {Chat.WOW: 255, Chat.FFXIV: 500, Chat.ESO: 350, Chat.GW2: 199, Chat.DISCORD: 2000, Chat.OTHER: 40}
TRICKS = ["/quit", "!ban", ".gm", "s/a/b", "|cff", "%t", "%F", "{star}", "<t>", "<se.1>", "@everyone", "<@1>", "**"]
SIGNS = [*"\\`_~#>-[]@%|/\n\r\x00\ud800", " ", ". ", "1. ", "é", "騎" * 90, "x" * 700, "\N{COMBINING TILDE}" * 300]
texts = st.lists(st.sampled_from(TRICKS + SIGNS) | st.text(max_size=20), max_size=40).map("".join)
every_chat = pytest.mark.parametrize("chat", Chat)


def chat_lines(text, chat, **options):
    return [line.text for line in cut(text, chat, **options)]


def letters(text):
    return [character for character in text if character.isalnum()]


@every_chat
@given(text=texts, prefix=st.sampled_from(["", "/e", "/é "]))
def test_lines_fit_and_lose_no_letter(chat, text, prefix):
    lines, lead = chat_lines(text, chat, limit=40, prefix=prefix), prefix and f"{prefix.strip()} "
    for line in lines:
        assert len(line.encode() if chat in (Chat.WOW, Chat.FFXIV) else line) <= LIMITS[chat]
        assert line.startswith(lead)
        assert line.splitlines() == [line.strip()]
    assert letters("".join(line.removeprefix(lead) for line in lines)) == letters(text)


@every_chat
@given(text=texts)
@example(text="x" + "*" * 3000)
@example(text="x" + "/" * 3000)
def test_no_line_does_anything(chat, text):
    for line in chat_lines(text, chat, limit=40):
        assert not line.startswith(("/", "!", ".", "#", ">", "-", "s/", "1. "))
        if chat in (Chat.WOW, Chat.OTHER):
            assert not re.search(r"[|{}]|%[a-zA-Z]", line)
        if chat in (Chat.FFXIV, Chat.OTHER):
            assert "<" not in line
        if chat in (Chat.DISCORD, Chat.OTHER):
            assert not re.search(r"@[\w&!]", line)
        if chat is Chat.DISCORD:
            assert not re.search(r"[\\*_~`|<\[]", re.sub(r"\\.", "", line))


@every_chat
def test_plain_prose_is_untouched(chat):
    text = "Éowyn's lance breaks: 100% true!"
    assert chat_lines(text, chat, limit=40, prefix="/e") == [f"/e {text}"]
    assert chat_lines(" \n", chat, limit=40, prefix="/e") == []


def test_sentences_are_kept_whole_where_they_can_be():
    text = "One. Two! A third is somewhat longer than that. And a fourth will not fit on any line of forty at all."
    assert chat_lines(text, Chat.OTHER, limit=40) == [
        "One. Two!",
        "A third is somewhat longer than that.",
        "And a fourth will not fit on any line of",
        "forty at all.",
    ]


@pytest.mark.parametrize("character", ["騎", "e\N{COMBINING ACUTE ACCENT}", "🇬🇧", "👍🏽", "👩\N{ZERO WIDTH JOINER}🌾"])
def test_a_character_is_never_cut(character):
    lines = chat_lines(character * 200, Chat.WOW)
    assert sum(line.count(character) for line in lines) == 200
    assert all(not line.removeprefix("· ").replace(character, "") for line in lines)


@pytest.mark.parametrize(
    ("chat", "text", "line"),
    [
        (Chat.WOW, "/quit |cff %t {star}", "· /quit ¦cff % t (star)"),
        (Chat.FFXIV, "Sir <t>", "Sir «t»"),
        (Chat.DISCORD, "Sir *Star* @here", "Sir \\*Star\\* @\N{ZERO WIDTH SPACE}here"),
    ],
)
def test_defused_text_still_reads(chat, text, line):
    assert chat_lines(text, chat) == [line]


@every_chat
@pytest.mark.parametrize("ping", ["@everyone", "@here"])
def test_no_line_pings_a_channel_whichever_chat_it_was_fitted_to(chat, ping):
    (line,) = chat_lines(f"Hail {ping}!", chat, limit=40)
    assert ping not in line
    assert ping[1:] in line


@pytest.mark.parametrize("options", [{}, {"limit": 39}, {"limit": 40, "prefix": "/" + "e" * 30}])
def test_a_line_with_no_room_is_refused(options):
    with pytest.raises(Invalid, match=r"40 characters or more|no room"):
        chat_lines("Hear ye!", Chat.OTHER, **options)


@pytest.mark.parametrize("limit", range(40, 100, 3))
def test_no_cut_falls_inside_a_name_or_after_an_exclamation_that_names_nobody(limit):
    names = ["St. Hilda of Whitby", "Wm. Marshal"]
    text = "The lances are down. A wound! Wm. Marshal is hurt. And on they ride, with St. Hilda of Whitby ahead. " * 3
    lines = [line.text for line in cut(text, Chat.OTHER, limit=limit, names=names)]
    assert " ".join(lines) == text.strip()
    for whole in (*names, "A wound! Wm. Marshal"):
        assert sum(line.count(whole) for line in lines) == 3
