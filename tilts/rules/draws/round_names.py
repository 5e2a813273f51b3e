"""A round's name is stored as a code, such as "semi_final" or "pool_round:A:2", and worded when it is shown."""

from functools import lru_cache

# Each `{}` takes the next of the values that follow the colons.
TITLES = {
    "round": "Round {}",
    "quarter_final": "Quarter-final",
    "semi_final": "Semi-final",
    "final": "Final",
    "third_place": "Third place",
    "winners_round": "Winners' round {}",
    "winners_final": "Winners' final",
    "losers_round": "Losers' round {}",
    "losers_final": "Losers' final",
    "second_final": "Deciding final",
    "pool_round": "Pool {}, round {}",
    "pool_ride_off": "Pool {}, ride-off",
    "ride_off": "Ride-off",
    "melee": "Melee",
}


@lru_cache(maxsize=1024)
def title_of(round_name: str) -> str:
    """Older tourneys stored the words themselves, so what is not a code is shown as it is."""
    name, *values = round_name.split(":")
    is_code = name in TITLES and TITLES[name].count("{}") == len(values)
    return TITLES[name].format(*values) if is_code else round_name
