"""Spars and duels, which need no GM."""
