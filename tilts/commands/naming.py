"""Takes a knight's old name out of words that were stored with it, since it may have been abusive."""

import re
from collections.abc import Mapping

from tilts.models import Kind, Notice
from tilts.models.roll import with_house

from .act import Act


def retell(act: Act, names: Mapping[str, str]) -> None:
    """`names` has the new name for each of some jousters' ids."""
    _retell_first_release(act, names)
    were = (each.name for each in act.before.jousters.values())
    if act.tourney.kind != Kind.TOURNEY and act.tourney.name == bill(*were):
        act.tourney.name = bill(*(each.name for each in act.night.jousters.values()))


def _retell_first_release(act: Act, names: Mapping[str, str]) -> None:
    """Release 0.1 stored notices, and why a token came back, as sentences."""
    notices = [notice for notice in act.night.rows(Notice).values() if notice.text]
    favours = [favour for favour in act.night.favours.values() if favour.returned]
    if not (notices or favours):
        return
    entries = act.before.jousters.values()
    spellings = {with_house(each.name, each.house): each.id for each in entries if each.house}
    # Of namesakes, the one with no house goes by the bare name.
    spellings |= {each.name: each.id for each in sorted(entries, key=lambda each: not each.house)}
    # Everyone's names are matched, longest first, so that renaming Kay leaves Sir Kay alone.
    longest_first = sorted(spellings, key=len, reverse=True)
    anyone = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def retold(text: str) -> str:
        return anyone.sub(lambda found: names.get(spellings[found[0]], found[0]), text)

    for notice in notices:
        act.edit(notice).text = retold(notice.text)
    for favour in favours:
        act.edit(favour).returned = retold(favour.returned)


def bill(*names: str) -> str:
    """What a friendly is called."""
    return " v ".join(name[:28].strip() for name in names)
