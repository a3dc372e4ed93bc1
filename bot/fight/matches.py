"""Spars and duels: who won, and when one makes way for the next fight."""

from typing import Literal

from bot.fight.state import Fight

Result = Literal["won", "lost", "drawn"]

IDLE = 15 * 60
IDLE_BY_POST = 2 * 24 * 3600
TURN_LIMIT = 3 * 60
"""With no GM to skip the turn of someone who has walked off, several people play with this limit, unless by post."""


def results(fight: Fight) -> dict[int, Result]:
    """By user, how a spar or duel that is decided went. Whoever yielded has lost, even if their side won."""
    if not fight.match_is_over:
        return {}
    encounter, winners = fight.encounter, fight.encounter.sides_in_fight
    by_fighter: dict[int, Result] = {fighter.id: "lost" for fighter in encounter.departed}
    by_fighter |= {f.id: "won" if f.side in winners else "lost" if winners else "drawn" for f in encounter}
    return {user: result for id, result in by_fighter.items() if (user := fight.seats[id].user)}


def makes_way_at(fight: Fight) -> float | None:
    """From when the next fight in its channel may take its place. None for a GM's fight, which only a GM ends."""
    if fight.mode.has_gm:
        return None
    if fight.match_is_over:
        return 0
    is_slow = fight.by_post and fight.encounter.phase != "setup"
    return fight.since + (max(IDLE_BY_POST, 2 * fight.window_seconds) if is_slow else IDLE)
