"""Joining, leaving and coming back."""

from collections.abc import Mapping

from rules.board.placing import arrive, find_a_place
from rules.combat.belongings import ids_elsewhere, weapon_id
from rules.combat.draft import EncounterDraft
from rules.combat.holds import resume_hold
from rules.combat.wounds import end_hold
from rules.commands import Join, Leave, Return, SetReserves
from rules.events import Changed
from rules.flow.exchange import resolve
from rules.flow.formation import drop_stale_cover_and_plans
from rules.flow.sheet_sync import apply_sheet
from rules.flow.triggers import note_arrival
from rules.flow.turns import begin_next_turn, expire_effects
from rules.model.sheet import Square, check_name, check_sheet
from rules.model.state import MAX_FIGHTERS, Encounter, Fighter
from rules.refusals import refuse


def require_free_name(e: Encounter, name: str, fighter: int) -> None:
    check_name(name)
    if any(other.name.casefold() == name.casefold() and other.id != fighter for other in e):
        raise refuse("name-taken", fighter=name)


def join(draft: EncounterDraft, command: Join) -> None:
    sheet = check_sheet(command.sheet)
    fighter = Fighter(
        command.fighter, command.name or sheet.name, command.side, sheet, 0,
        damage=max(0, command.damage), batch=command.batch, surprised=command.surprised,
        temper=command.temper, ward=command.ward, gives_up=command.gives_up,
    )  # fmt: skip
    _enter(draft, fighter.but(unused=sheet.speed - fighter.penalty, on_ground=not fighter.awake), command.square)
    if command.stands_for is not None:
        note_arrival(draft, fighter.id, command.stands_for)
    draft.emit(Changed("joined", fighter.id, text=command.side))
    _start_turns_again(draft)


def come_back(draft: EncounterDraft, command: Return) -> None:
    """Returns a fighter to the fight in the state in which it left. It gets no second turn in the same round."""
    fighter = draft.e.absent.get(command.fighter)
    if fighter is None:
        raise refuse("never-left")
    _enter(draft, fighter.but(name=command.name, side=command.side, hold=None, left_in=0), command.square)
    note_arrival(draft, fighter.id, fighter.id)
    draft.emit(Changed("returned", fighter.id, text=command.side))
    apply_sheet(draft, fighter.id, command.sheet, damage=command.damage)
    if fighter.hold and draft.e.round <= fighter.left_in + 1:
        resume_hold(draft, fighter.id, fighter.hold)
    drop_stale_cover_and_plans(draft)
    expire_effects(draft)
    _start_turns_again(draft)


def set_reserves(draft: EncounterDraft, command: SetReserves) -> None:
    draft.set(reserves=command.sides)


def _enter(draft: EncounterDraft, fighter: Fighter, square: Square | None = None) -> None:
    e = draft.e
    require_free_name(e, fighter.name, fighter.id)
    check_name(fighter.side)
    if len(e.order) >= MAX_FIGHTERS:
        raise refuse("encounter-full", most=MAX_FIGHTERS)
    if fighter.id in e.fighters:
        raise refuse("name-taken", fighter=fighter.name)
    draft.put(_without_what_others_have(e, fighter).but(square=None))
    draft.set(order=(*e.order, fighter.id), absent={id: other for id, other in e.absent.items() if id != fighter.id})
    if e.grid is None:
        return
    if fighter.out == "fled":
        # It stays off the map. If it is brought back, it appears near where it came from.
        draft.change(fighter.id, came_from=(square,) if square else fighter.came_from)
        return
    if square:
        arrive(draft, fighter.id, square)
    else:
        find_a_place(draft, fighter.id, near=fighter.square if fighter.placed or e.phase != "setup" else None)


def _without_what_others_have(e: Encounter, fighter: Fighter) -> Fighter:
    """Returns the fighter without any weapon that is already elsewhere in this fight.

    For example, Bo drops a sword here, and then gives it to Cy outside the fight. Cy joins without it.
    """
    elsewhere = ids_elsewhere(e, fighter.id) if any(weapon.id for weapon in fighter.sheet.weapons) else ()
    kept = [weapon for weapon in fighter.sheet.weapons if weapon_id(weapon, fighter.id) not in elsewhere]
    return fighter if len(kept) == len(fighter.sheet.weapons) else fighter.carrying(kept)


def _start_turns_again(draft: EncounterDraft) -> None:
    """Begins a turn if everyone had left the running fight and a fighter has just entered."""
    if draft.e.phase != "setup" and draft.e.turn is None:
        begin_next_turn(draft)


def leave(draft: EncounterDraft, command: Leave) -> None:
    leaver = draft.e[command.fighter]
    end_hold(draft, gone := leaver.id)
    e = draft.e
    position = e.order.index(gone)
    order = e.order[:position] + e.order[position + 1 :]
    fighters = {id: fighter for id, fighter in e.fighters.items() if id != gone}
    # An evade that was due to end with this turn ends now.
    evading = "no" if leaver.evading == "last-turn" else leaver.evading
    leaver = leaver.but(left_in=e.round, came_from=(), evading=evading)
    draft.set(order=order, fighters=fighters, absent=_with_absent(e.absent, leaver), had_turn=e.turns_begun or None)
    draft.emit(Changed("left", gone))
    if e.exchange and draft.e.declaration_of(gone):
        # Record a pass, so that the fighter cannot return and act a second time in this exchange.
        declared = tuple(d for d in e.exchange.declared if d.actor != gone)
        draft.set(exchange=e.exchange.but(declared=declared, passed=(*e.exchange.passed, gone)))
    drop_stale_cover_and_plans(draft)
    if e.turn == gone and e.exchange:
        resolve(draft)
    _retime_effects(draft, gone, order[position] if position < len(order) else None)
    if e.turn != gone:
        return
    if order:
        begin_next_turn(draft)
    else:
        draft.set(turn=None)


def _with_absent(absent: Mapping[int, Fighter], fighter: Fighter) -> dict[int, Fighter]:
    """Adds the fighter to `absent`. If that exceeds `MAX_FIGHTERS`, drops the oldest NPC copy, or else the oldest."""
    kept = {**absent, fighter.id: fighter}
    if len(kept) > MAX_FIGHTERS:
        del kept[min(kept, key=lambda id: kept[id].batch is None)]
    return kept


def _retime_effects(draft: EncounterDraft, gone: int, successor: int | None) -> None:
    """Makes the effects that would end on the leaving fighter's turn end on the next fighter's turn instead."""

    def handed_on(fighters: Mapping[int, Fighter]) -> dict[int, Fighter]:
        return {
            id: fighter.but(
                effects=tuple(
                    effect.but(ends_at=successor, ends_round=effect.ends_round + (successor is None))
                    if effect.ends_at == gone and effect.ends_round is not None
                    else effect
                    for effect in fighter.effects
                )
            )
            for id, fighter in fighters.items()
        }

    draft.set(fighters=handed_on(draft.e.fighters), absent=handed_on(draft.e.absent))
