"""Campaigns: their settings, GMs, rests, exports and imports."""
