"""How encounters, spars and duels differ. Check a flag on `fight.mode` instead of testing for the kind of fight."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mode:
    """Who may do what in one kind of fight."""

    has_gm: bool
    """Whether a GM starts and ends the fight, judges improvised actions and plays the NPCs, in place of the bot."""
    uses_copies: bool
    """Fighters are copies, so the characters stay free for other fights and keep no wounds."""
    stops_when_decided: bool
    """Play stops once one side is left. Otherwise the GM may continue."""
    playing_gm_keeps_rights: bool
    """A GM who has a fighter in the fight can still see hidden numbers and use /gm."""


ENCOUNTER = Mode(has_gm=True, uses_copies=False, stops_when_decided=False, playing_gm_keeps_rights=True)
SPAR = Mode(has_gm=False, uses_copies=True, stops_when_decided=True, playing_gm_keeps_rights=True)
DUEL = Mode(has_gm=False, uses_copies=True, stops_when_decided=True, playing_gm_keeps_rights=False)
