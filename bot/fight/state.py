"""The stored state of a fight. Defaults are left out of the JSON, so new fields need one, and it must never change."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, PlainSerializer, TypeAdapter, with_config

from bot.fight.entries import LogEntries
from bot.fight.last_blow import Blow
from bot.fight.mode import DUEL, ENCOUNTER, SPAR, Mode
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from bot.ratings import Rating
from rules import Action, Encounter, Fighter, Manoeuvre
from rules.model.value import Value
from rules.policy import Level
from rules.tactics.auto_actions import ReactionMode, is_called_on

DEFAULT_WINDOW = 20
BY_POST = 300
"""A fight whose windows last at least this many seconds is played "by post": slowly, with players not watching."""
_HEAVY_ABOVE = 4000
"""Map squares times fighters above which a fight `is_heavy`. Searching this many squares takes about 40 ms."""
UNDO_DEPTH = 20
REVIEW_DEPTH = 500
"""A review covers at least this many of a fight's last steps, since their snapshots are kept."""
PARTY, FOES = "Party", "Foes"
WAITING_FOR_STAKES = 0
"""The key in `Window.waits` for a GM who has to decide what an improvised action does. Fighter ids start at 1."""

Stop = Literal["undo", "stand-off", "endless"]
Topic = Literal["window", "cover", "plan", "stun", "lost-action"]
"""An idea of the game that is explained once to each member."""

ENTRIES: TypeAdapter[LogEntries] = TypeAdapter(LogEntries)
# Serialized with defaults included, because `kind` is a default and is needed to parse an entry.
StoredEntries = Annotated[LogEntries, PlainSerializer(lambda entries: ENTRIES.dump_python(entries, mode="json"))]

_stored_by_alias = with_config(ConfigDict(serialize_by_alias=True))
"""Stores each field under its `alias`, so that renaming the field does not change the stored JSON."""


@dataclass(frozen=True)
class Window(Value):
    """The deadlines of the open window."""

    waits: Mapping[int, float] = field(default_factory=dict)
    """The deadline of each fighter that has yet to answer, by fighter id."""
    top_ups: Mapping[int, float] = field(default_factory=dict)
    """When each user's extra time runs out, by user id."""
    stakes_asked: float | None = None


@dataclass(frozen=True)
class StandingOrder(Value):
    """An attack that the bot repeats `times` more times. If `times` is None, `fighters` spend all their actions."""

    fighters: tuple[int, ...]
    action: Action
    turns: int
    """The value of `Encounter.turns` during the turn of `fighters[0]`."""
    times: int | None = None


@dataclass(frozen=True)
class Grant:
    """A GM's change to a character's manoeuvres, made both to its stored sheet and to its fighter in this fight."""

    fighter: int
    old: tuple[Manoeuvre, ...] = ()
    new: tuple[Manoeuvre, ...] = ()


@dataclass(frozen=True)
class UndoPoint:
    """A point that undo or redo can go to.

    `snapshot` is the number of the step that stores the state to restore. `since` is the first step to undo or redo.
    """

    snapshot: int
    since: int
    secret: bool = False
    """The step changed only lurkers or events, so undoing it restores only those."""
    grant: Grant | None = None
    """Going to this point also changes the stored sheet's manoeuvres from `grant.new` to `grant.old`."""


@dataclass(frozen=True)
class Chosen:
    """A sheet picked for a match: a campaign character, or the ready-made sheet `name` if `character` is None."""

    name: str
    character: int | None = None
    reactions: tuple[ReactionMode, int] | None = None
    """For a rematch: the previous reaction mode, and the number of actions kept in reserve."""


@dataclass(frozen=True)
class RatedDuel:
    """What a ranked duel did to the ladder. It names fighters and not users, so /privacy has nothing to erase here."""

    season: int
    at: float
    after: Mapping[int, Rating]
    """The new rating of each fighter's player."""
    changes: Mapping[int, int]


@dataclass(frozen=True)
class Match(Value):
    """The settings of a spar or a duel."""

    kind: Literal["spar", "duel"]
    host: int
    """The user who opened the match."""
    invited: int | None = None
    """The user challenged to the duel, or who accepted it. None while anyone may accept."""
    foe: Chosen | None = None
    """If this or `count` is None, the bot chooses it to suit the party."""
    count: int | None = None
    level: Level = "hard"
    ally: Chosen | None = None
    friends: bool = False
    """Whether a lobby opens first, so that others can join the spar."""
    last_time: Mapping[int, Chosen] = field(default_factory=dict)
    """For a rematch: the sheet that each user fought with, by user id."""
    scene: int = 0
    scene_name: str = ""
    """The name of the scene that the spar plays, if any."""
    ending: str = ""
    """The text to read aloud if the party wins."""
    advice: str = ""
    """What to tell the party if it loses."""
    waits_for_ready: bool = False
    """Whether the scene is set, and the fight begins when a player presses Ready."""
    variety: int | None = None
    """If the bot chose the foes and the goal: the number that it chose them by, so that a rematch has the same."""
    points_invited: int | None = None
    """Until the duel begins: what the challenged user's fighter costs, unless that is a secret."""
    ranked: bool = False
    hosts_rating: int | None = None
    """For a ranked challenge: the challenger's rating when they made it."""
    rated: RatedDuel | None = None
    daily: int = 0
    """For a daily fight: the number of its day."""
    first_try: bool = False

    @property
    def counts(self) -> bool:
        """Whether the result goes on the ladder. Then neither a GM nor the bot may help anyone."""
        return self.ranked or self.first_try


@dataclass(frozen=True)
class Choice:
    """What a player had a fighter do. With no `action`, it passed or ended its turn."""

    fighter: int
    action: Action | None = None


@dataclass(frozen=True)
class ShownStep(Value):
    """What the channel was told in one step. An exchange is there in full, in the step that closed it."""

    seq: int
    entries: StoredEntries


@_stored_by_alias
@dataclass(frozen=True)
class Snapshot(Value):
    """A fight before a step, for undo and review. Its only user ids are of those who spoke in its open exchange."""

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
    """The lobby's name, saved because setting a scene changes it."""
    last_blow: Blow | None = None
    choice: Choice | None = None
    """What a player did from here, for the review to compare with what else they could have done."""


@_stored_by_alias
@dataclass(frozen=True)
class Fight(Value):
    """An encounter plus its players, deadlines and undo. This and the log are all that is stored of a fight."""

    name: str
    gm: int
    """The GM who last ran the fight, or 0. The bot waits for and mentions this user on behalf of the NPCs."""
    encounter: Encounter = field(default_factory=Encounter)
    seats: Mapping[int, Seat] = field(default_factory=dict)
    window_seconds: int = DEFAULT_WINDOW
    turn_limit: int | None = None
    paused: Literal["gm", "idle"] | None = None
    ended: bool = False

    moment: int = 0
    """The step that opened the current window or chance to act. Values are never reused, even after an undo."""
    since: float = 0
    """When the timer of the current window or chance to act started."""
    turn_mark: int = 0
    """The step in which the turn began."""
    call_up: bool = False
    """Whether the tracker mentions the player whose turn it is. False if their own step began the turn."""
    deadline: float | None = None
    window: Window | None = None
    open_exchange: Annotated[StoredEntries, Field(alias="scene")] = ()
    """The log entries of the open exchange so far."""
    window_step: Annotated[int, Field(alias="scene_key")] = 0
    """The step that created the open exchange's message, which identifies that message."""

    passing: tuple[int, ...] = ()
    """The fighters that decline to interfere for the rest of this turn."""
    passing_cover: tuple[int, ...] = ()
    """The fighters that also decline to give cover."""
    order: StandingOrder | None = None
    """The attack that the bot is repeating for a user, if any. Not the turn order, which is `encounter.order`."""
    last_targets: Mapping[int, int] = field(default_factory=dict)
    """Each fighter's most recent target."""
    misses: Mapping[int, int] = field(default_factory=dict)
    """How many windows in a row each user has let time out."""
    away: Mapping[int, Literal["quiet", "gone"]] = field(default_factory=dict)
    """Windows do not wait for these users. The turns of "gone" users are skipped too."""
    idle: tuple[int, ...] = ()
    """The fighters whose turns the bot has ended since a user last did anything."""

    undo: tuple[UndoPoint, ...] = ()
    redo: tuple[UndoPoint, ...] = ()
    pruned: int = 0
    """Snapshots of steps before this number have been deleted."""
    colours: Mapping[str, int] = field(default_factory=dict)
    """Each side's colour index."""
    last_attacks: Mapping[int, Action] = field(default_factory=dict)
    """Each fighter's last attack on its own turn, without the move or modifier."""
    only_if_attacked: tuple[int, ...] = ()
    """The fighters that, until their next turn, a window waits for only if they are attacked or can give cover."""
    remind_at: float | None = None
    """When to remind the awaited players or to tell the GM, in a slow fight (`by_post`)."""
    reminded: int = 0
    """The step that sent the reminder, or 0 if none was sent since the timer last started."""
    stopped: Stop | None = None
    """Why autoplay has stopped, if it has. Meanwhile, players or the GM control the autoplayed fighters."""
    alone_since: int | None = None
    """The round since which only autoplay has acted."""
    match: Annotated[Match | None, Field(alias="friendly")] = None
    clock_mark: int = 0
    """The last step that started a timer, such as by opening a window or ending a pause."""
    lurkers: tuple[Npc, ...] = ()
    picture: str | None = None
    """The key of the map's background picture."""
    map_pictures: tuple[str, ...] = ()
    """The keys of recent background pictures, kept for undo."""
    awarded: int | None = None
    """The points awarded to each player character. None until the fight ends, or if release 1.1.0 ended it."""
    loot_kept: tuple[str, ...] = ()
    """The ids of the weapons that a GM has let their takers keep, and the keys of what went into the stash."""
    secret_steps: tuple[int, ...] = ()
    """The steps, in order, in which a GM changed something without players being told."""
    last_blow: Blow | None = None
    tip: Topic | None = None
    """The idea that is explained with the present window or chance to act."""
    last_acted: Mapping[int, int] = field(default_factory=dict)
    """By post: the last step in which each user did something."""
    recent: tuple[ShownStep, ...] = ()
    """By post: the last few steps, to tell a player what they have missed."""
    before_recent: int = 0
    """The last step that no longer fits into `recent`."""
    gm_told: int = 0
    """By post: the step that told the GM of a silent player, or 0 if none has since the timer last started."""
    from_scene: int = 0
    """The id of the scene that a GM set, or 0."""
    no_contest: bool = False
    """Whether this is a duel that ended before any blow, and so is neither won nor lost."""
    in_own_thread: bool = False
    """Whether this is a match in a thread that the bot opened, and will archive."""
    archive_at: float | None = None
    """When to end such a match, which archives its thread."""

    def public_number(self, step: int) -> int:
        """Returns the step's number, not counting GM-only steps. Anyone can read it in a button's id."""
        return step - bisect_right(self.secret_steps, step)

    def step_number(self, public_number: int) -> int:
        """Converts a `public_number` back to the real step number."""
        step = public_number
        for secret in self.secret_steps:
            step += secret <= step
        return step

    @property
    def public_moment(self) -> int:
        """The `public_number` of the step that opened this window or chance to act. Buttons carry it in their ids."""
        return self.public_number(self.moment)

    @property
    def public_turn(self) -> int:
        """The `public_number` of the step in which this turn began. The End turn button carries it in its id."""
        return self.public_number(self.turn_mark)

    @property
    def wake_at(self) -> float | None:
        """When the next timer is due: the deadline, an earlier reminder, or archiving the thread."""
        return min(filter(None, (self.deadline, self.remind_at, self.archive_at)), default=None)

    @property
    def by_post(self) -> bool:
        """Whether windows are so long that players are mentioned instead of being expected to watch."""
        return self.window_seconds >= BY_POST

    @property
    def is_heavy(self) -> bool:
        """Whether the map is so large and crowded that finding moves could hold up other fights."""
        grid = self.encounter.grid
        return grid is not None and grid.width * grid.height * len(self.encounter.order) > _HEAVY_ABOVE

    @property
    def characters(self) -> dict[int, Fighter]:
        """The fighters of player characters, by character id."""
        claims = ((self.seats[id].character, fighter) for id, fighter in self.encounter.fighters.items())
        return {character: fighter for character, fighter in claims if character is not None}

    @property
    def declining(self) -> tuple[int, ...]:
        """The fighters that have passed on this kind of window (interference or cover) for the whole turn."""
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
        """Whether a campaign GM has GM rights in this fight. Not in their own duel, nor in a match that counts."""
        if self.match and self.match.counts:
            return False
        duellists = (self.match.host, self.match.invited) if self.match else ()
        return self.mode.playing_gm_keeps_rights or user not in duellists

    def hides_lurkers_from(self, gm: int | None) -> bool:
        """Whether lurkers and events are hidden even from this GM, who is playing against them in a spar."""
        return not self.mode.has_gm and gm in self.players

    @property
    def match_is_over(self) -> bool:
        """Whether this is a spar or duel that has finished, and is kept only to offer a rematch."""
        return self.mode.stops_when_decided and self.encounter.decided

    @property
    def counts_now(self) -> bool:
        """Whether this match counts for the ladder and is under way. Even benching a player does not affect it."""
        return bool(self.match and self.match.counts) and self.encounter.phase != "setup" and not self.match_is_over

    @property
    def is_finished(self) -> bool:
        """Whether the fight was played, and has been decided or ended."""
        return self.encounter.decided or (self.ended and self.encounter.phase != "setup")

    @property
    def party_has_won(self) -> bool:
        """Whether this is a match that the Party side has won."""
        return self.match_is_over and self.encounter.winner == PARTY

    @property
    def waits_for_a_lurker(self) -> bool:
        """Whether the fight would be over but for a lurker that has not been revealed."""
        encounter = self.encounter
        is_on = bool(encounter.reserves) and encounter.phase != "setup" and not self.ended
        return is_on and len(encounter.sides_in_fight) <= 1 and not encounter.decided

    @property
    def has_pictures(self) -> bool:
        """Whether the fight refers to any stored map picture or portrait."""
        seats = (*self.seats.values(), *(npc.seat for npc in self.lurkers))
        return bool(self.map_pictures) or any(seat.portrait for seat in seats)

    def with_the_engine_told(self) -> "Fight":
        """Tells the engine who is `hidden`, who `may_surrender` by autoplay, and whether play `stops_when_decided`."""
        encounter, seats, stops = self.encounter, self.seats, self.mode.stops_when_decided
        hidden = tuple(id for id in encounter.fighters if seats[id].hidden)
        yielding = (id for id, fighter in encounter.fighters.items() if fighter.gives_up == "surrenders")
        may_surrender = tuple(id for id in yielding if seats[id].autoplay != "off")
        if (hidden, may_surrender, stops) == (encounter.hidden, encounter.may_surrender, encounter.stops_when_decided):
            return self
        return self.but(encounter=encounter.but(hidden=hidden, may_surrender=may_surrender, stops_when_decided=stops))

    def with_picture(self, key: str | None) -> "Fight":
        """Returns the fight with this background picture for its map. None removes the picture."""
        kept = (*(old for old in self.map_pictures if old != key), *filter(None, [key]))
        return self.but(picture=key, map_pictures=kept[-UNDO_DEPTH - 1 :])

    @property
    def players(self) -> dict[int, Fighter]:
        """One fighter for each player, by user id. Includes players who left after the fight began."""
        everyone = (*self.encounter.departed, *self.encounter)
        return {user: fighter for fighter in everyone if (user := self.seats[fighter.id].user)}

    def user_of(self, fighter: int) -> int:
        """Returns the user who plays the fighter: its player, or else the GM."""
        return self.seats[fighter].user or self.gm

    @property
    def decider(self) -> int:
        """The user to act when no window is open: the turn's player, the GM if a side has won, or 0 on autoplay."""
        turn = self.encounter.turn
        if turn is None or self.encounter.decided:
            return self.gm
        return 0 if self.autoplays(turn) else self.user_of(turn)

    def is_onlooker(self, fighter: int) -> bool:
        """Whether the window barely concerns the fighter: not attacked, not giving cover, not set to `wait-for-me`."""
        if fighter == WAITING_FOR_STAKES or self.seats[fighter].mode == "wait-for-me":
            return False
        return not is_called_on(self.encounter, self.encounter[fighter])

    def awaited(self) -> dict[int, float | None]:
        """Returns the users that play is waiting for, each with their deadline or None."""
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
            if not (self.by_post and self.is_onlooker(id))
        }

    def group_of(self, fighter: int) -> list[Fighter]:
        """Returns the fighters in this fighter's group in turn order, or just the fighter if it has no group."""
        group = self.seats[fighter].group
        return [f for f in self.encounter if f.id == fighter or (group and self.seats[f.id].group == group)]
