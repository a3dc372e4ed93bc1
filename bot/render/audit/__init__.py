"""Writes the audit trail's lines, and erases a user's data from them."""
