"""The GM's commands that change a fighter: wounds, effects, stakes, turn order and sheets."""

from rules import commands
from rules.actions.leaving import go_out
from rules.board.placing import find_a_place
from rules.combat.draft import EncounterDraft
from rules.combat.effects import add_effect, has_effect, remove_effect
from rules.combat.holds import bring_together
from rules.combat.stakes import possible_stakes
from rules.combat.wounds import end_hold, store_wounded
from rules.events import Changed, Healed, StakesSet, Wounded
from rules.flow.formation import drop_stale_cover_and_plans
from rules.flow.goals import reconsider
from rules.flow.roster import require_free_name
from rules.flow.sheet_sync import apply_sheet, restore_weapons
from rules.model.sheet import check_name
from rules.model.state import MAX_EFFECTS, Hold, Out
from rules.refusals import refuse


def set_stakes(draft: EncounterDraft, command: commands.SetStakes) -> None:
    declaration = draft.e.declaration_of(command.fighter)
    if declaration is None or declaration.stakes is not None:
        raise refuse("no-stakes-asked", fighter=draft.e[command.fighter].name)
    if command.stakes not in possible_stakes(draft.e, declaration):
        raise refuse("stakes-impossible")
    draft.update_declaration(command.fighter, stakes=command.stakes)
    draft.emit(StakesSet(command.fighter, command.stakes))


def set_circumstances(draft: EncounterDraft, command: commands.SetCircumstances) -> None:
    if draft.e.declaration_of(command.fighter) is None:
        raise refuse("nothing-declared", fighter=draft.e[command.fighter].name)
    draft.update_declaration(command.fighter, circumstances=command.amount)
    draft.emit(Changed("circumstances", command.fighter, number=command.amount))


def damage(draft: EncounterDraft, command: commands.Damage) -> None:
    fighter = draft.e[command.fighter]
    _check_amounts(command)
    draft.emit(Wounded(fighter.id, command.damage, command.stun))
    store_wounded(draft, fighter.but(damage=fighter.damage + command.damage, stun=fighter.stun + command.stun))


def heal(draft: EncounterDraft, command: commands.Heal) -> None:
    fighter = draft.e[command.fighter]
    _check_amounts(command)
    less_damage, less_stun = min(command.damage, fighter.damage), min(command.stun, fighter.stun)
    draft.emit(Healed(fighter.id, less_damage, less_stun))
    store_wounded(draft, fighter.but(damage=fighter.damage - less_damage, stun=fighter.stun - less_stun))
    reconsider(draft, fighter.id)


def set_damage(draft: EncounterDraft, command: commands.SetDamage) -> None:
    store_wounded(draft, draft.e[command.fighter].but(damage=max(0, command.damage)))


def _check_amounts(command: commands.Damage | commands.Heal) -> None:
    if min(command.damage, command.stun) < 0 or not (command.damage or command.stun):
        raise refuse("no-amount")


def reorder(draft: EncounterDraft, command: commands.Reorder) -> None:
    e, fighter = draft.e, draft.e[command.fighter]
    if e.phase == "setup":
        raise refuse("no-order-yet")
    if not 1 <= command.position <= len(e.order):
        raise refuse("no-such-position", last=len(e.order))
    order = [other for other in e.order if other != fighter.id]
    order.insert(command.position - 1, fighter.id)
    draft.set(order=tuple(order), had_turn=e.turns_begun)
    draft.emit(Changed("position", fighter.id, text=str(command.position)))


def set_effect(draft: EncounterDraft, command: commands.SetEffect) -> None:
    fighter = draft.e[command.fighter]
    check_name(command.name)
    if command.rounds is not None and command.rounds < 1:
        raise refuse("too-few-rounds")
    if min(command.damage, command.stun, command.heal) < 0:
        raise refuse("no-amount")
    if len(fighter.effects) >= MAX_EFFECTS and not has_effect(fighter, command.name):
        raise refuse("too-many-effects", most=MAX_EFFECTS)
    add_effect(draft, command)


def end_effect(draft: EncounterDraft, command: commands.EndEffect) -> None:
    fighter = draft.e[command.fighter]
    effect = next((effect for effect in fighter.effects if effect.name == command.name), None)
    if effect is None:
        raise refuse("no-such-effect", fighter=fighter.name, effect=command.name)
    remove_effect(draft, fighter.id, effect)


def adjust(draft: EncounterDraft, command: commands.Adjust) -> None:
    fighter = draft.e[command.fighter]
    id, name = fighter.id, fighter.name
    if command.side is not None:
        check_name(command.side)
        draft.change(id, side=command.side)
        drop_stale_cover_and_plans(draft)
        draft.emit(Changed("side", id, text=command.side))
    if command.surprised is not None:
        draft.change(id, surprised=command.surprised)
        draft.emit(Changed("surprised" if command.surprised else "ready", id))
    if command.unused is not None:
        available = fighter.unused + fighter.used
        if not 0 <= command.unused <= available:
            raise refuse("no-room-for-actions", fighter=name, most=available)
        draft.change(id, unused=command.unused, used=available - command.unused)
        draft.emit(Changed("actions-set", id, number=command.unused))
    if command.second_weapon is not None:
        if fighter.sheet.second is None:
            raise refuse("no-second-weapon", fighter=name)
        used = command.second_weapon == "used"
        draft.change(id, second_counter_used=used, used_second=used)
        draft.emit(Changed("second-weapon-set", id, number=int(not used)))
    if command.on_ground is not None:
        if not fighter.awake and not command.on_ground:
            raise refuse("too-hurt-to-stand", fighter=name)
        draft.change(id, on_ground=command.on_ground)
        draft.emit(Changed("laid-down" if command.on_ground else "stood-up", id))
    if command.out is not None:
        _set_out(draft, id, None if command.out == "no" else command.out)
    if command.clinch is not None:
        _clinch(draft, id, command.clinch)


def _set_out(draft: EncounterDraft, id: int, out: Out | None) -> None:
    fighter = draft.e[id]
    if draft.e.phase == "setup":
        raise refuse("not-started")
    if not (out or fighter.out):
        raise refuse("not-out", fighter=fighter.name)
    draft.emit(Changed(out or "rejoined", id))
    draft.change(id, out=None)
    if draft.e.grid and fighter.square is None and out != "fled":
        find_a_place(draft, id, near=next(iter(fighter.came_from), None))
    reconsider(draft, id)
    if out:
        go_out(draft, id, out)
        drop_stale_cover_and_plans(draft)


def set_temper(draft: EncounterDraft, command: commands.SetTemper) -> None:
    fighter = draft.e[command.fighter]
    if command.ward is not None and command.ward >= 0 and command.ward != fighter.ward:
        ward = draft.e[command.ward]
        if ward.id == fighter.id or ward.side != fighter.side:
            raise refuse("not-an-ally-to-guard", fighter=fighter.name, side=fighter.side)
    draft.change(fighter.id, temper=command.temper, ward=command.ward, gives_up=command.gives_up)
    draft.emit(Changed("temper", fighter.id))


def _clinch(draft: EncounterDraft, one: int, other: int) -> None:
    if one == other or not (draft.e[one].in_fight and draft.e[other].in_fight):
        raise refuse("clinch-needs-two")
    end_hold(draft, one)
    end_hold(draft, other)
    if not bring_together(draft, one, other, through_walls=True):
        raise refuse("no-room-for-a-hold", fighter=draft.e[one].name, target=draft.e[other].name)
    draft.change(one, hold=Hold(other, "neutral"))
    draft.change(other, hold=Hold(one, "neutral"))
    draft.emit(Changed("clinched", one, other))


def sync_sheet(draft: EncounterDraft, command: commands.SyncSheet) -> None:
    fighter = draft.e[command.fighter]
    name = command.name or fighter.name
    require_free_name(draft.e, name, fighter.id)
    if name != fighter.name:
        draft.emit(Changed("renamed", fighter.id, text=fighter.name))
    if command.sheet == fighter.own_sheet != fighter.sheet:
        draft.emit(Changed("weapons-restored", fighter.id))
        restore_weapons(draft, fighter.id)
    else:
        draft.emit(Changed("sheet-synced", fighter.id))
    apply_sheet(draft, fighter.id, command.sheet, name)
