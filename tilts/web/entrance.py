"""Ways in: logging in, and private links. A link does nothing until its page is posted, so a preview cannot use it."""

import secrets

from django.contrib import auth
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import Resolver404, resolve
from django.views.decorators.http import require_POST

from tilts.access import knights, links, lookup, rates
from tilts.access.actors import Actor, Party, Role, party_to
from tilts.access.keys import Badge, Holder, read_badge
from tilts.commands import hosts
from tilts.models import Favour, Jouster, Phase
from tilts.models.hosts import is_guest
from tilts.models.night import load
from tilts.paths import url
from tilts.refusals import Missing, Refusal, Unidentified
from tilts.rules.names import folded

from . import picks, returning
from .errors import DeadLink
from .visits import actor_of, asked_next, get_or_post, grant, keeping, show, way_back

KNOWN_BROWSER = "known"
LAUNCHED = "launched"  # in the session of an owner who came by a double click, and so needs no old password
LANDINGS = {Holder.JOUSTER: "ride", Holder.HERALD: "desk", Holder.GIVER: "favour"}
_HERALDS_PAGES = ("desk", "judge")


def _authenticate(request: HttpRequest) -> User:
    """A browser that the host has used before has an allowance of its own, which nobody beside them can use up."""
    name = request.POST.get("name", "")[:150]
    known = hosts.find_host(name)
    username = known.username if known else ""
    browser = request.get_signed_cookie(KNOWN_BROWSER, "", salt=username) if known else ""
    with rates.logging_in(browser or actor_of(request).address, folded(name)):
        host = auth.authenticate(request, username=username, password=request.POST.get("password", ""))
        if host is None:
            raise Unidentified("That name and password do not match.", field="password")
    return host


def _log_in(request: HttpRequest, host: User, then: str) -> HttpResponse:
    auth.login(request, host)
    response = redirect(then)
    response.set_signed_cookie(KNOWN_BROWSER, secrets.token_hex(8), salt=host.username, **keeping(url("login")))
    return response


def _heralds_way_back(wanted: str) -> str:
    """A herald whose browser has lost the desk is sent to log in, like a host, but has no account."""
    try:
        page = resolve(wanted.partition("?")[0])
    except Resolver404:
        return ""
    return way_back(page.kwargs["code"], "herald") if page.url_name in _HERALDS_PAGES else ""


@get_or_post
def login(request: HttpRequest) -> HttpResponse:
    then = asked_next(request)
    refusal = None
    if request.method == "POST":
        try:
            return _log_in(request, _authenticate(request), then or url("tourneys"))
        except Refusal as error:
            refusal = error
    heralds = _heralds_way_back(then)
    return show(request, "site/login.html", refusal=refusal, typed=request.POST, next=then, heralds_way_back=heralds)


@require_POST
def logout(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("home")


@get_or_post
def private_link(request: HttpRequest, key: str) -> HttpResponse:
    badge = read_badge(key)
    if badge is None or badge.holder is Holder.DEVICE:
        raise Missing("That link is not one of this site's. Check that all of it was copied.")
    if badge.holder is Holder.OWNER:
        return _admit_owner(request, badge)
    if badge.holder is Holder.SPECTATOR:
        return picks.own_link(request, badge)
    if badge.holder is Holder.KNIGHT:
        return returning.own_link(request, badge)
    return _take_place(request, badge) if badge.holder in LANDINGS else _open_account(request, badge)


def _admit_owner(request: HttpRequest, badge: Badge) -> HttpResponse:
    """This link alone needs no button, since it goes from the launcher to the browser and never through a chat."""
    is_in_already = str(request.user.pk) == badge.id
    try:
        owner = hosts.admit_owner(badge)
    except Missing:
        if is_in_already:
            return redirect("tourneys")
        raise
    response = _log_in(request, owner, url("tourneys"))
    request.session[LAUNCHED] = True
    return response


def _name_of(party: Party) -> str:
    if party.jouster:
        return party.jouster.name
    return party.favour.giver if party.favour else "the herald"


def _take_place(request: HttpRequest, badge: Badge) -> HttpResponse:
    kind = {Holder.JOUSTER: Jouster, Holder.GIVER: Favour}.get(badge.holder)
    night = load(lookup.code_of(kind, badge.id) if kind else badge.id)
    party = party_to(night, Actor(badges=(badge,)))
    if party.roles == Role.ANYONE:
        refusal = DeadLink()
        refusal.way_back = way_back(night.code, badge.holder.name.lower())
        raise refusal
    if request.method == "POST":
        return grant(redirect(url(LANDINGS[badge.holder], night.code)), night.code, badge.key)
    knight = knights.proved_by(badge)
    coming = returning.coming_tourneys(knight) if knight else []
    return show(
        request,
        "site/place_link.html",
        tourney=night.tourney.name,
        is_over=night.tourney.phase == Phase.DONE,
        place=LANDINGS[badge.holder],
        name=_name_of(party),
        arms=party.jouster.arms if party.jouster else "",
        key=badge.key,
        knight=knight,
        formerly=returning.former_name(knight, badge) if knight else "",
        coming=[each for each in coming if each.code != night.code],
        has_lapsed=bool(party.jouster and party.jouster.knight_id and not knights.proof_of(badge)),
    )


def _open_account(request: HttpRequest, badge: Badge) -> HttpResponse:
    """Each of these links dies with its use, and so is refused before any form is shown."""
    name = request.POST.get("name", "")
    password = request.POST.get("password", "")
    current = request.user if isinstance(request.user, User) else None
    invitation = hosts.open_invitation(badge.id) if badge.holder is Holder.INVITED else None
    resetting = hosts.resetting(badge) if badge.holder is Holder.PASSWORD else None
    if badge.holder is Holder.FIRST_HOST and links.first_host_path() is None:
        if current and request.method != "POST":
            return redirect("tourneys")  # they have pressed Back, or come from the launcher's window again
        raise Missing("This site already has its first host. Log in, or ask them for an invitation.")
    tourney = invitation.tourney if invitation else None
    refusal = None
    joining = current if invitation and current and (tourney or is_guest(current.pk)) else None
    if request.method == "POST":
        try:
            if resetting:
                host = hosts.set_password(resetting, password)
            elif invitation:
                host = hosts.accept_invitation(invitation, joining, name, password)
            else:
                host = hosts.claim_site(name, password)
            return _log_in(request, host, url("dashboard", tourney.code) if tourney else url("tourneys"))
        except Refusal as error:
            refusal = error
    return show(
        request,
        "site/account_link.html",
        refusal=refusal,
        typed=request.POST,
        invited=invitation is not None,
        tourney=tourney.name if tourney else "",
        host=resetting or joining,
        joining=bool(joining),
    )
