"""Copies edited sheets into a fight: automatically in a lobby, and through /gm sync-sheet once it has started."""

import asyncio
import contextlib

from bot import limits, names
from bot.core.request import Reply, Request
from bot.core.seating import on_newest_sheet, source_of
from bot.core.step import FightStep
from bot.core.take_step import take_step, take_step_in
from bot.errors import Stale
from bot.fight.seat import Seat
from bot.fight.state import Fight
from bot.store import characters, fights
from bot.store.characters import Character
from rules import Encounter, Fighter, Illegal, Sheet, apply
from rules.commands import SyncSheet


def _newest_sheet(seat: Seat, stored: list[Character]) -> Sheet | None:
    source = source_of(seat, stored)
    return source.sheet if source else None


def name_after_sync(encounter: Encounter, seat: Seat, fighter: Fighter, sheet: Sheet) -> str:
    """Returns the fighter's name after its sheet is updated. If Wolf was renamed Dog, "Wolf 2" becomes "Dog 2"."""
    name = fighter.name
    if seat.group is None:
        if sheet.name != fighter.sheet.name or not sheet.name.startswith(names.without_number(name)[0]):
            name = sheet.name
    elif seat.group == fighter.sheet.name != sheet.name:
        number = None if name == seat.group else names.without_number(name)[1]
        name = sheet.name if number is None else names.numbered(sheet.name, number)
    return names.unused(name, (other.name for other in encounter if other.id != fighter.id))


def up_to_date(step: FightStep, lobby: Encounter, stored: list[Character]) -> Encounter:
    """Returns the lobby's encounter with every fighter's newest sheet."""
    for fighter in lobby:
        seat = step.fight.seats[fighter.id].named_as(fighter)
        if (sheet := _newest_sheet(seat, stored)) and sheet != fighter.own_sheet:
            name = name_after_sync(lobby, seat, fighter, sheet)
            lobby, _ = apply(lobby, SyncSheet(fighter.id, sheet, name), step.draft.roll)
    return lobby


async def refresh_lobby(step: FightStep) -> None:
    """Gives each fighter and lurker its newest sheet, unless the fight has started."""
    if step.encounter.phase == "setup":
        stored = await step.sheets()
        step.draft.set_encounter(up_to_date(step, step.encounter, stored))
        step.draft.set(lurkers=tuple(on_newest_sheet(npc, stored) for npc in step.fight.lurkers))


async def refresh_lobbies(request: Request, campaign: int) -> set[int | None]:
    """Updates the sheets in the campaign's lobbies, and the portraits in all its unfinished fights.

    Returns the ids of the characters in fights that have started, whose sheets were not updated.
    """
    async with request.app.db.read() as conn:
        unfinished = await fights.in_campaign(conn, campaign, live=True)
        unfinished += await fights.set_aside_in(conn, campaign, limits.MAX_FIGHTS_LISTED)
        stored = await characters.in_campaign(conn, campaign)
    for record in unfinished:
        await asyncio.sleep(0)
        seats, lobby = record.fight.seats, record.fight.encounter if record.fight.encounter.phase == "setup" else ()
        is_stale = any(_newest_sheet(seats[fighter.id], stored) not in (None, fighter.own_sheet) for fighter in lobby)
        if is_stale or _with_newest_portraits(record.fight, stored) != seats:
            with contextlib.suppress(Stale):
                async with take_step_in(request, record) as step:
                    await refresh_lobby(step)
                    step.draft.set(seats=_with_newest_portraits(step.fight, stored))
    begun = [x.fight for x in unfinished if x.fight.encounter.phase != "setup" and not x.fight.mode.uses_copies]
    return {fight.seats[id].character or fight.seats[id].template for fight in begun for id in fight.encounter.order}


def _with_newest_portraits(fight: Fight, stored: list[Character]) -> dict[int, Seat]:
    """Returns the fight's seats, each with the current portrait of the character that it was made from."""
    by_id, seats = {character.id: character for character in stored}, dict(fight.seats)
    by_name = {} if fight.mode.uses_copies else {character.name: character for character in stored if character.npc}
    for id, seat in fight.seats.items():
        source = by_id.get(seat.character or seat.template or 0) or by_name.get(seat.ready_made or "")
        if source and source.portrait != seat.portrait:
            seats[id] = seat.but(portrait=source.portrait)
    return seats


def _by_new_name(step: FightStep, typed: str, stored: list[Character]) -> list[Fighter]:
    """Finds fighters by the new name of their renamed sheet. Finds none if `typed` is a fighter's or group's name."""
    if names.whole_matches(typed, step.named(groups=True)):
        return []
    sheets = ((_newest_sheet(step.fight.seats[fighter.id], stored), fighter) for fighter in step.encounter)
    return [fighter for _, fighter in names.whole_matches(typed, [(sheet.name, f) for sheet, f in sheets if sheet])]


async def sync_sheet(request: Request, character: str) -> Reply:
    """Gives a fighter or group its newest sheet, keeping its wounds."""
    async with take_step(request, gm=True) as step:
        stored = await step.sheets()
        for fighter in _by_new_name(step, character, stored) or step.find_all(character):
            seat = step.fight.seats[fighter.id]
            if (sheet := _newest_sheet(seat, stored)) is None:
                raise Illegal(
                    f"{fighter.name}'s sheet has been deleted, so there is nothing to take over. "
                    "It fights on with the one that it has."
                )
            name = name_after_sync(step.encounter, seat, fighter, sheet)
            await step.apply_undoable(SyncSheet(fighter.id, sheet, name))
    return Reply()
