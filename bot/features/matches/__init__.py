"""Matches: /spar and /duel, which need no GM."""
