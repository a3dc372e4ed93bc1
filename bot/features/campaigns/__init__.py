"""/campaign: creating and deleting campaigns, and their settings, GMs, rests, exports and imports."""
