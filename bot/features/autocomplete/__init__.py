"""Autocomplete: the values that Discord suggests while someone types a command's option."""
