"""Letting weeks pass between fights, so that wounds heal."""

from bot import limits
from bot.refusals import refuse
from bot.render.message import CONTENT_LIMIT
from bot.render.narration import spell_out
from bot.render.text import bold, clip, escape, listing, plural
from bot.store import characters
from bot.usecases.core import roster
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, publicly
from bot.usecases.core.transactions import edit_campaign
from rules.wounds import Week, rest_difficulty
from rules.wounds import rest as weeks_of_rest

_ROLLS_SHOWN = 4


@may_ask("rest", "weeks days_rested difficulty character")
async def rest(
    request: Request, weeks: int, days_rested: int | None, difficulty: int | None, character: str | None
) -> Reply:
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
        lines = []
        for hero in (hero for hero in heroes if hero.damage and not hero.encounter):
            passed = weeks_of_rest(hero.sheet, hero.damage, weeks, days_rested or 0, difficulty, request.app.roll)
            left = hero.damage - sum(week.healed for week in passed)
            if await characters.set_damage(edit.conn, hero, left):
                lines.append(f"{bold(hero.name)}: damage {hero.damage} → {left}{_rolls(passed)}")
                edit.audit(f"Rested {lines[-1]}")
        if fighting := [escape(hero.name) for hero in heroes if hero.encounter]:
            lines.append(f"Still fighting, and so not resting: {listing(fighting)}.")
    told = "\n".join([f"🛏 {plural(weeks, 'week')} of rest.", *(lines or ["Nobody had damage to heal."])])
    return publicly(clip(told, CONTENT_LIMIT))


def _rolls(weeks: list[Week]) -> str:
    rolls = [week.rolled for week in weeks if week.rolled]
    if len(rolls) > _ROLLS_SHOWN:
        return f"\n-# doubled in {sum(success for *_, success in rolls)} of {len(rolls)} weeks"
    return "".join(f"\n-# {spell_out(own)} against {spell_out(other)}{': doubled' * won}" for own, other, won in rolls)
