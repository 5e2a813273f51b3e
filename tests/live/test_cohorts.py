import random
import zlib

import pytest

from tilts.live.cohorts import MOST_COHORTS, WINDOW, Cohorts


class Reader:
    """Stands in for a wire, and for the browser at its far end."""

    def __init__(self, greeting):
        self.stream = zlib.decompressobj(-15)
        assert self.read(self.deflated_frame(greeting, b"")) == greeting

    @staticmethod
    def deflated_frame(message, history):
        stream = zlib.compressobj(wbits=-15, zdict=history)
        return stream.compress(message) + stream.flush(zlib.Z_SYNC_FLUSH)

    def read(self, frames):
        return self.stream.decompress(frames)


@pytest.mark.parametrize("seed", range(8))
def test_everyone_reads_every_message_whenever_they_came_and_all_end_in_step(seed):
    chance = random.Random(seed)
    words = [chance.randbytes(20) for _ in range(200)]
    cohorts, present = Cohorts(), []

    def message(most_words):
        return b"".join(chance.choices(words, k=chance.randint(1, most_words)))

    def send(*messages):
        cohorts.regroup()
        assert len(list(cohorts)) <= MOST_COHORTS
        told = []
        for cohort in cohorts:
            frames = cohort.frames(messages)
            assert {reader.read(frames) for reader in cohort.wires} == {b"".join(messages)}
            told += cohort.wires
        assert sorted(told, key=id) == sorted(present, key=id)

    for _ in range(80):
        for _ in range(chance.randint(0, 2)):
            greeting = message(chance.choice([10, 3000]))
            arrivals = [Reader(greeting) for _ in range(chance.randint(1, 3))]
            cohorts.found(greeting).wires.update(dict.fromkeys(arrivals))
            present += arrivals
        if present:
            cohorts.release(present.pop(chance.randrange(len(present))))
        send(*(message(chance.choice([3, 30, 300])) for _ in range(chance.randint(1, 2))))
    send(bytes(WINDOW))
    send(message(30))
    assert len(list(cohorts)) == 1
