"""/roll and /check: rolls that cost no action in a fight."""
