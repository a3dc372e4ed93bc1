"""Letting weeks pass between fights, so that wounds heal."""

from bot import limits
from bot.background import map_in_slices
from bot.refusals import refuse
from bot.render.replies import campaign as words
from bot.store import characters
from bot.store.characters import Character
from bot.usecases.core import roster
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, publicly
from bot.usecases.core.transactions import edit_locked, lock_campaign
from rules.wounds import rest as weeks_of_rest
from rules.wounds import rest_difficulty


@may_ask("rest", "weeks days_rested difficulty character")
async def rest(
    request: Request, weeks: int, days_rested: int | None, difficulty: int | None, character: str | None
) -> Reply:
    """Heals one player character, or all those that are in no fight."""
    async with lock_campaign(request, gm=True) as campaign:
        limits.WEEKS_OF_REST.check(weeks)
        limits.DAYS_RESTED.check(days_rested)
        limits.DIFFICULTY.check(difficulty)
        difficulty = rest_difficulty(days_rested, difficulty)
        async with request.app.db.read() as conn:
            heroes = [c for c in await characters.in_campaign(conn, campaign.id) if not c.npc]
        if character is not None:
            heroes = [roster.find(request, heroes, character, gm=True)]
            if heroes[0].encounter:
                raise refuse("resting-in-a-fight", character=heroes[0].name)

        def heal(hero: Character) -> words.Healing:
            passed = weeks_of_rest(hero.sheet, hero.damage, weeks, days_rested or 0, difficulty, request.app.roll)
            return words.Healing(hero, passed, hero.damage - sum(week.healed for week in passed))

        rolled = await map_in_slices(heal, (hero for hero in heroes if hero.damage and not hero.encounter))
        async with edit_locked(request, campaign) as edit:
            done = await characters.set_damages(edit.conn, [(x.character, x.damage_left) for x in rolled])
            healed = [healing for healing in rolled if healing.character.id in done]
            for healing in healed:
                edit.audit(words.rested_audit(healing))
    return publicly(words.rested(weeks, healed, [hero for hero in heroes if hero.encounter]))
