"""/say: speaking as a character, or as the narrator."""
