"""What a player does in a fight, and what a GM does for the NPCs."""
