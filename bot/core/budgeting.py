"""Enforces the point budget. Every new or changed sheet passes through `apply_budget`."""

import secrets
from dataclasses import replace
from typing import Literal

from bot.errors import Forbidden
from bot.fight.spoils import without_weapon_ids
from bot.files import ready_sheets
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Illegal, Manoeuvre, Sheet
from rules.combat.belongings import match_edited_weapons
from rules.points.budgets import Piece, PointBalance, with_piece

Purpose = Literal["edit", "gift", "loot", "spending", "approval"]
"""Why a GM changes a sheet, which decides whether the character pays for the change.

A "gift" or "loot" is always free. An "edit" is free if the campaign has a budget. "spending" uses up the character's
own points, and only what goes over the budget is free. An "approval" of a manoeuvre is paid for in full.
"""


def apply_budget(
    campaign: Campaign, character: Character, sheet: Sheet, *, by_gm: bool, purpose: Purpose = "edit"
) -> Character:
    """Returns the character with the new sheet and point balance. Refuses a change that a player may not make.

    A character with no id is new. A player may change a sheet that is over budget, as long as it goes no further over.
    """
    old, budget, balance = character.sheet if character.id else None, campaign.settings.budget, character.balance
    if not by_gm and (gained := needing_approval(old, sheet)):
        raise Forbidden(
            f"Only a GM grants or changes a manoeuvre, such as {gained[0].name} on {sheet.name}. "
            "Leave it out, and then ask for it with Manoeuvres… in /character build.",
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
        if purpose == "approval":
            raise Illegal(
                f"{sheet.name} is now {short} points short of that. Award some with /campaign award and approve it "
                "then, or give it for free with /manoeuvre add.",
                "points",
            )
        if not by_gm:
            cause = f"That would put {sheet.name} {-left} over the {budget + balance.awarded} points that it may cost."
            if had < 0:
                raise Illegal(
                    f"{cause} It was over already, so it may change only in ways that cost nothing more.", "points"
                )
            raise Illegal(f"{cause} Make room for it in /character build, or ask a GM for an award.", "points")
        balance = balance.with_gift(old, sheet, short)
    return replace(character, sheet=sheet, balance=balance.but(released=max(0, balance.released - max(0, had - left))))


def needing_approval(old: Sheet | None, new: Sheet) -> list[Manoeuvre]:
    """Returns the manoeuvres that `new` has gained. A new copy of a ready-made hero may keep that hero's."""
    heroes = (hero.sheet for hero in ready_sheets.HEROES.values())
    old = old or next((x for x in heroes if (x.weapons, x.skills) == (new.weapons, new.skills)), None)
    return [x for x in new.manoeuvres if x not in (old.manoeuvres if old else ())]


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
    had, balance = balance.left(old, budget), balance.after_cuts(old, new).keeping_only_gear_on(new)
    left = balance.left(new, budget)
    put_back = max(0, min(balance.released, had - left, max(0, had) if budget else balance.released))
    if not put_back and (piece := _only_piece_added(old, new)):
        return balance.with_free_gear(old, piece)
    if left >= had:
        return balance.but(released=balance.released + (max(0, left) - max(0, had) if budget else left - had))
    return balance.but(released=balance.released - put_back).with_gift(old, new, had - left - put_back)


def _only_piece_added(old: Sheet, new: Sheet) -> Piece | None:
    last: tuple[Piece, ...] = (*new.weapons[-1:], *new.armor[-1:])
    return next((piece for piece in last if with_piece(old, piece) == new), None)
