"""Character points: what a sheet costs, what a character may spend, and the builder's steps."""
