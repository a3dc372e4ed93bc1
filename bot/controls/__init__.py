"""One small class for each thing that a button, select or form can do.

A control is serialized into its component's custom id and parsed when someone uses it, so the bot keeps no state for
its messages. `@handles` marks the use case for each control. This package has the controls on shared messages. A
control that only one feature shows is defined in that feature.
"""
