"""Check every answer of a log, and sum up what was found."""
