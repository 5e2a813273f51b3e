"""Hosts' accounts, invitations and API keys."""

import time
from datetime import timedelta

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.utils import timezone

from tilts.access import keys, links
from tilts.access.actors import Actor, Role, party_to
from tilts.access.keys import Badge, Holder
from tilts.fields.values import Name, Values, Words
from tilts.models import ApiKey, Cohost, Invitation, Pulse, revocations
from tilts.models.hosts import Guest, is_guest, owner_id
from tilts.refusals import Forbidden, Illegal, Invalid, Missing, Stale, Unidentified

from .act import acting
from .catalogue import Answer, parse
from .locks import writing

INVITATION_LASTS = timedelta(days=7)
KEY_LIMIT = 50
_NO_SUCH_INVITATION = "That invitation has been used or has expired. Ask for another."


class Account(Values):
    name: Name


class KeyLabel(Values):
    label: Words = ""


def require_account(actor: Actor) -> int:
    if actor.host_id is None:
        raise (Forbidden if actor.badges else Unidentified)("Only a host can do that.")
    return actor.host_id


def require_host(actor: Actor) -> int:
    """One who may make tourneys and invite other hosts."""
    host_id = require_account(actor)
    if is_guest(host_id):
        raise Forbidden("Your account is for co-hosting only. To have tourneys of your own, ask a host to invite you.")
    return host_id


def names() -> list[str]:
    return sorted(User.objects.values_list("username", flat=True))


def find_host(name: str) -> User | None:
    """Names differ by more than their case, in any alphabet."""
    wanted = User.normalize_username(" ".join(name.split())).casefold()
    return next((host for host in User.objects.all() if host.username.casefold() == wanted), None)


def _with_password(host: User, password: str | None) -> User:
    if password is not None:
        try:
            validate_password(password, host)
        except ValidationError as error:
            raise Invalid(" ".join(error.messages), field="password") from None
    host.set_password(password)
    return host


def _new_host(name: str, password: str | None) -> User:
    """Not yet saved: hashing is slow, and is done before the database is locked."""
    spelt = User.normalize_username(parse(Account, {"name": name}).name)  # which can be many times as long
    return _with_password(User(username=parse(Account, {"name": spelt}).name), password)


def _save_new(host: User) -> None:
    if find_host(host.username):
        raise Illegal(f"There is already a host called {host.username}.", field="name")
    host.save()


def add_host(name: str) -> User:
    host = _new_host(name, None)
    with writing():
        _save_new(host)
    return host


def claim_site(name: str, password: str) -> User:
    host = _new_host(name, password)
    with writing():
        Pulse.objects.update_or_create(id=1, defaults={"at": time.time()})  # a row to queue on, if two claim at once
        if User.objects.exists():
            raise Illegal("This site already has its first host. Log in, or ask them for an invitation.")
        host.save()
    return host


def resetting(badge: Badge) -> User:
    """The host whose password this link may set."""
    host = User.objects.filter(pk=badge.id).first() if badge.holder is Holder.PASSWORD else None
    if host is None or not default_token_generator.check_token(host, badge.generation):
        raise Missing("That link has been used or has expired. Ask whoever gave it to you for another.")
    return host


def admit_owner(badge: Badge) -> User:
    """Uses up the link that a double click opens. Of two who bring it at once, one gets in."""
    with writing():
        owner = User.objects.select_for_update().filter(pk=badge.id).first()
        if owner is None or owner.pk != owner_id() or not links.still_admits(badge, owner):
            raise Missing("That link has been used or has expired. Double-click Start Tiltyard again for a new one.")
        owner.last_login = timezone.now()
        owner.save(update_fields=["last_login"])
    return owner


def set_password(host: User, password: str | None) -> User:
    """With None, no password will do."""
    old_hash = host.password
    _with_password(host, password)
    with writing():
        host.save(update_fields=["password"])
        revocations.record_password(User, old_hash, host.password)
    return host


def new_invitation(sender_id: int, code: str | None = None) -> Answer:
    expires_at = timezone.now() + INVITATION_LASTS
    invitation = Invitation.objects.create(sender_id=sender_id, tourney_id=code, expires_at=expires_at)
    return {"id": invitation.id, "link": links.of_invitation(invitation).path, "expires_at": expires_at}


def invite_host(actor: Actor) -> Answer:
    with writing():
        return new_invitation(require_host(actor))


def cancel_invitation(actor: Actor, invitation_id: str) -> None:
    with writing():
        sent = Invitation.objects.filter(sender_id=require_account(actor))
        if not (invitation_id.isalnum() and revocations.delete_for_good(sent.filter(id=invitation_id))):
            raise Missing("You have no such invitation.")


def open_invitation(invitation_id: str) -> Invitation:
    invitation = Invitation.objects.filter(id=invitation_id, expires_at__gt=timezone.now()).first()
    if invitation is None:
        raise Missing(_NO_SUCH_INVITATION)
    return invitation


def accept_invitation(invitation: Invitation, host: User | None, name: str = "", password: str = "") -> User:
    """As the host who is logged in, or else as a new one."""
    is_newcomer = host is None
    host = host or _new_host(name, password)

    def use_up() -> None:
        if not revocations.delete_for_good(Invitation.objects.filter(id=invitation.id)):
            raise Missing(_NO_SUCH_INVITATION)
        if is_newcomer:
            _save_new(host)

    if invitation.tourney_id is None:
        with writing():
            use_up()
            Guest.objects.filter(host=host).delete()
        return host
    with acting(invitation.tourney_id, Actor()) as act:
        if host.pk and party_to(act.night, Actor(host.pk)).roles & Role.HOST:
            raise Illegal("You already host this tourney. Send the link to the person you are inviting.")
        use_up()
        if is_newcomer:
            Guest.objects.create(host=host)
        act.add(Cohost(host_id=host.pk))
    return host


def new_key(actor: Actor, params: KeyLabel, ticket: str = "") -> Answer:
    """Only the key's digest is kept. A form that is sent twice has the same `ticket`, and so gets the same key."""
    host_id = require_account(actor)
    key = keys.api_key_for(f"{host_id} {ticket} {params.label}") if ticket else keys.new_api_key()
    digest = keys.digest(key)
    with writing():
        row = ApiKey.objects.filter(digest=digest).first() or _store_key(host_id, params.label or "API key", digest)
    return {"id": row.id, "label": row.label, "key": key}


def _store_key(host_id: int, label: str, digest: str) -> ApiKey:
    key_id = digest[:16]
    if revocations.was_deleted(key_id):
        raise Stale("That key has been revoked. Open the Account page afresh to make another.")
    if ApiKey.objects.filter(host_id=host_id).count() >= KEY_LIMIT:
        raise Illegal(f"A host can have at most {KEY_LIMIT} API keys. Revoke one first.")
    return ApiKey.objects.create(id=key_id, host_id=host_id, label=label, digest=digest)


def revoke_key(actor: Actor, key_id: str) -> None:
    with writing():
        owned = ApiKey.objects.filter(host_id=require_account(actor))
        if not (key_id.isalnum() and revocations.delete_for_good(owned.filter(id=key_id))):
            raise Missing("You have no such key.")
