"""Seeds a knockout from pools, so that knights from one pool meet as late as its bracket allows."""

from collections import Counter
from functools import lru_cache

from .bracket import seeding
from .terms import Qualifier, knockout_rounds


@lru_cache(maxsize=64)
def seeded(pools: int, advance: int) -> tuple[Qualifier, ...]:
    """The pools' winners first, then their seconds, and so on."""
    size = 2 ** knockout_rounds(pools * advance)
    depth = knockout_rounds(advance)  # the bracket is halved until each part can hold one knight from a pool
    # Parts are numbered as in a heap: 1 is the whole bracket, and the halves of n are 2n and 2n + 1.
    part_of = {seed: (size + line) * 2**depth // size for line, seed in enumerate(seeding(size))}
    free = list(range(pools * advance))
    shares = []
    for still_to_seed in range(pools, 0, -1):
        share = _fair_share(free, part_of, pools, still_to_seed)
        shares.append(share)
        free = [seed for seed in free if seed not in share]
    qualifiers = {
        seed: Qualifier(pool, place)
        for pool, share in enumerate(sorted(shares), 1)
        for place, seed in enumerate(share, 1)
    }
    return tuple(qualifiers[seed] for seed in sorted(qualifiers))


def _fair_share(free: list[int], part_of: dict[int, int], pools: int, still_to_seed: int) -> list[int]:
    """One free seed for each place, with an even share of those in every part. That leaves the rest theirs."""
    import networkx  # slow to load, and most tourneys never need it

    choices = {(f"place {seed // pools}", part_of[seed]): seed for seed in reversed(free)}
    flow = networkx.DiGraph()
    flow.add_edges_from(choices, capacity=1)
    demands: Counter[str | int] = Counter({place: -1 for place, _ in choices})
    demands[1] = len(free) // still_to_seed
    sizes = Counter(part_of[seed] >> up for seed in free for up in range(part_of[seed].bit_length() - 1))
    for part, size in sizes.items():
        least, rest = divmod(size, still_to_seed)
        flow.add_edge(part, part // 2, capacity=int(rest > 0))
        demands[part] += least
        demands[part // 2] -= least
    networkx.set_node_attributes(flow, demands, "demand")
    chosen = networkx.min_cost_flow(flow)
    return sorted(seed for (place, part), seed in choices.items() if chosen[place][part])
