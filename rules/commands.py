"""The commands that the engine accepts. Fighters are identified by id."""

from dataclasses import dataclass
from typing import Literal

from rules.model.goals import Goal, Trigger
from rules.model.grid import Area, Grid, Terrain
from rules.model.sheet import Sheet, Square
from rules.model.state import Action, GivesUp, Out, Stakes, Temper


@dataclass(frozen=True)
class Join:
    """Adds a fighter to the encounter."""

    fighter: int
    sheet: Sheet
    side: str
    name: str | None = None
    damage: int = 0
    batch: int | None = None
    surprised: bool = False
    square: Square | None = None
    """On a map, the fighter is put on this square, or on the nearest free one."""
    temper: Temper = "wary"
    ward: int | None = None
    gives_up: GivesUp = "never"
    stands_for: int | None = None
    """The negative id by which goals, triggers and guards have named this fighter until now."""


@dataclass(frozen=True)
class Leave:
    """Removes a fighter, and remembers its state in case it returns."""

    fighter: int


@dataclass(frozen=True)
class Return:
    """Brings back a fighter that left, in its old state but with the sheet, side, name and damage given here."""

    fighter: int
    sheet: Sheet
    side: str
    name: str
    damage: int
    square: Square | None = None
    """None puts the fighter back where it was."""


@dataclass(frozen=True)
class SetDamage:
    """Sets a fighter's damage, after it was hurt or healed outside this fight."""

    fighter: int
    damage: int


@dataclass(frozen=True)
class Start:
    """Sets the turn order and begins the first turn."""


@dataclass(frozen=True)
class Declare:
    """Declares an action. On the fighter's turn this opens an exchange; in a window it interferes or covers."""

    fighter: int
    action: Action


@dataclass(frozen=True)
class Pass:
    """Declines to answer the open window."""

    fighter: int


@dataclass(frozen=True)
class CloseWindow:
    """Closes the open window. Everyone who has not answered passes."""


@dataclass(frozen=True)
class EndTurn:
    """Ends the fighter's turn. Allies first take the actions that they planned for it, unless `halt` is set."""

    fighter: int
    halt: bool = False


@dataclass(frozen=True)
class Cover:
    """Makes the fighter cover the ally `ward`, or stop covering if `ward` is None."""

    fighter: int
    ward: int | None


@dataclass(frozen=True)
class PlanAction:
    """Plans an action for the fighter to take on its ally `leader`'s turn. The target defaults to the leader's."""

    fighter: int
    leader: int
    action: Action
    repeat: bool | None = None


@dataclass(frozen=True)
class RepeatPlan:
    """Sets whether the fighter's plan for the leader's turn repeats every round."""

    fighter: int
    leader: int
    repeat: bool


@dataclass(frozen=True)
class CancelPlans:
    """Cancels all of the fighter's formation plans."""

    fighter: int


# The commands below are for the GM.


@dataclass(frozen=True)
class SkipTurn:
    """Ends the current turn at once, without playing out formation plans."""


@dataclass(frozen=True)
class SetStakes:
    """Sets what the fighter's improvised action does, on success, to the action it answers: stop it, or penalise it."""

    fighter: int
    stakes: Stakes


@dataclass(frozen=True)
class SetCircumstances:
    """Sets a bonus or penalty, such as +1 for high ground, on the roll of the fighter's declared action."""

    fighter: int
    amount: int


@dataclass(frozen=True)
class Damage:
    """Adds damage and stun. Armor does not apply."""

    fighter: int
    damage: int = 0
    stun: int = 0


@dataclass(frozen=True)
class Heal:
    """Removes damage and stun."""

    fighter: int
    damage: int = 0
    stun: int = 0


@dataclass(frozen=True)
class Reorder:
    """Moves a fighter in the turn order."""

    fighter: int
    position: int
    """1 is first."""


@dataclass(frozen=True)
class SetEffect:
    """Gives a fighter an effect, replacing any of the same name."""

    fighter: int
    name: str
    attack: int = 0
    defence: int = 0
    rounds: int | None = None
    damage: int = 0
    stun: int = 0
    heal: int = 0
    secret: bool = False


@dataclass(frozen=True)
class EndEffect:
    """Removes an effect from a fighter."""

    fighter: int
    name: str


@dataclass(frozen=True)
class Adjust:
    """Overrides parts of a fighter's state. A field that is None changes nothing."""

    fighter: int
    side: str | None = None
    surprised: bool | None = None
    unused: int | None = None
    second_weapon: Literal["unused", "used"] | None = None
    on_ground: bool | None = None
    clinch: int | None = None
    """The id of another fighter to put in a grappling hold with `fighter`, with neither on top."""
    out: Out | Literal["no"] | None = None


@dataclass(frozen=True)
class SetTemper:
    """Sets how autoplay plays the fighter."""

    fighter: int
    temper: Temper
    ward: int | None = None
    gives_up: GivesUp = "never"


@dataclass(frozen=True)
class SetGoal:
    """Gives a side a goal. It may have one to win by, and any number of fighters to protect."""

    goal: Goal


@dataclass(frozen=True)
class ClearGoals:
    """Removes the side's goals, or only those about one fighter."""

    side: str
    fighter: int | None = None


@dataclass(frozen=True)
class NameWinner:
    """Decides the fight for a side, however it stands."""

    side: str


@dataclass(frozen=True)
class AddTrigger:
    """Prepares an event. Nothing is reported until it happens."""

    trigger: Trigger


@dataclass(frozen=True)
class SetTriggers:
    """Replaces the prepared events, unchecked."""

    triggers: tuple[Trigger, ...]


@dataclass(frozen=True)
class SyncSheet:
    """Gives the fighter its edited sheet. If nothing was edited, resets its weapons to those on the sheet instead."""

    fighter: int
    sheet: Sheet
    name: str | None = None


@dataclass(frozen=True)
class SetMap:
    """Replaces the map and places every fighter again. None removes the map."""

    grid: Grid | None


@dataclass(frozen=True)
class Paint:
    """Sets the terrain of one or more rectangles."""

    terrain: Terrain
    corner: Square
    opposite: Square
    more: tuple[Area, ...] = ()


@dataclass(frozen=True)
class Place:
    """Puts a fighter on a square."""

    fighter: int
    square: Square


@dataclass(frozen=True)
class PlaceGroup:
    """Spreads the fighters over the areas. Any who do not fit go on the nearest free squares."""

    fighters: tuple[int, ...]
    areas: tuple[Area, ...]


@dataclass(frozen=True)
class MarkEntrance:
    """Sets where on the map a side's fighters arrive."""

    side: str
    areas: tuple[Area, ...]


@dataclass(frozen=True)
class SetReserves:
    """Sets which sides have fighters that have yet to arrive."""

    sides: tuple[str, ...]


Command = (
    Join | Leave | Start | Declare | Pass | CloseWindow | EndTurn | Cover | PlanAction | CancelPlans
    | SkipTurn | SetStakes | SetCircumstances | Damage | Heal | Reorder | SetEffect | EndEffect | Adjust
    | SyncSheet | SetMap | Paint | Place | Return | SetDamage | RepeatPlan | PlaceGroup | MarkEntrance
    | SetReserves | SetTemper | SetGoal | ClearGoals | NameWinner | AddTrigger | SetTriggers
)  # fmt: skip
