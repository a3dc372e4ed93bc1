"""Simulates fights in a worker process, so that the bot stays responsive."""
