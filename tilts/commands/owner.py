"""What only the site's owner, its first host, may do."""

from django.contrib.auth.models import User
from django.db.models import F, QuerySet
from pydantic import Field

from tilts import stopping
from tilts.access.actors import Actor
from tilts.fields.values import Values, Words
from tilts.models import ApiKey, Cohost, Invitation, Kind, LastingKnight, Tourney, revocations
from tilts.models.hosts import Tiding, TidingKind, owner_id
from tilts.models.seasons import Season
from tilts.refusals import Forbidden, Illegal, Invalid, Missing, Unconfirmed

from . import hosts, staff
from .act import acting
from .catalogue import Answer, Confirmation
from .locks import writing


class Stop(Values):
    owner: Words = Field(description="The owner's own name, to confirm: no call can start the site again.")


def require_owner(actor: Actor) -> int:
    host_id = hosts.require_account(actor)
    if host_id != owner_id():
        raise Forbidden("Only the site's owner, who was its first host, can do that.")
    return host_id


def clear_warnings(actor: Actor) -> None:
    require_owner(actor)
    with writing():
        Tiding.objects.filter(tourney=None).delete()


def stop_site(actor: Actor, params: Stop) -> None:
    host_id = require_owner(actor)
    named = hosts.find_host(params.owner)
    if named is None or named.pk != host_id:
        raise Invalid("To stop the site, give the name that you log in with.", field="owner")
    stopping.stop_soon()


def remove_host(actor: Actor, host_id: str, params: Confirmation) -> Answer:
    """In steps, of which the first shuts them out. If a later one fails, asking again finishes the job."""
    heir = require_owner(actor)
    host = next((each for each in User.objects.all() if str(each.pk) == host_id), None)
    if host is None:
        raise Missing("There is no such host.")
    if host.pk == heir:
        raise Illegal("The site's owner cannot be removed.")
    if not params.confirm:
        raise Unconfirmed(_consequences(host))

    _shut_out(host)
    for cohost in Cohost.objects.filter(host=host):
        with acting(cohost.tourney_id, actor) as act:
            if cohost.id in act.night.rows(Cohost):
                staff.remove_cohost(act, cohost)
    inherited = list(_made_by(host).values_list("code", flat=True))
    for code in inherited:
        _hand_over(code, host, heir)
    with writing():
        Tourney.objects.filter(host=host, kind=Kind.PRACTICE).update(host_id=heir)
        Tourney.with_limbo.filter(host=host, limbo_until__isnull=False).update(host_id=heir)
        LastingKnight.objects.filter(host=host).update(host_id=heir, generation=F("generation") + 1)
        Season.objects.filter(host=host).update(host_id=heir)
        host.delete()
    return {"ok": True, "tourneys": inherited}


def _made_by(host: User) -> QuerySet[Tourney]:
    return Tourney.objects.filter(host=host).exclude(kind=Kind.PRACTICE)


def _consequences(host: User) -> list[str]:
    told = [f"{host.username} will no longer be able to log in, and their API keys and invitations will end."]
    if made := _made_by(host).count():
        told.append(f"Their tourneys and friendly bouts ({made}) become yours, with every private link replaced.")
    if shared := Cohost.objects.filter(host=host).count():
        told.append(
            f"Where they are a co-host ({shared}), the herald's link and any that they were shown are replaced."
        )
    return told


def _shut_out(host: User) -> None:
    with writing():
        revocations.delete_for_good(ApiKey.objects.filter(host=host))
        revocations.delete_for_good(Invitation.objects.filter(sender=host))
    hosts.set_password(host, None)  # which ends their logins too


def _hand_over(code: str, host: User, heir: int) -> None:
    with acting(code, Actor()) as act:
        act.tourney.host_id = heir
        staff.replace_links(act, [*act.night.jousters.values(), *act.night.favours.values()])
        for cohost in list(act.night.rows(Cohost).values()):
            if cohost.host_id == heir:
                act.drop(cohost)
        Tiding.objects.create(tourney_id=code, kind=TidingKind.HANDED_OVER, details={"host": host.username})
