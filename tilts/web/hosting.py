"""A host's own pages: their tourneys, new ones, their staff, and their account."""

import secrets
from contextlib import suppress

from django.contrib import auth
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tilts.access import links, rates
from tilts.access.actors import Actor, Role
from tilts.addresses import site_address
from tilts.boards import forecasts, hosting
from tilts.commands import hosts, tourneys
from tilts.commands.catalogue import parse
from tilts.fields.options import Options
from tilts.models.discord import UsualWebhook
from tilts.paths import url
from tilts.refusals import Invalid
from tilts.rules.draws import Format
from tilts.storage import caretaker

from .entrance import LAUNCHED
from .errors import is_htmx
from .forms import form_fields, posted_params
from .visits import asked_next, asked_number, get_or_post, go, host_of, show, visit


@require_safe
def mine(request: HttpRequest) -> HttpResponse:
    actor, host_id = host_of(request)
    page = hosting.hosted_by(host_id, asked_number(request, "page", 0))
    warned = hosting.standing(host_id) == "owner" and bool(caretaker.condition.warnings or hosting.tidings(None))
    return show(request, "host/tourneys.html", host=actor.host_name, tourneys=page.rows, page=page, warned=warned)


def _lengths(request: HttpRequest, options: Options, *, pasted: bool) -> dict[str, object]:
    """Of each format. The page asks again, with the choices so far, whenever one changes."""
    lengthening = {name.partition(".")[0] for name in forecasts.LENGTHENING}
    chosen = {name: value for name, value in form_fields(Options, request.GET).items() if name in lengthening}
    with suppress(Invalid):  # the form says what is wrong when it is sent
        options = options.changed(parse(Options, chosen).model_dump(exclude_unset=True))
    asked = asked_number(request, "guess", forecasts.USUAL_FIELD)
    knights = asked if asked in forecasts.USUAL_FIELDS else forecasts.USUAL_FIELD
    return {
        "lengths": {format: forecasts.outlook(options, format, knights, pasted=pasted) for format in Format},
        "knights": knights,
        "fields": forecasts.USUAL_FIELDS,
        "lengthening": forecasts.LENGTHENING,
    }


@get_or_post
def new(request: HttpRequest) -> HttpResponse:
    actor, host_id = host_of(request)
    hosts.require_host(actor)
    if request.method == "POST":
        params = posted_params(request, tourneys.NewTourney)
        return go(request, url("dashboard", tourneys.create(actor, params)["code"]))
    copied = visit(request, request.GET["copy"], Role.HOST).night if "copy" in request.GET else None
    options = copied.options if copied else Options().model_copy(update={"season": request.GET.get("season")})
    will_be_posted = UsualWebhook.objects.filter(host_id=host_id).exists()
    lengths = _lengths(request, options, pasted=not will_be_posted)
    return show(request, "host/new.html", copied=copied, options=options, will_be_posted=will_be_posted, **lengths)


@get_or_post
def friendly(request: HttpRequest) -> HttpResponse:
    actor = host_of(request).actor
    hosts.require_host(actor)
    if request.method == "POST":
        params = posted_params(request, tourneys.Friendly)
        return go(request, url("cards", tourneys.create_friendly(actor, params)["code"]))
    return show(request, "host/friendly.html", usual=Options())


def _needs_old_password(request: HttpRequest) -> bool:
    """An owner who was logged in by the launcher may have come because they forgot it."""
    return not request.session.get(LAUNCHED)


def _change_password(request: HttpRequest, actor: Actor) -> None:
    host = request.user
    assert isinstance(host, User)
    if _needs_old_password(request):
        with rates.logging_in(f"host {actor.host_id}", ""):
            if not host.check_password(request.POST.get("old_password", "")):
                raise Invalid("That is not your present password.", field="old_password")
    auth.update_session_auth_hash(request, hosts.set_password(host, request.POST.get("password", "")))


@get_or_post
def account(request: HttpRequest) -> HttpResponse:
    actor, host_id = host_of(request)
    form = request.POST
    new_key = None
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
            return HttpResponse(status=204) if is_htmx(request) else go(request, request.path)
        return go(request, asked_next(request) or request.path)
    return show(
        request,
        "host/account.html",
        host=actor.host_name,
        keys=hosting.api_keys(host_id),
        new_key=new_key,
        ticket=secrets.token_hex(16),
        invitations=hosting.invitations(host_id),
        address=site_address(request),
        needs_old_password=_needs_old_password(request),
    )


@require_safe
def staff(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    tourney = here.night.tourney
    return here.page(
        "run/staff.html",
        herald=links.of_herald(tourney).path,
        cohosts=hosting.cohosts(tourney.code),
        invitations=hosting.invitations(tourney.host_id, tourney.code) if here.holds("OWNER") else (),
        tidings=hosting.tidings(here.night),
    )
