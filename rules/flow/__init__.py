"""How a fight goes on: joining, turns, exchanges, formations, what is legal now, and a GM's rulings."""
