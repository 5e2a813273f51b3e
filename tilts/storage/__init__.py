"""The site's files: backups, and the care of the embedded database."""
