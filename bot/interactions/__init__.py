"""Turns each Discord interaction into a `Request`, runs its use case, and sends the response."""
