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
    """First place without the title counts as second. Where there is no champion, only those who rode score."""
    points = dict.fromkeys(rode, TAKING_PART)
    for knight, place in placed.items():
        if knight == champion:
            points[knight] = CHAMPION
        elif max(place, 2) in _BY_PLACE and (champion or knight in rode):
            points[knight] = _BY_PLACE[max(place, 2)]
    return points


def of_war(houses: Mapping[str, str], champion: str) -> dict[str, int]:
    points = {knight: WINNING_HOUSE if house == houses[champion] else TAKING_PART for knight, house in houses.items()}
    return points | {champion: CHAMPION}
