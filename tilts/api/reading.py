"""Calls that read one tourney."""

from typing import TypeVar

from django.http import HttpRequest, HttpResponse
from pydantic_core import to_json

from tilts.access import lookup
from tilts.access.actors import Party, Role, party_to
from tilts.boards import api_answers, forecasts, hosting, ledger, odds
from tilts.models import Bout, Favour, FavourState, Jouster, Part, Status
from tilts.models.night import Night, load
from tilts.refusals import Illegal

from .door import actor, answer, route, tourney_for

P = TypeVar("P", bound=Part)


def _row_for(request: HttpRequest, kind: type[P], row_id: str) -> tuple[Night, P, Party]:
    night = load(lookup.code_of(kind, row_id))
    party = party_to(night, actor(request))
    if party.revoked:
        raise party.refusal(Role.ANYONE)
    return night, lookup.row(night, kind, row_id), party


@route("GET", "/tourneys/{code}", gives=api_answers.TourneyFacts, public=True)
def tourney(request: HttpRequest, code: str) -> HttpResponse:
    """The tourney as the crowd may know it."""
    night = tourney_for(request, code)
    stamp = night.draw_stamp, night.stamp("Notice"), night.needs_approval
    return answer(night.remember("tourney", stamp, lambda: to_json(api_answers.of_tourney(night))))


@route("GET", "/tourneys/{code}/registry")
def registry(request: HttpRequest, code: str) -> HttpResponse:
    """Every entry with the host's notes, those awaiting approval too, and the co-hosts. For the host."""
    night = tourney_for(request, code, Role.HOST)
    entries = [
        {**api_answers.of_jouster(night, each).model_dump(), "notes": each.notes, "phoneless": each.phoneless}
        for each in night.jousters.values()
    ]
    cohosts = [{"id": key, "name": name} for key, name in hosting.cohosts(code)]
    return answer({"jousters": entries, "cohosts": cohosts, "version": night.tourney.version})


@route("GET", "/tourneys/{code}/forecast")
def forecast(request: HttpRequest, code: str) -> HttpResponse:
    """Before the draw, the bouts and minutes that each format would mean. For the host."""
    return answer({"formats": [each._asdict() for each in forecasts.outlooks(tourney_for(request, code, Role.HOST))]})


def _token(night: Night, favour: Favour) -> dict[str, object]:
    return {**ledger.token(night, favour)._asdict(), "bearer": favour.bearer_id}


@route("GET", "/tourneys/{code}/ledger")
def tokens(request: HttpRequest, code: str) -> HttpResponse:
    """Every token asked for or sold, with totals. For the host."""
    night = tourney_for(request, code, Role.HOST)
    totals = ledger.totals(night)
    purses = [purse._asdict() for purse in totals.purses]
    favours = [_token(night, favour) for favour in night.favours.values()]
    return answer({**totals._asdict(), **purses[0], "purses": purses, "favours": favours})


@route("GET", "/bouts/{id}", gives=api_answers.BoutFacts, public=True)
def bout(request: HttpRequest, id: str) -> HttpResponse:
    """The bout as it stands. With a jouster's key, their own sealed ploy too."""
    return answer(api_answers.of_bout(*_row_for(request, Bout, id)))


@route("GET", "/bouts/{id}/log", gives=api_answers.LogFacts, public=True)
def log(request: HttpRequest, id: str) -> HttpResponse:
    """Everything that happened in the bout, corrections included."""
    _, found, _ = _row_for(request, Bout, id)
    return answer(api_answers.log(found))


@route("GET", "/bouts/{id}/odds", public=True)
def chances(request: HttpRequest, id: str) -> HttpResponse:
    """The open pass's exact odds. `win`, side a's chance under random ploys, is null until it is worked out."""
    night, found, _ = _row_for(request, Bout, id)
    if (told := odds.in_fractions(night, found)) is None:
        raise Illegal("Odds are given only for a live tilt, and only if the host shows them.")
    return answer(told)


@route("GET", "/jousters/{id}", public=True)
def jouster(request: HttpRequest, id: str) -> HttpResponse:
    """One knight. With their own key or a staff key, the favours that await their answer too."""
    night, found, party = _row_for(request, Jouster, id)
    private = bool(party.roles & Role.STAFF) or party.jouster is found
    if found.status == Status.PENDING and not private:
        raise lookup.no_such(Jouster)
    favours = night.favours.values() if private else []
    offered = [each for each in favours if each.bearer_id == id and each.state == FavourState.OFFERED]
    offers = [{"id": each.id, "giver": each.giver, "description": each.description} for each in offered]
    return answer({**api_answers.of_jouster(night, found).model_dump(), "tourney": night.code, "offers": offers})


@route("GET", "/favours/{id}")
def favour(request: HttpRequest, id: str) -> HttpResponse:
    """One token. For its giver or the host."""
    night, _, party = _row_for(request, Favour, id)
    return answer(_token(night, lookup.own_row(night, Favour, id, party, Role.GIVER | Role.HOST)))
