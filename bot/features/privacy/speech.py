"""Erases what a user said with /say, or with an action, from the fights' logs."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from bot import clock
from bot.fight import codec
from bot.fight.history.speech import fight_without_speech, without_speech
from bot.runtime.app import App
from bot.store import fight_log, fights, traces

_FIGHTS_SEARCHED, _STEPS_WRITTEN = 100, 100


async def erase(app: App, user: int, among: Sequence[int]) -> None:
    """Erases the user's speech in the campaigns `among`. Call it while the logs still have the user's id."""
    async with app.db.read() as conn:
        ids = await traces.fight_ids(conn, among)
    for some in traces.chunked(ids, _FIGHTS_SEARCHED):
        by_fight = defaultdict(list)
        async with app.db.read() as conn:
            for id, seq in await fight_log.with_speech_of(conn, user, some):
                by_fight[id].append(seq)
        for id, numbers in by_fight.items():
            # The log goes last, since a second try finds the fight by it.
            await _erase_copies(app, user, id)
            for batch in traces.chunked(numbers, _STEPS_WRITTEN):
                async with app.db.write() as conn:
                    await fight_log.change_entries(conn, id, batch, partial(without_speech, user=user))


async def _erase_copies(app: App, user: int, id: int) -> None:
    """Erases the speech from the fight's state, and from the states that are kept for undo."""
    async with app.db.read() as conn:
        seen = await fights.by_id(conn, id)
    if seen is None:
        return
    async with app.server_lock(seen.campaign.server), app.channel_lock(seen.channel):
        async with app.db.read() as conn:
            record, snapshots = await fights.by_id(conn, id), await fight_log.snapshots(conn, id)
        silent = ((seq, old, without_speech(old.open_exchange, user)) for seq, old in snapshots)
        changed = {
            seq: codec.dump_snapshot(old.but(open_exchange=x)) for seq, old, x in silent if x != old.open_exchange
        }
        if record:
            async with app.db.write() as conn:
                await fights.rewrite(conn, record, fight_without_speech(record.fight, user), clock.now())
                await fight_log.replace_snapshots(conn, id, changed)
