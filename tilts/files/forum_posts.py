"""A chronicle as text for a guild's forum. Every word passes through `plain`, since the prose is full of names."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from tilts.boards.chronicle import Chronicle, Front
from tilts.boards.knights import Portrait
from tilts.lulls import unhurried
from tilts.voice.speaker import joined

MESSAGE_LENGTH = 2000  # Discord's

# A forum makes mentions, links and smileys of bare text, whatever is escaped. A space of no width parts them.
_LIVELY = re.compile(r"[@#:](?=\S)|(?<=\w)\.(?=\w)")


class Markup(StrEnum):
    MARKDOWN = "markdown"
    BBCODE = "bbcode"


class Dialect(NamedTuple):
    name: str
    escapes: tuple[tuple[str, str], ...]
    headings: tuple[str, str, str]
    bold: str
    link: str
    item: str
    list: str

    def plain(self, text: str) -> str:
        text = _LIVELY.sub("\\g<0>\N{ZERO WIDTH SPACE}", text)
        for sign, harmless in self.escapes:
            text = re.sub(sign, harmless, text)
        return text

    def strong(self, text: str) -> str:
        return self.bold.format(self.plain(text))

    def heading(self, level: int, text: str) -> str:
        return self.headings[level - 1].format(self.plain(text))

    def section(self, title: str, items: Iterable[tuple[str, str]]) -> Iterator[str]:
        """Each item is a name and what is said of it. With no items there is no heading either."""
        lines = (self.strong(name) + (f": {self.plain(rest)}" if rest else "") for name, rest in items)
        if listed := "\n".join(map(self.item.format, lines)):
            yield self.heading(2, title)
            yield self.list.format(listed)


DIALECTS = {
    Markup.MARKDOWN: Dialect(
        name="Markdown",
        escapes=((r"[\\`*_~|<>\[\]#&^$]|^[-+]", r"\\\g<0>"), (r"^(\d+)(?=[.)])", r"\1\\")),
        headings=("# {}", "## {}", "### {}"),
        bold="**{}**",
        link="[{text}]({url})",
        item="- {}",
        list="{}",
    ),
    # BBCode has no escape that every forum knows, so brackets give way to look-alikes.
    Markup.BBCODE: Dialect(
        name="BBCode",
        escapes=((r"\[", "［"), (r"\]", "］")),
        headings=("[size=200][b]{}[/b][/size]", "[size=150][b]{}[/b][/size]", "[b][u]{}[/u][/b]"),
        bold="[b]{}[/b]",
        link="[url={url}]{text}[/url]",
        item="[*]{}",
        list="[list]\n{}\n[/list]",
    ),
}


def length(text: str) -> int:
    """As the strictest chat counts it, with an emoji as two."""
    return len(text.encode("utf-16-le")) // 2


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def dateline(front: Front) -> str:
    return f"{front.billing} · {day(front.held_at)}{'' if front.finished else ' · The story so far'}"


def _particulars(it: Portrait) -> str:
    stats = f"Body {it.stats.body}, Handling {it.stats.handling}, Save {it.stats.armour_save}+" if it.stats else ""
    virtue = f"Virtue of {it.virtue.title()}" if it.virtue else ""
    return " · ".join(filter(None, (it.title, it.house, stats, virtue, it.pledge, it.status)))


def _opening(front: Front, dialect: Dialect) -> Iterator[str]:
    yield from dialect.section("The honours", ((each.title, each.in_words) for each in front.honours))
    if front.story:
        yield dialect.plain(front.story)
    yield from dialect.section("The roll", ((each.knight.name, _particulars(each)) for each in front.roll))
    worn = ((each.knight.name, each.favour) for each in front.roll if each.favour)
    favours = ((name, f"{it.description}, from {it.giver}{'' if it.rerolls else ' (spent)'}") for name, it in worn)
    yield from dialect.section("The favours", favours)
    for table in front.tables:
        rows = ((f"{row.rank}. {row.knight.name}", f"won {row.wins}, lost {row.losses}") for row in table.rows)
        yield from dialect.section(table.title, rows)
    for army in front.armies:
        warriors = ((each.knight.name, f"won {each.wins}{', out' if each.is_out else ''}") for each in army.knights)
        yield from dialect.section(f"{army.house}: {army.wins} won", warriors)
    yield from dialect.section("The houses", ((each.name, f"won {each.wins}") for each in front.houses))


def _blocks(chronicle: Chronicle, dialect: Dialect, site: str) -> Iterator[str]:
    front, chapters, part, parts = chronicle
    yield dialect.heading(1, front.name + (f", part {part} of {parts}" if parts > 1 else ""))
    yield dateline(front)
    if part == 1:
        yield from _opening(front, dialect)
    for chapter in chapters:
        yield dialect.heading(2, chapter.title)
        for tale in chapter.tales:
            yield dialect.heading(3, " v ".join(knight.name for knight in tale.knights))
            yield from map(dialect.plain, tale.passages)
            yield f"{dialect.strong(tale.ending)} {dialect.link.format(text='Replay', url=site + tale.href)}"
            if tale.contest:
                yield dialect.plain(tale.contest)
    if part == 1:
        notices = ((f"By {each.by}", joined(each.text, each.why and f"({each.why})")) for each in front.notices)
        yield from dialect.section("Rulings and corrections", notices)


def written(chronicle: Chronicle, markup: Markup, site: str) -> str:
    """`site` is the address that the links to replays begin with."""
    return "\n\n".join(unhurried(_blocks(chronicle, DIALECTS[markup], site))) + "\n"
