"""Evaluates actions: exact odds, quick estimates, and the actions that are picked for a fighter automatically."""
