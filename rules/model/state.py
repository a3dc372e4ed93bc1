"""Everything there is to know about a fight, as immutable values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from rules.model.abilities import Manoeuvre
from rules.model.grid import Area, Grid
from rules.model.sheet import Sheet, Square, Weapon
from rules.model.value import Value
from rules.refusals import refuse

Phase = Literal["setup", "turn", "interference", "cover"]
Role = Literal["act", "interfere", "cover"]
Cost = Literal["free", "quick", "powerful", "full-turn"]
Position = Literal["dominant", "inferior", "neutral"]
Stakes = Literal["stop", "-2", "-1", "nothing"]

MAX_FIGHTERS = 60
MAX_PLAN = 12
MAX_EFFECTS = 10


@dataclass(frozen=True)
class Action(Value):
    """What a fighter means to do. `word` names a row of `rules.actions`: quick, hold, evade, move and so on."""

    word: str
    target: int | None = None
    weapon: str | None = None
    modifier: int = 0
    square: Square | None = None
    toward: int | None = None
    away_from: int | None = None
    where: str | None = None
    """A move in words, for a fight with no map."""
    distance: float | None = None
    charge: float = 0
    slot: Literal["main", "second"] | None = None
    then: Literal["hold", "let-go"] = "hold"
    description: str | None = None
    cost: Cost | None = None
    difficulty: int | None = None
    heading: Square | None = None
    """A square to get as near to as the move allows."""
    optional: bool = False
    """The bot planned it. If it cannot be done as the leader's turn begins, or its target is down, it is left out."""
    others: tuple[int, ...] | None = None
    """A manoeuvre's further targets. With None, it takes in as many as it can when it is declared."""

    @property
    def targets(self) -> tuple[int, ...]:
        """All whom it names as its targets."""
        return (*(() if self.target is None else (self.target,)), *(self.others or ()))

    @property
    def says_where(self) -> bool:
        on_a_map = (self.square, self.toward, self.away_from, self.heading)
        return on_a_map != (None, None, None, None) or bool(self.where)


@dataclass(frozen=True)
class Plan(Value):
    leader: int
    actions: tuple[Action, ...]
    repeat: bool = False


@dataclass(frozen=True)
class Hold(Value):
    partner: int
    position: Position
    may_let_go: bool = False
    """The partner's last grappling action failed, and play has not gone on since."""
    failed_in: int = 0
    """The encounter's count of turns when it did."""

    @property
    def way_out(self) -> Literal["let-go", "escape"]:
        """The action by which this side ends the hold."""
        return "let-go" if self.position == "dominant" or self.may_let_go else "escape"


@dataclass(frozen=True)
class Effect(Value):
    """It ends as `ends_at`'s turn begins in `ends_round`; with no `ends_at`, as that round begins."""

    name: str
    attack: int = 0
    defence: int = 0
    ends_round: int | None = None
    ends_at: int | None = None
    damage: int = 0
    stun: int = 0
    heal: int = 0
    """These three come at the end of each of its bearer's turns."""
    secret: bool = False
    """No event names it."""


@dataclass(frozen=True)
class Fighter(Value):
    """`sheet` is the fighter's own copy: its weapons change as they are wielded, fired and lost."""

    id: int
    name: str
    side: str
    sheet: Sheet
    unused: int
    used: int = 0
    damage: int = 0
    stun: int = 0
    second_counter_used: bool = False
    used_powerful: bool = False
    used_second: bool = False
    """Since the last refill, whichever counter paid. With `used_powerful`, it carries the bar on speed 1."""
    turns: int = 0
    batch: int | None = None
    """Copies added together share a number, and one die for the turn order."""
    surprised: bool = False
    on_ground: bool = False
    covering: int | None = None
    plans: tuple[Plan, ...] = ()
    evading: Literal["no", "declared", "last-turn"] = "no"
    cautious: bool = False
    outreaching: float = 0
    """The reach that is being held against shorter ones."""
    aiming: bool = False
    drawn: str | None = None
    hold: Hold | None = None
    effects: tuple[Effect, ...] = ()
    square: Square | None = None
    placed: bool = False
    """Somebody chose the square, so the fighter is not nudged aside to make room."""
    came_from: tuple[Square, ...] = ()
    brought: tuple[Weapon, ...] | None = None
    """Its weapons as its sheet has them, once those that it carries may differ."""
    left_in: int = 0
    """For one who is absent: the round in which it left."""
    manoeuvres_used: tuple[str, ...] = ()
    """A manoeuvre's name for each use of it, if its uses are limited."""
    cover_is_the_bots: bool | None = None
    """The bot chose whom it covers, so the cover ends when the bot stops playing it. None if that was not recorded."""

    def uses_left(self, manoeuvre: Manoeuvre) -> int | None:
        """None if there is no limit."""
        return max(0, manoeuvre.uses - self.manoeuvres_used.count(manoeuvre.name)) if manoeuvre.uses else None

    def plan_for(self, leader: int) -> Plan | None:
        """Its plan for that leader's next turn."""
        return next((plan for plan in self.plans if plan.leader == leader), None)

    @property
    def own_sheet(self) -> Sheet:
        """The sheet as it was brought, with nothing wielded, fired or lost."""
        return self.sheet if self.brought is None else replace(self.sheet, weapons=self.brought)

    @property
    def total_damage(self) -> int:
        return self.damage + self.stun

    @property
    def awake(self) -> bool:
        """Whether it is conscious: its wounds are less than its health. Ask this about its body, as for a defence."""
        return self.damage + self.stun < self.sheet.health

    @property
    def in_fight(self) -> bool:
        """Whether it still takes part: it has turns, answers, counts for its side and is worth attacking.

        Being incapacitated is the only way to stop taking part without leaving the encounter.
        """
        # This is `awake` written out, since a simulation asks it millions of times.
        return self.damage + self.stun < self.sheet.health

    @property
    def penalty(self) -> int:
        return min(self.sheet.speed, (self.damage + self.stun) // self.sheet.health_per_speed)

    @property
    def second_weapon(self) -> Literal["none", "unused", "used"]:
        if self.sheet.second is None:
            return "none"
        return "used" if self.second_counter_used else "unused"


@dataclass(frozen=True)
class Declaration(Value):
    """An action that is paid for and waits for its moment."""

    actor: int
    step: Role
    deed: str
    action: Action
    target_was_awake: bool = True
    moved: float = 0
    circumstances: int = 0
    stakes: Stakes | None = "nothing"
    """None while the GM has yet to set them."""
    spoiled: int = 0
    stopped: bool = False
    others_down: tuple[int, ...] = ()
    """Those of the action's further targets that were not awake."""


@dataclass(frozen=True)
class Exchange(Value):
    number: int
    declared: tuple[Declaration, ...] = ()
    attacked: tuple[int, ...] = ()
    wards: Mapping[int, int] = field(default_factory=dict)
    """Who covered whom, among the acting side, when the exchange began."""
    passed: tuple[int, ...] = ()


@dataclass(frozen=True)
class Dropped:
    weapon: Weapon
    owner: int
    square: Square | None = None


@dataclass(frozen=True)
class Encounter(Value):
    fighters: Mapping[int, Fighter] = field(default_factory=dict)
    order: tuple[int, ...] = ()
    phase: Phase = "setup"
    round: int = 0
    turn: int | None = None
    turns: int = 0
    """Turns begun so far, which tells one turn of a fighter from its next."""
    exchanges: int = 0
    exchange: Exchange | None = None
    formation: Mapping[int, tuple[Action, ...]] = field(default_factory=dict)
    """Who is in formation this turn, and what is left of each plan."""
    leaders_target: int | None = None
    leader_done: bool = False
    acted_this_round: bool = False
    waited_this_round: bool = False
    in_order: bool = False
    grid: Grid | None = None
    dropped: tuple[Dropped, ...] = ()
    absent: Mapping[int, Fighter] = field(default_factory=dict)
    """Those who have left, as they were then, in the order of leaving."""
    had_turn: tuple[int, ...] | None = None
    """Whose turns have begun in this round. None while that is simply the order as far as the holder."""
    entrances: Mapping[str, tuple[Area, ...]] = field(default_factory=dict)
    """By side, where on the map its fighters come in."""
    reserves: tuple[str, ...] = ()
    """The sides that have someone still to come. The fight is not decided against one of them."""
    hidden: tuple[int, ...] = ()
    """The fighters whose numbers are secret, so that no refusal may depend on their reach."""

    def __getitem__(self, fighter: int) -> Fighter:
        try:
            return self.fighters[fighter]
        except KeyError:
            raise refuse("no-such-fighter") from None

    def __iter__(self) -> Iterator[Fighter]:
        """The fighters in turn order."""
        return map(self.fighters.__getitem__, self.order)

    def has_plans(self, fighter: Fighter) -> bool:
        """Whether the fighter has a formation plan for a later turn, or some of one left for this turn."""
        return bool(fighter.plans or self.formation.get(fighter.id))

    def declaration_of(self, actor: int) -> Declaration | None:
        """What the fighter has declared in the open exchange."""
        declared = self.exchange.declared if self.exchange else ()
        return next((declaration for declaration in declared if declaration.actor == actor), None)

    @property
    def holder(self) -> Fighter | None:
        return None if self.turn is None else self.fighters.get(self.turn)

    @property
    def departed(self) -> list[Fighter]:
        """Those who have left since the fight began. Whoever left the lobby never fought."""
        return [fighter for fighter in self.absent.values() if fighter.left_in]

    @property
    def turns_begun(self) -> tuple[int, ...]:
        """Whose turns have begun in this round, the holder's included."""
        if self.had_turn is not None:
            return self.had_turn
        return () if self.turn is None else self.order[: self.order.index(self.turn) + 1]

    @property
    def next_up(self) -> int | None:
        """The first in the order who has not had a turn in this round, if there is one."""
        begun = self.turns_begun
        if self.had_turn is None:
            return self.order[len(begun)] if len(begun) < len(self.order) else None
        return next((id for id in self.order if id not in begun), None)

    @property
    def sides_in_fight(self) -> set[str]:
        return {fighter.side for fighter in self.fighters.values() if fighter.in_fight}

    @property
    def decided(self) -> bool:
        return self.phase != "setup" and len(left := self.sides_in_fight) <= 1 and left.issuperset(self.reserves)
