"""Character sheets: making, building, changing, importing and rewarding them."""
