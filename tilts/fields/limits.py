"""The limits of an entry, as plain numbers, for readers that must start without loading pydantic."""

from tilts.rules.knights import SAVES, STATS
from tilts.rules.names import NAME_LENGTH

TITLE_LENGTH = 40
SENTENCE_LENGTH = 140
NOTES_LENGTH = 500

LENGTHS = {
    "name": NAME_LENGTH,
    "title": TITLE_LENGTH,
    "house": NAME_LENGTH,
    "dedication": SENTENCE_LENGTH,
    "notes": NOTES_LENGTH,
    "arms": NAME_LENGTH,
}
RANGES = {"body": STATS, "handling": STATS, "armour_save": SAVES}
