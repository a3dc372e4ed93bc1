"""Finds who rolls in a check, and what they add to the die."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot import names
from bot.core import roster, several
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.permissions import is_gm
from bot.core.request import Request
from bot.core.seating import source_of
from bot.store import characters
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Fighter, Invalid, Sheet
from rules.model.dice import Modifier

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
    player: int | None


class Called(NamedTuple):
    """Those who are called on to roll."""

    rollers: list[Roller]
    is_one: bool
    """Whether a single name was given, and not a list, a side or a group."""
    down: tuple[str, ...] = ()
    """The names of those among several who cannot roll."""


@dataclass
class Rollers:
    """Everyone who could roll here: this channel's fighters, and the campaign's sheets."""

    request: Request
    campaign: Campaign
    context: FightContext | None
    everyone: list[Character]
    hidden: set[int]
    """The ids of the characters whose numbers a fight hides."""

    @classmethod
    async def here(cls, request: Request) -> "Rollers":
        """Loads them for the request's channel."""
        campaign, record = await campaign_of(request), await request.app.batches.live_in(request.channel)
        async with request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, campaign.id)
        context = FightContext(request, record) if record else None
        return cls(request, campaign, context, everyone, await roster.hidden_ids(request, everyone))

    @property
    def is_gm(self) -> bool:
        """Whether the caller is a GM."""
        return is_gm(self.request, self.campaign)

    def one(self, typed: str | None) -> Roller:
        """Finds a fighter, a sheet that the caller may see, or for a GM a ready-made one. None is the caller's own."""
        return self._roller(self._find(typed))

    def named(self, typed: str | None) -> Called:
        """Finds all whom the text names, for a check."""
        if typed is None:
            return Called([self.one(None)], is_one=True)
        visible = [c for c in self.everyone if self.is_gm or not c.npc]
        found = several.Named(self.context, self.campaign, visible, typed, self._find)
        awake = [fighter for fighter in found.fighters if fighter.awake]
        fighters = awake if awake or found.characters else found.fighters
        down = tuple(fighter.name for fighter in found.fighters if fighter not in fighters)
        return Called([*map(self._roller, fighters), *map(self._roller, found.characters)], found.is_one, down)

    def _find(self, typed: str | None) -> Fighter | Character:
        context, gm = self.context, self.is_gm
        has_a_character = any(c.owner == self.request.user for c in self.everyone)
        if context and typed is None and not has_a_character and len(context.mine()) == 1:
            return context.mine()[0]
        fits = (
            names.whole_matches
            if names.whole_matches(typed or "", roster.named(self.everyone, gm=gm))
            else names.matches
        )
        if context and typed and fits(typed, context.named(groups=False)):
            return context.find(typed)
        if gm and typed:
            found = roster.find_or_ready_made(self.everyone, typed)
        else:
            found = roster.find(self.request, self.everyone, typed, gm=gm)
        # Named by a mention, it must still count as the same one as its fighter.
        return (context.fight.characters.get(found.id) if context and typed else None) or found

    def _roller(self, who: Fighter | Character) -> Roller:
        user = self.request.user
        if isinstance(who, Character):
            return Roller(
                who.name, who.sheet, self.is_gm or who.owner == user, who.npc or who.id in self.hidden, who.owner
            )
        assert self.context is not None
        seat = self.context.fight.seats[who.id]
        sheet = source.sheet if (source := source_of(seat, self.everyone)) else who.sheet
        is_theirs = self.is_gm or user in (seat.user, seat.owner)
        return Roller(who.name, sheet, is_theirs, seat.hidden or seat.is_an_npc, seat.user)


def skill_of_any(rollers: Sequence[Roller], typed: str) -> str:
    """Returns the full name of the skill that the text means, judging by all the rollers' sheets."""
    skills = {x.name.casefold(): x for who in reversed(rollers) for x in who.sheet.skills}
    pooled = rollers[0]._replace(name="The party", sheet=Sheet("", skills=tuple(skills.values())))
    return level(rollers[0] if len(rollers) == 1 else pooled, typed)[0]


def level(who: Roller, typed: str, *, exactly: bool = False) -> Modifier:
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
