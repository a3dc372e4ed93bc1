"""Finds and seats the fighters that the bot plays in a spar: the foes, and an ally."""

from bot import names
from bot.core import roster
from bot.core.request import Request
from bot.core.seating import foes_of, new_seat
from bot.core.step import FightStep
from bot.errors import Forbidden
from bot.features.matches import line_ups
from bot.features.matches.copies import chosen, free_name, look_up
from bot.features.matches.line_ups import LineUp
from bot.fight import casting
from bot.fight.draft import Draft
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from bot.fight.state import FOES, PARTY, Chosen
from bot.files import ready_sheets
from bot.store.characters import Character
from rules.commands import SetGoal
from rules.model.goals import Goal
from rules.model.state import MAX_FIGHTERS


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


def seat_foes_and_ally(step: FightStep, everyone: list[Character], variety: int) -> None:
    """Adds the spar's ally and foes. A solo spar stores what it got, so that a rematch has the same.

    An ally whose sheet has been deleted is left out. A deleted foe is replaced by one that suits the party.
    """
    match = step.fight.match
    assert match is not None
    seat_the_ally(step, everyone)
    party = [fighter.sheet for fighter in step.encounter if fighter.side == PARTY]
    foe, others = look_up(match.foe, everyone), len(step.encounter.order) - len(party)
    if others and not (foe or match.count):
        # A GM has added foes to the lobby.
        return
    variety = variety if match.variety is None else match.variety
    if foe and (match.count or not match.friends):
        line_up = LineUp(((foe.sheet, match.count or 1),))
    elif foe:
        line_up = line_ups.against(party, foe.sheet, MAX_FIGHTERS - others)
    else:
        line_up = line_ups.of_a_size(party, match.count, variety) if match.count else line_ups.varied(party, variety)
    seat_line_up(step.draft, line_up, foe)
    if not match.friends:
        step.draft.set(match=match.but(variety=variety))


def seat_line_up(draft: Draft, line_up: LineUp, source: Character | None = None) -> None:
    """Adds the foes, who are ready-made unless they are copies of `source`, and gives the party its goal."""
    match, ids = draft.fight.match, list[int]()
    assert match is not None
    for sheet, count in line_up.foes:
        npc = Npc(_seat(source or Character(sheet)).but(group=sheet.name, autoplay=match.level), sheet, FOES)
        npc = npc if source and source.id else ready_sheets.with_its_temper(npc)
        if line_up.goal == "defeat" and not ids:
            # With no map, one action gets it away, and the party would lose just when it is winning.
            npc = npc.but(gives_up="never" if npc.gives_up == "flees" else npc.gives_up)
        count = max(1, min(count, MAX_FIGHTERS - len(draft.encounter.order))) if match.friends else count
        ids += casting.bring_in(draft, list(map(npc.called, casting.names_for(draft.fight, sheet.name, count))))
    if line_up.goal == "protect":
        traveller = Npc(Seat(line_ups.TRAVELLER.name, autoplay="hard"), line_ups.TRAVELLER, PARTY, temper="bystander")
        draft.apply(SetGoal(Goal(PARTY, "protect", *casting.bring_in(draft, [traveller]))))
    elif line_up.goal == "defeat":
        draft.apply(SetGoal(Goal(PARTY, "defeat", ids[0], line_ups.ROUNDS_TO_DEFEAT)))
    elif line_up.goal == "survive":
        draft.apply(SetGoal(Goal(PARTY, "survive", rounds=line_ups.ROUNDS_TO_SURVIVE)))


def seat_the_ally(step: FightStep, everyone: list[Character]) -> None:
    """Adds the spar's ally, if one was asked for."""
    assert step.fight.match is not None
    if ally := look_up(step.fight.match.ally, everyone):
        seat = _seat(ally).but(name=free_name(step, ally.sheet), autoplay="hard")
        step.draft.apply(new_seat(step, seat, ally.sheet, PARTY))


def _seat(character: Character) -> Seat:
    """Returns a seat for a copy of the character. It records the owner, so that /privacy can erase the copy too."""
    return Seat(character.name, template=character.id or None, owner=character.owner, portrait=character.portrait)
