"""Preparing a scene with the buttons on its card. Each does what a typed command does."""
