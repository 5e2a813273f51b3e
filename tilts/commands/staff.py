"""Who helps to run a tourney."""

from typing import Any

from django.contrib.auth.models import User
from django.dispatch import receiver

from tilts import wording
from tilts.access import links
from tilts.access.actors import Role
from tilts.fields.values import Id, Values
from tilts.models import Cohost, Favour, Jouster, Tourney, revocations
from tilts.models.hosts import Sighting, Tiding, TidingKind
from tilts.models.night import Night
from tilts.refusals import Stale

from . import hosts
from .act import Act
from .catalogue import Answer, command
from .events import committed


class Dismissal(Values):
    cohost: Id


@command(Role.HOST)
def herald(act: Act) -> Answer:
    """Gives the herald's `key` and private link."""
    return links.of_herald(act.tourney).key_and_link


@command(Role.HOST)
def relink_herald(act: Act) -> Answer:
    """Revokes the herald's link, and gives a fresh one."""
    act.tourney.herald_generation += 1
    return herald(act)


@command(Role.OWNER)
def invite(act: Act) -> Answer:
    """Gives a link that makes one person a co-host, of this tourney alone."""
    return hosts.new_invitation(act.tourney.host_id, act.tourney.code)


@command(Role.OWNER)
def dismiss(act: Act, params: Dismissal) -> Answer:
    """Removes a co-host. Replaces the herald's link, and each jouster's or giver's that they were shown."""
    cohost = act.night.rows(Cohost).get(params.cohost)
    if cohost is None:
        raise Stale("They are not a co-host.")
    return remove_cohost(act, cohost)


def remove_cohost(act: Act, cohost: Cohost) -> Answer:
    seen = set(Sighting.objects.filter(cohost=cohost).values_list("row_id", "generation"))

    def was_shown(row: Jouster | Favour) -> bool:
        return cohost.may_know_all or (row.id, row.generation) in seen

    jousters = [each for each in act.night.jousters.values() if was_shown(each)]
    favours = [each for each in act.night.favours.values() if was_shown(each)]
    replace_links(act, [*jousters, *favours])
    act.drop(cohost)
    revocations.record_deletion(Cohost, [cohost.id])

    details = {
        "host": User.objects.get(pk=cohost.host_id).username,
        "relinked": [each.id for each in (*jousters, *favours)],
    }
    tiding = Tiding.objects.create(tourney_id=act.tourney.code, kind=TidingKind.COHOST_REMOVED, details=details)
    return {
        "ok": True,
        "detail": wording.tiding_text(tiding, act.night),
        "jousters": [each.id for each in jousters],
        "favours": [each.id for each in favours],
    }


def replace_links(act: Act, rows: list[Jouster | Favour]) -> None:
    """Theirs, and the herald's."""
    act.tourney.herald_generation += 1
    for row in rows:
        act.edit(row).generation += 1


@receiver(committed)
def _record_replaced_links(before: Night, after: Night, **signal: Any) -> None:
    if after.tourney.herald_generation > before.tourney.herald_generation:
        revocations.record_generations(Tourney, "herald_generation", {after.code: after.tourney.herald_generation})
    if after.entries_stamp != before.entries_stamp:
        revocations.record_generations(Jouster, "generation", _raised(before.jousters, after.jousters))
        revocations.record_generations(Favour, "generation", _raised(before.favours, after.favours))


def _raised(before: dict[str, Any], after: dict[str, Any]) -> dict[str, int]:
    return {
        key: row.generation for key, row in after.items() if key in before and row.generation > before[key].generation
    }
