"""Character points: what a sheet costs, what a character may spend, and the edits that the sheet builder makes."""
