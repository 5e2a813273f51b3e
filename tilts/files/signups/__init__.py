"""Sign-ups as people write them, sorted into the lines that hold an entry and those that do not."""
