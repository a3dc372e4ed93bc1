"""The daily fight: one hero, line-up and goal for everyone, drawn from the date."""

from datetime import UTC, datetime
from functools import lru_cache
from random import Random
from statistics import mean

from bot.core.current_campaign import campaign_of
from bot.core.request import Request
from bot.core.step import FightStep
from bot.features.matches import copies, line_ups, opponents
from bot.features.matches.line_ups import LineUp
from bot.fight.draft import Draft
from bot.fight.matches import DAY
from bot.fight.seat import Seat
from bot.fight.state import PARTY, Fight, Match
from bot.files import ready_sheets
from bot.store import ladder
from bot.store.characters import Character
from rules import Sheet
from rules.commands import Join, Start
from rules.policy.simulation import play_out

_MOST_DRAWS, _TRIAL_FIGHTS = 40, 16
_WORTH_PLAYING = 0.45, 0.9
"""The least and the most of its trial fights that good play may win, so that no day is hopeless or a formality."""


@lru_cache(maxsize=2)
def fight_of(day: int) -> tuple[Sheet, LineUp]:
    """Returns the day's hero, and foes with a goal. The heroes take turns, so two days in a row always differ.

    It depends on nothing but the day, so it is the same on every server and after a restart. Call it in a thread.
    """
    heroes = [hero.sheet for hero in ready_sheets.HEROES.values()]
    Random(0).shuffle(heroes)
    hero, (least, most) = heroes[day % len(heroes)], _WORTH_PLAYING
    drawn = (line_ups.varied([hero], day * _MOST_DRAWS + n) for n in range(_MOST_DRAWS))
    with_a_goal = list(dict.fromkeys(line_up for line_up in drawn if line_up.goal))
    fair = (line_up for line_up in with_a_goal if least <= share_won(hero, line_up, Random(day)) <= most)
    return hero, next(fair, with_a_goal[0])


def share_won(hero: Sheet, line_up: LineUp, dice: Random) -> float:
    """Returns the share of a few simulated fights that the hero wins, with everyone on `hard`."""
    draft = Draft(Fight("Trial", 0, seats={1: Seat(hero.name)}, match=Match("spar", 0)), 0, 0, int)
    draft.apply(Join(1, hero, PARTY, hero.name))
    opponents.seat_line_up(draft, line_up)
    e = draft.fight.with_the_engine_told().encounter
    return mean(
        play_out(e, lambda: dice.randint(1, 6), dice.choice, e.order).winner == PARTY for _ in range(_TRIAL_FIGHTS)
    )


async def unfinished_first_try(request: Request, day: int) -> int | None:
    """Returns the channel in which the caller's first try is still going on, if it is."""
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        first = (await ladder.daily_results(conn, campaign.id, day)).get(request.user)
    return first.channel if first else None


async def begin(step: FightStep) -> None:
    """Seats the caller as the day's hero, and starts the fight. It counts if it is their first try."""
    match = step.fight.match
    assert match is not None
    async with step.request.app.db.read() as conn:
        is_first = step.request.user not in await ladder.daily_results(conn, step.campaign.id, match.daily)
    hero, line_up = await step.request.app.background.threads.run(step.campaign.server, fight_of, match.daily)
    date = datetime.fromtimestamp(match.daily * DAY, UTC)
    step.draft.set(name=f"Daily fight, {date.day} {date:%B}", match=match.but(first_try=is_first))
    step.draft.note("first-try" if is_first else "later-try")
    copies.seat_caller(step, Character(hero))
    await step.run_in_thread(opponents.seat_line_up, line_up)
    await step.apply(Start())
