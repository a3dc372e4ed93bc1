"""Everything that can be asked of the engine. Fighters are named by id."""

from dataclasses import dataclass
from typing import Literal

from rules.model.grid import Area, Grid, Terrain
from rules.model.sheet import Sheet, Square
from rules.model.state import Action, Stakes


@dataclass(frozen=True)
class Join:
    fighter: int
    sheet: Sheet
    side: str
    name: str | None = None
    damage: int = 0
    batch: int | None = None
    surprised: bool = False
    square: Square | None = None
    """On a map it comes in there, or on the nearest free square."""


@dataclass(frozen=True)
class Leave:
    fighter: int


@dataclass(frozen=True)
class Return:
    """A fighter that left comes back as it was, but for what its sheet and damage have become meanwhile."""

    fighter: int
    sheet: Sheet
    side: str
    name: str
    damage: int
    square: Square | None = None
    """With none, it comes back where it was."""


@dataclass(frozen=True)
class SetDamage:
    """For damage that was taken or healed outside this fight."""

    fighter: int
    damage: int


@dataclass(frozen=True)
class Start:
    pass


@dataclass(frozen=True)
class Declare:
    """Opens an exchange on the fighter's turn; in a window, interferes or covers."""

    fighter: int
    action: Action


@dataclass(frozen=True)
class Pass:
    fighter: int


@dataclass(frozen=True)
class CloseWindow:
    """Whoever has not answered passes."""


@dataclass(frozen=True)
class EndTurn:
    fighter: int
    halt: bool = False


@dataclass(frozen=True)
class Cover:
    fighter: int
    ward: int | None


@dataclass(frozen=True)
class PlanAction:
    """An action that needs a target and names none takes the leader's."""

    fighter: int
    leader: int
    action: Action
    repeat: bool | None = None


@dataclass(frozen=True)
class RepeatPlan:
    """Says whether the fighter's plan for that leader's turn comes back each round."""

    fighter: int
    leader: int
    repeat: bool


@dataclass(frozen=True)
class CancelPlans:
    fighter: int


# The rest are the GM's.


@dataclass(frozen=True)
class SkipTurn:
    pass


@dataclass(frozen=True)
class SetStakes:
    fighter: int
    stakes: Stakes


@dataclass(frozen=True)
class SetCircumstances:
    fighter: int
    amount: int


@dataclass(frozen=True)
class Damage:
    fighter: int
    damage: int = 0
    stun: int = 0


@dataclass(frozen=True)
class Heal:
    fighter: int
    damage: int = 0
    stun: int = 0


@dataclass(frozen=True)
class Reorder:
    fighter: int
    position: int
    """From 1."""


@dataclass(frozen=True)
class SetEffect:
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
    fighter: int
    name: str


@dataclass(frozen=True)
class Adjust:
    """None leaves a field as it is."""

    fighter: int
    side: str | None = None
    surprised: bool | None = None
    unused: int | None = None
    second_weapon: Literal["unused", "used"] | None = None
    on_ground: bool | None = None
    clinch: int | None = None
    """Puts the fighter in a neutral hold with this one."""


@dataclass(frozen=True)
class SyncSheet:
    """The fighter takes over an edited sheet. With an unedited one, it gets its weapons back as they were."""

    fighter: int
    sheet: Sheet
    name: str | None = None


@dataclass(frozen=True)
class SetMap:
    grid: Grid | None


@dataclass(frozen=True)
class Paint:
    terrain: Terrain
    corner: Square
    opposite: Square
    more: tuple[Area, ...] = ()


@dataclass(frozen=True)
class Place:
    fighter: int
    square: Square


@dataclass(frozen=True)
class PlaceGroup:
    """Spreads the fighters over the areas. Those for whom there is no room stand as near as they can."""

    fighters: tuple[int, ...]
    areas: tuple[Area, ...]


@dataclass(frozen=True)
class MarkEntrance:
    """Says where a side's fighters come in."""

    side: str
    areas: tuple[Area, ...]


@dataclass(frozen=True)
class SetReserves:
    """Says which sides have someone still to come."""

    sides: tuple[str, ...]


Command = (
    Join | Leave | Start | Declare | Pass | CloseWindow | EndTurn | Cover | PlanAction | CancelPlans
    | SkipTurn | SetStakes | SetCircumstances | Damage | Heal | Reorder | SetEffect | EndEffect | Adjust
    | SyncSheet | SetMap | Paint | Place | Return | SetDamage | RepeatPlan | PlaceGroup | MarkEntrance
    | SetReserves
)  # fmt: skip
