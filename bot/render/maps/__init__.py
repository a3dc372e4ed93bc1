"""Draws the map."""
