"""Adds a weapon or a piece of armor to a stored sheet, or takes one off. What a GM gave stays free as it moves."""

from dataclasses import replace

from bot import names
from bot.controls.base import Control
from bot.controls.channel import name_key
from bot.core.budgeting import apply_budget
from bot.core.transactions import CampaignEdit
from bot.render.message import Button
from bot.render.sheets.facts import in_a_line
from bot.render.text import bold, escape
from bot.store import fights
from bot.store.characters import Character
from rules import Illegal, Sheet, Weapon
from rules.model.sheet import Slot, check_sheet
from rules.points.budgets import Piece, with_piece, without_piece
from rules.points.building import wielding, with_weapon


class EquipButton(Control, verb="equip"):
    """Puts one of a character's weapons into a hand. `piece` is from `key_of`."""

    character: int
    piece: int
    slot: Slot


def key_of(piece: Piece) -> int:
    """Returns a number that identifies the piece on its sheet, for a button's id."""
    return name_key(piece.id if isinstance(piece, Weapon) else f"{piece.name}/{piece.cover}/{piece.absorption}")


def piece_with(sheet: Sheet, key: int) -> Piece | None:
    """Returns the piece that `key_of` gave this number for, if the sheet still has it."""
    gear: tuple[Piece, ...] = (*sheet.weapons, *sheet.armor)
    return next((piece for piece in gear if key_of(piece) == key), None)


def carrying(sheet: Sheet, piece: Piece, name: str = "") -> Sheet:
    """Returns the sheet with the piece added last. A weapon gets an unused name, and the main hand if it is empty."""
    if isinstance(piece, Weapon):
        return with_weapon(sheet, piece.but(name=names.unused(name or piece.name, (x.name for x in sheet.weapons))))
    return check_sheet(with_piece(sheet, piece))


def newest_like(character: Character, piece: Piece) -> Piece:
    """Returns the piece as it now is on the sheet that it was just added to."""
    return character.sheet.weapons[-1] if isinstance(piece, Weapon) else character.sheet.armor[-1]


def parted_with(sheet: Sheet, piece: Piece) -> Sheet:
    """Returns the sheet less the piece. If that empties the main hand, the first stowed weapon that fits is drawn."""
    left = without_piece(sheet, piece)
    if sheet.in_slot("main") and not left.in_slot("main"):
        for weapon in left.weapons:
            if weapon.slot == "stowed" and 0 < weapon.hands <= left.free_hands:
                return wielding(left, weapon.name, "main")
    return left


def now_in_hand(old: Character, new: Character) -> str:
    """Returns " Ash now holds Sabre." if the character has given away what was in its main hand, and else ""."""
    main = new.sheet.in_slot("main")
    if old.sheet.in_slot("main") in (None, main):
        return ""
    return f" {escape(new.name)} now holds {escape(main.name) if main else 'nothing in the main hand'}."


def with_gear(edit: CampaignEdit, character: Character, piece: Piece, *, is_free: bool) -> Character:
    """Returns the character with the piece added. Refuses if it has no room, or must pay and cannot."""
    sheet = carrying(character.sheet, piece)
    if is_free:
        return replace(character, sheet=sheet, balance=character.balance.with_free_gear(character.sheet, piece))
    return apply_budget(edit.campaign, character, sheet, by_gm=False, purpose="gift")


def without_gear(edit: CampaignEdit, character: Character, piece: Piece) -> Character:
    """Returns the character less the piece, and less the free points that came with it."""
    sheet, balance = parted_with(character.sheet, piece), character.balance
    if not balance.is_free(piece):
        return apply_budget(edit.campaign, character, sheet, by_gm=False)
    after, budget = balance.passing_on(piece, sheet), edit.campaign.settings.budget
    if budget and after.left(sheet, budget) < min(0, balance.left(character.sheet, budget)):
        raise Illegal(
            f"The points that came free with {piece.name} also pay for other gear of {character.name}'s, which would "
            "be over budget without them. Make room in /character build first, or ask a GM to hand it over.",
            "points",
        )
    return replace(character, sheet=sheet, balance=after)


async def require_free_to_give(edit: CampaignEdit, giver: Character, piece: Piece) -> None:
    """Refuses to give away a natural weapon, such as claws, or any gear of a character in a started fight."""
    if isinstance(piece, Weapon) and piece.natural:
        raise Illegal(f"{piece.name} is a natural weapon, and cannot be handed over. Give something else.", "weapons")
    record = await fights.by_id(edit.conn, giver.encounter) if giver.encounter else None
    if record and record.fight.encounter.phase != "setup":
        raise Illegal(
            f"{giver.name} is in a fight, and needs its gear there. Give it afterwards, or ask a GM.", "weapons"
        )


def announcement(giver: str, receiver: Character, piece: Piece) -> str:
    """Says that the piece has been given, what it is called now, and what it does. `giver` is Markdown."""
    now = newest_like(receiver, piece)
    renamed = f" It is now called {bold(now.name)}." * (now.name != piece.name)
    return f"{giver} gives {bold(piece.name)} to {escape(receiver.name)}.{renamed}\n-# {in_a_line(now)}."


def equip_buttons(character: Character, piece: Piece) -> list[Button]:
    """Returns the buttons that put a stowed weapon into a hand."""
    if not isinstance(piece, Weapon) or piece.slot != "stowed" or piece.natural:
        return []
    main = character.sheet.in_slot("main")
    second = Button("In the second hand", EquipButton(character.id, key_of(piece), "second"))
    has_a_hand_left = main is not None and main.hands + piece.hands <= 2
    return [Button("Equip", EquipButton(character.id, key_of(piece), "main"), "primary"), *[second] * has_a_hand_left]
