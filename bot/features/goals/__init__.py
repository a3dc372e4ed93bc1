"""What a fight is about: each side's goals, and the events that a GM prepares."""
