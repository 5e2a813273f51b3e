"""A host's own wordings for the herald."""

from pydantic import Field

from tilts.access.actors import Actor
from tilts.fields.values import Values
from tilts.models import Phase, Phrasebook, Tourney
from tilts.models.phrasebook import phrases_of
from tilts.voice.phrases import Reworded, checked

from .act import acting
from .hosts import require_host
from .locks import writing


class Rewording(Values):
    phrases: dict[str, list[str]] = Field(description="The wordings under each key. With none, the standard ones.")


def reword(actor: Actor, phrases: Reworded) -> None:
    """Changes the phrases given, in every tourney of this host's that is not over."""
    host_id = require_host(actor)
    with writing():
        book = checked({**phrases_of(host_id), **phrases})
        Phrasebook.objects.update_or_create(host_id=host_id, defaults={"phrases": book})
    unfinished = Tourney.objects.filter(host_id=host_id).exclude(phase=Phase.DONE)
    for code in list(unfinished.values_list("code", flat=True)):
        with acting(code, actor) as act:
            act.tourney.phrases = phrases_of(host_id)
