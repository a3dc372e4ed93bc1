"""The /gm commands that steer a fight: pausing, skipping, wounds, effects, settings of fighters, and undo."""
