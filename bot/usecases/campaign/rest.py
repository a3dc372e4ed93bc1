"""Letting weeks pass between fights, so that wounds heal."""

from bot import limits
from bot.refusals import refuse
from bot.render.replies import campaign as words
from bot.store import characters
from bot.usecases.core import roster
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, publicly
from bot.usecases.core.transactions import edit_campaign
from rules.wounds import rest as weeks_of_rest
from rules.wounds import rest_difficulty


@may_ask("rest", "weeks days_rested difficulty character")
async def rest(
    request: Request, weeks: int, days_rested: int | None, difficulty: int | None, character: str | None
) -> Reply:
    """Heals one player character, or all those that are in no fight."""
    async with edit_campaign(request, gm=True) as edit:
        limits.WEEKS_OF_REST.check(weeks)
        limits.DAYS_RESTED.check(days_rested)
        limits.DIFFICULTY.check(difficulty)
        difficulty = rest_difficulty(days_rested, difficulty)
        heroes = [c for c in await characters.in_campaign(edit.conn, edit.campaign.id) if not c.npc]
        if character is not None:
            heroes = [roster.find(request, heroes, character, gm=True)]
            if heroes[0].encounter:
                raise refuse("resting-in-a-fight", character=heroes[0].name)
        healed = []
        for hero in (hero for hero in heroes if hero.damage and not hero.encounter):
            passed = weeks_of_rest(hero.sheet, hero.damage, weeks, days_rested or 0, difficulty, request.app.roll)
            left = hero.damage - sum(week.healed for week in passed)
            if await characters.set_damage(edit.conn, hero, left):
                healed.append(words.Healing(hero, passed, left))
                edit.audit(words.rested_audit(healed[-1]))
    return publicly(words.rested(weeks, healed, [hero for hero in heroes if hero.encounter]))
