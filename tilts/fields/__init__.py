"""What people may type in, and its limits. Nothing here needs Django, so the commands with no site can share it."""
