"""Lurkers: NPCs that wait outside the encounter, so that no rule, path or picture can depend on them.

Nothing about one is logged until it is revealed. All that the engine is told is which sides have someone to come.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, groupby, islice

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
    """Changes who lurks, as something that undo can take back."""
    draft.set(lurkers=tuple(lurkers))
    draft.is_undo_point = True
    keep_in_step(draft)


def keep_in_step(draft: Draft) -> None:
    """Has lurkers give up the names that fighters have taken, and tells the engine whose they are."""
    if not (draft.fight.lurkers or draft.encounter.reserves):
        return
    draft.set(lurkers=casting.with_free_names(draft.fight.lurkers, draft.encounter))
    # A fight that everyone has seen decided stays so, or they would know that somebody has been added.
    sides = () if draft.encounter.decided else tuple(sorted({npc.side for npc in draft.fight.lurkers}))
    if sides != draft.encounter.reserves:
        draft.apply(SetReserves(sides))


def reveal(draft: Draft, coming: Sequence[Npc]) -> list[int]:
    """Brings the lurkers in as latecomers, and returns their ids. Their numbers leave no gap for any that stay."""
    taken, renamed = casting.names_in_use(draft.fight), []
    for npc in coming:
        first = 2 if names.key(npc.group) in taken else 1
        is_a_copy = npc.name != npc.group and not npc.fighter
        renamed.append(npc.called(next(iter(casting.numbered_names(npc.group, taken, first)))) if is_a_copy else npc)
        taken.add(names.key(renamed[-1].name))
    told = len(draft.entries)
    draft.set(lurkers=tuple(npc for npc in draft.fight.lurkers if npc not in coming))
    ids = casting.bring_in(draft, renamed)
    draft.entries[told:told] = [Note("sprung", id) for id in ids]
    if draft.fight.stopped == "stand-off":
        draft.set(stopped=None)
    keep_in_step(draft)
    return ids


def come_by_themselves(draft: Draft) -> bool:
    """Reveals those whose round has come, or with no GM to do it, the next that the fight waits for. True if any."""
    fight, encounter = draft.fight, draft.encounter
    if not fight.lurkers or encounter.decided:
        return False
    due = [npc for npc in fight.lurkers if npc.round and npc.round <= encounter.round]
    # Those for whom the map has no room go on lurking until it has.
    coming = due[: _room(fight)] if due else []
    if not coming and fight.waits_for_a_lurker and (not fight.gm or fight.away.get(fight.gm) == "gone"):
        wave = next(wave for wave in _in_waves(fight.lurkers) if wave[0].side not in encounter.sides_in_fight)
        if not (coming := wave[: _room(fight)]):
            # With no GM to make room, the fight would wait for them for ever.
            draft.set(lurkers=tuple(npc for npc in fight.lurkers if npc not in wave))
            return True
    if coming:
        reveal(draft, coming)
    return bool(coming)


def waves(fight: Fight) -> list[Wave]:
    """The lurkers as the simulator takes them. Their ids follow those of the seats."""
    in_waves = _in_waves(fight.lurkers[: _room(fight)])
    coming = iter(casting.with_ids(fight, chain(*in_waves)).items())
    commands = (casting.commands_for(fight.encounter, dict(islice(coming, len(npcs)))) for npcs in in_waves)
    return [Wave(npcs[0].side, npcs[0].round, tuple(each)) for npcs, each in zip(in_waves, commands, strict=True)]


def with_everyone_in(fight: Fight) -> Fight:
    """The fight with those `waves` in it, under the same ids."""
    draft = Draft(fight, 0, 0, int)
    for npcs in _in_waves(fight.lurkers[: _room(fight)]):
        casting.bring_in(draft, npcs)
    return draft.fight


def _in_waves(lurkers: Sequence[Npc]) -> list[list[Npc]]:
    """Those of one side and one round come together, and those with no round last."""

    def when(npc: Npc) -> tuple[bool, int, str]:
        return npc.round is None, npc.round or 0, npc.side

    return [list(wave) for _, wave in groupby(sorted(lurkers, key=when), when)]


def _room(fight: Fight) -> int:
    encounter = fight.encounter
    squares = len(free_squares(encounter.grid, ())) if encounter.grid else MAX_FIGHTERS
    return max(0, min(squares, MAX_FIGHTERS) - len(encounter.order))
