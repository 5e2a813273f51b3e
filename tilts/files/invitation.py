"""A tourney's invitation, as one Discord message and as a calendar file."""

from datetime import UTC, timedelta

from django.utils import timezone

from tilts.boards.invitation import Invitation, invitation
from tilts.models.night import Night
from tilts.paths import url
from tilts.refusals import Missing

from .forum_posts import DIALECTS, MESSAGE_LENGTH, Markup, length

AN_EVENING = timedelta(hours=2)  # how long it will take is not known until the field is
_MARKDOWN = DIALECTS[Markup.MARKDOWN]


def _paragraphs(text: str) -> str:
    return "\n".join(map(_MARKDOWN.plain, text.split("\n")))


def _shortened(text: str, room: int) -> str:
    """Cut after a word, if it has any that end near enough."""
    if length(text) <= room:
        return text
    kept = text[:room]
    while kept and length(kept) >= room:
        kept = kept[:-1]
    last_gap = max(kept.rfind(" "), kept.rfind("\n"))
    if last_gap > len(kept) * 0.8:
        kept = kept[:last_gap]
    return kept.rstrip("\\ \n") + "…"


def _fitted_together(room: int, texts: list[str]) -> list[str]:
    """The short ones stay whole, and the long ones share what is left."""
    fitted = {}
    for placed, text in enumerate(sorted(texts, key=length)):
        fitted[text] = _shortened(text, room // (len(texts) - placed))
        room -= length(fitted[text])
    return [fitted[text] for text in texts]


def _heading(it: Invitation) -> str:
    lines = [_MARKDOWN.heading(1, it.name), it.billing]
    if it.starts_at:
        moment = int(it.starts_at.timestamp())
        lines.append(f"**When:** <t:{moment}:F> (<t:{moment}:R>)")  # Discord shows these in each reader's zone
    if it.place:
        lines.append(f"**Where:** {_MARKDOWN.plain(it.place)}")
    return "\n".join(lines)


def for_discord(night: Night, site: str) -> str:
    """`site` is the address that its link begins with. With none, there is no link."""
    it = invitation(night)
    heading = _heading(it)
    link = f"**Enter, or come and watch:** {site}{url('crowd', night.code)}" if site else ""
    prizes = f"**Prizes:** {_paragraphs(it.prizes)}" if it.prizes else ""
    rules = "\n".join(["**House rules**", *(f"- {_MARKDOWN.plain(rule)}" for rule in it.rules)])
    middle = [text for text in (_paragraphs(it.about), prizes, rules) if text]
    gaps = len("\n\n") * (len(middle) + 1)
    room = MESSAGE_LENGTH - length(heading) - length(link) - gaps
    return "\n\n".join(filter(None, (heading, *_fitted_together(room, middle), link)))


def for_calendar(night: Night, site: str) -> bytes:
    import icalendar  # slow to import, and seldom wanted

    it = invitation(night)
    if it.starts_at is None:
        raise Missing("The host has not set a time for this tourney.")
    link = site + url("crowd", night.code)
    prizes = f"Prizes: {it.prizes}" if it.prizes else ""
    paragraphs = (it.about, prizes, "\n".join((it.billing, *it.rules)), link)
    event = icalendar.Event()
    event.add("uid", f"{night.code}@tiltyard")  # so that a second download replaces the first
    event.add("dtstamp", timezone.now())
    event.add("dtstart", it.starts_at.astimezone(UTC))
    event.add("dtend", it.starts_at.astimezone(UTC) + AN_EVENING)
    event.add("summary", it.name)
    event.add("description", "\n\n".join(filter(None, paragraphs)))
    event.add("url", link)
    if it.place:
        event.add("location", it.place)
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Tiltyard//Tiltyard//EN")
    calendar.add("version", "2.0")
    calendar.add_component(event)
    return bytes(calendar.to_ical())
