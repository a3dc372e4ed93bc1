"""Effects, the named conditions on a fighter: adding them, removing them, and their damage and healing each turn."""

from rules.combat.draft import EncounterDraft
from rules.commands import SetEffect
from rules.events import Changed, Ticked
from rules.model.state import MAX_EFFECTS, Effect, Fighter


def has_effect(fighter: Fighter, name: str) -> bool:
    return any(effect.name.casefold() == name.casefold() for effect in fighter.effects)


def add_effect(draft: EncounterDraft, terms: SetEffect) -> None:
    """Adds the effect. It replaces one of the same name, or else the oldest if the fighter has `MAX_EFFECTS`."""
    e, effects = draft.e, draft.e[terms.fighter].effects
    effect = Effect(terms.name, terms.attack, terms.defence, None, None, terms.damage, terms.stun, terms.heal)
    if terms.rounds:
        effect = effect.but(ends_round=max(e.round, 1) + terms.rounds, ends_at=e.turn)
    namesake = next((old for old in effects if old.name.casefold() == terms.name.casefold()), None)
    if namesake and terms.secret:
        remove_effect(draft, terms.fighter, namesake)
    elif not namesake and len(effects) >= MAX_EFFECTS:
        remove_effect(draft, terms.fighter, effects[0])
    kept = (old for old in draft.e[terms.fighter].effects if old is not namesake)
    draft.change(terms.fighter, effects=(*kept, effect.but(secret=terms.secret)))
    if not terms.secret:
        draft.emit(Changed("effect-set", terms.fighter, text=terms.name))


def remove_effect(draft: EncounterDraft, fighter: int, effect: Effect) -> None:
    draft.change(fighter, effects=tuple(other for other in draft.e[fighter].effects if other is not effect))
    if not effect.secret:
        draft.emit(Changed("effect-ended", fighter, text=effect.name))


def after_effects(draft: EncounterDraft, fighter: Fighter) -> Fighter:
    """Returns the fighter after its effects have hurt it and then healed it. Healing removes damage before stun."""
    damage, stun = fighter.damage, fighter.stun
    for effect in fighter.effects:
        if effect.damage or effect.stun:
            damage, stun = damage + effect.damage, stun + effect.stun
            draft.emit(Ticked(fighter.id, None if effect.secret else effect.name, effect.damage, effect.stun))
    for effect in fighter.effects:
        less_damage = min(effect.heal, damage)
        less_stun = min(effect.heal - less_damage, stun)
        if less_damage or less_stun:
            damage, stun = damage - less_damage, stun - less_stun
            draft.emit(Ticked(fighter.id, None if effect.secret else effect.name, less_damage, less_stun, heals=True))
    return fighter.but(damage=damage, stun=stun)
