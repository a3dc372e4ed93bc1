"""One small class for each thing that a button, select or form can do.

A control is written into its component's custom id, and read back when someone uses it, so the bot remembers nothing
about its messages. `cogs/components.py` says which use case answers each.
"""
