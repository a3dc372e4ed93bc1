"""Trying to make the real process lose a fight. Run it with `python -m benchmarks.crash`."""
