"""Hides what a viewer may not know. Renderers take a `View`, and only `visible` makes one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from bot.fight.entries import Aspect, Difference, LogEntry, Rewound
from bot.fight.identity import with_labels_and_colours
from bot.fight.state import Fight
from rules import Encounter, Fighter, Sheet, Weapon
from rules.events import Changed, Closed, Declared, Healed, Lost, Rolled, Ticked, TurnEnded, Wounded
from rules.model.dice import Score
from rules.model.sheet import BOUNDS
from rules.model.state import Effect

Display = Literal["brief", "full", "plain"]
""""brief" is short results, "full" shows every sum, and "plain" is brief without embeds or symbols."""

_PUBLIC_ASPECTS: tuple[Aspect, ...] = (
    "present", "name", "side", "awake", "square", "on-ground", "surprised", "evading", "cautious", "aiming", "drawn",
    "hold", "may-let-go", "covering", "effects", "declared", "stakes", "passed", "only-if-attacked", "out",
)  # fmt: skip
"""The kinds of change to a hidden fighter, such as its name or side, that undo may report to everyone."""


@dataclass(frozen=True)
class View:
    """A fight as one viewer may see it. Fighters in `secret` keep their name, square and posture, but no stats."""

    id: int
    fight: Fight
    secret: frozenset[int]
    display: Display = "brief"

    @property
    def plain(self) -> bool:
        """Whether to render without embeds or symbols."""
        return self.display == "plain"

    @property
    def encounter(self) -> Encounter:
        """The encounter, with placeholders for the secret fighters."""
        return self.fight.encounter

    @cached_property
    def sides(self) -> list[str]:
        """The sides that have fighters, in the order of their colours."""
        return sorted(dict.fromkeys(fighter.side for fighter in self.encounter), key=self.fight.colours.__getitem__)

    def label(self, fighter: int) -> str:
        """Returns the text on the fighter's token."""
        return self.fight.seats[fighter].label or ""

    def name(self, fighter: int | None) -> str:
        """Returns the fighter's name, even if it has left."""
        seat = self.fight.seats.get(fighter or 0)
        return seat.name if seat else "someone"

    def mask(self, entries: Iterable[LogEntry]) -> list[LogEntry]:
        """Returns the log entries with the secret fighters' numbers removed."""
        return [_masked(entry, self.secret) for entry in entries] if self.secret else list(entries)


def visible(
    encounter_id: int, fight: Fight, viewer: int | None = None, *, gm: bool = False, display: Display = "brief"
) -> View:
    """Returns the fight as `viewer` may see it, or the public view if `viewer` is None."""
    fight = with_labels_and_colours(fight)
    if fight.lurkers and (not gm or fight.hides_lurkers_from(viewer)):
        # A nameless reserve remains if a lurker is what keeps the fight from being decided.
        fight = fight.but(lurkers=(), encounter=fight.encounter.but(reserves=("",) * fight.waits_for_a_lurker))
    if fight.encounter.triggers and (not gm or fight.hides_lurkers_from(viewer)):
        fight = fight.but(encounter=fight.encounter.but(triggers=()))
    if not gm and any(x.secret for f in _everyone(fight.encounter) for x in f.effects):
        fight = fight.but(encounter=without_secret_effects(fight.encounter))
    secret = frozenset(
        id for id, seat in fight.seats.items() if seat.hidden and not gm and (viewer is None or seat.user != viewer)
    )
    if not secret:
        return View(encounter_id, fight, secret, display)
    encounter = fight.encounter
    encounter = encounter.but(
        fighters={id: _placeholder(fighter) if id in secret else fighter for id, fighter in encounter.fighters.items()},
        absent={id: _placeholder(fighter) if id in secret else fighter for id, fighter in encounter.absent.items()},
        dropped=tuple(replace(x, weapon=_blank(x.weapon)) if x.owner in secret else x for x in encounter.dropped),
        formation={id: () if id in secret else plan for id, plan in encounter.formation.items()},
    )
    if exchange := encounter.exchange:
        declared = tuple(
            x.but(action=x.action.but(modifier=0), circumstances=0) if x.actor in secret else x
            for x in exchange.declared
        )
        encounter = encounter.but(exchange=exchange.but(declared=declared))
    open_exchange = tuple(_masked(entry, secret) for entry in fight.open_exchange)
    if (blow := fight.last_blow) and blow.target in secret:
        blow = blow.but(damage=None, stun=None)
    return View(
        encounter_id, fight.but(encounter=encounter, open_exchange=open_exchange, last_blow=blow), secret, display
    )


def state_word(fighter: Fighter) -> str:
    """Returns "unhurt", "hurt" or "down", which is all that players learn of a hidden fighter's wounds."""
    return "down" if not fighter.awake else "hurt" if fighter.total_damage else "unhurt"


def _everyone(encounter: Encounter) -> tuple[Fighter, ...]:
    return (*encounter.fighters.values(), *encounter.absent.values())


def without_secret_effects(encounter: Encounter) -> Encounter:
    """Returns the encounter with secret effects removed. They are secret even from the affected fighter's player."""
    known = {f.id: f.but(effects=tuple(x for x in f.effects if not x.secret)) for f in _everyone(encounter)}
    return encounter.but(
        fighters={id: known[id] for id in encounter.fighters}, absent={id: known[id] for id in encounter.absent}
    )


def _blank(weapon: Weapon) -> Weapon:
    return Weapon(weapon.name, 0, 0, slot=weapon.slot)


def _placeholder(fighter: Fighter) -> Fighter:
    # The placeholder has maximum reach, so the options in a menu reveal nothing about the real reach.
    sheet = Sheet(fighter.name, health=2, reach=BOUNDS["reach"][1], weapons=tuple(map(_blank, fighter.sheet.held[:1])))
    return Fighter(
        fighter.id, fighter.name, fighter.side, sheet, unused=0,
        damage=("unhurt", "hurt", "down").index(state_word(fighter)),
        surprised=fighter.surprised, on_ground=fighter.on_ground, covering=fighter.covering, hold=fighter.hold,
        evading=fighter.evading, cautious=fighter.cautious, aiming=fighter.aiming, drawn=fighter.drawn,
        effects=tuple(Effect(x.name, ends_round=x.ends_round, ends_at=x.ends_at) for x in fighter.effects),
        square=fighter.square, came_from=fighter.came_from[:1], left_in=fighter.left_in, out=fighter.out,
    )  # fmt: skip


def _masked(entry: LogEntry, secret: frozenset[int]) -> LogEntry:
    match entry:
        case Rolled():
            return _masked_roll(entry, secret)
        case Wounded() if entry.fighter in secret:
            return Wounded(entry.fighter, None, None, entry.by, None, None, None, None, None)
        case Wounded() if entry.by in secret:
            return entry.but(power=None, charge=None, sharpness=None, absorbed=None)
        case Healed() | Ticked() if entry.fighter in secret:
            return entry.but(damage=None, stun=None)
        case Declared() if entry.fighter in secret:
            return entry.but(paid=None, allowance=None, second_weapon=False, modifier=None)
        case TurnEnded() if entry.fighter in secret:
            return entry.but(why="done" if entry.why == "spent" else entry.why, recovered=None, refilled=None)
        case Lost() if entry.fighter in secret:
            return entry.but(reason=None)
        case Changed() if entry.fighter in secret:
            return entry.but(number=None)
        case Closed():
            return entry.but(tallies=tuple(tally for tally in entry.tallies if tally.fighter not in secret))
        case Rewound():
            differences = (
                Difference("numbers", x.fighter) if x.fighter in secret and x.aspect not in _PUBLIC_ASPECTS else x
                for x in entry.differences
            )
            taken = tuple(_masked(event, secret) for event in entry.taken)
            # Sort masked differences last, or their position in the list would reveal which number changed.
            unique = sorted(dict.fromkeys(differences), key=lambda x: x.fighter or 0 if x.aspect == "numbers" else 0)
            return entry.but(taken=taken, differences=tuple(unique))
    return entry


def _masked_roll(rolled: Rolled, secret: frozenset[int]) -> Rolled:
    attack, defence = rolled.attack, rolled.defence
    if rolled.fighter not in secret and rolled.target not in secret:
        return rolled

    def shown(score: Score, owner: int | None) -> Score:
        if owner in secret:
            return Score(score.die, None)
        # A takedown has a power modifier only if the target has more power, so showing it would leak a secret.
        return Score(score.die, tuple(modifier for modifier in score.modifiers or () if modifier[0] != "power"))

    return rolled.but(attack=shown(attack, rolled.fighter), defence=shown(defence, rolled.target))
