"""Who pays for a change to a sheet. Every route by which one is made or changed comes through here."""

from dataclasses import replace

from bot.refusals import refuse
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Sheet


def paid_for(
    campaign: Campaign, character: Character, sheet: Sheet, *, by_gm: bool, spending: bool = False
) -> Character:
    """The character with that sheet, or a refusal if a player may not have it. One with no id is new.

    What a GM adds is a gift. If the character is new, or they are `spending` for it, its own points go first.
    A player may change a sheet that is over the budget, so long as it gets no further over.
    """
    old, budget = character.sheet if character.id else None, campaign.settings.budget
    if not by_gm and (gained := [x for x in sheet.manoeuvres if x not in (old.manoeuvres if old else ())]):
        raise refuse("manoeuvre-not-granted", manoeuvre=gained[0].name, character=sheet.name)
    purse = character.purse.after(old, sheet)
    if budget and not character.npc:
        had, left = character.purse.left(old, budget) if old else 0, purse.left(sheet, budget)
        short = (had if by_gm and not spending else min(0, had)) - left
        if short > 0 and not by_gm:
            way_out = "already-over" if had < 0 else "cheaper-or-award"
            raise refuse("over-budget", way_out, character=sheet.name, over=-left, most=budget + purse.awarded)
        purse = purse.with_gift(old, sheet, short)
    return replace(character, sheet=sheet, purse=purse)
