"""Running the bot as a process."""
