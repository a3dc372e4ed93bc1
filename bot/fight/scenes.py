"""Scenes: encounters prepared in advance. They are stored, so new fields need defaults that never change.

To edit or play a scene, `stage` loads it into a lobby. To save it, `setup_of` reads it back from the lobby.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from bot import limits, names
from bot.fight import casting, lurking
from bot.fight.draft import Draft
from bot.fight.npc import Npc
from bot.fight.state import FOES, PARTY, Fight
from rules import Fighter, Invalid, Refusal
from rules.board.deployment import usual_entrance
from rules.commands import Leave, MarkEntrance, SetMap
from rules.flow.goals import check_goal
from rules.flow.triggers import check_trigger
from rules.model.goals import Goal, Trigger
from rules.model.grid import Area, Grid
from rules.model.value import Value


@dataclass(frozen=True)
class Setup(Value):
    """A scene's NPCs, lurkers, map, goals and events. The last two name an NPC by its `key`."""

    npcs: tuple[Npc, ...] = ()
    lurkers: tuple[Npc, ...] = ()
    grid: Grid | None = None
    entrance: tuple[Area, ...] = ()
    """Where the party enters. Every map has one."""
    picture: str | None = None
    goals: tuple[Goal, ...] = ()
    triggers: tuple[Trigger, ...] = ()

    @property
    def everyone(self) -> tuple[Npc, ...]:
        """The NPCs, and then the lurkers."""
        return *self.npcs, *self.lurkers

    @property
    def sides(self) -> tuple[str, ...]:
        """The sides that can have a goal: the usual two, and those of the NPCs."""
        return tuple(dict.fromkeys((PARTY, FOES, *(npc.side for npc in self.everyone))))

    @property
    def pictures(self) -> set[str]:
        """The keys of the map's background picture and of the NPCs' portraits."""
        return {key for key in (self.picture, *(npc.seat.portrait for npc in self.everyone)) if key}

    @property
    def names(self) -> dict[int, str]:
        """The name of each NPC that has a `key`."""
        return {npc.key: npc.name for npc in self.everyone if npc.key}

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


def clean_event_text(text: str) -> str:
    """Strips invisible characters from what an event says. Raises `Invalid` if it is too long."""
    if len(cleaned := names.clean(text)) > limits.MAX_EVENT_TEXT:
        raise Invalid(
            f"An event says at most {limits.MAX_EVENT_TEXT} characters, and that text has {len(cleaned)}. "
            "Shorten it, or spread it over two events."
        )
    return cleaned


def npcs_in(fight: Fight) -> list[Fighter]:
    """Returns the fight's NPCs in the order in which they joined."""
    return [fighter for id, fighter in sorted(fight.encounter.fighters.items()) if fight.seats[id].is_an_npc]


def stage(draft: Draft, setup: Setup) -> None:
    """Replaces a lobby's NPCs, map, goals and events. Nothing is logged, since the lobby shows the result."""
    with draft.without_logging():
        draft.apply(*(Leave(fighter.id) for fighter in npcs_in(draft.fight)))
        if setup.grid or draft.encounter.grid:
            draft.apply(SetMap(setup.grid))
        if setup.entrance:
            draft.apply(MarkEntrance(PARTY, setup.entrance))
        draft.fight = draft.fight.with_picture(setup.picture).but(lurkers=setup.lurkers)
        draft.set_encounter(draft.encounter.but(goals=setup.goals, triggers=setup.triggers))
        casting.bring_in(draft, setup.npcs)
        casting.require_room(draft.fight)
        lurking.sync_with_encounter(draft)


def staged(scene: Scene) -> Fight:
    """Returns a new lobby that holds only the scene."""
    stage(draft := Draft(Fight(scene.name, 0), 0, 0, int), scene.setup)
    return draft.fight


def unworkable(fight: Fight) -> Iterator[tuple[Goal | Trigger, Refusal]]:
    """Yields each of a lobby's goals and events that cannot work there, with the reason."""
    encounter = fight.encounter
    for each in list[Goal | Trigger]((*encounter.goals, *encounter.triggers)):
        try:
            check_goal(encounter, each) if isinstance(each, Goal) else check_trigger(encounter, each)
        except Refusal as refusal:
            yield each, refusal


def without_unworkable(setup: Setup) -> Setup:
    """Returns the setup less the goals and events that would not work at its start."""
    if not (setup.goals or setup.triggers):
        return setup
    fight = staged(Scene("", setup=setup))
    bad, encounter = {each for each, _ in unworkable(fight)}, fight.encounter
    # A scene's goal cannot name a lurker, or belong to a side that only players were on.
    bad |= {x for x in encounter.goals if (x.fighter or 0) < 0 or x.side not in setup.sides}
    return setup.but(
        goals=tuple(own for own, x in zip(setup.goals, encounter.goals, strict=True) if x not in bad),
        triggers=tuple(own for own, x in zip(setup.triggers, encounter.triggers, strict=True) if x not in bad),
    )


def setup_of(fight: Fight, *, as_they_stand: bool = False) -> Setup:
    """Returns the fight's NPCs and map as a setup. If the fight has begun, wounds and conditions are reset.

    An NPC keeps its square only if it was placed or moved there, or if `as_they_stand` is true.
    """
    encounter, npcs, has_begun = fight.encounter, [], fight.encounter.phase != "setup"
    for fighter in npcs_in(fight):
        npc = Npc.of(fighter.but(placed=fighter.placed or as_they_stand), fight.seats[fighter.id].but(user=None))
        npcs.append((_reset(npc) if has_begun else npc).but(key=fighter.id))
    entrance = encounter.entrances.get(PARTY, ())
    if encounter.grid and not entrance:
        # Once the fight has begun, where the party stands says nothing about where it came in.
        waiting = () if has_begun else encounter
        party = [f.square for f in waiting if f.square and f.side == PARTY and fight.seats[f.id].user]
        enemies = [npc.square for npc in npcs if npc.square and npc.side != PARTY]
        entrance = tuple((square, square) for square in party) or usual_entrance(encounter.grid, enemies)
    lurkers = [(_reset(x) if x.fighter and has_begun else x).but(fighter=None, key=x.known_as) for x in fight.lurkers]
    everyone = _renumbered(npcs, lurkers)
    setup = Setup(everyone[: len(npcs)], everyone[len(npcs) :], encounter.grid, entrance, fight.picture)
    return _with_own_keys(setup.but(goals=encounter.goals, triggers=encounter.triggers))


def _with_own_keys(setup: Setup) -> Setup:
    """Gives the keys -1, -2 and so on to those NPCs that anything names. Drops what names anyone but these NPCs."""
    # A guard whose ward has changed sides guards nobody, and a scene's file could not say otherwise.
    sides = {npc.key: npc.side for npc in setup.everyone}
    setup = setup.with_each(lambda npc: npc if sides.get(npc.ward) == npc.side else npc.but(ward=None))
    named = {npc.ward for npc in setup.everyone} | {goal.fighter for goal in setup.goals}
    named |= {id for trigger in setup.triggers for id in (trigger.hurt, trigger.down, *trigger.reveal)}
    old_keys = (npc.key for npc in setup.everyone if npc.key and npc.key in named)
    keys: dict[int | None, int | None] = {None: None} | {old: -n for n, old in enumerate(old_keys, 1)}
    goals = (goal.but(fighter=keys[goal.fighter]) for goal in setup.goals if goal.fighter in keys)
    triggers = (
        x.but(hurt=keys[x.hurt], down=keys[x.down], reveal=tuple(filter(None, map(keys.get, x.reveal))), happened=False)
        for x in setup.triggers
        if x.hurt in keys and x.down in keys
    )
    setup = setup.but(
        goals=tuple(goals), triggers=tuple(dict.fromkeys(x for x in triggers if x.say or x.reveal or x.damage))
    )
    return setup.with_each(lambda npc: npc.but(key=keys.get(npc.key), ward=keys.get(npc.ward)))


def _reset(npc: Npc) -> Npc:
    return npc.but(damage=0, surprised=False, on_ground=False, unused=None, second_weapon=None)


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
