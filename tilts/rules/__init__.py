"""The games, the draws and the odds. No Django, clock, I/O or randomness: chance is passed in."""
