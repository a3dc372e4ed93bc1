"""Posts each fight's results in its channel, and keeps its window and tracker messages up to date."""
