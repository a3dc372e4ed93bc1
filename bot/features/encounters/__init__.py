"""Setting a fight up, ending it, and looking at it: the lobby, foes, lurkers, the map, history and simulation."""
