"""A tourney of computer knights, already under way, with one seat left for whoever is looking."""

from django.contrib.auth.models import User

from tilts.access import links
from tilts.access.actors import Actor
from tilts.fields.entries import Entry
from tilts.models import Tourney
from tilts.paths import url
from tilts.rules.knights import Virtue

from . import draw, favours, honours, hosts, registry
from .act import founding

# Figures of Arthurian romance: name, house, Body, Handling.
_FIELD = (
    ("Sir Gawain", "Orkney", 5, 3),
    ("Dame Britomart", "Wales", 4, 5),
    ("Sir Palamedes", "Babylon", 4, 4),
    ("Sir Kay", "Camelot", 3, 4),
    ("Dame Bradamante", "Clermont", 4, 5),
    ("Sir Gareth", "Orkney", 3, 5),
    ("Sir Bedivere", "Camelot", 5, 2),
)
_FAVOURS = {
    "Sir Gawain": ("Lady Bertilak", "a green girdle"),
    "The stranger": ("Elaine of Astolat", "a scarlet sleeve"),
}


def stage_demo() -> dict[str, str]:
    """What there is to open, by its label."""
    host: User = hosts.add_host("Demo")
    with founding(Tourney(host=host, name="The Midsummer Tourney"), Actor(host.pk, host.username)) as act:
        act.set_options(auto_lists=2, ploy_seconds=45, price=50, tapping=True)
        field = [
            Entry(name=name, house=house, body=body, handling=handling, computer=True)
            for name, house, body, handling in _FIELD
        ]
        you = Entry(name="The stranger", body=4, handling=4, virtue=Virtue.ARDOUR)
        knights = registry.enrol(act, [field[0], you, *field[1:]])
        for knight in knights:
            if knight.name in _FAVOURS:
                giver, token = _FAVOURS[knight.name]
                favour = act.night.favours[favours.sell(act, favours.Request(giver=giver))["id"]]
                favours.offer(act, favour, favours.Offer(description=token, jouster=knight.id))
                favours.accept(act, favour)
        honours.host_champion(act, Entry(name="The Green Knight", computer=True))
        draw.start(act, draw.Seeding(seeding="entry"))
    return {
        "The hall screen": url("hall", act.tourney.code),
        "Your seat in the lists": links.of_jouster(knights[1]).path,
        "The herald's desk": links.of_herald(act.tourney).path,
        "The host's pages (choose a password)": links.of_password(host).path,
    }
