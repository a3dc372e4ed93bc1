"""Runs autoplay, automatic reactions, repeated attacks and timeouts after a step, until a person is needed."""

from collections import deque
from collections.abc import Generator, Iterator

from bot import durations
from bot.fight import lurking, matches
from bot.fight.automatic import autoplay, standing_orders
from bot.fight.draft import Draft
from bot.fight.forgetting import without_forgotten_sheets
from bot.fight.history import carried_damage, catching_up, undo
from bot.fight.history.grouping import GroupedEntries, group_entries
from bot.fight.identity import with_labels_and_colours
from bot.fight.last_blow import last_blow_in
from bot.fight.state import WAITING_FOR_STAKES, Fight
from rules import Fighter, may_answer
from rules.commands import CloseWindow, Declare, EndTurn
from rules.flow.exchange import awaiting_stakes
from rules.flow.options import can_reach_anyone
from rules.tactics.auto_actions import AUTOMATIC, is_called_on, reaction

ONLOOKERS_SHARE = 1 / 3
MISSES_UNTIL_AWAY = 2
GRACE = 60
REMIND_AFTER = 3 / 4
"""In a slow fight (`Fight.by_post`), players get a reminder after this fraction of the window or turn limit."""
UNLIMITED_TURN_REMINDER = 24 * 3600
"""Seconds until a player is reminded of a turn with no time limit, in a slow fight (`Fight.by_post`)."""
SILENCE_UNTIL_THE_GM_IS_TOLD = 2 * 24 * 3600

MAX_ENTRIES_PER_STEP = 300
"""After this many log entries, an automatically repeated attack continues in a new step, which is due at once."""
Asked = set[tuple[int, str, int]]
"""The (exchange, phase, fighter) combinations already checked for an automatic answer in this step."""
_LATE_SECONDS = 3
_EARLY = 0.005
"""A timer may fire this many seconds early."""


def finish_step(draft: Draft) -> GroupedEntries:
    """Runs everything automatic, sets the next deadline, and returns the step's entries grouped by message."""
    deque(moves(draft), maxlen=0)
    return wrap_up(draft)


def moves(draft: Draft) -> Iterator[None]:
    """Runs the automatic part of `finish_step`, yielding after each decision so that other work can run."""
    draft.note_if_back()
    draft.set(deadline=None, remind_at=None)
    if draft.before.wake_at and is_shown_late(draft.before, draft.shown_at):
        draft.set(since=max(draft.fight.since, draft.shown_at))
        if (window := draft.fight.window) and window.stakes_asked:
            draft.set(window=window.but(stakes_asked=max(window.stakes_asked, draft.shown_at)))
    autoplay.turn_off_if_player_acted(draft)
    autoplay.withdraw_announcements(draft)
    lurking.sync_with_encounter(draft)
    draft.fight = draft.fight.with_the_engine_told()
    entries_checked, asked = 0, Asked()
    while not (draft.fight.paused or draft.fight.ended) and draft.encounter.holder:
        autoplay.stop_or_resume(draft, entries_checked)
        entries_checked = len(draft.entries)
        if draft.encounter.exchange:
            if not ((yield from _autoplay_answers(draft, asked)) or (yield from _run_window(draft, asked))):
                return
        elif not lurking.reveal_due(draft):
            yield from _autoplay_announces(draft)
            # Letting go of a hold may have ended the turn, and a formation may then have opened an exchange.
            if not (draft.encounter.exchange or _run_turn(draft)):
                return
        lurking.sync_with_encounter(draft)
        draft.fight = draft.fight.with_the_engine_told()
        yield


def is_shown_late(fight: Fight, shown_at: float) -> bool:
    """Whether the turn's or window's message was posted so late that its timer must restart from `shown_at`."""
    return shown_at > max(fight.since, (fight.window and fight.window.stakes_asked) or 0) + _LATE_SECONDS


def wrap_up(draft: Draft) -> GroupedEntries:
    """Completes a step after `moves`: updates undo and the open exchange, and groups the entries by message."""
    if blow := last_blow_in(draft.entries):
        draft.set(last_blow=blow)
    if matches.has_just_finished(draft):
        draft.set(no_contest=matches.is_no_contest(draft))
        matches.announce_the_result(draft)
    elif draft.fight.no_contest and not draft.fight.match_is_over:
        draft.set(no_contest=False)
    matches.end_in_thread_when_due(draft, _EARLY)
    undo.remember(draft)
    carried_damage.note_departures(draft)
    draft.fight = without_forgotten_sheets(with_labels_and_colours(draft.fight))
    grouped = group_entries(draft.open_exchange, draft.entries)
    if draft.fight.ended or not grouped.open:
        draft.set(open_exchange=(), window_step=0)
    else:
        window_step = draft.seq if grouped.newly_opened or draft.new_message else draft.fight.window_step
        draft.set(open_exchange=tuple(grouped.open), window_step=window_step)
    catching_up.remember(draft, grouped)
    if draft.fight.turn_mark == draft.seq:
        draft.set(call_up=draft.encounter.turn is not None and draft.fight.decider != draft.by)
    return grouped


def _autoplay_announces(draft: Draft) -> Iterator[None]:
    if draft.entries and not draft.encounter.decided:
        for id in filter(draft.fight.autoplays, draft.encounter.order):
            autoplay.announce(draft, draft.encounter[id])
            yield


def _autoplay_answers(draft: Draft, asked: Asked) -> Generator[None, None, bool]:
    """Lets each autoplayed fighter not yet in `asked` answer the window. Returns True as soon as one does."""
    encounter = draft.encounter
    window = encounter.exchanges, encounter.phase
    ids = {id for id in encounter.order if draft.fight.autoplays(id) and (*window, id) not in asked}
    for fighter in may_answer(encounter, ids) if ids else ():
        asked.add((*window, fighter.id))
        if autoplay.answer(draft, fighter):
            return True
        yield
    return False


def _run_window(draft: Draft, asked: Asked) -> Generator[None, None, bool]:
    """Declares one automatic reaction, or closes the window if nobody is awaited. Returns False if it must wait."""
    eligible = [
        fighter
        for fighter in may_answer(draft.encounter)
        if draft.fight.user_of(fighter.id) not in draft.benched and not draft.fight.autoplays(fighter.id)
    ]
    if (yield from _react(draft, eligible, asked)):
        return True
    window = draft.fight.window
    assert window is not None
    waits = {}
    for fighter in eligible:
        if until := _waits_until(draft, fighter):
            waits[fighter.id] = until
        yield
    if awaiting_stakes(draft.encounter) and draft.fight.mode.has_gm:
        asked_at = window.stakes_asked or draft.fight.since
        waits[WAITING_FOR_STAKES] = _with_grace(draft, asked_at + draft.fight.window_seconds)
    if draft.fight.by_post:
        waits = _with_onlooker_deadlines(draft, waits)
    if left := {id: until for id, until in waits.items() if until > draft.now + _EARLY}:
        draft.set(window=window.but(waits=left), deadline=max(left.values()))
        # The GM may be asked for stakes after the window opened, and gets the full time from that point.
        only_stakes = all(id == WAITING_FOR_STAKES or draft.fight.is_onlooker(id) for id in left)
        began = (only_stakes and window.stakes_asked) or draft.fight.since
        _remind_at(draft, began + REMIND_AFTER * draft.fight.window_seconds)
        return False
    silent = {draft.fight.user_of(f.id): f.id for f in eligible if f.id in waits and is_called_on(draft.encounter, f)}
    draft.apply(CloseWindow())
    for user, id in silent.items():
        _count_miss(draft, user, id)
    return True


def _react(draft: Draft, eligible: list[Fighter], asked: Asked) -> Generator[None, None, bool]:
    """Declares the first automatic reaction of a fighter not yet in `asked`. Returns whether there was one."""
    encounter, seats = draft.encounter, draft.fight.seats
    assert encounter.exchange is not None
    defended = {
        encounter[declared.actor].side
        for declared in encounter.exchange.declared
        if declared.step == "interfere"
        and seats[declared.actor].mode == "defend-allies"
        and declared.actor not in encounter.exchange.attacked
    }
    for fighter in eligible:
        seat = seats[fighter.id]
        question = encounter.exchanges, encounter.phase, fighter.id
        if seat.mode not in AUTOMATIC or fighter.id in draft.fight.declining or question in asked:
            continue
        asked.add(question)
        if chosen := reaction(encounter, fighter, seat.mode, seat.keep, ally_defended=fighter.side in defended):
            draft.apply(Declare(fighter.id, chosen.attempt.action))
            return True
        yield
    return False


def _waits_until(draft: Draft, fighter: Fighter) -> float | None:
    """Returns the fighter's deadline in the open window, or None if the window does not wait for it."""
    fight = draft.fight
    assert fight.window is not None
    user, mode, share = fight.user_of(fighter.id), fight.seats[fighter.id].mode, 0.0
    if user in fight.away or fighter.id in fight.declining:
        return None
    if fighter.id in fight.only_if_attacked and not is_called_on(draft.encounter, fighter):
        share = 0
    elif mode == "wait-for-me":
        share = 1
    elif mode in ("ask", "ask-if-attacked") and is_called_on(draft.encounter, fighter):
        # An attacked fighter may want to evade or run. For cover, wait only if the fighter can reach someone.
        share = 1 if draft.encounter.phase == "interference" or can_reach_anyone(draft.encounter, fighter) else 0
    elif mode == "ask" and can_reach_anyone(draft.encounter, fighter):
        share = ONLOOKERS_SHARE
    until = max(fight.since + share * fight.window_seconds if share else 0, fight.window.top_ups.get(user, 0))
    return _with_grace(draft, until) if until else None


def _with_onlooker_deadlines(draft: Draft, waits: dict[int, float]) -> dict[int, float]:
    """Gives each onlooker in `waits` the latest deadline of any other fighter, or its own extra time if later."""
    fight = draft.fight
    assert fight.window is not None
    others = max((until for id, until in waits.items() if not fight.is_onlooker(id)), default=0)
    return {
        id: max(others, fight.window.top_ups.get(fight.user_of(id), 0)) if fight.is_onlooker(id) else until
        for id, until in waits.items()
    }


def _remind_at(draft: Draft, when: float) -> None:
    """In a slow fight (`by_post`), schedules the one reminder for `when`, or sends it if that time has come."""
    fight = draft.fight
    if not fight.by_post or fight.reminded or (fight.encounter.decided and not fight.window):
        return
    if when > draft.now + _EARLY:
        draft.set(remind_at=when)
    else:
        draft.set(reminded=draft.seq)
        draft.new_message = True


def _tell_the_gm_of_silence(draft: Draft, holder: Fighter) -> None:
    """In a slow fight, tells the GM once that a player has not taken their turn for days, or sets a timer for that."""
    fight, when = draft.fight, draft.fight.since + SILENCE_UNTIL_THE_GM_IS_TOLD
    if not (fight.by_post and fight.mode.has_gm) or fight.gm_told or fight.decider == fight.gm:
        return
    if when > draft.now + _EARLY:
        draft.set(remind_at=min(when, fight.remind_at or when))
    else:
        draft.set(gm_told=draft.seq)
        draft.note(
            "stalled", holder.id, user=fight.gm or None, text=durations.roughly(draft.now - fight.since + _EARLY)
        )


def _with_grace(draft: Draft, until: float, length: int | None = None) -> float:
    """Extends a wait that began before the bot came online, since nobody could answer while it was offline."""
    if draft.fight.since >= draft.online_since:
        return until
    return max(until, draft.online_since + min(length or draft.fight.window_seconds, GRACE))


def _count_miss(draft: Draft, user: int, fighter: int) -> None:
    misses = draft.fight.misses.get(user, 0) + 1
    draft.set(misses={**draft.fight.misses, user: misses})
    if misses >= MISSES_UNTIL_AWAY:
        draft.set(away={**draft.fight.away, user: "quiet"})
        draft.note("away", fighter)


def _run_turn(draft: Draft) -> bool:
    """Makes a repeated attack or an autoplay move, or ends the turn of a player who is absent or out of time.

    Returns False if it must wait instead.
    """
    holder = draft.encounter.holder
    if holder is None or not holder.in_fight or draft.fight.match_is_over:
        return False
    order = draft.fight.order
    if order and holder.id in order.fighters and len(draft.entries) >= MAX_ENTRIES_PER_STEP:
        draft.set(deadline=draft.now)
        return False
    if standing_orders.follow(draft):
        return True
    fight = draft.fight
    if fight.autoplays(holder.id):
        return autoplay.take_turn(draft, _EARLY)
    if fight.stopped and fight.seats[holder.id].autoplay != "off":
        _tell_the_gm_of_silence(draft, holder)
        return False
    user = fight.user_of(holder.id)
    absent = user in draft.benched or fight.away.get(user) == "gone"
    if holder.id in fight.idle:
        draft.set(paused="idle")
        draft.note("idle")
        if fight.by_post and fight.gm:
            draft.note("stalled", user=fight.gm)
        return False
    if not absent:
        if fight.turn_limit is None:
            _remind_at(draft, fight.since + UNLIMITED_TURN_REMINDER)
            _tell_the_gm_of_silence(draft, holder)
            return False
        due = _with_grace(draft, fight.since + fight.turn_limit, fight.turn_limit)
        if due > draft.now + _EARLY:
            draft.set(deadline=due)
            _remind_at(draft, fight.since + REMIND_AFTER * fight.turn_limit)
            _tell_the_gm_of_silence(draft, holder)
            return False
    draft.set(idle=(*fight.idle, holder.id))
    draft.note("skipped" if absent else "out-of-time", holder.id)
    draft.apply(EndTurn(holder.id))
    return True
