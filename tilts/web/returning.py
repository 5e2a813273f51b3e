"""The knights that a device remembers, and riding again as one of them.

A device keeps the keys that it has been given, and not the knights' names, so it follows every merging and parting.
"""

import re
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tilts import commands
from tilts.access import knights
from tilts.access.keys import Badge, read_badge
from tilts.commands import registry
from tilts.commands.returning import Comeback
from tilts.models import Jouster, Kind, LastingKnight, Phase, Status, Tourney
from tilts.models.night import Night
from tilts.models.roll import KnightState, earned_virtues, roll_of
from tilts.models.seasons import Season
from tilts.refusals import Refusal

from .errors import DeadLink
from .forms import form_fields
from .visits import Visit, get_or_post, grant, keeping, show, visit

COOKIE = "knights"
KEYS_KEPT = 24
SECONDS = 400 * 24 * 3600  # the longest that a browser allows
TOURNEYS_OFFERED = 6
_KEY_IN_A_LINK = re.compile(r"/k/([\w.]+)")


class Offer(NamedTuple):
    key: str
    knight: LastingKnight
    formerly: str  # who the key was given for, if they have since been merged into this knight
    must_ask: bool  # since a co-host of another tourney knows the key
    is_entered: bool
    needs_stats: bool
    virtues: list[str]
    has_questions: bool  # about stats, a side or a Virtue

    @property
    def is_barred(self) -> bool:
        return self.knight.state == KnightState.RETIRED and not self.is_entered


def _keys(request: HttpRequest) -> list[str]:
    """The newest first."""
    return [key for key in request.COOKIES.get(COOKIE, "").split("|")[:KEYS_KEPT] if read_badge(key)]


def _keep(response: HttpResponse, keys: list[str]) -> HttpResponse:
    response.set_cookie(COOKIE, "|".join(keys[:KEYS_KEPT]), **keeping("/", SECONDS))
    return response


def _proofs(keys: list[str]) -> dict[str, knights.Proof]:
    """Of those keys that prove anybody."""
    return {key: proof for key in keys if (proof := knights.proof_of(read_badge(key)))}


def remember(request: HttpRequest, response: HttpResponse, badge: Badge) -> HttpResponse:
    """A knight's latest key is kept and, since its entry may be removed, the oldest of those that fewest know."""
    if badge.key in _keys(request):
        return response
    keys = [badge.key, *_keys(request)]
    proofs = _proofs(keys)
    needed = {badge.key}
    for knight in {proof.knight for proof in proofs.values()}:
        theirs = [key for key, proof in proofs.items() if proof.knight == knight]
        latest = theirs[0]
        least_known = min(reversed(theirs), key=lambda key: len(proofs[key].shown_to))
        needed |= {latest, least_known}
    kept = [key for key in keys if key in needed or key not in proofs]  # those may be awaiting approval
    if len(kept) > KEYS_KEPT:
        kept = [key for key in kept if key in needed]
    return _keep(response, kept)


def remember_seat(here: Visit, response: HttpResponse) -> HttpResponse:
    """Every way to a seat ends at the jouster's own page, which calls this."""
    if here.party.jouster is None or here.night.tourney.kind != Kind.TOURNEY:
        return response
    return remember(here.request, response, knights.to_remember(here.party.jouster))


def _forget(here: Visit, response: HttpResponse, knight_id: str) -> HttpResponse:
    keys = _keys(here.request)
    theirs = {key for key, proof in _proofs(keys).items() if proof.knight.id == knight_id}
    return _keep(response, [key for key in keys if key not in theirs])


def former_name(knight: LastingKnight, badge: Badge) -> str:
    """Of the knight whom this key was given for, if a merging has put them under another name or house."""
    for merged in LastingKnight.objects.filter(merged_into=knight):
        if badge.id in (merged.id, *merged.brought) and merged.label != knight.label:
            return merged.label
    return ""


def _offer(night: Night, key: str) -> Offer | None:
    badge = read_badge(key)
    proof = knights.proof_of(badge)
    if badge is None or proof is None or proof.knight.host_id != night.tourney.host_id:
        return None
    knight = proof.knight
    is_entered = registry.entry_of(night, knight.id) is not None
    needs_stats = not registry.has_fit_stats(night, Jouster(**knight.likeness))
    virtues = earned_virtues(knight.id) if night.options.virtues else []
    has_questions = needs_stats or night.format.between_houses or len(virtues) > 1
    formerly = former_name(knight, badge)
    return Offer(key, knight, formerly, not proof.holds(night), is_entered, needs_stats, virtues, has_questions)


def offers(request: HttpRequest, night: Night) -> list[Offer]:
    """Those of this host's knights whom the device remembers, and who have a seat here or might ask for one."""
    if night.tourney.kind != Kind.TOURNEY:
        return []
    found: dict[str, Offer] = {}
    remembered = filter(None, (_offer(night, key) for key in _keys(request)))
    for offer in sorted(remembered, key=lambda each: each.must_ask):
        if offer.is_entered or night.tourney.takes_entries:
            found.setdefault(offer.knight.id, offer)
    return list(found.values())


def has_lapsed_key(request: HttpRequest, night: Night) -> bool:
    """Whether the device knew a knight of this host's by a link that has since been replaced."""
    lapsed = [badge.id for badge in map(read_badge, _keys(request)) if badge and not knights.proof_of(badge)]
    through_entries = Jouster.objects.filter(id__in=lapsed).values("knight_id")
    theirs = roll_of(night.tourney.host_id).filter(Q(id__in=lapsed) | Q(id__in=through_entries))
    return bool(lapsed) and theirs.exists()


def _key_in(given: str) -> str:
    """A link to last month's address no longer opens, but can be pasted."""
    in_a_link = _KEY_IN_A_LINK.search(given)
    return in_a_link[1] if in_a_link else given.strip()


@get_or_post
def ride_again(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code)
    if request.method != "POST":
        return redirect(here.url("crowd"))
    if "forget" in request.POST:
        return _forget(here, redirect(here.url("join")), request.POST["forget"][:32])
    key = _key_in(request.POST.get("key", ""))
    try:
        fields = form_fields(Comeback, request.POST) | {"key": key}
        answer = commands.run("tourneys.ride-again", here.party.actor, here.night.code, fields=fields)
    except Refusal as refusal:
        offer = _offer(here.night, key)
        return here.page("ride/again.html", offer=offer, refusal=refusal, typed=request.POST)
    return grant(redirect(here.url("ride")), here.night.code, answer["key"])


def coming_tourneys(knight: LastingKnight) -> list[Tourney]:
    """An unlisted one is named only to a knight of it or of its season, since its code is all that guards it."""
    entries = Jouster.objects.filter(knight=knight).exclude(status=Status.PENDING)
    may_know = Q(Exists(entries.filter(tourney=OuterRef("code"))))
    if knight.state == KnightState.ACTIVE:
        may_open = Q(listed=True)
        seasons = set(entries.values_list("tourney__chosen__season", flat=True))
        for season in Season.objects.filter(code__in=seasons).values_list("code", flat=True):
            may_open |= Q(chosen__season=season)
        may_know |= may_open & Q(signups_open=True)
    tourneys = Tourney.objects.filter(may_know, host_id=knight.host_id, kind=Kind.TOURNEY, is_copy=False)
    return list(tourneys.exclude(phase=Phase.DONE).order_by("-created_at")[:TOURNEYS_OFFERED])


def own_link(request: HttpRequest, badge: Badge) -> HttpResponse:
    """The page behind a knight's own link."""
    knight = knights.proved_by(badge)
    if knight is None:
        raise DeadLink
    if request.method == "POST":
        return remember(request, redirect(request.path), badge)
    return show(
        request,
        "site/knight_link.html",
        key=badge.key,
        knight=knight,
        formerly=former_name(knight, badge),
        coming=coming_tourneys(knight),
        is_remembered=badge.key in _keys(request),
    )
