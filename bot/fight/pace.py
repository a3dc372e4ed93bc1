"""No dead time: all that happens by itself after a step, until there is somebody worth waiting for."""

from bot.fight import carried_damage, orders, undo
from bot.fight.draft import Draft
from bot.fight.forgetting import without_forgotten_sheets
from bot.fight.identity import with_marks
from bot.fight.scenes import Cut, cut
from bot.fight.state import STAKES
from rules import Fighter, may_answer
from rules.commands import CloseWindow, Declare, EndTurn
from rules.exchange import awaiting_stakes
from rules.options import can_reach_anyone
from rules.tactics import AUTOMATIC, is_called_on, reaction

BYSTANDERS_SHARE = 1 / 3
MISSES_UNTIL_AWAY = 2
GRACE = 60
_EARLY = 0.005
"""A timer may wake this much before its time."""


def finish(d: Draft) -> Cut:
    """Plays on as far as nobody is needed, and sets the next deadline."""
    d.set(deadline=None)
    while not (d.fight.paused or d.fight.ended) and d.e.holder and (_run_window(d) if d.e.exchange else _run_turn(d)):
        pass
    undo.remember(d)
    carried_damage.note_departures(d)
    d.fight = without_forgotten_sheets(with_marks(d.fight))
    parts = cut(d.scene, d.entries)
    if d.fight.ended or not parts.open:
        d.set(scene=(), scene_key=0)
    else:
        d.set(scene=tuple(parts.open), scene_key=d.seq if parts.reopened or d.new_message else d.fight.scene_key)
    if d.fight.turn_mark == d.seq:
        d.set(call_up=d.e.turn is not None and d.fight.user_of(d.e.turn) != d.by)
    return parts


def _run_window(d: Draft) -> bool:
    """False once there is nothing to do but wait."""
    eligible = [fighter for fighter in may_answer(d.e) if d.fight.user_of(fighter.id) not in d.benched]
    if _react(d, eligible):
        return True
    window = d.fight.window
    assert window is not None
    waits = {fighter.id: until for fighter in eligible if (until := _patience(d, fighter))}
    if awaiting_stakes(d.e):
        waits[STAKES] = _with_grace(d, (window.stakes_asked or d.fight.since) + d.fight.window_seconds)
    if left := {id: until for id, until in waits.items() if until > d.now + _EARLY}:
        d.set(window=window.but(waits=left), deadline=max(left.values()))
        return False
    silent = {d.fight.user_of(f.id): f.id for f in eligible if f.id in waits and is_called_on(d.e, f)}
    d.apply(CloseWindow())
    for user, fighter in silent.items():
        _count_miss(d, user, fighter)
    return True


def _react(d: Draft, eligible: list[Fighter]) -> bool:
    """Declares the first automatic reaction that is due."""
    e, seats = d.e, d.fight.seats
    assert e.exchange is not None
    stepped_in = {
        e[declared.actor].side
        for declared in e.exchange.declared
        if declared.step == "interfere"
        and seats[declared.actor].mode == "defend-allies"
        and declared.actor not in e.exchange.attacked
    }
    for fighter in eligible:
        seat = seats[fighter.id]
        automatic = seat.mode in AUTOMATIC and fighter.id not in d.fight.declining
        if automatic and (
            chosen := reaction(e, fighter, seat.mode, seat.keep, ally_defended=fighter.side in stepped_in)
        ):
            d.apply(Declare(fighter.id, chosen.attempt.action))
            return True
    return False


def _patience(d: Draft, fighter: Fighter) -> float | None:
    """Until when the window waits for the fighter, if at all."""
    fight = d.fight
    assert fight.window is not None
    user, mode, share = fight.user_of(fighter.id), fight.seats[fighter.id].mode, 0.0
    if user in fight.away or fighter.id in fight.declining:
        return None
    if mode == "wait-for-me":
        share = 1
    elif mode in ("ask", "ask-if-attacked") and is_called_on(d.e, fighter):
        # Someone who is attacked may still want to evade or run. Cover is worth a wait only if it can reach.
        share = 1 if d.e.phase == "interference" or can_reach_anyone(d.e, fighter) else 0
    elif mode == "ask" and can_reach_anyone(d.e, fighter):
        share = BYSTANDERS_SHARE
    until = max(fight.since + share * fight.window_seconds if share else 0, fight.window.top_ups.get(user, 0))
    return _with_grace(d, until) if until else None


def _with_grace(d: Draft, until: float, length: int | None = None) -> float:
    """Nobody could answer while the bot was offline, so a wait that began before then goes on a while."""
    if d.fight.since >= d.online_since:
        return until
    return max(until, d.online_since + min(length or d.fight.window_seconds, GRACE))


def _count_miss(d: Draft, user: int, fighter: int) -> None:
    misses = d.fight.misses.get(user, 0) + 1
    d.set(misses={**d.fight.misses, user: misses})
    if misses >= MISSES_UNTIL_AWAY:
        d.set(away={**d.fight.away, user: "quiet"})
        d.note("away", fighter)


def _run_turn(d: Draft) -> bool:
    holder = d.e.holder
    if holder is None or not holder.awake:
        return False
    if orders.follow(d):
        return True
    fight = d.fight
    user = fight.user_of(holder.id)
    absent = user in d.benched or fight.away.get(user) == "gone"
    if holder.id in fight.idle:
        d.set(paused="idle")
        d.note("idle")
        return False
    if not absent:
        if fight.turn_limit is None:
            return False
        due = _with_grace(d, fight.since + fight.turn_limit, fight.turn_limit)
        if due > d.now + _EARLY:
            d.set(deadline=due)
            return False
    d.set(idle=(*fight.idle, holder.id))
    d.note("skipped" if absent else "out-of-time", holder.id)
    d.apply(EndTurn(holder.id))
    return True
