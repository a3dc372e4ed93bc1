"""What the goals ask of a fighter: whom to keep on its feet, whom to go for, and whether to run or to hurry."""

from collections.abc import Sequence

from rules.model.goals import Goal
from rules.model.state import Encounter, Fighter


def _open_goals(e: Encounter) -> Sequence[Goal]:
    return e.goals_in_play if e.goals and not e.verdict else ()


def _named(e: Encounter) -> list[tuple[Goal, Fighter]]:
    return [(goal, e[goal.fighter]) for goal in _open_goals(e) if goal.fighter and e[goal.fighter].in_fight]


def vital_to(e: Encounter, side: str) -> list[Fighter]:
    """Returns those whom the side cannot afford to lose: it must protect them or get them out, or they are hunted."""
    if not e.goals:
        return []
    found = {f.id: f for goal, f in _named(e) if (f.side if goal.kind == "defeat" else goal.side) == side}
    return list(found.values())


def prey_of(e: Encounter, side: str) -> list[Fighter]:
    """Returns the enemies whose fall would win the side its goal, or cost another side its own."""
    if not e.goals:
        return []
    spared = {fighter.id for fighter in vital_to(e, side)}
    found = {f.id: f for goal, f in _named(e) if (goal.side == side) == (goal.kind == "defeat") and f.side != side}
    return [fighter for id, fighter in found.items() if id not in spared]


def enemies(e: Encounter, fighter: Fighter) -> list[Fighter]:
    """Returns the other sides' fighters who are in the fight, except any that the fighter's side must keep alive."""
    spared = {other.id for other in vital_to(e, fighter.side)} if e.goals else ()
    return [x for x in e.fighters.values() if x.side != fighter.side and x.in_fight and x.id not in spared]


def must_escape(e: Encounter, fighter: Fighter) -> bool:
    return any(
        goal.kind == "escape" and (goal.fighter == fighter.id if goal.fighter else goal.side == fighter.side)
        for goal in _open_goals(e)
    )


def is_hunted(e: Encounter, fighter: Fighter) -> bool:
    return any(goal.kind == "defeat" and goal.fighter == fighter.id for goal in _open_goals(e))


def is_losing_its_prey(e: Encounter, side: str) -> bool:
    """Returns whether, in the open exchange, an enemy is fleeing whom the side must not let go."""
    fleeing = (e[x.actor] for x in e.exchange.declared if x.action.word == "flee") if e.goals and e.exchange else ()
    return any(x.side != side and (is_hunted(e, x) or must_escape(e, x)) for x in fleeing)


def rounds_to_hold_out(e: Encounter, side: str) -> int:
    """Returns how many rounds the side must still survive, counting this one, or 0 if that is not its goal."""
    last = next((goal.rounds or 0 for goal in _open_goals(e) if goal.kind == "survive" and goal.side == side), 0)
    return max(0, last - e.round + 1) if last else 0


def is_in_a_hurry(e: Encounter, side: str) -> bool:
    """Returns whether the side must fight against the clock: it has a time limit, or an enemy is getting away."""
    for goal in _open_goals(e):
        if goal.side != side and goal.kind in ("survive", "escape"):
            return True
        if goal.side == side and goal.kind == "defeat" and (goal.rounds or e[goal.fighter or 0].temper == "bystander"):
            return True
    return False


def is_the_last_round(e: Encounter) -> bool:
    return any(goal.rounds == e.round for goal in _open_goals(e))


def has_had_its_last_turn(e: Encounter, fighter: Fighter) -> bool:
    """Returns whether time runs out before the fighter's next turn, so that there is nothing to save actions for."""
    return is_the_last_round(e) and fighter.id in e.turns_begun
