"""The real bot in a simulated Discord. Nothing here reaches the network beyond this machine."""
