"""Arrangements of a search, compared on the same problems over several seeds."""
