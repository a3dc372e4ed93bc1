"""A fight: the engine's encounter plus players, deadlines and undo. Nothing in this package does I/O."""
