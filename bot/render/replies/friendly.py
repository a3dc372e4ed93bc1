"""Replies about spars and duels, and the members' records of them."""

from collections.abc import Mapping

from bot.fight.state import FOES, Fight
from bot.render.text import bold, mention, shorten
from bot.store.results import Record
from rules import Fighter
from rules.model.sheet import MAX_NAME

NAMES = {"spar": "Spar", "duel": "Duel"}
BEGUN = "The spar has begun. It is at the bottom of the channel."
LOBBY_OPEN = "The lobby is open."
CHALLENGED = "The challenge stands."
OR_A_GM_ENDS_IT = ", and a GM can use /encounter end"
YIELDED = "You have yielded."
_MOST_RECORDS = 15


def entered(fighter: Fighter) -> str:
    """Confirms what the caller fights with."""
    return f"You are in, with a copy of {bold(fighter.name)}."


def yield_question(fight: Fight) -> str:
    """Asks before a player gives up."""
    return f"Yield {bold(fight.name)}? It counts as a loss."


def title(fight: Fight) -> str:
    """A name for a spar or duel that begins."""
    assert fight.friendly is not None
    # The name of a GM's own scene may be a secret.
    if fight.friendly.scene < 0:
        return fight.friendly.scene_name
    first, *_, last = sorted(fight.encounter, key=lambda fighter: (fighter.side == FOES, fighter.id))
    one = "party" if len(fight.players) > 1 and fight.friendly.kind == "spar" else shorten(first.name, 15)
    other = shorten(fight.seats[last.id].group or last.name, 15)
    return f"{NAMES[fight.friendly.kind]}: {one} v {other}"[:MAX_NAME]


def records_of(by_user: Mapping[int, Record], caller: int) -> str:
    """A line for each member who has finished a spar or duel: the caller, and then those who have won most."""

    def wins(user: int) -> tuple[bool, int, int]:
        return user == caller, by_user[user]["duel", "won"], by_user[user]["spar", "won"]

    ranked = sorted(by_user, key=wins, reverse=True)
    lines = [f"{mention(user)} {_record(by_user[user])}" for user in ranked[:_MOST_RECORDS]]
    more = [f"… and {len(ranked) - _MOST_RECORDS} more, who each see their own."] * (len(ranked) > _MOST_RECORDS)
    return "\n".join([*lines, *more])


def _record(record: Record) -> str:
    parts = []
    for kind in ("duel", "spar"):
        won, lost, drawn = (record[kind, result] for result in ("won", "lost", "drawn"))
        if won or lost or drawn:
            parts.append(f"{kind}s: {won} won, {lost} lost" + f", {drawn} drawn" * bool(drawn))
    return " · ".join(parts)
