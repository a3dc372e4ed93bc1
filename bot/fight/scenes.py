"""Scenes: encounters that are prepared ahead. They are stored, so a new field needs a default that never changes.

To be changed or played, a scene is staged as a lobby. To be saved, it is read off one again.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from bot import limits, names
from bot.fight import casting, lurking
from bot.fight.draft import Draft
from bot.fight.npc import Npc
from bot.fight.state import PARTY, Fight
from rules import Fighter, Invalid
from rules.board.deployment import usual_entrance
from rules.commands import Leave, MarkEntrance, SetMap
from rules.model.grid import Area, Grid
from rules.model.value import Value


@dataclass(frozen=True)
class Setup(Value):
    """What a scene puts into a lobby."""

    npcs: tuple[Npc, ...] = ()
    lurkers: tuple[Npc, ...] = ()
    grid: Grid | None = None
    entrance: tuple[Area, ...] = ()
    """Where the party enters. Every map has one."""
    picture: str | None = None

    @property
    def everyone(self) -> tuple[Npc, ...]:
        """The NPCs, and then the lurkers."""
        return *self.npcs, *self.lurkers

    @property
    def pictures(self) -> set[str]:
        """The keys of its map's picture and of its portraits."""
        return {key for key in (self.picture, *(npc.seat.portrait for npc in self.everyone)) if key}

    def with_each(self, changed: Callable[[Npc], Npc]) -> "Setup":
        """The same, with every NPC and lurker changed. Of two that come to share a name, the later is numbered."""
        everyone = casting.with_free_names(map(changed, self.everyone), ())
        return self.but(npcs=everyone[: len(self.npcs)], lurkers=everyone[len(self.npcs) :])


@dataclass(frozen=True)
class Scene(Value):
    """A setup, with text to read aloud and the GM's notes."""

    name: str
    intro: str = ""
    notes: str = ""
    setup: Setup = field(default_factory=Setup)
    id: int = 0
    """For a scene of the ready-made adventure, its number with a minus sign."""

    @property
    def is_ready_made(self) -> bool:
        """Whether it is one of the adventure's, and no campaign's own."""
        return self.id < 0


def clean_text(text: str) -> str:
    """An intro or notes, with nothing invisible and no empty lines but those between paragraphs."""
    paragraphs = "\n".join(map(names.clean, text.splitlines())).split("\n\n")
    cleaned = "\n\n".join(filter(None, map(str.strip, paragraphs)))
    if len(cleaned) > limits.MAX_SCENE_TEXT:
        raise Invalid(
            f"An intro or notes hold at most {limits.MAX_SCENE_TEXT} characters, and that text has "
            f"{len(cleaned)}. Shorten it, or put some of it into the other."
        )
    return cleaned


def npcs_in(fight: Fight) -> list[Fighter]:
    """The fight's NPCs, in the order in which they came."""
    return [fighter for id, fighter in sorted(fight.encounter.fighters.items()) if fight.seats[id].is_an_npc]


def stage(draft: Draft, setup: Setup) -> None:
    """Puts the setup into a lobby, in place of its NPCs and map. None of that is announced: the lobby shows it."""
    with draft.without_logging():
        draft.apply(*(Leave(fighter.id) for fighter in npcs_in(draft.fight)))
        if setup.grid or draft.encounter.grid:
            draft.apply(SetMap(setup.grid))
        if setup.entrance:
            draft.apply(MarkEntrance(PARTY, setup.entrance))
        casting.bring_in(draft, setup.npcs)
        draft.fight = draft.fight.with_picture(setup.picture).but(lurkers=setup.lurkers)
        casting.require_room(draft.fight)
        lurking.keep_in_step(draft)


def staged(scene: Scene) -> Fight:
    """A lobby that holds the scene and nothing else."""
    stage(draft := Draft(Fight(scene.name, 0), 0, 0, int), scene.setup)
    return draft.fight


def setup_of(fight: Fight, *, as_they_stand: bool = False) -> Setup:
    """The fight's NPCs and map. If it has begun, they are made fresh again."""
    encounter, npcs, has_begun = fight.encounter, [], fight.encounter.phase != "setup"
    for fighter in npcs_in(fight):
        npc = Npc.of(fighter.but(placed=fighter.placed or as_they_stand), fight.seats[fighter.id].but(user=None))
        npcs.append(_fresh(npc) if has_begun else npc)
    entrance = encounter.entrances.get(PARTY, ())
    if encounter.grid and not entrance:
        # Once the fight has begun, where the party stands says nothing about where it came in.
        waiting = () if has_begun else encounter
        party = [f.square for f in waiting if f.square and f.side == PARTY and fight.seats[f.id].user]
        enemies = [npc.square for npc in npcs if npc.square and npc.side != PARTY]
        entrance = tuple((square, square) for square in party) or usual_entrance(encounter.grid, enemies)
    lurkers = [(_fresh(npc) if npc.fighter and has_begun else npc).but(fighter=None) for npc in fight.lurkers]
    everyone = _without_telling_gaps(npcs, lurkers)
    return Setup(everyone[: len(npcs)], everyone[len(npcs) :], encounter.grid, entrance, fight.picture)


def _fresh(npc: Npc) -> Npc:
    return Npc(npc.seat, npc.sheet, npc.side, square=npc.square, round=npc.round)


def _without_telling_gaps(npcs: Sequence[Npc], lurkers: Sequence[Npc]) -> tuple[Npc, ...]:
    """In each group that has lurkers, those in the open get the lowest numbers, and a lone one gets none."""
    everyone, groups = [*npcs, *lurkers], {npc.group for npc in lurkers}
    taken = {names.key(npc.name) for npc in everyone}

    def number(npc: Npc) -> int:
        return 0 if npc.name == npc.group else names.without_number(npc.name)[1] or 0

    def names_of(group: str) -> Iterator[str]:
        in_order = [npc.name for npc in sorted((x for x in everyone if x.group == group), key=number)]
        is_alone = sum(npc.group == group for npc in npcs) == 1 and names.key(group) not in taken
        return iter([group, *in_order[1:]] if is_alone else in_order)

    in_turn = {group: names_of(group) for group in groups}
    return tuple(npc.called(next(in_turn[npc.group])) if npc.group in groups else npc for npc in everyone)
