"""The state of an encounter, as immutable values. Throughout `rules`, the name `e` means an `Encounter`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rules.model.abilities import Manoeuvre
from rules.model.goals import Goal, Trigger, Verdict
from rules.model.grid import Area, Grid
from rules.model.sheet import Sheet, Square, Weapon
from rules.model.value import Value
from rules.refusals import refuse

Phase = Literal["setup", "turn", "interference", "cover"]
Role = Literal["act", "interfere", "cover"]
Cost = Literal["free", "quick", "powerful", "full-turn"]
Position = Literal["dominant", "inferior", "neutral"]
Stakes = Literal["stop", "-2", "-1", "nothing"]
Out = Literal["fled", "surrendered"]
Temper = Literal["wary", "bold", "pack", "guard", "bystander"]
GivesUp = Literal["never", "flees", "surrenders"]

MAX_FIGHTERS = 60
MAX_PLAN = 12
MAX_EFFECTS = 10


@dataclass(frozen=True)
class Action(Value):
    """What a fighter asks to do, not yet checked. `word` names an action type, such as "quick", "hold" or "evade"."""

    word: str
    target: int | None = None
    weapon: str | None = None
    modifier: int = 0
    square: Square | None = None
    toward: int | None = None
    away_from: int | None = None
    where: str | None = None
    """A move described in words, for a fight with no map."""
    distance: float | None = None
    charge: float = 0
    slot: Literal["main", "second"] | None = None
    then: Literal["hold", "let-go"] = "hold"
    description: str | None = None
    cost: Cost | None = None
    difficulty: int | None = None
    heading: Square | None = None
    """A square to move toward, as far as the move allows."""
    optional: bool = False
    """Whether autoplay planned it for an ally's turn. Dropped if impossible by then, or if its target is down."""
    others: tuple[int, ...] | None = None
    """A manoeuvre's targets after the first. If None, the engine picks as many as it can on declaration."""

    @property
    def targets(self) -> tuple[int, ...]:
        return (*(() if self.target is None else (self.target,)), *(self.others or ()))

    @property
    def says_where(self) -> bool:
        """Whether the action includes an explicit move."""
        on_a_map = (self.square, self.toward, self.away_from, self.heading)
        return on_a_map != (None, None, None, None) or bool(self.where)


@dataclass(frozen=True)
class Plan(Value):
    """The actions that a fighter will take alongside its ally `leader`, during that ally's next turn."""

    leader: int
    actions: tuple[Action, ...]
    repeat: bool = False


@dataclass(frozen=True)
class Hold(Value):
    """One fighter's side of a grappling hold."""

    partner: int
    position: Position
    may_let_go: bool = False
    """True just after the partner failed a grappling action, while this fighter may leave the hold for free."""
    failed_in: int = 0
    """The turn (`Encounter.turns`) in which the partner's failed grappling action set `may_let_go`."""

    @property
    def way_out(self) -> Literal["let-go", "escape"]:
        """The action that this fighter needs to end the hold."""
        return "let-go" if self.position == "dominant" or self.may_let_go else "escape"


@dataclass(frozen=True)
class Effect(Value):
    """A named condition, such as poison.

    It ends in round `ends_round`: when the turn of fighter `ends_at` begins, or if that is None, when the round does.
    """

    name: str
    attack: int = 0
    defence: int = 0
    ends_round: int | None = None
    ends_at: int | None = None
    damage: int = 0
    stun: int = 0
    heal: int = 0
    """Healing at the end of each of the affected fighter's turns, which is also when `damage` and `stun` are dealt."""
    secret: bool = False
    """If True, events leave out the effect's name."""


@dataclass(frozen=True)
class Fighter(Value):
    """A character in an encounter. `sheet` is its own copy, whose weapons change when wielded, fired or lost."""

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
    """Whether it used its second weapon since its actions refilled. At speed 1, that rules out a powerful action."""
    turns: int = 0
    batch: int | None = None
    """Copies of an NPC that were added together share a batch number, and roll one die for the turn order."""
    surprised: bool = False
    on_ground: bool = False
    covering: int | None = None
    plans: tuple[Plan, ...] = ()
    evading: Literal["no", "declared", "last-turn"] = "no"
    cautious: bool = False
    outreaching: float = 0
    """After an "outreaching" attack, that weapon's reach, or else 0. Gives +1 defence against any shorter weapon."""
    aiming: bool = False
    drawn: str | None = None
    hold: Hold | None = None
    effects: tuple[Effect, ...] = ()
    square: Square | None = None
    placed: bool = False
    """True if its square was chosen on purpose, so that it is not moved aside to make room."""
    came_from: tuple[Square, ...] = ()
    brought: tuple[Weapon, ...] | None = None
    """The weapons on its original sheet. None means the same as `sheet.weapons`."""
    left_in: int = 0
    """For an absent fighter, the round in which it left."""
    manoeuvres_used: tuple[str, ...] = ()
    """The names of the limited-use manoeuvres that it has used, one entry per use."""
    cover_is_the_bots: bool | None = None
    """True if autoplay chose whom it covers, so the cover ends when autoplay does. None if that was not recorded."""
    out: Out | None = None
    """How it stopped fighting of its own accord. One who has fled has no square."""
    temper: Temper = "wary"
    """How autoplay plays it. This, `ward` and `gives_up` bind nobody who plays by hand."""
    ward: int | None = None
    """Whom it protects, if it is a guard."""
    gives_up: GivesUp = "never"

    def require_in_fight(self) -> None:
        """Refuses if the fighter is down or out."""
        if self.out:
            raise refuse("is-out", fighter=self.name, state=self.why_not_in_fight)
        if not self.awake:
            raise refuse("incapacitated", fighter=self.name)

    def require_present(self) -> None:
        """Refuses if the fighter has fled, so that nothing can be done to it."""
        if self.out == "fled":
            raise refuse("has-fled", fighter=self.name)

    def uses_left(self, manoeuvre: Manoeuvre) -> int | None:
        """Returns how many more times the fighter can use the manoeuvre, or None if there is no limit."""
        return max(0, manoeuvre.uses - self.manoeuvres_used.count(manoeuvre.name)) if manoeuvre.uses else None

    def plan_for(self, leader: int) -> Plan | None:
        """Returns the fighter's plan for the leader's next turn, if it has one."""
        return next((plan for plan in self.plans if plan.leader == leader), None)

    def carrying(self, weapons: Sequence[Weapon]) -> "Fighter":
        """Returns the fighter with its weapons replaced. A drawn bow stays drawn only if it is one of `weapons`."""
        brought = self.sheet.weapons if self.brought is None else self.brought
        drawn = self.drawn if self.drawn and any(weapon.name == self.drawn for weapon in weapons) else None
        return self.but(sheet=replace(self.sheet, weapons=tuple(weapons)), brought=brought, drawn=drawn)

    @property
    def own_sheet(self) -> Sheet:
        """The original sheet, before any weapon was wielded, fired, lost or picked up."""
        return self.sheet if self.brought is None else replace(self.sheet, weapons=self.brought)

    @property
    def total_damage(self) -> int:
        return self.damage + self.stun

    @property
    def awake(self) -> bool:
        """Whether the fighter is conscious. Use this for questions about its body, such as whether it can defend."""
        return self.damage + self.stun < self.sheet.health

    @property
    def in_fight(self) -> bool:
        """Whether the fighter still takes part: it has turns, answers, counts for its side and is worth attacking."""
        # Repeats the code of `awake` for speed: a simulation calls this millions of times.
        return self.damage + self.stun < self.sheet.health and not self.out

    @property
    def why_not_in_fight(self) -> str:
        """What to say after the name of a fighter that is not `in_fight`: "is down", "has fled" or the like."""
        return f"has {self.out}" if self.out else "is down"

    @property
    def is_at_half_health(self) -> bool:
        """Whether half of its health, or less, is left."""
        return 2 * self.total_damage >= self.sheet.health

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
    """An action that is paid for and waiting to resolve. `deed` is the key of its action type."""

    actor: int
    step: Role
    deed: str
    action: Action
    target_was_awake: bool = True
    moved: float = 0
    circumstances: int = 0
    stakes: Stakes | None = "nothing"
    """What an improvised action does to the action that it answers, such as "stop". None until the GM decides."""
    spoiled: int = 0
    stopped: bool = False
    others_down: tuple[int, ...] = ()
    """The targets in `action.others` that were already unconscious when the action was declared."""


@dataclass(frozen=True)
class Exchange(Value):
    """The open exchange: the actions declared so far, who is attacked, and who has passed."""

    number: int
    declared: tuple[Declaration, ...] = ()
    attacked: tuple[int, ...] = ()
    wards: Mapping[int, int] = field(default_factory=dict)
    """Maps each fighter who may give cover in this exchange to the ally that it protects."""
    passed: tuple[int, ...] = ()


@dataclass(frozen=True)
class Dropped:
    """A weapon on the ground. `owner` is the fighter who last carried it."""

    weapon: Weapon
    owner: int
    square: Square | None = None


@dataclass(frozen=True)
class Encounter(Value):
    """The engine's whole state. `e[id]` returns a fighter, and iterating yields the fighters in turn order."""

    fighters: Mapping[int, Fighter] = field(default_factory=dict)
    order: tuple[int, ...] = ()
    phase: Phase = "setup"
    round: int = 0
    turn: int | None = None
    turns: int = 0
    """The number of turns begun so far, which identifies the current turn."""
    exchanges: int = 0
    exchange: Exchange | None = None
    formation: Mapping[int, tuple[Action, ...]] = field(default_factory=dict)
    """Maps each ally that planned to act during the current turn to the actions left in its plan."""
    leaders_target: int | None = None
    leader_done: bool = False
    acted_this_round: bool = False
    waited_this_round: bool = False
    in_order: bool = False
    grid: Grid | None = None
    dropped: tuple[Dropped, ...] = ()
    absent: Mapping[int, Fighter] = field(default_factory=dict)
    """The fighters who have left, in the order of leaving and in the state in which they left."""
    had_turn: tuple[int, ...] | None = None
    """The fighters whose turns have begun this round. None means everyone in `order` up to the turn holder."""
    entrances: Mapping[str, tuple[Area, ...]] = field(default_factory=dict)
    """The areas of the map where each side's fighters arrive."""
    reserves: tuple[str, ...] = ()
    """The sides with fighters yet to arrive. Such a side has not lost, even if all its present fighters are down."""
    hidden: tuple[int, ...] = ()
    """The fighters whose stats are secret. No refusal may depend on their reach, since that would reveal it."""
    goals: tuple[Goal, ...] = ()
    verdict: Verdict | None = None
    triggers: tuple[Trigger, ...] = ()
    may_surrender: tuple[int, ...] = ()
    """The autoplayed fighters that surrender when beaten. The turn of one who is beaten never passes by itself."""
    stops_when_decided: bool = False
    """If True, no turn passes once the fight is decided, so that the last enemy cannot shake off its stun and wake."""

    def __getitem__(self, fighter: int) -> Fighter:
        try:
            return self.fighters[fighter]
        except KeyError:
            raise refuse("no-such-fighter") from None

    def __iter__(self) -> Iterator[Fighter]:
        return map(self.fighters.__getitem__, self.order)

    def has_plans(self, fighter: Fighter) -> bool:
        """Returns whether the fighter has a plan for a later turn, or planned actions left in this turn."""
        return bool(fighter.plans or self.formation.get(fighter.id))

    def is_beaten(self, fighter: Fighter) -> bool:
        """Returns whether the fighter would give up: it is wounded, and most of its side is down or out.

        With no ally left in the fight, half of its health is enough.
        """
        side = [other.in_fight for other in self.fighters.values() if other.side == fighter.side]
        is_routed = 2 * sum(side) < len(side)
        return bool(fighter.total_damage) and (is_routed or (sum(side) == 1 and fighter.is_at_half_health))

    def declaration_of(self, actor: int) -> Declaration | None:
        """Returns what the fighter has declared in the open exchange, if anything."""
        declared = self.exchange.declared if self.exchange else ()
        return next((declaration for declaration in declared if declaration.actor == actor), None)

    @property
    def holder(self) -> Fighter | None:
        """The fighter whose turn it is."""
        return None if self.turn is None else self.fighters.get(self.turn)

    @property
    def departed(self) -> list[Fighter]:
        """The fighters who left after the fight began, as opposed to leaving the lobby."""
        return [fighter for fighter in self.absent.values() if fighter.left_in]

    @property
    def turns_begun(self) -> tuple[int, ...]:
        """The fighters whose turns have begun this round, including the turn holder."""
        if self.had_turn is not None:
            return self.had_turn
        return () if self.turn is None else self.order[: self.order.index(self.turn) + 1]

    @property
    def next_up(self) -> int | None:
        """The first fighter in the turn order who has not had a turn this round, if any."""
        begun = self.turns_begun
        if self.had_turn is None:
            return self.order[len(begun)] if len(begun) < len(self.order) else None
        return next((id for id in self.order if id not in begun), None)

    @property
    def sides_in_fight(self) -> set[str]:
        return {fighter.side for fighter in self.fighters.values() if fighter.in_fight}

    @property
    def one_side_is_left(self) -> bool:
        """Whether the fight has begun and at most one side has anyone in it, or yet to arrive."""
        return self.phase != "setup" and len(left := self.sides_in_fight) <= 1 and left.issuperset(self.reserves)

    @property
    def decided(self) -> bool:
        return self.verdict is not None or self.one_side_is_left

    @property
    def winner(self) -> str | None:
        """The side that has won, if one has."""
        if self.verdict:
            return self.verdict.winner
        return next(iter(self.sides_in_fight), None) if self.one_side_is_left else None

    @property
    def called_in(self) -> set[int]:
        """The ids by which triggers that have happened name those who are to join, and have not yet."""
        return {id for trigger in self.triggers if trigger.happened for id in trigger.reveal}

    @property
    def goals_in_play(self) -> list[Goal]:
        """The goals, except any about a fighter who has left the encounter. Those count again if it returns."""
        return [goal for goal in self.goals if goal.fighter is None or goal.fighter in self.fighters]
