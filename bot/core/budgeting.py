"""Enforces the point budget. Every new or changed sheet passes through `apply_budget`."""

import secrets
from dataclasses import replace
from typing import Literal

from bot.errors import Forbidden
from bot.fight.spoils import without_weapon_ids
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Illegal, Sheet
from rules.combat.belongings import match_edited_weapons
from rules.points.budgets import PointBalance

Purpose = Literal["edit", "gift", "loot", "spending"]
"""Why a GM changes a sheet, which decides whether the character pays for the change.

A "gift" or "loot" is always free. An "edit" is free if the campaign has a budget. "spending" uses up the character's
own points, and only what goes over the budget is free.
"""


def apply_budget(
    campaign: Campaign, character: Character, sheet: Sheet, *, by_gm: bool, purpose: Purpose = "edit"
) -> Character:
    """Returns the character with the new sheet and point balance. Refuses a change that a player may not make.

    A character with no id is new. A player may change a sheet that is over budget, as long as it goes no further over.
    """
    old, budget, balance = character.sheet if character.id else None, campaign.settings.budget, character.balance
    if not by_gm and (gained := [x for x in sheet.manoeuvres if x not in (old.manoeuvres if old else ())]):
        raise Forbidden(
            f"Only a GM grants or changes a manoeuvre, such as {gained[0].name} on {sheet.name}. "
            "Leave it out, or ask one for /manoeuvre add.",
            "manoeuvres",
        )
    if character.npc:
        return replace(character, sheet=without_weapon_ids(sheet))
    is_a_gift = purpose in ("gift", "loot")
    sheet = _with_weapon_ids(old, sheet, is_a_gift=is_a_gift)
    if by_gm and old and (is_a_gift or (purpose == "edit" and budget)):
        return replace(character, sheet=sheet, balance=_after_a_gms_change(balance, old, sheet, budget))
    had, left = balance.left(old, budget) if old else 0, balance.left(sheet, budget)
    if budget and (short := min(0, had) - left) > 0:
        if not by_gm:
            cause = f"That would put {sheet.name} {-left} over the {budget + balance.awarded} points that it may cost."
            if had < 0:
                raise Illegal(
                    f"{cause} It was over already, so it may change only in ways that cost nothing more.", "points"
                )
            raise Illegal(f"{cause} Make room for it in /character build, or ask a GM for an award.", "points")
        balance = balance.with_gift(old, sheet, short)
    return replace(character, sheet=sheet, balance=balance.but(released=max(0, balance.released - max(0, had - left))))


def _with_weapon_ids(old: Sheet | None, new: Sheet, *, is_a_gift: bool) -> Sheet:
    """Returns `new` with an id on each weapon. Old weapons and gifts keep their ids, and the rest get new ones."""
    earlier = match_edited_weapons(old.weapons if old else (), new.weapons)
    ids = (was.id if was else weapon.id * is_a_gift for weapon, was in zip(new.weapons, earlier, strict=True))
    pairs = zip(new.weapons, ids, strict=True)
    return replace(new, weapons=tuple(weapon.but(id=id or secrets.token_hex(6)) for weapon, id in pairs))


def _after_a_gms_change(balance: PointBalance, old: Sheet, new: Sheet, budget: int) -> PointBalance:
    """Returns the point balance after a GM's edit.

    What a GM adds is paid for with any points that a GM freed earlier by removing something. The rest is free.
    """
    had, balance = balance.left(old, budget), balance.after_cuts(old, new)
    left = balance.left(new, budget)
    if left >= had:
        return balance.but(released=balance.released + (max(0, left) - max(0, had) if budget else left - had))
    put_back = min(balance.released, had - left, max(0, had) if budget else balance.released)
    return balance.but(released=balance.released - put_back).with_gift(old, new, had - left - put_back)
