"""Spars and duels: who won, what counts for the ladder, and what happens to a match that is over or idle."""

from collections.abc import Mapping
from typing import Literal

from bot import limits, ratings
from bot.fight.draft import Draft
from bot.fight.entries import NoteKind
from bot.fight.last_blow import last_blow_in
from bot.fight.mode import DUEL
from bot.fight.state import Fight, RatedDuel
from bot.ratings import Rating
from rules.events import Called

Result = Literal["won", "lost", "drawn"]

DAY = 24 * 3600
IDLE = 15 * 60
IDLE_BY_POST = 2 * DAY
TURN_LIMIT = 3 * 60
"""The turn limit in seconds for a real-time match between several people, since no GM can skip an absent player."""
ARCHIVE_AFTER = 5 * 60
"""How long a finished match's thread stays open, since Discord turns the buttons off in an archived one."""
ABANDONED, ABANDONED_BY_POST = DAY, 7 * DAY
"""The silence after which an unfinished match in its own thread is ended."""
PLAYED_ENOUGH = f"these two have already had {limits.RATED_DUELS_OF_A_PAIR} rated duels in 24 hours"
_SCORES: dict[Result, float] = {"won": 1, "drawn": 0.5, "lost": 0}
_NOTES: dict[Result, NoteKind] = {"won": "wins", "drawn": "draws", "lost": "loses"}


def day_of(now: float) -> int:
    """Returns the number of the day, which changes at midnight UTC."""
    return int(now // DAY)


def results(fight: Fight) -> dict[int, Result]:
    """Returns each user's result, or {} if the match has none. A user who yielded loses even if their side won.

    A duel that ended before any blow has no result.
    """
    if not fight.match_is_over or fight.no_contest:
        return {}
    encounter, winner = fight.encounter, fight.encounter.winner
    by_fighter: dict[int, Result] = {fighter.id: "lost" for fighter in encounter.departed}
    by_fighter |= {
        f.id: "won" if f.side == winner else "lost" if winner or encounter.verdict else "drawn" for f in encounter
    }
    return {user: result for id, result in by_fighter.items() if (user := fight.seats[id].user)}


def has_just_finished(draft: Draft) -> bool:
    """Whether the step decided a match."""
    return draft.fight.match_is_over and not draft.before.match_is_over


def is_no_contest(draft: Draft) -> bool:
    """Whether a player gave the duel up before anyone had rolled an attack."""
    fight = draft.fight
    gave_up = bool(fight.encounter.departed) or any(fighter.out for fighter in fight.encounter)
    return fight.mode is DUEL and gave_up and not (fight.last_blow or last_blow_in(draft.entries))


def rate(draft: Draft, season: int, before: Mapping[int, Rating], recent_duels: int) -> None:
    """Records the new ratings in a ranked duel that has just finished, or else why it is not rated.

    `before` has both members' ratings, and `recent_duels` counts their rated duels with each other in the last day.
    """
    fight, match = draft.fight, draft.fight.match
    assert match is not None
    if is_no_contest(draft) or len(outcome := results(fight)) != 2:
        return
    if recent_duels >= limits.RATED_DUELS_OF_A_PAIR:
        draft.note("unrated", text=PLAYED_ENOUGH)
    else:
        one, other = outcome
        after = ratings.after_a_duel(before[one], before[other], _SCORES[outcome[one]])
        ids = fight.players[one].id, fight.players[other].id
        changes = {id: new.shown - before[user].shown for id, user, new in zip(ids, outcome, after, strict=True)}
        draft.set(match=match.but(rated=RatedDuel(season, draft.now, dict(zip(ids, after, strict=True)), changes)))


def announce_the_result(draft: Draft) -> None:
    """Logs who won and lost a match that has just finished, with any new ratings, and the scene's last words."""
    fight, match = draft.fight, draft.fight.match
    assert match is not None
    if match.ending and fight.party_has_won:
        draft.note("read-aloud", text=match.ending)
    elif match.advice and not fight.party_has_won:
        draft.note("advice", text=match.advice)
    if fight.no_contest:
        draft.entries[:] = (x for x in draft.entries if not (isinstance(x, Called) and x.what == "decided"))
        draft.note("no-contest")
    for user, result in sorted(results(fight).items(), key=lambda pair: -_SCORES[pair[1]]):
        id, more = fight.players[user].id, ""
        if match.rated:
            more = f"Rating {match.rated.after[id].shown} ({match.rated.changes[id]:+})."
        elif match.first_try:
            more = "/ladder has the day's results."
        draft.note(_NOTES[result], id, user=user, text=more)


def end_in_thread_when_due(draft: Draft, early: float) -> None:
    """Sets the timer that ends a match in its own thread once it is over or abandoned, or ends it if that is due.

    In a channel the next fight ends it, but no other fight may ever come to its thread.
    """
    fight = draft.fight
    if not fight.in_own_thread:
        return
    if has_just_finished(draft):
        due = draft.now + ARCHIVE_AFTER
    elif fight.match_is_over:
        due = fight.archive_at or draft.now
    else:
        due = fight.since + (ABANDONED_BY_POST if fight.by_post else ABANDONED)
    if not fight.ended and due <= draft.now + early and draft.by is None:
        draft.end()
        if not fight.match_is_over:
            draft.note("abandoned")
    draft.set(archive_at=None if draft.fight.ended else due)
    if draft.fight.ended:
        draft.set(deadline=None, remind_at=None)


def replaceable_at(fight: Fight) -> float | None:
    """Returns the time from which a new fight may replace this one, or None if only a GM can end it."""
    if fight.mode.has_gm:
        return None
    if fight.match_is_over:
        return 0
    is_slow = fight.by_post and fight.encounter.phase != "setup"
    return fight.since + (max(IDLE_BY_POST, 2 * fight.window_seconds) if is_slow else IDLE)
