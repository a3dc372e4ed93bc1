"""Naming NPCs, and bringing them into a fight."""

from collections.abc import Iterable, Sequence
from itertools import count

from bot import names
from bot.fight.draft import Draft
from bot.fight.npc import Npc
from bot.fight.state import Fight
from rules import Fighter
from rules.commands import Command
from rules.events import Changed

_PART_OF_JOINING = ("actions-set", "second-weapon-set", "laid-down")


def names_for(fight: Fight, base: str, how_many: int, besides: Sequence[Npc] = ()) -> list[str]:
    """Names for the copies. A lone one keeps the name, and once the fight is on no number is given out twice.

    Lurkers count only if they are given as `besides`, or a gap in the numbers would give them away.
    """
    taken = {*map(names.key, (*(fighter.name for fighter in fight.encounter), *(npc.name for npc in besides)))}
    groups = {*(fight.seats[id].group for id in fight.encounter.order), *(npc.group for npc in besides)}
    if how_many == 1 and base not in groups and names.key(base) not in taken:
        return [base]
    free = numbered_names(base, taken | names_in_use(fight), first=2 if names.key(base) in taken else 1)
    return [name for name, _ in zip(free, range(how_many), strict=False)]


def names_in_use(fight: Fight) -> set[str]:
    """The keys of the fighters' names, and once the fight is on, of the names of those who have left."""
    gone = () if fight.encounter.phase == "setup" else fight.encounter.absent.values()
    return {names.key(fighter.name) for fighter in (*fight.encounter, *gone)}


def numbered_names(base: str, taken: set[str], first: int = 1) -> Iterable[str]:
    """The names for copies whose keys are not taken, lowest first."""
    return (name for n in count(first) if names.key(name := names.numbered(base, n)) not in taken)


def with_free_names(npcs: Iterable[Npc], fighters: Iterable[Fighter]) -> tuple[Npc, ...]:
    """The NPCs, of which those whose names are taken have the next free numbers."""
    npcs, taken = tuple(npcs), {names.key(fighter.name) for fighter in fighters}
    wanted, renamed = {names.key(npc.name) for npc in npcs}, []
    for npc in npcs:
        if names.key(npc.name) in taken:
            first = 2 if names.key(npc.group) in taken else 1
            npc = npc.called(next(iter(numbered_names(npc.group, taken | wanted, first))))
        taken.add(names.key(npc.name))
        renamed.append(npc)
    return tuple(renamed)


def commands_for(npcs: Sequence[Npc], first_id: int) -> list[list[Command]]:
    """For each NPC, what brings it in. They get the ids from that one on, and a group shares a die for its turn."""
    batches: dict[str, int] = {}
    return [npc.entering(id, batches.setdefault(npc.group, id)) for id, npc in enumerate(npcs, first_id)]


def bring_in(draft: Draft, npcs: Sequence[Npc]) -> list[int]:
    """Seats the NPCs and has them join. Returns their ids."""
    first, told = max(draft.fight.seats, default=0) + 1, len(draft.entries)
    npcs = with_free_names(npcs, draft.encounter)
    seats = {id: npc.seat for id, npc in enumerate(npcs, first)}
    draft.set(seats={**draft.fight.seats, **seats})
    draft.apply(*(command for commands in commands_for(npcs, first) for command in commands))
    draft.entries[told:] = [
        x for x in draft.entries[told:] if not (isinstance(x, Changed) and x.what in _PART_OF_JOINING)
    ]
    return list(seats)
