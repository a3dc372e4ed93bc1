"""Setting a fight up, running it as its GM, and looking at it."""
