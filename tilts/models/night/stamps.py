"""Each kind of row has a stamp under its own name: the version at which it last changed. These are the others."""

SETTINGS = "Tourney"  # the tourney's own row
RESULTS = "results"  # who meets whom and how it ended, but not the moves of a live bout
REVISED = "revised"  # a bout that had finished was changed
SPENT = "spent"  # re-rolls
DROPPED = "dropped"  # a row was deleted, which no query by version would show
