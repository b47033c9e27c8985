"""Dates, and the expressions that name them."""
