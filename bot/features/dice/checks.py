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
from rules.model.dice import Modifier, Score, success_roll

_MISSPELLED = 0.85
"""How alike two names must be for one to be taken as a slip for the other."""
_OTHER_NAMES = {"swimming": "swim skill", "swim_skill": "swim skill", "grapple": "grappling"}
_NOT_ROLLED = ("health", "speed", "stride", "flying", "reach", "regeneration")
"""The numbers of a sheet that are amounts or distances, and no modifiers for a die."""


class Roller(NamedTuple):
    """Someone who rolls in a check."""

    name: str
    sheet: Sheet
    is_theirs: bool
    """The caller may roll for it."""
    is_secret: bool
    """Its numbers are not for the channel."""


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
    """Rolls a character's skill against a difficulty, or against someone else's. A skill that it lacks adds 0."""
    limits.ROLL_MODIFIER.check(modifier)
    limits.ROLL_DIFFICULTY.check(difficulty)
    if against is not None and difficulty is not None:
        raise Invalid("A check is against a difficulty or against someone, not both. Leave one out.", "skills")
    if against is None and against_skill is not None:
        raise Invalid("The opponent's skill is given, but no opponent. Name one with against.", "skills")
    require_unbenched(request, await campaign_of(request))
    own = await roller(request, character)
    if not own.is_theirs:
        raise refusals.anothers_character(own.name)
    other = None if against is None else await roller(request, against)
    if other == own:
        raise Invalid(f"{own.name} cannot be its own opponent. Name another.", "skills")
    tried = _level(own, skill)
    knows_all = secret and is_gm(request, await campaign_of(request))
    resisted = ("difficulty", difficulty or 0)
    if other:
        is_typed_freely = against_skill is not None and (knows_all or not other.is_secret)
        resisted = _level(other, against_skill or tried[0], exactly=not is_typed_freely)
    added = (tried, ("modifier", modifier)) if modifier else (tried,)
    first, second, success = success_roll(request.app.roll, added, (resisted,))
    if own.is_secret and not secret:
        first = replace(first, modifiers=None)
    if other and other.is_secret and not knows_all:
        second = replace(second, modifiers=None)
    opponent = (other.name, resisted[0]) if other else None
    told = _check_result_text((own.name, tried[0]), opponent, first, second, success)
    return privately(told) if secret else publicly(told)


def _level(who: Roller, typed: str, *, exactly: bool = False) -> Modifier:
    """The skill's name and level. A secret opponent's is named `exactly`, or the answer would list its skills."""
    known = [(name, name) for name in who.sheet.levels]
    if not names.whole_matches(typed, known):
        if names.key(typed) in _NOT_ROLLED and not exactly:
            raise Invalid(
                f"A sheet's {names.key(typed)} is not added to a die. "
                "Check a skill, agility, power, grappling or swim skill. For any other number, use /roll.",
                "skills",
            )
        typed = _OTHER_NAMES.get(names.key(typed), typed)
    if exactly and (found := names.whole_matches(typed, known)):
        return names.clean(typed) if who.is_secret else found[0][0], who.sheet.level_in(found[0][0]) or 0
    if not exactly and names.matches(typed, known):
        name = names.find(typed, known, "skill")
        return name, who.sheet.level_in(name) or 0
    name, spellings = names.clean_name(typed.split(names.DETAIL)[0]), {names.fold(x): x for x, _ in known}
    if not exactly and (close := difflib.get_close_matches(names.fold(name), spellings, 1, _MISSPELLED)):
        raise Invalid(
            f"{who.name} has no skill called {name}. Did you mean {spellings[close[0]]}? For a bare die, use /roll.",
            "skills",
        )
    return name, 0


async def roller(request: Request, typed: str | None) -> Roller:
    """A fighter of this channel's fight, a sheet that the caller may see, or for a GM a ready-made one."""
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


def _check_result_text(
    own: tuple[str, str], opponent: tuple[str, str] | None, first: Score, second: Score, won: bool
) -> str:
    """A check. `own` and `opponent` are each a name and a skill."""
    against = f" against {bold(opponent[0])}'s {escape(opponent[1])}" if opponent else ""
    return (
        f"{bold(own[0])} tries {bold(own[1])}{against}: **{'success' if won else 'failure'}**\n"
        f"{spell_out(first)} against {spell_out(second)}{natural(first, second)}"
    )
