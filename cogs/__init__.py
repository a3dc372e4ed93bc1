"""Slash commands, buttons and autocomplete. Each method parses, calls one use case, and replies."""
