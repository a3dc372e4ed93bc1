"""Rolls that take no action: /roll and /check."""
