"""The three kinds of fight, and what is different about each. Ask `fight.mode`, not which kind it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mode:
    """Who may do what in one kind of fight."""

    has_gm: bool
    """A GM runs it: they play the NPCs, start it, set stakes and end it. Without one, the bot plays the NPCs."""
    uses_copies: bool
    """The fighters are copies of the characters, so a character is not tied up in it and keeps no wounds."""
    stops_when_decided: bool
    """Play stops once one side is left. Otherwise the GM may play on."""
    playing_gm_keeps_rights: bool
    """A GM who has a fighter in it can still see hidden numbers and use /gm."""


ENCOUNTER = Mode(has_gm=True, uses_copies=False, stops_when_decided=False, playing_gm_keeps_rights=True)
SPAR = Mode(has_gm=False, uses_copies=True, stops_when_decided=True, playing_gm_keeps_rights=True)
DUEL = Mode(has_gm=False, uses_copies=True, stops_when_decided=True, playing_gm_keeps_rights=False)
