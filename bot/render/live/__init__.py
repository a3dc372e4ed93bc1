"""The message that shows a fight as it stands now, with the controls for the next decision."""
