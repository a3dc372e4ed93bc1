"""Every sentence and picture that a person sees, as plain values. A fight is only ever rendered from a `View`."""
