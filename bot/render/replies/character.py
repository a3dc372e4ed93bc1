"""Replies about character sheets. Their audit lines are in `bot/render/audit/audit_lines.py`."""

from collections.abc import Container, Iterable, Sequence

from bot import limits, names
from bot.controls.characters import OpenBuilderButton
from bot.controls.general import CharactersPageButton
from bot.controls.preparing import EditSheetForm
from bot.refusals import HOW_TO_MAKE_A_CHARACTER
from bot.render.message import Button, Card, Form, FormField, Message, Upload, pager
from bot.render.replies import replacing
from bot.render.sheets import armor, character_card, numbers, weapon
from bot.render.text import bold, clip, escape, listing, mention, pages, plural
from bot.store.characters import Character
from rules import Armor, Sheet, Weapon
from rules.model.sheet import MAX_NAME
from rules.points.prices import points

_LIST_PAGE = 1800
_ROOM_FOR_NOTES = 800

IN_THIS_FIGHT_TOO = "It counts in this fight at once."
WIELD_IN_THE_FIGHT = "That is how its next fight begins. In this one, changing weapons takes /act with stow and wield."
READY_TO_PLAY = "It is your active character: press **Join** in a lobby, or try it out with /spar."
NO_SUCH_WEAPON = (
    "No ready-made weapon has that name, so it is blunt and no better than a fist. /weapon edit changes it."
)


def created(character: Character, budget: int) -> Message:
    """The new sheet, and what to do next. One with no weapon comes with a warning, and the builder."""
    told = "/encounter add brings it into a fight." if character.npc else "It is your active character."
    if character.sheet == Sheet(character.name):
        told += " ⚠️ It is unarmed and has the lowest usual numbers, so it would lose to any hero."
    told += " **Build** raises its numbers and picks its gear by buttons. /weapon add and /armor add equip it too."
    build = Button("Build", OpenBuilderButton(character.id), "primary")
    return Message(told, character_card(character, budget), ((build,),))


def saved(character: Character, budget: int, fighting: Sequence[Character], remark: str = "") -> Message:
    """The edited sheet. Those who are `fighting` are in a fight that has begun, and keep their old sheets there."""
    return Message(f"Saved.{not_yet_in_play(fighting)} {remark}".rstrip(), character_card(character, budget))


def notes_audit(character: Character) -> str:
    """Records that the notes were changed, and not what they say."""
    return f"Changed the notes of {bold(character.name)}."


def portrait_audit(character: Character, *, is_gone: bool) -> str:
    """Records that a portrait was given or taken away."""
    return f"{'Removed the' if is_gone else 'Set a'} portrait of {bold(character.name)}."


def not_yet_in_play(fighting: Sequence[Character]) -> str:
    """A sentence, after a space, on those who keep their old sheets in a fight. Nothing if there are none."""
    if not fighting:
        return ""
    keep = "keeps the old sheet" if len(fighting) == 1 else "keep the old sheets"
    return f" In the fight, {_names(fighting, 3)} {keep} until a GM uses /gm sync-sheet."


def _names(characters: Sequence[Character], most: int = 8) -> str:
    return listing([bold(character.name) for character in characters], most)


def ready_made_gear(name: str, own_fields: Sequence[str]) -> str:
    """Says that a piece of gear was known by its name, and which of its fields were given instead."""
    return f"That is the ready-made {bold(name)}" + (f", with your {listing(own_fields)}." if own_fields else ".")


def edit_form(character: Character, control: EditSheetForm) -> Form:
    """The form with the sheet's name, numbers and notes."""
    sheet = character.sheet
    lines = "\n".join(f"{field}: {value}" for field, value in numbers(sheet).items())
    fields = (
        FormField("name", "Name", sheet.name, required=True, longest=MAX_NAME),
        FormField("numbers", "Numbers, one to a line", lines, required=True, longest=600, lines=True),
        FormField(
            "notes", "Notes, for its owner and the GMs", character.notes, longest=limits.NOTES_LENGTH.high, lines=True
        ),
    )
    return Form(f"Edit {sheet.name}", control, fields)


def list_page(
    characters: Sequence[Character], active: Character | None, hidden: Container[int], budget: int, page: int
) -> Message:
    """One page of the campaign's characters, or the last if there are fewer. Those that are `hidden` show no price."""

    def price(c: Character) -> str:
        is_over = budget and not c.npc and c.purse.left(c.sheet, budget) < 0
        return f"{points(c.sheet)} points" + (" · ⚠️ over budget" if is_over else "")

    lines = [
        f"{bold(c.name)} · {'NPC' if c.npc else mention(c.owner)} · {'hidden' if c.id in hidden else price(c)}"
        + (" · your active one" if c is active else "")
        + (" · in a fight" if c.encounter else f" · damage {c.damage}" if c.damage else "")
        for c in characters
    ]
    if not lines:
        return Message(f"This campaign has no characters yet. {HOW_TO_MAKE_A_CHARACTER}")
    paged = pages(lines, _LIST_PAGE)
    n = min(page, len(paged) - 1)
    return Message(card=Card(paged[n], "Characters"), rows=pager(CharactersPageButton, n, n + 1 < len(paged)))


def now_active(character: Character) -> str:
    """Names the caller's active character."""
    return f"{bold(character.name)} is your active character."


def give_question(character: Character, user: int) -> str:
    """Asks before a player gives a character away."""
    return f"Give {bold(character.name)} to {mention(user)}? You cannot take it back."


def delete_question(character: Character) -> str:
    """Asks before a character is deleted."""
    return f"Delete {bold(character.name)} for good? /character export keeps a copy."


def deleted(character: Character) -> str:
    """Confirms that the character is gone."""
    return f"{escape(character.name)} is deleted."


def replace_question(changes: replacing.Changes, notes: Iterable[str]) -> Message:
    """Asks before an import changes sheets. `notes` are the reader's, about the file."""
    return replacing.question("This import changes:", changes, f"Everything else stays. Go on?{_notes(notes)}")


def damage_stays(characters: Sequence[Character]) -> str:
    """Plain text on those who keep their damage and reactions, though the file gives others."""
    return (
        f"The damage and reactions of {names.some([c.name for c in characters], 8)} stay as they are. "
        "/gm heal, /gm damage and /reactions change those."
    )


def imported(
    stored: Sequence[Character],
    active: Character | None,
    fighting: Sequence[Character],
    notes: Iterable[str],
    budget: int,
) -> Message:
    """Says what an import has stored, and shows the sheet if there is only one."""
    how_many = plural(len(stored), "NPC sheet" if stored[0].npc else "character")
    told = f"Imported {how_many}: {_names(stored, 12)}." + (f" {now_active(active)}" if active else "")
    card = character_card(stored[0], budget) if len(stored) == 1 else None
    return Message(told + not_yet_in_play(fighting) + _notes(notes), card)


def _notes(notes: Iterable[str]) -> str:
    return clip("".join(f"\n{escape(note)}" for note in notes), _ROOM_FOR_NOTES)


def exported(files: Iterable[Upload]) -> Message:
    """Hands over files of sheets."""
    return Message("/character import reads this back.", files=tuple(files))


def handed_over(gear: str, giver: Character | None, receiver: Character) -> str:
    """Tells of a gift from another player character, or else from the GM. It is also the audit trail's line."""
    return f"{escape(giver.name) if giver else 'The GM'} gives {bold(gear)} to {escape(receiver.name)}."


def now_called(name: str) -> str:
    """A sentence, after a space, on a weapon that has another name on its new owner's sheet."""
    return f" It is now called {bold(name)}."


def about_the_gift(piece: Weapon | Armor) -> str:
    """A line with its numbers, and how to take it in hand if it is stowed."""
    if isinstance(piece, Armor):
        return f"\n-# {armor(piece).capitalize()}."
    stowed = " It is stowed: /weapon edit with `slot` puts it in a hand." if piece.slot == "stowed" else ""
    return f"\n-# {weapon(piece).capitalize()}.{stowed}"


def copied_for_granting(character: Character) -> str:
    """Says that a ready-made foe has become one of the campaign's sheets."""
    return f"{bold(character.name)} is now an NPC sheet of your own, which takes the ready-made one's place here."
