"""The final checks of a run: the answers, the logs, the stored fights and the channels must all agree."""

import sqlite3
from collections import Counter
from contextlib import closing

from sqlalchemy import select

from benchmarks.crash.hall import Hall
from benchmarks.crash.moves import was_acknowledged
from benchmarks.crash.repeats import check_repeats
from benchmarks.crash.verdict import Check
from bot.controls.channel import OneTapButton
from bot.fight.entries import Log, LogEntry
from bot.fight.history.replay import LOOK_BACK, grouped_step
from bot.fight.history.undo import events_in_force
from bot.fight.visible import View
from bot.render.live.tracker import tracker
from bot.render.log.narration import is_public, narrate
from bot.render.log.story import story
from bot.store import fight_log, fights
from bot.store.schema import steps
from rules.events import Closed, Declared, Healed, Wounded
from rules.flow.invariants import flaws
from tests.support.stand_in.payloads import buttons_of, text_of
from tests.support.stand_in.world import Asked, Channel, has_the_tracker

UNSURE = "saved whole or not at all"
_LONGEST_RATE_LIMIT = 5.5


async def reckon(hall: Hall) -> None:
    await hall.come_to_rest(tidy_too=True)
    # Nothing stored says that a message is still to be deleted.
    await hall.discord.settle(_LONGEST_RATE_LIMIT)
    async with hall.db.read() as conn:
        stored = Counter(await conn.scalars(select(steps.c.interaction_id).where(steps.c.interaction_id.is_not(None))))
        records = [(channel, await fights.live_in(conn, channel.id)) for channel in hall.tables]
        logs = [(channel, record, await fight_log.entries(conn, record.id)) for channel, record in records if record]
    _check_answers(hall, stored)
    wounds = Counter(asked.channel.id for asked in hall.discord.asked.values() if stored[asked.id] and _wounds(asked))
    for channel, record, log in logs:
        _check_once(hall, record, log, wounds[channel.id])
        _check_state(hall, record, log)
        _check_shown(hall, channel, record.view, log)
        check_repeats(hall, channel, record.view, log)
        if log and record.fight.encounter.holder:
            _check_last_messages(hall, channel, record.view)
        _count(hall, record, log)
    if hall.db.file:
        with closing(sqlite3.connect(hall.db.file)) as file:
            is_whole = file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            hall.expect(is_whole, "the integrity check failed", Check.INTEGRITY)
            orphans = file.execute("PRAGMA foreign_key_check").fetchall()
            hall.expect(not orphans, "a row has lost its parent", Check.INTEGRITY)


def _check_answers(hall: Hall, stored: Counter[int]) -> None:
    for asked in hall.discord.asked.values():
        found, acknowledged = stored[asked.id], was_acknowledged(asked)
        allowed = (1,) if acknowledged else (0,) if asked.refused and UNSURE not in asked.text else (0, 1)
        hall.expect(found in allowed, f"{found} steps for the answer “{asked.text[:80]}”", Check.ANSWERS)
        hall.totals["interactions sent"] += 1
        hall.totals["steps acknowledged"] += acknowledged
        hall.totals["steps committed and never acknowledged"] += found and not acknowledged
        hall.totals["answers that could not say whether they were saved"] += UNSURE in asked.text
    errors = [text for id, text in hall.errors().items() if id not in hall.expected_errors]
    hall.expect(not errors, f"{len(errors)} answers such as “{''.join(errors[:1])}”", Check.ERROR_IDS)


def _wounds(asked: Asked) -> bool:
    """Whether it is `/gm damage`."""
    command = asked.payload["data"]
    return bool(command.get("name") == "gm" and command["options"][0]["name"] == "damage")


def _is_a_ruling(entry: LogEntry) -> bool:
    return isinstance(entry, Healed) or (isinstance(entry, Wounded) and entry.by is None)


def _check_once(hall: Hall, record: fights.FightRecord, log: Log, wounds_dealt: int) -> None:
    """Finds repeated steps by their effects, since a repeat may not have its interaction's id."""
    entries = [entry for _, step in log for entry in step]
    wounds = sum(isinstance(entry, Wounded) and _is_a_ruling(entry) for entry in entries)
    hall.expect(
        wounds <= wounds_dealt, f"encounter {record.id} has {wounds} wounds for {wounds_dealt} dealt", Check.ONCE
    )
    deeds = Counter(entry.description for entry in entries if isinstance(entry, Declared) and entry.description)
    twice = [deed for deed, n in deeds.items() if n > 1]
    hall.expect(not twice, f"encounter {record.id} has {twice[:3]} more than once", Check.ONCE)


def _check_state(hall: Hall, record: fights.FightRecord, log: Log) -> None:
    fight, e, which = record.fight, record.fight.encounter, f"encounter {record.id}"
    hall.expect(not list(flaws(e)), f"{which} is unsound", Check.STATE)
    numbers = list(range(record.seq - len(log) + 1, record.seq + 1))
    hall.expect([seq for seq, _ in log] == numbers, f"{which} has a gap in its log", Check.STATE)
    damage: Counter[int] = Counter()
    for event in events_in_force(log):
        if isinstance(event, Wounded | Healed):
            damage[event.fighter] += (event.damage or 0) * (1 if isinstance(event, Wounded) else -1)
    hall.expect(all(damage[f.id] == f.damage for f in e), f"{which}'s state does not match its log", Check.STATE)
    hall.expect(e.exchange is None, f"{which} has an open window", Check.STUCK)
    is_up_to_the_bot = e.holder and not e.decided and (fight.autoplays(e.holder.id) or fight.order)
    hall.expect(not is_up_to_the_bot, f"{which} has stopped in an autoplayed turn or a standing order", Check.STUCK)


def _check_shown(hall: Hall, channel: Channel, view: View, log: Log) -> None:
    due = Counter[str]()
    for n, (seq, entries) in enumerate(log):
        due.update(narrate(view, filter(_is_a_ruling, entries)))
        if any(isinstance(entry, Closed) for entry in entries):
            grouped = grouped_step(log[max(0, n - LOOK_BACK) : n + 1], seq)
            due.update(story(view, filter(is_public, grouped.finished + grouped.later)))
    shown = Counter(line for message in channel.public for line in text_of(message).splitlines())
    # A post that still has the tracker leaves the new round's heading to the tracker's title.
    shown[f"**Round {view.encounter.round}**"] += any(map(has_the_tracker, channel.public))
    hall.expect(not due - shown, f"encounter {view.id} never showed {list(due - shown)[:3]}", Check.SHOWN)


def _check_last_messages(hall: Hall, channel: Channel, view: View) -> None:
    """The last message has the turn's controls and the tracker, and both are current."""
    expected = tracker(view)
    offered = [button.custom_id("b") for button in expected.controls if isinstance(button, OneTapButton)]
    buttons = buttons_of(channel.public[-1]) if channel.public else {}
    has_the_turn = "End turn" in buttons and set(offered) <= set(buttons.values())
    hall.expect(has_the_turn, f"encounter {view.id}'s last message lacks the turn's controls", Check.CONTROLS)
    embeds, card = channel.public[-1]["embeds"] if channel.public else [], expected.card
    embed = embeds[0] if embeds else {}
    is_current = card and (embed.get("title"), embed.get("description")) == (card.title, card.text)
    hall.expect(is_current, f"encounter {view.id}'s tracker is out of date", Check.CONTROLS)


def _count(hall: Hall, record: fights.FightRecord, log: Log) -> None:
    hall.totals["steps in the log"] += len(log)
    for entry in (entry for _, step in log for entry in step if isinstance(entry, Declared)):
        seat = record.fight.seats[entry.fighter]
        if seat.autoplay != "off":
            hall.totals[f"actions autoplayed by {seat.autoplay}"] += 1
        elif seat.group:
            hall.totals["actions of groups"] += 1
