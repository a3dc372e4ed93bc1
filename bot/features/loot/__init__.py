"""The party's stash: a GM shares what the fallen carried, and players take from it."""
