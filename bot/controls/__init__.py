"""One small class for each thing that a button, select or form can do.

A control is written into its component's custom id, and read back when someone uses it, so the bot remembers nothing
about its messages. `@handles` marks the use case that answers each. This package has the controls that shared
messages show. One that only a feature's own messages show is in that feature.
"""
