"""Compares two snapshots of a fight. Undo and redo report the result, so that no change goes unmentioned."""

from collections.abc import Iterator

from bot.fight.entries import Aspect, Difference, Fact
from bot.fight.state import Snapshot
from bot.fight.visible import without_secret_effects
from rules import Encounter, Fighter
from rules.model.grid import area_names, square_name

Facts = dict[Aspect, Fact]


def differences(old: Snapshot, new: Snapshot, *, secret_effects: bool = False) -> list[Difference]:
    """Returns every difference: first for each fighter in turn order, then for the fight as a whole."""
    was, now = (x.encounter if secret_effects else without_secret_effects(x.encounter) for x in (old, new))
    found: list[Difference] = []
    for id in dict.fromkeys((*now.order, *was.order)):
        if id not in now.fighters:
            found.append(Difference("present", id, 1, 0))
        elif id not in was.fighters:
            found.append(Difference("present", id, 0, 1))
            found += _compare(id, {"damage": 0, "stun": 0}, _fighter_facts(new, now[id]))
        else:
            found += _compare(id, _fighter_facts(old, was[id]), _fighter_facts(new, now[id]))
            before, after = _unprinted_facts(was, was[id]), _unprinted_facts(now, now[id])
            found += (Difference(aspect, id) for aspect in before if before[aspect] != after[aspect])
    in_both = was.fighters.keys() & now.fighters.keys()
    found += _compare(None, _fight_facts(old, in_both), _fight_facts(new, in_both))
    if was.goals != now.goals:
        found.append(Difference("goals", None))
    if was.verdict != now.verdict:
        found.append(Difference("winner", None, was.winner, now.winner))
    if old.picture != new.picture:
        found.append(Difference("picture", None))
    if repainted := _squares_repainted(was, now):
        found.append(Difference("terrain", None, 0, repainted))
    return found


def _compare(fighter: int | None, old: Facts, new: Facts) -> Iterator[Difference]:
    return (Difference(aspect, fighter, fact, new[aspect]) for aspect, fact in old.items() if fact != new[aspect])


def _unprinted_facts(encounter: Encounter, fighter: Fighter) -> dict[Aspect, object]:
    """Returns the parts of a fighter that are too long or private to print, so undo says only that they changed."""
    return {
        "plans": (fighter.plans, encounter.formation.get(fighter.id, ())),
        "effect-terms": [effect.but(ends_at=None) for effect in fighter.effects],
        "sheet": fighter.own_sheet,
        "uses": fighter.manoeuvres_used,
        "temper": (fighter.temper, fighter.ward, fighter.gives_up),
    }


def _fighter_facts(state: Snapshot, fighter: Fighter) -> Facts:
    encounter = state.encounter
    declared = encounter.declaration_of(fighter.id)
    passed = (*(encounter.exchange.passed if encounter.exchange else ()), *state.passing, *state.passing_cover)
    weapons = ((w.name, w.slot, *([f"{w.loaded}/{w.shots}"] if w.kind == "gun" else [])) for w in fighter.sheet.weapons)
    return {
        "name": fighter.name,
        "side": fighter.side,
        "damage": fighter.damage,
        "stun": fighter.stun,
        "awake": int(fighter.awake),
        "out": fighter.out,
        "unused": fighter.unused,
        "second-weapon": fighter.second_weapon,
        "square": fighter.square and square_name(fighter.square),
        "on-ground": int(fighter.on_ground),
        "surprised": int(fighter.surprised),
        "evading": int(fighter.evading != "no"),
        "cautious": int(fighter.cautious),
        "outreaching": int(bool(fighter.outreaching)),
        "aiming": int(fighter.aiming),
        "drawn": int(fighter.drawn is not None),
        "hold": (fighter.hold.position, fighter.hold.partner) if fighter.hold else None,
        "may-let-go": int(fighter.hold is not None and fighter.hold.may_let_go),
        "covering": fighter.covering,
        "effects": tuple(effect.name for effect in fighter.effects),
        "weapons": tuple(f"{name} ({', '.join(more)})" for name, *more in weapons),
        "declared": (declared.deed, *(declared.action.targets or (0,))) if declared else None,
        "circumstances": declared.circumstances if declared else 0,
        "stakes": declared.stakes if declared and declared.stakes != "nothing" else None,
        "only-if-attacked": int(fighter.id in state.only_if_attacked),
        "passed": int(fighter.id in passed),
    }


def _fight_facts(state: Snapshot, among: set[int]) -> Facts:
    encounter = state.encounter
    return {
        "turn": (encounter.round, encounter.turn) if encounter.turn else None,
        "phase": encounter.phase if encounter.exchange else None,
        "order": tuple(id for id in encounter.order if id in among) if encounter.phase != "setup" else None,
        "standing-order": int(state.order is not None),
        "map": f"{encounter.grid.width} by {encounter.grid.height}" if encounter.grid else None,
        "entrance": "; ".join(map(area_names, encounter.entrances.values())) or None,
        "lying": tuple(x.weapon.name + (f" at {square_name(x.square)}" if x.square else "") for x in encounter.dropped),
    }


def _squares_repainted(was: Encounter, now: Encounter) -> int:
    if was.grid is None or now.grid is None or was.grid.last != now.grid.last:
        return 0
    return sum(old != new for old, new in zip("".join(was.grid.rows), "".join(now.grid.rows), strict=True))
