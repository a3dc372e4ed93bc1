"""Joining and leaving."""

from rules.bout import Bout
from rules.commands import Join, Leave
from rules.events import Changed
from rules.exchange import resolve
from rules.formation import drop_broken_ties
from rules.placing import find_a_place
from rules.refusals import refuse
from rules.sheet import check_name, check_sheet
from rules.state import MAX_FIGHTERS, Fighter
from rules.turns import begin_turn
from rules.wounds import end_hold


def join(bout: Bout, command: Join) -> None:
    e, sheet = bout.e, check_sheet(command.sheet)
    name = command.name or sheet.name
    check_name(name)
    check_name(command.side)
    if len(e.order) >= MAX_FIGHTERS:
        raise refuse("encounter-full", most=MAX_FIGHTERS)
    if command.fighter in e.fighters or any(other.name.casefold() == name.casefold() for other in e):
        raise refuse("name-taken", fighter=name)
    fighter = Fighter(
        command.fighter, name, command.side, sheet, 0,
        damage=max(0, command.damage), batch=command.batch, surprised=command.surprised,
    )  # fmt: skip
    bout.put(fighter.but(unused=sheet.speed - fighter.penalty, on_ground=not fighter.awake))
    bout.set(order=(*e.order, fighter.id))
    if e.grid:
        find_a_place(bout, fighter.id)
    bout.emit(Changed("joined", fighter.id, text=command.side))
    if e.phase != "setup" and e.turn is None:
        begin_turn(bout, fighter.id, new_round=True)


def leave(bout: Bout, command: Leave) -> None:
    gone = bout.e[command.fighter].id
    end_hold(bout, gone)
    e = bout.e
    position = e.order.index(gone)
    order = e.order[:position] + e.order[position + 1 :]
    successor = order[position] if position < len(order) else None
    bout.set(order=order, fighters={id: fighter for id, fighter in e.fighters.items() if id != gone})
    bout.emit(Changed("left", gone))
    if e.exchange:
        bout.set(exchange=e.exchange.but(declared=tuple(d for d in e.exchange.declared if d.actor != gone)))
    drop_broken_ties(bout)
    _hand_on_effects(bout, gone, successor)
    if e.turn != gone:
        return
    if e.exchange:
        resolve(bout)
    if order:
        begin_turn(bout, order[0] if successor is None else successor, new_round=successor is None)
    else:
        bout.set(turn=None)


def _hand_on_effects(bout: Bout, gone: int, successor: int | None) -> None:
    """Effects timed by the leaver's turn end at the place where that turn was."""
    for fighter in bout.e:
        effects = tuple(
            effect.but(ends_at=successor, ends_round=effect.ends_round + (successor is None))
            if effect.ends_at == gone and effect.ends_round is not None
            else effect
            for effect in fighter.effects
        )
        if effects != fighter.effects:
            bout.change(fighter.id, effects=effects)
