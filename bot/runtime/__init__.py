"""What use cases share while the bot runs: the database, locks, deadlines and upkeep."""
