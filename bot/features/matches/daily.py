"""The daily fight: one hero, line-up and goal for everyone, drawn from the date."""

from datetime import UTC, datetime
from itertools import count
from random import Random

from bot.core.current_campaign import campaign_of
from bot.core.request import Request
from bot.core.step import FightStep
from bot.features.matches import copies, line_ups, opponents
from bot.features.matches.line_ups import LineUp
from bot.fight.matches import DAY
from bot.files import ready_sheets
from bot.store import ladder
from bot.store.characters import Character
from rules import Sheet
from rules.commands import Start

_DRAWS_IN_A_DAY = 1000


def fight_of(day: int) -> tuple[Sheet, LineUp]:
    """Returns the day's hero, and foes with a goal. The heroes take turns, so two days in a row always differ."""
    heroes = [hero.sheet for hero in ready_sheets.HEROES.values()]
    Random(0).shuffle(heroes)
    hero = heroes[day % len(heroes)]
    drawn = (line_ups.varied([hero], variety) for variety in count(day * _DRAWS_IN_A_DAY))
    return hero, next(line_up for line_up in drawn if line_up.goal)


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
