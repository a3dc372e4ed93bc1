"""Single calls to Discord: sending, editing and deleting a message, within its rate limit."""
