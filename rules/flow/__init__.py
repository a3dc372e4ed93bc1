"""The flow of a fight: joining, turns, exchanges, formations, which actions are legal now, and the GM's rulings."""
