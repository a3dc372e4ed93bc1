"""Undo, redo, and reading a fight's log."""
