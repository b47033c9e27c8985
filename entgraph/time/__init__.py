"""How long eventualities last."""
