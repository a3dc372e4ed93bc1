"""/help, /rules and the guided fight."""
