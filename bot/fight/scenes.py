"""Scenes: encounters prepared in advance. They are stored, so new fields need defaults that never change.

To edit or play a scene, `stage` loads it into a lobby. To save it, `setup_of` reads it back from the lobby.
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
    """A scene's NPCs, lurkers and map."""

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
        """The keys of the map's background picture and of the NPCs' portraits."""
        return {key for key in (self.picture, *(npc.seat.portrait for npc in self.everyone)) if key}

    def with_each(self, changed: Callable[[Npc], Npc]) -> "Setup":
        """Applies `changed` to every NPC and lurker. If two end up with the same name, the later is renumbered."""
        everyone = casting.with_free_names(map(changed, self.everyone), ())
        return self.but(npcs=everyone[: len(self.npcs)], lurkers=everyone[len(self.npcs) :])


@dataclass(frozen=True)
class Scene(Value):
    """A prepared encounter: its NPCs and map, text to read aloud, and the GM's notes."""

    name: str
    intro: str = ""
    notes: str = ""
    setup: Setup = field(default_factory=Setup)
    id: int = 0
    """Negative for the scenes of the adventure that ships with the bot: -2 is its second scene."""

    @property
    def is_ready_made(self) -> bool:
        """Whether the scene belongs to the adventure that ships with the bot, and not to a campaign."""
        return self.id < 0


def clean_text(text: str) -> str:
    """Strips invisible characters and extra blank lines from an intro or notes. Raises `Invalid` if too long."""
    paragraphs = "\n".join(map(names.clean, text.splitlines())).split("\n\n")
    cleaned = "\n\n".join(filter(None, map(str.strip, paragraphs)))
    if len(cleaned) > limits.MAX_SCENE_TEXT:
        raise Invalid(
            f"An intro or notes hold at most {limits.MAX_SCENE_TEXT} characters, and that text has "
            f"{len(cleaned)}. Shorten it, or put some of it into the other."
        )
    return cleaned


def npcs_in(fight: Fight) -> list[Fighter]:
    """Returns the fight's NPCs in the order in which they joined."""
    return [fighter for id, fighter in sorted(fight.encounter.fighters.items()) if fight.seats[id].is_an_npc]


def stage(draft: Draft, setup: Setup) -> None:
    """Replaces a lobby's NPCs and map with the setup's. Nothing is logged, since the lobby shows the result."""
    with draft.without_logging():
        draft.apply(*(Leave(fighter.id) for fighter in npcs_in(draft.fight)))
        if setup.grid or draft.encounter.grid:
            draft.apply(SetMap(setup.grid))
        if setup.entrance:
            draft.apply(MarkEntrance(PARTY, setup.entrance))
        casting.bring_in(draft, setup.npcs)
        draft.fight = draft.fight.with_picture(setup.picture).but(lurkers=setup.lurkers)
        casting.require_room(draft.fight)
        lurking.sync_with_encounter(draft)


def staged(scene: Scene) -> Fight:
    """Returns a new lobby that holds only the scene."""
    stage(draft := Draft(Fight(scene.name, 0), 0, 0, int), scene.setup)
    return draft.fight


def setup_of(fight: Fight, *, as_they_stand: bool = False) -> Setup:
    """Returns the fight's NPCs and map as a setup. If the fight has begun, wounds and conditions are reset.

    An NPC keeps its square only if it was placed or moved there, or if `as_they_stand` is true.
    """
    encounter, npcs, has_begun = fight.encounter, [], fight.encounter.phase != "setup"
    for fighter in npcs_in(fight):
        npc = Npc.of(fighter.but(placed=fighter.placed or as_they_stand), fight.seats[fighter.id].but(user=None))
        npcs.append(_reset(npc) if has_begun else npc)
    entrance = encounter.entrances.get(PARTY, ())
    if encounter.grid and not entrance:
        # Once the fight has begun, where the party stands says nothing about where it came in.
        waiting = () if has_begun else encounter
        party = [f.square for f in waiting if f.square and f.side == PARTY and fight.seats[f.id].user]
        enemies = [npc.square for npc in npcs if npc.square and npc.side != PARTY]
        entrance = tuple((square, square) for square in party) or usual_entrance(encounter.grid, enemies)
    lurkers = [(_reset(npc) if npc.fighter and has_begun else npc).but(fighter=None) for npc in fight.lurkers]
    everyone = _renumbered(npcs, lurkers)
    return Setup(everyone[: len(npcs)], everyone[len(npcs) :], encounter.grid, entrance, fight.picture)


def _reset(npc: Npc) -> Npc:
    return Npc(npc.seat, npc.sheet, npc.side, square=npc.square, round=npc.round)


def _renumbered(npcs: Sequence[Npc], lurkers: Sequence[Npc]) -> tuple[Npc, ...]:
    """Renumbers copies so that a visible "Wolf 2" cannot betray a lurking "Wolf 1". A lone one is just "Wolf"."""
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
