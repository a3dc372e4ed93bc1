"""What is stored about a fight. A new field needs a default, and a default never changes: it is not written out."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, PlainSerializer, TypeAdapter, with_config

from bot.fight.entries import LogEntries
from bot.fight.mode import DUEL, ENCOUNTER, SPAR, Mode
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from rules import Action, Encounter, Fighter, Manoeuvre
from rules.model.value import Value
from rules.policy import Level
from rules.tactics.auto_actions import ReactionMode, is_called_on

DEFAULT_WINDOW = 20
BY_POST = 300
"""Windows of this many seconds or more make it a fight by post."""
_MOST_SQUARES_SEARCHED = 4000
"""If every fighter's move covered the whole map, this many squares would take some 40 ms."""
UNDO_DEPTH = 20
PARTY, FOES = "Party", "Foes"
WAITING_FOR_STAKES = 0
"""Stands in `Window.waits` for the GM who has stakes to set. Fighters count from 1."""

Stop = Literal["undo", "stand-off", "endless"]
"""Why autoplay has stopped."""

ENTRIES: TypeAdapter[LogEntries] = TypeAdapter(LogEntries)
# Written whole: `kind` is a default, and an entry cannot be read without it.
StoredEntries = Annotated[LogEntries, PlainSerializer(lambda entries: ENTRIES.dump_python(entries, mode="json"))]

_stored_by_alias = with_config(ConfigDict(serialize_by_alias=True))
"""A field's `alias` is its name in the stored JSON, which cannot change when the field is renamed."""


@dataclass(frozen=True)
class Window(Value):
    """Whom the open window is waiting for."""

    waits: Mapping[int, float] = field(default_factory=dict)
    """The fighters still waited for, and until when."""
    top_ups: Mapping[int, float] = field(default_factory=dict)
    """By user, until when they have been given more time."""
    stakes_asked: float | None = None


@dataclass(frozen=True)
class StandingOrder(Value):
    """An attack to repeat: `times` more by one fighter, or with no `times` by each in turn until it is spent."""

    fighters: tuple[int, ...]
    action: Action
    turns: int
    """The encounter's count of turns while the first of `fighters` has its turn."""
    times: int | None = None


@dataclass(frozen=True)
class Grant:
    """A GM's change to the manoeuvres on a fighter's stored sheet, which came into the fight at once."""

    fighter: int
    old: tuple[Manoeuvre, ...] = ()
    new: tuple[Manoeuvre, ...] = ()


@dataclass(frozen=True)
class UndoPoint:
    """The step that holds a snapshot, and the first step that going back to it takes back."""

    snapshot: int
    since: int
    secret: bool = False
    """That step changed only lurkers, and going back to it changes nothing else."""
    grant: Grant | None = None
    """Going to this point turns the stored sheet's `new` manoeuvres back into the `old`."""


@dataclass(frozen=True)
class Chosen:
    """A chosen sheet: one of the campaign's, or with no `character` the ready-made one of that name."""

    name: str
    character: int | None = None
    reactions: tuple[ReactionMode, int] | None = None
    """In a rematch: how its player had set it to react, and how many actions it kept back."""


@dataclass(frozen=True)
class Match(Value):
    """What makes a fight a spar or a duel: it has no GM, and its fighters are copies."""

    kind: Literal["spar", "duel"]
    host: int
    """Who called for it."""
    invited: int | None = None
    """Who is challenged to the duel."""
    foe: Chosen | None = None
    count: int | None = None
    level: Level = "hard"
    ally: Chosen | None = None
    friends: bool = False
    """These five are what the spar was asked for with. A foe or count that is None is fitted to the party."""
    last_time: Mapping[int, Chosen] = field(default_factory=dict)
    """In a rematch: by user, what each fought with before."""
    scene: int = 0
    scene_name: str = ""
    """The id and name of the scene that the spar plays, if any."""
    ending: str = ""
    """What is read out if the party wins."""


@_stored_by_alias
@dataclass(frozen=True)
class Snapshot(Value):
    """All that undo restores. It names no user."""

    encounter: Encounter
    open_exchange: Annotated[StoredEntries, Field(alias="scene")] = ()
    order: StandingOrder | None = None
    passing: tuple[int, ...] = ()
    passing_cover: tuple[int, ...] = ()
    own_damage: Mapping[int, int] = field(default_factory=dict)
    only_if_attacked: tuple[int, ...] = ()
    lurkers: tuple[Npc, ...] = ()
    picture: str | None = None
    name: str | None = None
    """A lobby's, which setting a scene changes."""


@_stored_by_alias
@dataclass(frozen=True)
class Fight(Value):
    """An encounter with the people and the time around it. It is all that is stored of a fight, but for its log."""

    name: str
    gm: int
    """The GM who last ran it, and so the one who is waited for and mentioned on behalf of the NPCs. Or 0."""
    encounter: Encounter = field(default_factory=Encounter)
    seats: Mapping[int, Seat] = field(default_factory=dict)
    window_seconds: int = DEFAULT_WINDOW
    turn_limit: int | None = None
    paused: Literal["gm", "idle"] | None = None
    ended: bool = False

    moment: int = 0
    """The step that opened the window, or else the chance to act. It never comes back."""
    since: float = 0
    """When the moment began."""
    turn_mark: int = 0
    """The step in which the turn began."""
    call_up: bool = False
    """Whether the tracker mentions the player whose turn it is: not if their own step began it."""
    deadline: float | None = None
    window: Window | None = None
    open_exchange: Annotated[StoredEntries, Field(alias="scene")] = ()
    """The log entries of the open exchange so far."""
    window_step: Annotated[int, Field(alias="scene_key")] = 0
    """The step that called for the open exchange's message."""

    passing: tuple[int, ...] = ()
    """Who declines to interfere for the rest of this turn."""
    passing_cover: tuple[int, ...] = ()
    """Who declines to give cover, too."""
    order: StandingOrder | None = None
    """The standing order, if there is one. The turn order is the encounter's."""
    last_targets: Mapping[int, int] = field(default_factory=dict)
    """By fighter, whom it last attacked."""
    misses: Mapping[int, int] = field(default_factory=dict)
    """By user, how many windows in a row they have let run out."""
    away: Mapping[int, Literal["quiet", "gone"]] = field(default_factory=dict)
    """Quiet users are not waited for in windows. Those who are gone lose their turns too."""
    idle: tuple[int, ...] = ()
    """Whose turns were ended for them since anyone last did anything."""

    undo: tuple[UndoPoint, ...] = ()
    redo: tuple[UndoPoint, ...] = ()
    pruned: int = 0
    """No step before this one holds a snapshot."""
    colours: Mapping[str, int] = field(default_factory=dict)
    """By side."""
    last_attacks: Mapping[int, Action] = field(default_factory=dict)
    """By fighter, its last attack on a turn of its own, with no move or modifier."""
    only_if_attacked: tuple[int, ...] = ()
    """Who is not waited for as a bystander until its own next turn."""
    remind_at: float | None = None
    """By post, when those who are waited for get their one reminder."""
    reminded: int = 0
    """The step that gave it, since the clock last started."""
    stopped: Stop | None = None
    """While autoplay has stopped, its fighters are their players' or the GM's like any others."""
    alone_since: int | None = None
    """The round since which only autoplay has done anything."""
    match: Annotated[Match | None, Field(alias="friendly")] = None
    clock_mark: int = 0
    """The step that last started a wait: for the moment, after a pause, or for stakes."""
    lurkers: tuple[Npc, ...] = ()
    picture: str | None = None
    """The key of the picture that lies under the map."""
    map_pictures: tuple[str, ...] = ()
    """The last few that have, which are kept for undo."""
    awarded: int | None = None
    """The points that each player character has had for this fight. None until it ends, or if 1.1.0 ended it."""
    loot_kept: tuple[str, ...] = ()
    """The ids of the weapons that a GM has let their takers keep."""
    secret_steps: tuple[int, ...] = ()
    """The steps, in order, in which a GM changed something that players were not told of."""

    def public_number(self, step: int) -> int:
        """The step's number for a button's id, which anyone can read. It leaves the secret steps out of the count."""
        return step - bisect_right(self.secret_steps, step)

    def step_number(self, public_number: int) -> int:
        """The step that has this `public_number`."""
        step = public_number
        for secret in self.secret_steps:
            step += secret <= step
        return step

    @property
    def public_moment(self) -> int:
        """The present moment, as buttons carry it."""
        return self.public_number(self.moment)

    @property
    def public_turn(self) -> int:
        """The present turn, as its End turn button carries it."""
        return self.public_number(self.turn_mark)

    @property
    def wake_at(self) -> float | None:
        """When something is next due: the deadline, or a reminder before it."""
        return min(filter(None, (self.deadline, self.remind_at)), default=None)

    @property
    def by_post(self) -> bool:
        """Whether windows are so long that people are called by a mention, and not expected to be watching."""
        return self.window_seconds >= BY_POST

    @property
    def is_heavy(self) -> bool:
        """Whether its map is so large and crowded that working out moves may take longer than others should wait."""
        grid = self.encounter.grid
        return grid is not None and grid.width * grid.height * len(self.encounter.order) > _MOST_SQUARES_SEARCHED

    @property
    def characters(self) -> dict[int, Fighter]:
        """The fighters of player characters, by character id."""
        claims = ((self.seats[id].character, fighter) for id, fighter in self.encounter.fighters.items())
        return {character: fighter for character, fighter in claims if character is not None}

    @property
    def declining(self) -> tuple[int, ...]:
        """Who has passed, for the whole turn, on windows like the open one."""
        return self.passing_cover if self.encounter.phase == "cover" else self.passing

    @property
    def has_autoplay(self) -> bool:
        """Whether any fighter is set to be autoplayed."""
        return any(self.seats[id].autoplay != "off" for id in self.encounter.order)

    def autoplays(self, fighter: int) -> bool:
        """Whether the bot is playing the fighter now."""
        return self.seats[fighter].autoplay != "off" and not self.stopped

    @property
    def mode(self) -> Mode:
        """What is allowed in this kind of fight."""
        return ENCOUNTER if self.match is None else DUEL if self.match.kind == "duel" else SPAR

    def allows_gm_rights(self, user: int) -> bool:
        """Whether a GM of the campaign counts as one here. In a duel of their own, they are a player like the other."""
        duellists = (self.match.host, self.match.invited) if self.match else ()
        return self.mode.playing_gm_keeps_rights or user not in duellists

    def hides_lurkers_from(self, gm: int | None) -> bool:
        """Whether even this GM may not see the lurkers, because they are playing against them in a spar."""
        return not self.mode.has_gm and gm in self.players

    @property
    def match_is_over(self) -> bool:
        """Whether it is a spar or duel that is decided, and only stays for a rematch."""
        return self.mode.stops_when_decided and self.encounter.decided

    @property
    def party_has_won(self) -> bool:
        """Whether it is a spar that is decided for the party."""
        return self.match_is_over and self.encounter.sides_in_fight == {PARTY}

    @property
    def waits_for_a_lurker(self) -> bool:
        """Whether it would be decided, but for somebody who has yet to be revealed."""
        encounter = self.encounter
        is_on = bool(encounter.reserves) and encounter.phase != "setup" and not self.ended
        return is_on and len(encounter.sides_in_fight) <= 1 and not encounter.decided

    @property
    def has_pictures(self) -> bool:
        """Whether it keeps any picture in use."""
        seats = (*self.seats.values(), *(npc.seat for npc in self.lurkers))
        return bool(self.map_pictures) or any(seat.portrait for seat in seats)

    def with_hidden_listed(self) -> "Fight":
        """The fight, with the engine told which fighters are hidden, so that no refusal gives their reach away."""
        hidden = tuple(id for id in self.encounter.fighters if self.seats[id].hidden)
        return self if hidden == self.encounter.hidden else self.but(encounter=self.encounter.but(hidden=hidden))

    def with_picture(self, key: str | None) -> "Fight":
        """The fight with that picture under its map, or with none."""
        kept = (*(old for old in self.map_pictures if old != key), *filter(None, [key]))
        return self.but(picture=key, map_pictures=kept[-UNDO_DEPTH - 1 :])

    @property
    def players(self) -> dict[int, Fighter]:
        """By user, a fighter of each who is playing, or who has left since the fight began."""
        everyone = (*self.encounter.departed, *self.encounter)
        return {user: fighter for fighter in everyone if (user := self.seats[fighter.id].user)}

    def user_of(self, fighter: int) -> int:
        """The user who plays the fighter: its player, or else the GM."""
        return self.seats[fighter].user or self.gm

    @property
    def decider(self) -> int:
        """The user with the next decision while no window is open: the turn's, or once it is decided the GM.

        It is 0 for nobody, as on an autoplayed turn.
        """
        turn = self.encounter.turn
        if turn is None or self.encounter.decided:
            return self.gm
        return 0 if self.autoplays(turn) else self.user_of(turn)

    def is_bystander(self, fighter: int) -> bool:
        """Whether the open window only gives the fighter a chance: it is not called on, and not `wait-for-me`."""
        return (
            fighter != WAITING_FOR_STAKES
            and self.seats[fighter].mode != "wait-for-me"
            and not is_called_on(self.encounter, self.encounter[fighter])
        )

    def awaited(self) -> dict[int, float | None]:
        """The users whom play is waiting for, each with their deadline if there is one."""
        if self.paused or self.ended:
            return {}
        if self.encounter.holder is None:
            invited = self.match and self.encounter.phase == "setup" and self.match.invited
            return {invited: None} if invited else {}
        if self.window is None:
            return {self.decider: None if self.encounter.decided else self.deadline} if self.decider else {}
        return {
            self.gm if id == WAITING_FOR_STAKES else self.user_of(id): until
            for id, until in sorted(self.window.waits.items(), key=lambda wait: wait[1])
            if not (self.by_post and self.is_bystander(id))
        }

    def group_of(self, fighter: int) -> list[Fighter]:
        """The fighters of its group in turn order, or the fighter alone if it has none."""
        group = self.seats[fighter].group
        return [f for f in self.encounter if f.id == fighter or (group and self.seats[f.id].group == group)]
