"""/check: rolling one of a character's skills or numbers."""

import difflib
from dataclasses import replace
from typing import NamedTuple

from bot import limits, names, refusals
from bot.core import roster
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.permissions import is_gm, require_unbenched
from bot.core.request import Reply, Request, privately, publicly
from bot.core.seating import source_of
from bot.render.log.narration import natural, spell_out
from bot.render.text import bold, escape
from bot.store import characters
from rules import Invalid, Sheet
from rules.model.dice import Modifier, success_roll

_TYPO_SIMILARITY = 0.85
"""How similar (0 to 1) a typed name must be to a known skill to count as a typo for it."""
_ALIASES = {"swimming": "swim skill", "swim_skill": "swim skill", "grapple": "grappling"}
_NOT_ROLLED = ("health", "speed", "stride", "flying", "reach", "regeneration")
"""Sheet numbers that are amounts or distances, and so cannot be added to a die."""


class Roller(NamedTuple):
    """Someone who rolls in a check."""

    name: str
    sheet: Sheet
    caller_may_roll: bool
    is_secret: bool
    """Its modifiers must not be shown in public."""


async def check(
    request: Request,
    skill: str,
    difficulty: int | None,
    against: str | None,
    modifier: int,
    secret: bool,
    character: str | None,
    against_skill: str | None,
) -> Reply:
    """Rolls a character's skill against a difficulty or an opponent's skill. A skill that the sheet lacks adds 0."""
    limits.ROLL_MODIFIER.check(modifier)
    limits.ROLL_DIFFICULTY.check(difficulty)
    if against is not None and difficulty is not None:
        raise Invalid("A check is against a difficulty or against someone, not both. Leave one out.", "skills")
    if against is None and against_skill is not None:
        raise Invalid("You named the opponent's skill, but no opponent. Name one with against.", "skills")
    require_unbenched(request, await campaign_of(request))
    own = await find_roller(request, character)
    if not own.caller_may_roll:
        raise refusals.not_your_character(own.name)
    other = None if against is None else await find_roller(request, against)
    if other == own:
        raise Invalid(f"{own.name} cannot be its own opponent. Name another.", "skills")
    tried = _level(own, skill)
    may_see_secrets = secret and is_gm(request, await campaign_of(request))
    resisted = ("difficulty", difficulty or 0)
    if other:
        allows_prefix = against_skill is not None and (may_see_secrets or not other.is_secret)
        resisted = _level(other, against_skill or tried[0], exactly=not allows_prefix)
    added = (tried, ("modifier", modifier)) if modifier else (tried,)
    first, second, success = success_roll(request.app.roll, added, (resisted,))
    if own.is_secret and not secret:
        first = replace(first, modifiers=None)
    if other and other.is_secret and not may_see_secrets:
        second = replace(second, modifiers=None)
    opposed = f" against {bold(other.name)}'s {escape(resisted[0])}" if other else ""
    told = (
        f"{bold(own.name)} tries {bold(tried[0])}{opposed}: **{'success' if success else 'failure'}**\n"
        f"{spell_out(first)} against {spell_out(second)}{natural(first, second)}"
    )
    return privately(told) if secret else publicly(told)


def _level(who: Roller, typed: str, *, exactly: bool = False) -> Modifier:
    """Returns the skill's name and level.

    With `exactly`, only a whole name matches. Prefix matches and typo hints would reveal a secret opponent's skills.
    """
    known = [(name, name) for name in who.sheet.levels]
    if not names.whole_matches(typed, known):
        if names.key(typed) in _NOT_ROLLED and not exactly:
            raise Invalid(
                f"A sheet's {names.key(typed)} is not added to a die. "
                "Check a skill, agility, power, grappling or swim skill. For any other number, use /roll.",
                "skills",
            )
        typed = _ALIASES.get(names.key(typed), typed)
    if exactly and (found := names.whole_matches(typed, known)):
        return names.clean(typed) if who.is_secret else found[0][0], who.sheet.level_in(found[0][0]) or 0
    if not exactly and names.matches(typed, known):
        name = names.find(typed, known, "skill")
        return name, who.sheet.level_in(name) or 0
    name, spellings = names.clean_name(typed.split(names.DETAIL_SEPARATOR)[0]), {names.fold(x): x for x, _ in known}
    if not exactly and (close := difflib.get_close_matches(names.fold(name), spellings, 1, _TYPO_SIMILARITY)):
        raise Invalid(
            f"{who.name} has no skill called {name}. Did you mean {spellings[close[0]]}? For a bare die, use /roll.",
            "skills",
        )
    return name, 0


async def find_roller(request: Request, typed: str | None) -> Roller:
    """Finds who rolls: a fighter in this channel, a sheet that the caller may see, or for a GM a ready-made one."""
    campaign, record = await campaign_of(request), await request.app.batches.live_in(request.channel)
    async with request.app.db.read() as conn:
        everyone = await characters.in_campaign(conn, campaign.id)
    gm, context = is_gm(request, campaign), FightContext(request, record) if record else None
    if context and typed is None and not any(c.owner == request.user for c in everyone) and len(context.mine()) == 1:
        typed = context.mine()[0].name
    fighters, sheets = context.named(groups=False) if context else [], roster.named(everyone, gm=gm)
    fits = names.whole_matches if names.whole_matches(typed or "", sheets) else names.matches
    if context and typed and fits(typed, fighters):
        fighter = context.find(typed)
        seat = context.fight.seats[fighter.id]
        source = source_of(seat, everyone)
        is_theirs = gm or request.user in (seat.user, seat.owner)
        return Roller(fighter.name, source.sheet if source else fighter.sheet, is_theirs, seat.hidden or seat.is_an_npc)
    found = roster.find_or_ready_made(everyone, typed) if gm and typed else roster.find(request, everyone, typed, gm=gm)
    is_hidden = found.npc or bool(await roster.hidden_ids(request, [found]))
    return Roller(found.name, found.sheet, gm or found.owner == request.user, is_hidden)
