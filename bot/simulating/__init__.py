"""Simulated fights, played in a worker process so that no server waits for them."""
