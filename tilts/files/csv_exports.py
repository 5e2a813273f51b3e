"""A tourney's results, registry and ledger, and a season's table, as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from tilts.boards import chronicle, ledger
from tilts.models import Bout, BoutState, By, Status, season_table
from tilts.models.night import Night
from tilts.models.seasons import Season

from .cells import guarded
from .signups.headings import HEADINGS, REGISTRY_HEADINGS

Row: TypeAlias = Sequence[str | int | None]


def as_csv(rows: Iterable[Row]) -> bytes:
    """With the byte-order mark that tells Excel it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def results(night: Night) -> Iterator[Row]:
    # Each score has a column of its own, since a spreadsheet reads 3-1 as a date.
    yield "Bout", "Round", "Stage", "Knight A", "Knight B", "Score A", "Score B", "Winner", "Won"
    for bout in chronicle.bouts_told(night):
        if bout.state == BoutState.DONE:
            score = bout.score if bout.setup else (None, None)
            winner = night.label(bout.winner_id) if bout.winner_id else ""
            knights = map(night.label, bout.knights)
            yield bout.number, _round(bout), bout.title, *knights, *score, winner, By(bout.by).label


def _round(bout: Bout) -> int:
    """As its stage counts it: the losers' bracket starts one round after the winners'."""
    return bout.round - 1 if bout.section == "losers" else bout.round


def registry(night: Night) -> Iterator[Row]:
    """A roster, with more columns, by which the roster's reader knows it for ours."""
    yield *HEADINGS.values(), *REGISTRY_HEADINGS
    for jouster in night.jousters.values():
        favour = night.worn_by(jouster.id)
        yield (
            *(getattr(jouster, field) for field in HEADINGS),
            Status(jouster.status).label,
            "yes" if jouster.checked_in else "no",
            jouster.virtue.title(),
            favour.description if favour else "",
            jouster.arms,
        )


def tokens(night: Night) -> Iterator[Row]:
    yield "Giver", "State", "Price", "Currency", "Sold (UTC)", "Token", "Knight"
    for favour in night.favours.values():
        token = ledger.token(night, favour)
        sold_at = f"{token.sold_at:%Y-%m-%d %H:%M:%S}" if token.sold_at else ""
        bearer = token.bearer.name if token.bearer else ""
        yield token.giver, token.label, token.price, token.currency, sold_at, token.description, bearer


def standings(season: Season) -> Iterator[Row]:
    yield "Place", "Knight", "House", "Points", "Titles", "Bouts won", "Nights"
    for row in season_table.table(season_table.finished(season)):
        yield row.rank, row.name, row.house, row.points, row.titles, row.wins, row.nights
