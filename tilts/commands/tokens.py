"""A token's way back to its giver, and back to a knight who is reinstated."""

from tilts.models import Favour, FavourState, Jouster, Status
from tilts.models.happenings import Happening, What

from .act import Act


def give_back(act: Act, favour: Favour, why: What) -> None:
    favour = act.edit(favour)
    favour.came_back = Happening(why, (favour.bearer_id,)).stored()
    favour.returned = ""
    favour.state = FavourState.SOLD
    favour.bearer_id = None


def held_by(act: Act, jouster_id: str, state: FavourState) -> list[Favour]:
    return [each for each in act.night.favours.values() if each.bearer_id == jouster_id and each.state == state]


def hand_back(act: Act, jouster: Jouster) -> None:
    """For a knight who leaves. A favour that they have spent stays with them."""
    for favour in held_by(act, jouster.id, FavourState.OFFERED):
        give_back(act, favour, What.OFFERED_KNIGHT_LEFT)
    for favour in held_by(act, jouster.id, FavourState.WORN):
        if not act.night.rerolls_spent(jouster.id):
            give_back(act, favour, What.WEARER_LEFT)


def restore(act: Act, jouster: Jouster) -> bool:
    """Undoes `hand_back`, for tokens that are still with their givers. Says whether the knight wears one again."""
    was_worn = Happening(What.WEARER_LEFT, (jouster.id,)).stored()
    was_offered = Happening(What.OFFERED_KNIGHT_LEFT, (jouster.id,)).stored()
    with_givers = [each for each in act.night.favours.values() if each.state == FavourState.SOLD]
    worn = [each for each in with_givers if each.came_back == was_worn][-1:]
    if act.night.worn_by(jouster.id):
        return False
    for favour in worn or [each for each in with_givers if each.came_back == was_offered]:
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
        for favour in held_by(act, reserve.id, FavourState.WORN):
            if not act.night.rerolls_spent(reserve.id):
                give_back(act, favour, What.RIDING_DONE)
    offered = [each for each in act.night.favours.values() if each.state == FavourState.OFFERED]
    riding = act.night.still_riding() if offered else frozenset()
    for favour in offered:
        if favour.bearer_id not in riding:
            give_back(act, favour, What.RIDING_DONE)
