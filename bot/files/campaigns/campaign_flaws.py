"""Validates the fights and scenes in a campaign file. Each check yields a short description of every flaw."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bot import durations, limits, names
from bot.fight import scenes
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from bot.fight.state import Fight, Match, Snapshot
from bot.files.campaigns.campaign_file import SavedFight, SavedStep
from bot.files.pictures import KEY
from rules.flow.invariants import flaws
from rules.model.grid import MAX_SIDE
from rules.model.sheet import MAX_SPEED, check_sheet
from rules.model.state import MAX_FIGHTERS

_OUT_OF_ORDER = "a fight's steps are out of order"


class FightCheck:
    """Validates one fight while it is read. Call `fight_flaws`, then `step_flaws` for each step, then `undo_flaws`."""

    def __init__(self, saved: SavedFight) -> None:
        self._saved, self._last = saved, -1
        self._missing_snapshots = {point.snapshot for point in (*saved.fight.undo, *saved.fight.redo)}

    def fight_flaws(self) -> Iterator[str]:
        """Yields the flaws in the fight's current state."""
        yield from _fight_flaws(self._saved)

    def step_flaws(self, step: SavedStep) -> Iterator[str]:
        """Yields the flaws in the fight's next step."""
        if not self._last < step.seq <= self._saved.seq:
            yield _OUT_OF_ORDER
        self._last = step.seq
        if step.snapshot:
            self._missing_snapshots.discard(step.seq)
            yield from _state_flaws(step.snapshot, self._saved.fight)

    def undo_flaws(self) -> Iterator[str]:
        """Yields a flaw if undo or redo would go to a step that the file lacks, or has no saved state for."""
        points = (*self._saved.fight.undo, *self._saved.fight.redo)
        if self._missing_snapshots or not all(0 <= point.since <= self._saved.seq for point in points):
            yield "an undo point is missing"


def _fight_flaws(saved: SavedFight) -> Iterator[str]:
    fight = saved.fight
    if max(fight.moment, fight.turn_mark, fight.window_step, fight.pruned, fight.reminded, fight.gm_told) > saved.seq:
        yield _OUT_OF_ORDER
    if not all(one < next for one, next in pairwise((0, *fight.secret_steps, saved.seq + 1))):
        yield _OUT_OF_ORDER
    if fight.ended != (saved.ended_at is not None) or not math.isfinite(fight.since) or min(fight.pruned, fight.gm) < 0:
        yield "a fight's times do not agree"
    times = (fight.window_seconds, durations.LONGEST), (fight.turn_limit or durations.SHORTEST, durations.LONGEST_TURN)
    if not all(durations.SHORTEST <= seconds <= longest for seconds, longest in times):
        yield "a fight's window is out of range"
    if (match := fight.match) and not (
        all(0 <= user < 2**63 for user in (match.host, match.invited or 0)) and limits.COPIES.allows(match.count or 1)
    ):
        yield "a spar or duel is out of range"
    if match and not _is_a_possible_result(fight, match):
        yield "a rating or a daily fight is out of range"
    if not all(0 < id < 10**6 for id in fight.seats):
        yield "a fighter's seat is out of range"
    if (blow := fight.last_blow) and not all(0 <= (n or 0) <= 10**9 for n in (blow.damage, blow.stun)):
        yield "a fight's last blow is out of range"
    for seat in fight.seats.values():
        yield from _seat_flaws(seat)
    yield from _picture_flaws(*fight.map_pictures)
    if any(name != names.clean_name(name) for name in (fight.name, *(seat.name for seat in fight.seats.values()))):
        yield "a fight has an unreadable name"
    state = Snapshot(fight.encounter, fight.open_exchange, lurkers=fight.lurkers, picture=fight.picture)
    yield from _state_flaws(state, fight)


def _is_a_possible_result(fight: Fight, match: Match) -> bool:
    numbers: list[float] = [match.daily, fight.encounter.round]
    if rated := match.rated:
        if any(fighter.id not in rated.after.keys() & rated.changes.keys() for fighter in fight.players.values()):
            return False
        numbers += [rated.season, rated.at / 100]
        numbers += [n for x in rated.after.values() for n in (abs(x.mu), x.sigma - 1, x.duels, x.won)]
    return all(0 <= n <= 10**9 for n in numbers)


def _state_flaws(state: Snapshot, fight: Fight) -> Iterator[str]:
    encounter = state.encounter
    yield from flaws(encounter)
    yield from _npc_flaws(state.lurkers)
    yield from _picture_flaws(state.picture)
    if any(x.say != scenes.clean_event_text(x.say) or len(x.area) > limits.MAX_AREAS for x in encounter.triggers):
        yield "an event is out of range"
    if state.name and state.name != names.clean_name(state.name):
        yield "a fight has an unreadable name"
    if {*encounter.fighters, *encounter.absent} - fight.seats.keys():
        yield "a fighter has no seat"
    if not fight.ended and bool(state.open_exchange) != bool(encounter.exchange):
        yield "an open exchange has no record"


def scene_flaws(scene: scenes.Scene) -> Iterator[str]:
    """Yields what is wrong with a scene, including any flaw in a fight that is set up from it."""
    texts = (scene.name, names.clean_name), (scene.intro, scenes.clean_text), (scene.notes, scenes.clean_text)
    if any(text != clean(text) for text, clean in texts):
        yield "a scene has unreadable text"
    yield from _npc_flaws(scene.setup.everyone)
    yield from _picture_flaws(scene.setup.picture)
    if len(scene.setup.entrance) > limits.MAX_AREAS:
        yield "a scene's entrance is out of range"
    if any(goal.fighter not in (None, *scene.setup.names) for goal in scene.setup.goals):
        yield "a scene's goal names nobody"
    yield from _state_flaws(Snapshot((fight := scenes.staged(scene)).encounter), fight)


def _npc_flaws(npcs: Sequence[Npc]) -> Iterator[str]:
    if len(npcs) > 2 * MAX_FIGHTERS:
        yield "too many NPCs"
    for npc in npcs:
        check_sheet(npc.sheet)
        yield from _seat_flaws(npc.seat)
        if any(name != names.clean_name(name) for name in (npc.name, npc.group, npc.side)):
            yield "an NPC has an unreadable name"
        numbers = (npc.damage, 10**9), (npc.unused or 0, MAX_SPEED), (npc.round or 0, limits.AMBUSH_ROUND.high)
        in_range = all(0 <= n <= most for n, most in (*numbers, *((n, MAX_SIDE) for n in npc.square or ())))
        if not in_range or npc.seat.user or npc.seat.character or npc.seat.owner:
            yield "an NPC is out of range"


def _seat_flaws(seat: Seat) -> Iterator[str]:
    if not (all(0 <= (user or 0) < 2**63 for user in (seat.user, seat.owner)) and limits.KEEP.allows(seat.keep)):
        yield "a fighter's seat is out of range"
    damages = (seat.joined_with or 0, seat.left_with or 0, abs(seat.outside))
    is_a_label = seat.label is None or re.fullmatch("[0-9A-Za-z]{1,5}", seat.label)
    if not (is_a_label and all(0 <= n <= 10**9 for n in damages)):
        yield "a fighter's label or damage is out of range"
    yield from _picture_flaws(seat.portrait)


def _picture_flaws(*keys: str | None) -> Iterator[str]:
    if not all(key is None or re.fullmatch(KEY, key) for key in keys):
        yield "a picture's key is unreadable"
