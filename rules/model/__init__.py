"""The game's data: sheets, fighters, the encounter, the map's grid and the dice. Nothing here runs a command."""
