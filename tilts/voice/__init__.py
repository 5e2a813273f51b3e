"""The herald's words: a phrasebook, who is spoken of, and which wording comes next."""
