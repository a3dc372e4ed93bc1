"""Finds everyone that one option names, as in "Ash, Pip", "Wolf (all)" or "Party"."""

from collections.abc import Callable, Iterator, Sequence

from bot import names
from bot.core import roster
from bot.core.context import FightContext
from bot.core.scene_lookup import party_of
from bot.fight.state import PARTY
from bot.render.counters import SIDE_SHAPES
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Fighter, Invalid
from rules.model.state import MAX_FIGHTERS


def listed_names(typed: str, known: Sequence[str]) -> list[str]:
    """Splits the text at its commas, except at those inside a `known` name such as "Hob, the Tall"."""
    named, parts, found = [(name, None) for name in known if "," in name], typed.split(","), []
    if names.DETAIL_SEPARATOR in typed:
        # A whole autocomplete label has commas among its details.
        parts = typed.partition(names.DETAIL_SEPARATOR)[0].split(",")
    if len(parts) > MAX_FIGHTERS:
        raise Invalid(f"That is more than {MAX_FIGHTERS} names. Name a side or a group, or go twice.")
    lengths = sorted({name.count(",") + 1 for name, _ in named}, reverse=True)
    while parts:
        longer = (n for n in lengths if n <= len(parts))
        n = next((n for n in longer if names.whole_matches(",".join(parts[:n]).strip(), named)), 1)
        found.append(",".join(parts[:n]).strip())
        parts = parts[n:]
    return list(filter(None, found)) or [typed]


def _side_named(typed: str, sides: Sequence[str], known: Sequence[str]) -> str | None:
    """Returns the side whose full name is the text, unless someone in `known` has that name too."""
    if names.whole_matches(typed, [(name, None) for name in known]):
        return None
    found = names.whole_matches(typed.lstrip("".join(SIDE_SHAPES)), [(side, side) for side in sides])
    return found[0][1] if found else None


def _still_here(fighters: list[Fighter]) -> list[Fighter]:
    return [fighter for fighter in fighters if fighter.out != "fled"] or fighters


class Named:
    """The `fighters` of this channel's fight, and the `characters` outside it, that a text names.

    Where no fighter is on the side called Party, that name means each player's active character.
    """

    def __init__(
        self,
        context: FightContext | None,
        campaign: Campaign,
        sheets: list[Character] | None,
        typed: str,
        find_one: Callable[[str], Fighter | Character] | None = None,
    ) -> None:
        """With `sheets` of None, only fighters can be meant. `find_one` replaces the usual lookup of one name."""
        self._context, self._campaign, self._sheets, self._find_one = context, campaign, sheets, find_one
        self._known = [
            *(name for name, _ in (context.named(groups=True) if context else ())),
            *(c.name for c in sheets or ()),
        ]
        # The copies in a spar that is over are not the party.
        self._sides = context.view.sides if context and (sheets is None or not context.fight.match_is_over) else []
        parts = listed_names(typed, [*self._known, *self._sides])
        self.is_one = len(parts) == 1
        """Whether the text is a single name, and not a list, a side or a group."""
        found = [each for part in parts for each in self._meant_by(part)]
        self.fighters = list({x.id: x for x in found if isinstance(x, Fighter)}.values())
        self.characters = list({(x.id, x.name): x for x in found if isinstance(x, Character)}.values())

    def _meant_by(self, part: str) -> Iterator[Fighter | Character]:
        context, side = (
            self._context,
            _side_named(part, [*self._sides, *[PARTY] * (self._sheets is not None)], self._known),
        )
        is_a_group = context and names.whole_matches(part, context.groups(1))
        self.is_one = self.is_one and not (side or is_a_group)
        if context and side in self._sides:
            yield from _still_here([fighter for fighter in context.encounter if fighter.side == side])
        elif self._sheets is None:
            yield from _still_here(context.find_all(part)) if context else ()
        elif side:
            if not (party := party_of(self._campaign, self._sheets)):
                raise Invalid("No player has a character yet, so there is no party. /character build makes one.")
            yield from party
        elif self._find_one and not is_a_group:
            yield self._find_one(part)
        elif isinstance(found := roster.fighter_or_sheet(context, self._sheets, part), Character):
            yield found
        elif context:
            yield from _still_here(context.find_all(found))


def fighters(context: FightContext, typed: str) -> list[Fighter]:
    """Returns the fighters named, each once. A side or a group leaves out those of it who have fled."""
    return Named(context, context.campaign, None, typed).fighters
