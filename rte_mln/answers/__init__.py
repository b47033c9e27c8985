"""Read an answer as its reader does: its claims, its filler and its citations."""
