"""Just enough of Discord, on loopback, for the real bot process to log in, play, be throttled and be killed."""
