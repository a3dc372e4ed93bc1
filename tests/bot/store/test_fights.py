import asyncio
from dataclasses import replace

import pytest
from sqlalchemy.exc import IntegrityError

from bot.store import fight_log, fights
from tests.support.databases import contents

pytestmark = pytest.mark.database


async def test_a_second_writer_fails_alone_even_in_a_shared_commit(t):
    await t.fight()
    app = t.env.bot.app
    record = await app.batches.live_in(t.channel.id)
    step = fight_log.StepRow(record.seq + 1, 0, None, None, (), None)
    rivals = (fights.Advance(replace(record), record.fight.but(name=name), step) for name in ("First", "Second"))
    first, second = await asyncio.gather(*map(app.batches.advance, rivals), return_exceptions=True)
    assert first is None and isinstance(second, IntegrityError) and (await t.export())["name"] == "First"


async def test_old_snapshots_are_let_go(t, monkeypatch):
    monkeypatch.setattr("bot.fight.history.undo.REVIEW_DEPTH", 30)
    await t.fight()
    for _ in range(90):
        await t.do("GM", "gm skip")
    kept = [row.seq for row in (await contents(t.url))["steps"] if row.snapshot]
    assert 30 <= len(kept) <= 62 and kept == list(range(kept[0], kept[-1] + 1))


async def test_the_fights_of_several_channels_are_loaded_together(t):
    await t.fight()
    first, t.channel = t.channel, t.guild.create_text_channel("yard")
    await t.do("Cy", "spar")
    empty = t.guild.create_text_channel("empty")
    found = await fights.live_in_any(t.env.bot.app.db, [first.id, t.channel.id, empty.id])
    assert {channel: record.fight.mode.has_gm for channel, record in found.items()} == {
        first.id: True,
        t.channel.id: False,
    }
