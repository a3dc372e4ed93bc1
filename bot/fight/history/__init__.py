"""Looking back at a fight: undo and redo, and reading its log."""
