"""Spars and duels: who won, and when a new fight may replace an idle match."""

from typing import Literal

from bot.fight.state import Fight

Result = Literal["won", "lost", "drawn"]

IDLE = 15 * 60
IDLE_BY_POST = 2 * 24 * 3600
TURN_LIMIT = 3 * 60
"""The turn limit in seconds for a real-time match between several people, since no GM can skip an absent player."""


def results(fight: Fight) -> dict[int, Result]:
    """Returns each user's result, or {} if the match is not over. A user who yielded loses even if their side won."""
    if not fight.match_is_over:
        return {}
    encounter, winner = fight.encounter, fight.encounter.winner
    by_fighter: dict[int, Result] = {fighter.id: "lost" for fighter in encounter.departed}
    by_fighter |= {
        f.id: "won" if f.side == winner else "lost" if winner or encounter.verdict else "drawn" for f in encounter
    }
    return {user: result for id, result in by_fighter.items() if (user := fight.seats[id].user)}


def replaceable_at(fight: Fight) -> float | None:
    """Returns the time from which a new fight may replace this one, or None if only a GM can end it."""
    if fight.mode.has_gm:
        return None
    if fight.match_is_over:
        return 0
    is_slow = fight.by_post and fight.encounter.phase != "setup"
    return fight.since + (max(IDLE_BY_POST, 2 * fight.window_seconds) if is_slow else IDLE)
