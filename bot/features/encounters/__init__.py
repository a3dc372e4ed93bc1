"""Setting up, ending and viewing a fight: the lobby, foes, lurkers, the map, history and simulation."""
