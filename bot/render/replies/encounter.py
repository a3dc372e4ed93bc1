"""Replies about opening, joining, leaving and ending an encounter, and about its map."""

from collections.abc import Iterable
from typing import Literal

from bot.fight.seat import Seat
from bot.fight.state import Fight
from bot.render.message import Message
from bot.render.text import bold, escape, listing, mention
from bot.store.characters import Character
from rules.model.grid import Grid

DEFAULT_NAME = "Encounter"
LOBBY_OPEN = "The lobby is open."
LOBBY_OPEN_FOR_FIRST_GM = "You are the GM, and the lobby is open."
BEGUN = "The fight has begun."
ENDED = "The encounter is over."

MapWork = Literal["terrain", "picture", "squares"]
_MAP_WORK: dict[MapWork, str] = {"terrain": "its terrain", "picture": "its picture", "squares": "where everyone stands"}
_MOST_STRETCH = 1.15


def end_undecided_question(fight: Fight) -> str:
    """Asks before a fight that is still going on is ended."""
    return f"{bold(fight.name)} is not decided, and ending it cannot be undone. End it?"


def replace_map_question(lost: Iterable[MapWork], *, in_a_scene: bool) -> str:
    """Asks before a new map undoes the GM's work on the old one."""
    return f"There is a map already. Replace it, and {_losing(lost, in_a_scene)}"


def put_map_away_question(lost: Iterable[MapWork], *, in_a_scene: bool) -> str:
    """Asks the same before the map goes."""
    return f"Put the map away, and {_losing(lost, in_a_scene)}"


def _losing(lost: Iterable[MapWork], in_a_scene: bool) -> str:
    undo = "**Undo**" if in_a_scene else "/gm undo"
    return f"lose {listing([_MAP_WORK[part] for part in lost])}? {undo} would bring it back."


def if_stretched(shape: tuple[int, int], grid: Grid) -> Message | None:
    """A remark if a picture of that width and height has quite another shape than the grid."""
    stretch = grid.width * shape[1] / (grid.height * shape[0])
    if 1 / _MOST_STRETCH <= stretch <= _MOST_STRETCH:
        return None
    return Message(
        f"The picture is stretched to fit {grid.width} by {grid.height} squares. "
        "To keep its shape, give /map create the image with only a width."
    )


def joined(seat: Seat) -> str:
    """Confirms that the caller is in the fight."""
    return f"You are in, as {bold(seat.name)}. /character show has your sheet."


def on_the_side(side: str) -> str:
    """Confirms which side the caller is on."""
    return f"You are on the side of {bold(side)}."


def back_on_the_old_sheet(seat: Seat) -> str:
    """For a character whose sheet was edited while it was out of the fight."""
    return f"{bold(seat.name)} comes back on the sheet that it left with, until a GM uses /gm sync-sheet."


def on_loan(seat: Seat) -> str:
    """For a GM who has brought in one member's character for another to play."""
    return (
        f"{mention(seat.user)} plays {bold(seat.name)} in this fight, and it stays {mention(seat.owner)}'s character. "
        "After the fight, /character give hands it over for good."
    )


def left_out(missing: Iterable[Character]) -> str:
    """Names those of the last party who could not be brought in."""
    return f"Left out, being in another fight or benched: {listing([escape(each.name) for each in missing])}."


def left_elsewhere(fight: Fight, fighter: int) -> str:
    """Confirms that a fighter has left a fight in another channel."""
    return f"{bold(fight.seats[fighter].name)} leaves {escape(fight.name)}."
