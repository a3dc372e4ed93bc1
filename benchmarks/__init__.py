"""Measurements, and the runs that try to make the bot lose something. All of them talk to loopback only."""
