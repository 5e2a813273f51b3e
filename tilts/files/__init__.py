"""Files in and out: rosters, chat logs, score sheets, chronicles and archives."""
