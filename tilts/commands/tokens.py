"""A token's way back to its giver, and back to a knight who is reinstated."""

from tilts.models import Favour, FavourState, Jouster, Status
from tilts.models.favour import CANCELLED
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.rules.names import folded

from .act import Act


def give_back(act: Act, favour: Favour, why: What) -> None:
    favour = act.edit(favour)
    favour.came_back = Happening(why, (favour.bearer_id,)).stored()
    favour.returned = ""
    favour.state = FavourState.SOLD
    favour.bearer_id = None


def give_back_offers(act: Act, jouster: Jouster, why: What) -> None:
    for favour in act.night.favours.values():
        if favour.bearer_id == jouster.id and favour.state == FavourState.OFFERED:
            give_back(act, favour, why)


def of_giver(night: Night, giver: str) -> Favour | None:
    """The one that they have, or have asked for."""
    name = folded(giver)
    theirs = (each for each in night.favours.values() if each.giver_folded == name)
    return next((each for each in theirs if each.state not in CANCELLED), None)


def _give_back_unspent(act: Act, jouster: Jouster, why: What) -> None:
    favour = act.night.worn_by(jouster.id)
    if favour and not act.night.rerolls_spent(jouster.id):
        give_back(act, favour, why)


def hand_back(act: Act, jouster: Jouster) -> None:
    """For a knight who leaves. A favour that they have spent stays with them."""
    give_back_offers(act, jouster, What.OFFERED_KNIGHT_LEFT)
    _give_back_unspent(act, jouster, What.WEARER_LEFT)


def restore(act: Act, jouster: Jouster) -> bool:
    """Undoes `hand_back`, for tokens that are still with their givers. Says whether the knight wears one again."""
    if act.night.worn_by(jouster.id):
        return False
    was_worn = Happening(What.WEARER_LEFT, (jouster.id,)).stored()
    was_offered = Happening(What.OFFERED_KNIGHT_LEFT, (jouster.id,)).stored()
    with_givers = [each for each in act.night.favours.values() if each.state == FavourState.SOLD]
    worn = [each for each in with_givers if each.came_back == was_worn][-1:]
    offered = [each for each in with_givers if each.came_back == was_offered]
    for favour in worn or offered:
        favour = act.edit(favour)
        favour.state = FavourState.WORN if worn else FavourState.OFFERED
        favour.bearer_id = jouster.id
        favour.came_back = {}
    return bool(worn)


def withdraw_idle_offers(act: Act) -> None:
    """A token is no use to a knight who will not ride again or was not drawn, and its giver may choose another."""
    if not act.night.favours:
        return
    for reserve in act.night.having(Status.RESERVE):
        _give_back_unspent(act, reserve, What.RIDING_DONE)
    offered = [each for each in act.night.favours.values() if each.state == FavourState.OFFERED]
    if not offered:
        return
    riding = act.night.still_riding()
    for favour in offered:
        if favour.bearer_id not in riding:
            give_back(act, favour, What.RIDING_DONE)
