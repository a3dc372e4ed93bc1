"""Checks that enough was played, since a bot that did nothing would pass every check for lost data."""

import math
from collections import Counter
from collections.abc import Sequence

from benchmarks.crash.hall import Hall
from benchmarks.crash.moves import KINDS, Kind, Move, was_acknowledged
from benchmarks.crash.tables import BY_HAND, EASY, HARD, HORDE, PAIR
from benchmarks.crash.verdict import Check
from tests.support.seeding import GM, name, player

# These are far below what a sound bot reaches, so that a slow machine passes.
SHARE_OF_THE_MOVES = 1 / 20
STEPS_FOR_EACH_KILL = 1 / 3
OF_EACH_KIND = 2


def acknowledged(moves: Sequence[Move]) -> Counter[Kind]:
    return Counter(move.kind for move in moves if was_acknowledged(move.asked))


def _too_rare(moves: Sequence[Move]) -> list[Kind]:
    counts = acknowledged(moves)
    return [kind for kind in KINDS if counts[kind] < OF_EACH_KIND]


async def every_kind_of_move(hall: Hall) -> None:
    """Plays without faults until each kind of move has succeeded once, so that a short run misses none by chance."""

    async def all_have_worked() -> bool:
        return not _too_rare(moves)

    channels = await hall.set_tables(10, (BY_HAND, EASY, HARD, PAIR, HORDE))
    # The rarest move is to resume autoplay, which needs an undo first.
    for channel in (channel for channel in channels if hall.kind_of[channel.id] in (EASY, HARD)):
        await hall.do(channel, player(1), "attack", target=name(2))
        await hall.do(channel, GM, "gm undo")
    async with hall.playing(channels, pause=0.4) as moves:
        await hall.until(all_have_worked)


def check_between_kills(hall: Hall, moves: Sequence[Move], kills: int) -> None:
    steps, needed = acknowledged(moves).total(), math.ceil(kills * STEPS_FOR_EACH_KILL)
    hall.expect(steps >= needed, f"{steps} steps acknowledged over {kills} kills", Check.STEPS_BETWEEN_KILLS)
    hall.totals["steps acknowledged between kills"] = steps


def check_activity(hall: Hall) -> None:
    counts, made = acknowledged(hall.moves), len(hall.moves)
    hall.expect(
        counts.total() > made * SHARE_OF_THE_MOVES, f"{counts.total()} of {made} moves acknowledged", Check.ENOUGH_STEPS
    )
    rare = _too_rare(hall.moves)
    hall.expect(not rare, f"acknowledged fewer than {OF_EACH_KIND} times: {', '.join(rare)}", Check.EVERY_MOVE)
    hall.totals.update({f"moves acknowledged: {kind}": counts[kind] for kind in KINDS} | {"moves made": made})
