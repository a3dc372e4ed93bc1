"""Making and keeping character sheets."""
