"""Builds messages and pictures as plain values. A fight is always rendered from a `View`, which hides secrets."""
