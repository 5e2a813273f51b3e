"""The points that one night gives towards a season."""

from collections.abc import Collection, Mapping

from .ranks import shared_ranks

CHAMPION = 10
WINNING_HOUSE = 5
TAKING_PART = 1
_BY_PLACE = {2: 7, 3: 5, 4: 5, 5: 3, 6: 3, 7: 3, 8: 3}


def places(ranks: Mapping[str, int], champion: str | None) -> dict[str, int]:
    """The champion is first, even if somebody who could not hold the title ranked higher."""
    crowned = {champion: 1} if champion else {}
    others = sorted((knight for knight in ranks if knight != champion), key=lambda knight: ranks[knight])
    behind = shared_ranks((ranks[knight] for knight in others), first=len(crowned) + 1)
    return crowned | dict(zip(others, behind, strict=True))


def by_place(placed: Mapping[str, int], champion: str | None, rode: Collection[str]) -> dict[str, int]:
    """Where there is no champion, only those who rode score, and those in first place get what they were sure of."""
    leaders = sum(place == 1 for place in placed.values())
    sure_of = max(leaders, 2)  # two finalists are sure of second place, and four semi-finalists of fourth
    points = dict.fromkeys(rode, TAKING_PART)
    for knight, place in placed.items():
        earned = sure_of if place == 1 else place
        if knight == champion:
            points[knight] = CHAMPION
        elif earned in _BY_PLACE and (champion or knight in rode):
            points[knight] = _BY_PLACE[earned]
    return points


def of_war(houses: Mapping[str, str], champion: str) -> dict[str, int]:
    points = {knight: WINNING_HOUSE if house == houses[champion] else TAKING_PART for knight, house in houses.items()}
    return points | {champion: CHAMPION}
