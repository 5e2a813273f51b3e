"""A host's own pages: their tourneys, new ones, their staff, and their account."""

import secrets

from django.contrib import auth
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tilts.access import links, rates
from tilts.access.actors import Actor, Role
from tilts.addresses import site_address
from tilts.boards import hosting
from tilts.commands import hosts, tourneys
from tilts.commands.catalogue import parse
from tilts.models.options import Options
from tilts.refusals import Invalid
from tilts.storage import caretaker

from .forms import form_fields
from .visits import asked_next, asked_number, get_or_post, go, host_of, visit


@require_safe
def mine(request: HttpRequest) -> HttpResponse:
    actor, host_id = host_of(request)
    page = asked_number(request, "page", 0)
    rows = hosting.hosted_by(host_id, page)
    context = {"host": actor.host_name, "tourneys": rows, "page": page, "more": len(rows) == hosting.PAGE}
    warned = hosting.standing(host_id) == "owner" and bool(caretaker.condition.warnings or hosting.tidings(None))
    return render(request, "host/tourneys.html", context | {"warned": warned})


@get_or_post
def new(request: HttpRequest) -> HttpResponse:
    actor, _ = host_of(request)
    hosts.require_host(actor)
    if request.method == "POST":
        order = parse(tourneys.NewTourney, form_fields(tourneys.NewTourney, request.POST))
        return go(request, f"/t/{tourneys.create(actor, order)['code']}/host/")
    model = visit(request, request.GET["copy"], Role.HOST).night if "copy" in request.GET else None
    context = {"options": model.options if model else Options(), "copy_of": model.code if model else ""}
    return render(request, "host/new.html", context | {"name": model.tourney.name if model else ""})


@get_or_post
def friendly(request: HttpRequest) -> HttpResponse:
    actor, _ = host_of(request)
    hosts.require_host(actor)
    if request.method == "POST":
        order = parse(tourneys.Friendly, form_fields(tourneys.Friendly, request.POST))
        return go(request, f"/t/{tourneys.create_friendly(actor, order)['code']}/cards/")
    return render(request, "host/friendly.html")


def _change_password(request: HttpRequest, actor: Actor) -> None:
    host = request.user
    assert isinstance(host, User)
    with rates.logging_in(f"host {actor.host_id}", ""):
        if not host.check_password(request.POST.get("old_password", "")):
            raise Invalid("That is not your present password.", field="old_password")
    auth.update_session_auth_hash(request, hosts.set_password(host, request.POST.get("password", "")))


@get_or_post
def account(request: HttpRequest) -> HttpResponse:
    (actor, host_id), form, new_key = host_of(request), request.POST, None
    if "label" in form:
        new_key = hosts.new_key(actor, parse(hosts.KeyLabel, {"label": form["label"]}), form.get("ticket", ""))["key"]
    elif request.method == "POST":
        if "revoke" in form:
            hosts.revoke_key(actor, str(form["revoke"]))
        elif "cancel" in form:
            hosts.cancel_invitation(actor, str(form["cancel"]))
        elif "invite" in form:
            hosts.invite_host(actor)
        elif "password" in form:
            _change_password(request, actor)
            return HttpResponse(status=204) if "HX-Request" in request.headers else go(request, request.path)
        return go(request, asked_next(request) or request.path)
    invitations = [(each, links.of_invitation(each).path) for each in hosting.invitations(host_id)]
    context = {"host": actor.host_name, "keys": hosting.api_keys(host_id), "new_key": new_key}
    context |= {"invitations": invitations, "address": site_address(request), "ticket": secrets.token_hex(16)}
    return render(request, "host/account.html", context)


@require_safe
def staff(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    tourney = here.night.tourney
    invited = hosting.invitations(tourney.host_id, tourney.code) if here.holds("OWNER") else ()
    return here.page(
        "run/staff.html",
        herald=links.of_herald(tourney).path,
        cohosts=hosting.cohosts(tourney.code),
        invitations=[(each, links.of_invitation(each).path) for each in invited],
        tidings=hosting.tidings(tourney.code),
    )
