"""The /gm commands that steer a fight: pausing, skipping, wounds, effects, fighters' settings, and undo."""
