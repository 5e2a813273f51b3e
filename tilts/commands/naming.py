"""Takes a knight's old name out of what was written about them, since it may have been abusive."""

import re

from tilts.models import Kind, Notice

from .act import Act


def retell(act: Act, jouster_id: str, name: str) -> None:
    """Puts `name` wherever the knight was named before this act."""
    entries = act.before.jousters.values()
    spellings = {f"{each.name} ({each.house})": each.id for each in entries if each.house}
    # Of namesakes, the one with no house goes by the bare name.
    spellings |= {each.name: each.id for each in sorted(entries, key=lambda each: not each.house)}
    # Everyone's names are matched, longest first, so that renaming Kay leaves Sir Kay alone.
    names = rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(spellings, key=len, reverse=True)))})(?!\w)"

    def retold(text: str) -> str:
        if act.before.jousters[jouster_id].name not in text:
            return text
        return re.sub(names, lambda found: name if spellings[found[0]] == jouster_id else found[0], text)

    for notice in list(act.night.rows(Notice).values()):
        if (text := retold(notice.text)) != notice.text:
            act.edit(notice).text = text
    for favour in list(act.night.favours.values()):
        if (returned := retold(favour.returned)) != favour.returned:
            act.edit(favour).returned = returned
    if act.tourney.kind != Kind.TOURNEY and act.tourney.name == bill(*(each.name for each in entries)):
        act.tourney.name = bill(*(each.name for each in act.night.jousters.values()))


def bill(*names: str) -> str:
    """What a friendly is called."""
    return " v ".join(name[:28].strip() for name in names)
