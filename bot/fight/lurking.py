"""Lurkers: NPCs that wait outside the encounter, so that no rule, path or map picture can give them away.

Nothing is logged about a lurker until it is revealed. The engine only knows which sides have lurkers (`reserves`).
"""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, count, groupby, islice

from bot import names
from bot.fight import casting
from bot.fight.draft import Draft
from bot.fight.entries import Note
from bot.fight.npc import Npc
from bot.fight.state import Fight
from rules.board.deployment import free_squares
from rules.commands import SetReserves
from rules.model.state import MAX_FIGHTERS
from rules.policy.simulation import Wave


def set_lurkers(draft: Draft, lurkers: Iterable[Npc]) -> None:
    """Replaces the fight's lurkers and makes this step an undo point."""
    draft.set(lurkers=tuple(lurkers))
    draft.is_undo_point = True
    _drop_events_about_nobody(draft)
    sync_with_encounter(draft)


def _drop_events_about_nobody(draft: Draft) -> None:
    """Drops the events that watch a lurker who has been removed, since the GM could no longer name them."""
    keys, triggers = {npc.key for npc in draft.fight.lurkers}, draft.encounter.triggers
    kept = tuple(x for x in triggers if (watched := x.hurt or x.down or 0) >= 0 or watched in keys)
    if kept != triggers:
        draft.set_encounter(draft.encounter.but(triggers=kept))


def sync_with_encounter(draft: Draft) -> None:
    """Renames lurkers whose names a fighter has taken, and tells the engine which sides have lurkers."""
    if not (draft.fight.lurkers or draft.encounter.reserves):
        return
    draft.set(lurkers=casting.with_free_names(draft.fight.lurkers, draft.encounter))
    # A decided fight stays decided, or players would know that a lurker was added.
    sides = () if draft.encounter.decided else tuple(sorted({npc.side for npc in draft.fight.lurkers}))
    if sides != draft.encounter.reserves:
        draft.apply(SetReserves(sides))


def ids_for(draft: Draft, chosen: Sequence[Npc]) -> list[int]:
    """Returns the numbers by which an event or a guard can name these lurkers, giving one to each that has none."""
    fight, triggers = draft.fight, draft.encounter.triggers
    in_use = (
        *(id for npc in fight.lurkers for id in (npc.key, npc.ward)),
        *(id for trigger in triggers for id in (trigger.hurt, trigger.down, *trigger.reveal)),
        *(fighter.ward for fighter in (*fight.encounter, *fight.encounter.absent.values())),
    )
    free = count(min([0, *filter(None, in_use)]) - 1, -1)
    ids = {npc: npc.known_as or next(free) for npc in chosen}
    draft.set(lurkers=tuple(x.but(key=ids[x]) if x in ids and not x.known_as else x for x in fight.lurkers))
    return list(ids.values())


def reveal(draft: Draft, coming: Sequence[Npc]) -> list[int]:
    """Adds the lurkers to the fight and returns their ids. Renumbers them, lest "Wolf 3" hint at a hidden "Wolf 2"."""
    taken, renamed = casting.names_in_use(draft.fight), []
    for npc in coming:
        first = 2 if names.key(npc.group) in taken else 1
        is_a_copy = npc.name != npc.group and not npc.fighter
        renamed.append(npc.called(next(casting.numbered_names(npc.group, taken, first))) if is_a_copy else npc)
        taken.add(names.key(renamed[-1].name))
    first_new_entry = len(draft.entries)
    draft.set(lurkers=tuple(npc for npc in draft.fight.lurkers if npc not in coming))
    ids = casting.bring_in(draft, renamed)
    draft.entries[first_new_entry:first_new_entry] = [Note("sprung", id) for id in ids]
    if draft.fight.stopped == "stand-off":
        draft.set(stopped=None)
    sync_with_encounter(draft)
    return ids


def reveal_due(draft: Draft) -> bool:
    """Reveals the lurkers whose round has come or whom an event has called, and returns whether anything changed.

    If the fight is only waiting for lurkers and no GM is there to reveal them, reveals the next wave early.
    """
    fight, encounter = draft.fight, draft.encounter
    if not fight.lurkers or encounter.decided:
        return False
    called = encounter.called_in
    due = [npc for npc in fight.lurkers if npc.known_as in called or (npc.round and npc.round <= encounter.round)]
    # Lurkers that do not fit on the map keep lurking until there is room.
    coming = due[: _free_places(fight)] if due else []
    if not coming and fight.waits_for_a_lurker and (not fight.gm or fight.away.get(fight.gm) == "gone"):
        wave = next(wave for wave in _in_waves(fight, fight.lurkers) if wave[0].side not in encounter.sides_in_fight)
        if not (coming := wave[: _free_places(fight)]):
            # There is no room and no GM to make any, so drop the wave or the fight would wait forever.
            draft.set(lurkers=tuple(npc for npc in fight.lurkers if npc not in wave))
            return True
    if coming:
        reveal(draft, coming)
    return bool(coming)


def waves(fight: Fight) -> list[Wave]:
    """Returns the lurkers as waves for the simulator, with the fighter ids that they would get."""
    in_waves = _in_waves(fight, fight.lurkers[: _free_places(fight)])
    coming = iter(casting.with_ids(fight, chain(*in_waves)).items())
    commands = (casting.commands_for(fight.encounter, dict(islice(coming, len(npcs)))) for npcs in in_waves)
    firsts = (npcs[0] for npcs in in_waves)
    return [Wave(npc.side, npc.round, tuple(each), npc.known_as) for npc, each in zip(firsts, commands, strict=True)]


def with_lurkers_added(fight: Fight) -> Fight:
    """Returns the fight with the lurkers added as fighters, under the same ids as in `waves`."""
    draft = Draft(fight, 0, 0, int)
    for npcs in _in_waves(fight, fight.lurkers[: _free_places(fight)]):
        casting.bring_in(draft, npcs)
    return draft.fight


def _in_waves(fight: Fight, lurkers: Sequence[Npc]) -> list[list[Npc]]:
    """Groups lurkers by side and by what brings them in, the earliest round first. Those with no round come last."""

    def when(npc: Npc) -> tuple[float, int, list[int], str]:
        events = {n: x for n, x in enumerate(fight.encounter.triggers) if npc.known_as in x.reveal}
        rounds = filter(None, (npc.round, *(event.round for event in events.values())))
        return min(rounds, default=math.inf), npc.round or 0, list(events), npc.side

    return [list(wave) for _, wave in groupby(sorted(lurkers, key=when), when)]


def _free_places(fight: Fight) -> int:
    encounter = fight.encounter
    squares = len(free_squares(encounter.grid, ())) if encounter.grid else MAX_FIGHTERS
    return max(0, min(squares, MAX_FIGHTERS) - len(encounter.order))
