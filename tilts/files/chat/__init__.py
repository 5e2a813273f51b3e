"""Who said what in a pasted chat log, and where. `chatlog.py` judges the bout that is found in it."""
