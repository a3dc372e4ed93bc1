"""A fight as a table plays it: the engine's encounter, plus people and time. Nothing here does I/O."""
