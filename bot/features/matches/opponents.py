"""Picks and seats the fighters that the bot plays in a spar: foes that suit the party's strength, and an ally."""

import math
from collections.abc import Sequence

from bot import names
from bot.core import roster
from bot.core.request import Request
from bot.core.seating import foes_of, new_seat
from bot.core.step import FightStep
from bot.errors import Forbidden
from bot.features.matches.copies import chosen, free_name, look_up
from bot.fight import casting
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from bot.fight.state import FOES, PARTY, Chosen
from bot.files import ready_sheets
from bot.store.characters import Character
from rules import Sheet
from rules.model.state import MAX_FIGHTERS
from rules.policy.builds import advantage

PARTYS_ADVANTAGE = 1.9
"""Foes are picked to need this many times as long to win as the party does, so that newcomers mostly win."""
_ADVANTAGE_TOLERANCE = 1.25
_MAX_FOES_PER_FIGHTER = 3


def foes_for(everyone: list[Character], *, gm: bool) -> list[tuple[str, Character]]:
    """Returns the possible foes by name: ready-made sheets, player characters, and for a GM the NPC sheets."""
    foes = foes_of(everyone if gm else [])
    taken = {names.key(name) for name, _ in foes}
    return foes + [(c.name, c) for c in everyone if not c.npc and names.key(c.name) not in taken]


async def not_hidden(request: Request, everyone: list[Character]) -> list[Character]:
    """Drops other people's hidden characters, even for a GM, since a spar shows its fighters' numbers to everyone."""
    hidden = await roster.hidden_from(request, everyone, gm=False)
    return [character for character in everyone if character.id not in hidden]


async def find(step: FightStep, typed: str | None, everyone: list[Character]) -> Chosen | None:
    """Returns the foe or ally that the text names, or None if `typed` is None. Refuses a hidden character."""
    if typed is None:
        return None
    found = names.find(typed, foes_for(everyone, gm=step.is_gm), "ready-made sheet or character")
    if not await not_hidden(step.request, [found]):
        raise Forbidden(
            f"{found.name}'s numbers are hidden in another fight, and a spar would show them. "
            "Choose someone else, or wait until that fight is over."
        )
    return chosen(found)


def pick_foes(party: Sequence[Sheet], foe: Sheet | None, count: int | None, variety: int) -> tuple[Sheet, int]:
    """Returns a foe and how many of it. If `foe` or `count` is None, it is chosen to suit the party's strength.

    When several choices suit about equally, the number `variety` decides which is used.
    """
    most = min(_MAX_FOES_PER_FIGHTER * len(party), MAX_FIGHTERS - len(party))
    # `advantage` ignores effects and extra targets, so a foe with a manoeuvre is used only if asked for.
    sheets = [foe] if foe else [ready.sheet for ready in ready_sheets.FOES.values() if not ready.sheet.manoeuvres]
    errors = {
        (sheet, n): abs(math.log(advantage(party, [sheet] * n) / PARTYS_ADVANTAGE))
        for sheet in sheets
        for n in ([count] if count else range(1, max(1, most) + 1))
    }
    ranked = sorted(errors, key=errors.__getitem__)
    fair = [pair for pair in ranked if errors[pair] <= math.log(_ADVANTAGE_TOLERANCE) and not foe] or ranked[:1]
    return fair[variety % len(fair)]


def seat_foes_and_ally(step: FightStep, everyone: list[Character], variety: int) -> None:
    """Adds the spar's ally and foes. A solo spar stores which foes it got, so that a rematch has the same.

    An ally whose sheet has been deleted is left out. A deleted foe is replaced by one that suits the party.
    """
    match = step.fight.match
    assert match is not None
    seat_the_ally(step, everyone)
    party = [fighter.sheet for fighter in step.encounter if fighter.side == PARTY]
    foe = look_up(match.foe, everyone)
    if len(party) < len(step.encounter.order) and not (foe or match.count):
        # A GM has added foes to the lobby.
        return
    count = match.count or (1 if foe and not match.friends else None)
    sheet, count = pick_foes(party, foe.sheet if foe else None, count, variety)
    if match.friends:
        count = max(1, min(count, MAX_FIGHTERS - len(step.encounter.order)))
    foe = foe or Character(sheet)
    npc = Npc(_seat(foe).but(group=sheet.name, autoplay=match.level), sheet, FOES)
    casting.bring_in(step.draft, list(map(npc.called, casting.names_for(step.fight, sheet.name, count))))
    if not match.friends:
        step.draft.set(match=match.but(foe=chosen(foe), count=count))


def seat_the_ally(step: FightStep, everyone: list[Character]) -> None:
    """Adds the spar's ally, if one was asked for."""
    assert step.fight.match is not None
    if ally := look_up(step.fight.match.ally, everyone):
        seat = _seat(ally).but(name=free_name(step, ally.sheet), autoplay="hard")
        step.draft.apply(new_seat(step, seat, ally.sheet, PARTY))


def _seat(character: Character) -> Seat:
    """Returns a seat for a copy of the character. It records the owner, so that /privacy can erase the copy too."""
    return Seat(character.name, template=character.id or None, owner=character.owner, portrait=character.portrait)
