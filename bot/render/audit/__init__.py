"""The lines of the audit trail, and erasing a person from them."""
