"""Character sheets: creating, building, editing, importing and exporting them, and awarding points and loot."""
