"""What autocomplete offers. It is built from the caller's view, and whatever is picked is checked like typed text."""
