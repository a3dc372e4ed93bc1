"""What comes in from Discord: an interaction becomes a request, and is answered."""
