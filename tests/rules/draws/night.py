"""A tourney with no database: it keeps its bouts in step with the plan, as the real one does."""

from tilts.rules.draws import Draw, Format, Met, TieBreak, free_seat, plan, stale_keys, standings


class Night:
    def __init__(self, format, field, **options):
        houses = tuple("Red" if seat % 3 else "Blue" for seat in range(field + 20))
        self.draw = Draw(format, (True,) * field, {}, **{"houses": houses, **options})
        self.met = self.draw.met
        self.settle()

    def settle(self):
        for _ in range(1000):
            self.plan = plan(self.draw)
            kept = {pairing.key: met for pairing in self.plan.pairings if (met := self._kept(pairing))}
            if kept == self.met:
                return
            self.met.clear()
            self.met.update(kept)
        raise AssertionError("The plan never settled.")

    def _kept(self, pairing):
        if pairing.bye:
            return Met(pairing.seats, done=True, winner=pairing.seats[0]) if self.draw.format == Format.SWISS else None
        met = self.draw.stored(pairing.key, pairing.seats)
        if not met or (None in pairing.seats and not pairing.ready):
            met = Met(pairing.seats)
        if pairing.ready and not met.done:
            present = [seat for seat in pairing.seats if seat is not None and seat not in self.draw.gone]
            if len(present) < 2:
                return Met(pairing.seats, done=True, winner=next(iter(present), None))
        return met

    def change(self, **changes):
        self.draw = self.draw._replace(**changes)
        self.settle()

    @property
    def bouts(self):
        return [pairing for pairing in self.plan.pairings if not pairing.bye]

    @property
    def ready(self):
        return [bout for bout in self.bouts if bout.ready and not self.met[bout.key].done]

    @property
    def table(self):
        return [(row.seat, row.rank, row.why) for row in standings(self.draw)]

    def titled(self, title):
        return [pairing for pairing in self.plan.pairings if pairing.title == title]

    def between(self, *seats):
        (bout,) = (bout for bout in self.bouts if set(bout.seats) == set(seats) and not self.met[bout.key].done)
        return bout

    def begin(self, bout):
        self.met[bout.key] = self.met[bout.key]._replace(begun=True)
        self.settle()

    def record(self, bout, winner, by=1):
        """Stores the winner first, as if the toss had fallen that way. No winner is a double forfeit."""
        if winner is None:
            self.met[bout.key] = Met(bout.seats, done=True)
        else:
            (loser,) = set(bout.seats) - {winner}
            self.met[bout.key] = Met((winner, loser), True, True, winner, ((0, by), (0, -by)))

    def win(self, winner, loser, by=1):
        self.record(self.between(winner, loser), winner, by)
        self.settle()

    def ride_round(self, pick=min):
        for bout in self.ready:
            self.record(bout, pick(bout.seats))
        self.settle()

    def ride_out(self, pick=min):
        for _ in range(1000):
            if not self.ready:
                return self
            self.ride_round(pick)
        raise AssertionError("The tourney never ended.")

    def correct(self, bout, met):
        self.met[bout.key] = met
        for key in stale_keys(self.draw):
            del self.met[key]
        self.settle()

    def reverse(self, bout):
        met = self.met[bout.key]
        (loser,) = set(met.seats) - {met.winner}
        self.correct(bout, met._replace(winner=loser, margin=((), ())))

    def leave(self, *seats):
        self.change(gone=self.draw.gone.union(seats))

    def rejoin(self, seat):
        self.change(gone=self.draw.gone - {seat})

    def arrive(self):
        seat = free_seat(self.draw)
        if seat is not None:
            field = {*self.draw.field, seat}
            self.change(seats=tuple(each in field for each in range(max(field) + 1)))
        return seat

    def break_tie(self, lot=None):
        numbered = enumerate(self.draw.tie_breaks, 1)
        used = [each if number in self.plan.tie_breaks_used else TieBreak(frozenset()) for number, each in numbered]
        self.change(tie_breaks=(*used, TieBreak(frozenset(self.plan.tied), lot)))
