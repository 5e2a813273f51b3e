"""A host's roll of knights, and picking from it for a tourney."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tilts import commands
from tilts.access import links
from tilts.access.actors import Actor, Role
from tilts.addresses import site_address
from tilts.boards import roll as board
from tilts.boards.paging import PAGE, page_of
from tilts.commands import registry, roll
from tilts.commands.catalogue import Confirmation
from tilts.models import Jouster, LastingKnight, Status
from tilts.models.night import Night
from tilts.models.roll import KnightState, earned_virtues, roll_of
from tilts.paths import url
from tilts.refusals import Invalid, Stale
from tilts.rules.names import first_spellings, folded

from .forms import posted_params
from .visits import Visit, asked_number, get_or_post, go, host_of, show, visit

MOST_OFFERED = 200


def _search(request: HttpRequest) -> str:
    return request.GET.get("search", "")[:120]


@require_safe
def knights(request: HttpRequest) -> HttpResponse:
    found = board.lines(host_of(request).id, _search(request))
    page = page_of(found, asked_number(request, "page", 0))
    return show(
        request,
        "host/roll.html",
        knights=page.rows,
        summaries=board.summaries(page.rows),
        namesakes=board.namesakes(page.rows, found),
        count=len(found),
        search=_search(request),
        page=page,
    )


def _change(request: HttpRequest, actor: Actor, knight_id: str) -> str:
    """Gives the page to go to next."""
    match request.POST.get("do"):
        case "merge":
            return url("roll-knight", roll.merge(actor, knight_id, posted_params(request, roll.Merging))["id"])
        case "part":
            roll.part(actor, knight_id, posted_params(request, roll.Parting))
        case "retire":
            roll.retire(actor, knight_id, posted_params(request, roll.Retirement))
        case "relink":
            roll.relink(actor, knight_id)
        case "delete":
            roll.delete(actor, knight_id, posted_params(request, Confirmation))
            return url("roll")
        case _:
            raise Invalid("There is no such thing to do to a knight.", field="do")
    return request.path


@get_or_post
def knight(request: HttpRequest, knight_id: str) -> HttpResponse:
    actor, host_id = host_of(request)
    merged = LastingKnight.objects.filter(id=knight_id, host_id=host_id, state=KnightState.MERGED).first()
    if merged and request.method != "POST":  # by Back, or from a list that was opened earlier
        return go(request, url("roll-knight", merged.as_merged().id))
    found = roll.find(host_id, knight_id)
    if request.method == "POST":
        return go(request, _change(request, actor, knight_id))
    search = _search(request)
    others = [each for each in board.lines(host_id, search) if each.id != found.id]
    likely = (others if search else board.named(found.name, others))[:PAGE]
    strangers = board.entered_beside(found, likely)
    most = asked_number(request, "nights", PAGE)
    nights = board.appearances(found, most + 1)
    return show(
        request,
        "host/roll_knight.html",
        knight=found,
        retired=found.state == KnightState.RETIRED,
        virtues=earned_virtues(found.id),
        nights=nights[:most],
        has_earlier=len(nights) > most,
        merged=board.merged_into(found),
        others=[each for each in likely if search or each.id not in strangers],
        strangers=strangers,
        summaries=board.summaries(likely),
        search=search,
        link=site_address(request).url + links.of_knight(found).path,
    )


def _picked(request: HttpRequest) -> list[dict[str, Any]]:
    entries = []
    for knight_id in request.POST.getlist("knight"):
        typed = {name: request.POST.get(f"{name}.{knight_id}") for name in ("body", "handling")}
        if side := request.POST.get(f"side.{knight_id}"):
            typed["house"] = request.POST.get(f"house.{side}")
        entries.append({"knight": knight_id} | {name: value for name, value in typed.items() if value})
    if not entries:
        raise Invalid("Tick the knights who are to ride.")
    return entries


def _require_as_offered(night: Night, knight_ids: list[str]) -> None:
    found = roll_of(night.tourney.host_id).in_bulk(knight_ids)
    if found.keys() != set(knight_ids):
        raise Stale("One of those ticked has been merged or deleted since you opened this page. Reload it.")
    if retired := [each.label for each in found.values() if each.state == KnightState.RETIRED]:
        raise Stale(f"Untick those who have retired since you opened this page: {', '.join(retired)}.")


def _short_of_stats(here: Visit, offered: list[board.Line]) -> set[str]:
    found = LastingKnight.objects.filter(id__in=[each.id for each in offered])
    return {each.id for each in found if not registry.has_fit_stats(here.night, Jouster(**each.likeness))}


def _sides(night: Night, offered: list[board.Line]) -> list[str]:
    """A war's two houses. Where they are not settled, the largest among these knights are suggested, or blanks."""
    if not night.format.between_houses:
        return []
    largest = [house for house, _ in Counter(each.house for each in offered if each.house).most_common()]
    houses = dict.fromkeys(first_spellings([*night.sides(), *largest]).values())
    return [*houses, "", ""][:2]


def _sides_offered(night: Night, sides: list[str], offered: list[board.Line]) -> dict[str, int]:
    """Each knight's place in `sides`: their own house if it is one of the two. The rest make the sides even."""
    if not sides:
        return {}
    place_of = {folded(side): place for place, side in enumerate(sides) if side}
    chosen = {each.id: place_of[folded(each.house)] for each in offered if folded(each.house) in place_of}
    strength: Counter[int | None] = Counter(chosen.values())
    strength.update(place_of.get(folded(each.house)) for each in night.having(Status.ENTERED))
    bearers = board.by_name(offered)
    for knight in offered:
        if knight.id not in chosen:
            # Two of one name cannot ride for one house.
            barred = {chosen.get(each.id) for each in bearers[folded(knight.name)]}
            chosen[knight.id] = min((0, 1), key=lambda place: (place in barred, strength[place]))
            strength[chosen[knight.id]] += 1
    return chosen


@get_or_post
def pick(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    night = here.night
    entered = {each.knight_id for each in night.jousters.values()}
    if request.method == "POST":
        # Some will have entered themselves since the form was opened.
        wanted = [each for each in _picked(request) if each["knight"] not in entered]
        _require_as_offered(night, [each["knight"] for each in wanted])
        commands.run("tourneys.entries", here.party.actor, night.code, fields={"entries": wanted, "late": True})
        return go(request, here.url("dashboard"))
    # A co-host has no part in the host's other tourneys, so is told nothing of them.
    is_owner = here.holds("OWNER")
    past = board.past_tourneys(night.tourney.host_id, but=night.code) if is_owner else {}
    source = request.GET.get("from", next(iter(past), ""))
    roll_lines = board.lines(night.tourney.host_id, _search(request))
    found = [each for each in roll_lines if not each.retired and each.id not in entered]
    if source in past:
        rode = board.knights_of(source)
        found = [each for each in found if each.id in rode]
    offered = found if source in past else found[:MOST_OFFERED]
    sides = _sides(night, offered)
    namesakes = board.namesakes(offered, roll_lines)
    return here.page(
        "run/pick.html",
        past=past,
        source=source if source in past else "",
        search=_search(request),
        knights=offered,
        summaries=board.summaries(each for each in offered if each.id in namesakes and is_owner),
        unshown=len(found) - len(offered),
        sides=sides,
        sides_offered=_sides_offered(night, sides, offered),
        short_of_stats=_short_of_stats(here, offered),
    )
