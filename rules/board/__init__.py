"""The map: placing fighters on it, and moving them."""
