"""Names NPCs and adds them to a fight."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from bot import names
from bot.fight.draft import Draft
from bot.fight.npc import Npc
from bot.fight.state import Fight
from rules import Encounter, Fighter
from rules.commands import Command
from rules.model.state import MAX_FIGHTERS
from rules.refusals import refuse


def names_for(fight: Fight, base: str, how_many: int, besides: Sequence[Npc] = ()) -> list[str]:
    """Returns names for new copies of `base`, such as "Wolf 2". A single copy is unnumbered if `base` is free.

    It skips a lurker's name only if the lurker is in `besides`: a jump from Wolf 1 to Wolf 3 would reveal a Wolf 2.
    """
    taken = {*map(names.key, (*(fighter.name for fighter in fight.encounter), *(npc.name for npc in besides)))}
    groups = {*(fight.seats[id].group for id in fight.encounter.order), *(npc.group for npc in besides)}
    if how_many == 1 and base not in groups and names.key(base) not in taken:
        return [base]
    free = numbered_names(base, taken | names_in_use(fight), first=2 if names.key(base) in taken else 1)
    return [name for name, _ in zip(free, range(how_many), strict=False)]


def names_in_use(fight: Fight) -> set[str]:
    """Returns all fighters' names, normalised for comparison. After the start, this includes fighters who left."""
    gone = () if fight.encounter.phase == "setup" else fight.encounter.absent.values()
    return {names.key(fighter.name) for fighter in (*fight.encounter, *gone)}


def numbered_names(base: str, taken: set[str], first: int = 1) -> Iterator[str]:
    """Yields "Wolf 1", "Wolf 2" and so on without end, skipping any whose normalised form is in `taken`."""
    return (name for n in count(first) if names.key(name := names.numbered(base, n)) not in taken)


def with_free_names(npcs: Iterable[Npc], fighters: Iterable[Fighter]) -> tuple[Npc, ...]:
    """Returns the NPCs, giving the next free number to each one whose name is already taken."""
    npcs, taken = tuple(npcs), {names.key(fighter.name) for fighter in fighters}
    wanted, renamed = {names.key(npc.name) for npc in npcs}, []
    for npc in npcs:
        if names.key(npc.name) in taken:
            first = 2 if names.key(npc.group) in taken else 1
            npc = npc.called(next(numbered_names(npc.group, taken | wanted, first)))
        taken.add(names.key(npc.name))
        renamed.append(npc)
    return tuple(renamed)


def with_ids(fight: Fight, npcs: Iterable[Npc]) -> dict[int, Npc]:
    """Assigns each NPC a new fighter id. An NPC that left the fight to lurk gets its old id back."""
    new = count(max(fight.seats, default=0) + 1)
    coming = {npc.fighter if npc.fighter and npc.fighter in fight.encounter.absent else next(new): npc for npc in npcs}
    return dict(zip(coming, _guarding(coming.values(), coming), strict=True))


def _guarding(npcs: Iterable[Npc], coming: Mapping[int, Npc]) -> tuple[Npc, ...]:
    """Returns the NPCs, with any ward who is among those `coming` named by its new fighter id."""
    ids = {npc.known_as: id for id, npc in coming.items() if npc.known_as}
    return tuple(npc.but(ward=ids[npc.ward]) if npc.ward in ids else npc for npc in npcs)


def commands_for(encounter: Encounter, npcs: Mapping[int, Npc]) -> list[Command]:
    """Returns the engine commands that add the NPCs under these ids. A group shares one turn-order die."""
    commands: list[Command] = []
    batches: dict[str, int] = {}
    for id, npc in npcs.items():
        left = encounter.absent.get(id)
        commands += npc.returning(left) if left else npc.entering(id, batches.setdefault(npc.group, id))
    return commands


def bring_in(draft: Draft, npcs: Sequence[Npc]) -> list[int]:
    """Adds the NPCs to the fight, each with a seat, and returns their ids."""
    coming, seats = with_ids(draft.fight, with_free_names(npcs, draft.encounter)), draft.fight.seats
    # A returning NPC keeps its previous player.
    new = {id: npc.seat.but(user=seats[id].user) if id in seats else npc.seat for id, npc in coming.items()}
    draft.set(seats={**seats, **new}, lurkers=_guarding(draft.fight.lurkers, coming))
    with draft.without_logging("actions-set", "second-weapon-set", "laid-down", "temper", "rejoined"):
        draft.apply(*commands_for(draft.encounter, coming))
    return list(coming)


def require_room(fight: Fight, more: int = 0) -> None:
    """Raises a refusal if `more` fighters would not fit. Lurkers count, but the refusal does not mention them."""
    if len(fight.encounter.order) + len(fight.lurkers) + more > MAX_FIGHTERS:
        raise refuse("encounter-full", most=MAX_FIGHTERS)
