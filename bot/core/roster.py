"""Finds a campaign's characters by name, and checks who may see, change or add them."""

from collections.abc import Iterable
from dataclasses import replace

from bot import limits, names, refusals
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.permissions import is_gm
from bot.core.request import Request
from bot.core.seating import foes_of, source_of
from bot.core.transactions import CampaignEdit
from bot.errors import Forbidden
from bot.fight.state import Fight
from bot.fight.who import WHOLE_GROUP, Who
from bot.refusals import HOW_TO_MAKE_A_CHARACTER
from bot.store import characters, fights
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Illegal, Invalid, Sheet


def require_room(everyone: list[Character], more: int) -> None:
    """Refuses if `more` new characters would put the campaign over its limit."""
    if len(everyone) + more > limits.MAX_CHARACTERS:
        raise Illegal(
            f"A campaign holds at most {limits.MAX_CHARACTERS} characters, and has {len(everyone)}. Delete some first."
        )


def require_room_for_a_player(everyone: list[Character], player: int, more: int) -> None:
    """Refuses if `more` new characters would put the player over the limit per player. GMs are not checked."""
    if more and sum(c.owner == player for c in everyone) + more > limits.MAX_CHARACTERS_OF_A_PLAYER:
        raise Illegal(
            f"A player has at most {limits.MAX_CHARACTERS_OF_A_PLAYER} characters in a campaign. "
            "Delete some first, or ask a GM."
        )


def require_room_for_a_gift(everyone: list[Character], receiver: int) -> None:
    """Refuses a player's gift of a character if the receiver or the campaign has used half its character limit."""
    theirs = sum(c.owner == receiver for c in everyone)
    if 2 * theirs >= limits.MAX_CHARACTERS_OF_A_PLAYER or 2 * len(everyone) > limits.MAX_CHARACTERS:
        raise Illegal("That member, or this campaign, has many characters already. Ask a GM to hand it over.")


def copy_of(sheet: Sheet, owner: int, taken: Iterable[str]) -> Character:
    """Returns a new character for the owner, with this sheet and a name that is not `taken`."""
    return Character(replace(sheet, name=names.unused(sheet.name, taken)), owner=owner)


def _precedence(character: Character) -> tuple[bool, int]:
    return character.active, character.id


def active(theirs: list[Character]) -> Character | None:
    """Returns the active one of a user's characters: the one that they chose, or else their newest."""
    return max(theirs, key=_precedence, default=None)


def named(everyone: list[Character], *, gm: bool) -> list[tuple[str, Character]]:
    """Returns the characters that the caller may see, by name. An NPC with a player character's name gets "(NPC)"."""
    players = {names.key(c.name) for c in everyone if not c.npc}
    return [
        (f"{c.name} (NPC)" if c.npc and names.key(c.name) in players else c.name, c)
        for c in everyone
        if gm or not c.npc
    ]


def by_mention(everyone: list[Character]) -> dict[str, list[tuple[str, Character]]]:
    """Maps the text of each player's @mention to their active character."""
    ranked = sorted(everyone, key=_precedence)
    return {mention: [(c.name, c)] for c in ranked for mention in names.mentions(c.owner)}


def fighter_or_sheet(context: FightContext | None, sheets: list[Character], typed: str) -> Who | Character:
    """Finds what the text names: a fighter or group in this channel's fight, or a character outside that fight."""
    if context and (lurkers := context.find_lurkers(typed)) and not names.whole_matches(typed, named(sheets, gm=True)):
        raise refusals.still_lurking(lurkers[0].name)
    fighters = context.named(groups=True) if context else []
    present = {name for name, _ in fighters}
    others = [c for c in sheets if not (context and c.encounter == context.fight_id)]
    here = context.other_meanings(groups=True) if context else names.OtherMeanings[Who]({})
    choices: list[tuple[str, Who | Character]] = [*fighters, *((c.name, c) for c in others if c.name not in present)]
    other_meanings: names.OtherMeanings[Who | Character] = names.OtherMeanings(
        {**by_mention(others), **here.aliases}, here.gone
    )
    return names.find(typed, choices, "fighter or character", HOW_TO_MAKE_A_CHARACTER, other_meanings)


def find(request: Request, everyone: list[Character], typed: str | None, *, gm: bool) -> Character:
    """Returns the character that the text names, or the caller's active character if `typed` is None."""
    if typed is not None:
        mentions = names.OtherMeanings(by_mention(everyone))
        return names.find(typed, named(everyone, gm=gm), "character", HOW_TO_MAKE_A_CHARACTER, mentions)
    if character := active([c for c in everyone if c.owner == request.user]):
        return character
    if gm and everyone:
        raise Invalid("You have no character in this campaign. Name one with character.")
    raise Invalid(
        "You have no character in this campaign. "
        "Make one with /character build, or press Join in a lobby for a ready-made hero."
    )


def find_or_ready_made(everyone: list[Character], typed: str, fight: Fight | None = None) -> Character:
    """Returns the character that a GM has named, or else a ready-made one, which has no id.

    "Wolf 2" finds the sheet "Wolf". So does any other name that a copy of that sheet has in the `fight`.
    """
    own = named(everyone, gm=True)
    taken = {names.key(name) for name, _ in own}
    known = own + [(name, foe) for name, foe in foes_of(everyone) if not foe.id and names.key(name) not in taken]
    mentions = names.OtherMeanings(by_mention(everyone))
    if fight and not names.whole_matches(typed, known):
        seats = [(name, seat) for seat in fight.seats.values() for name in (seat.name, seat.group) if name]
        for _, seat in names.whole_matches(typed.strip().removesuffix(WHOLE_GROUP).strip(), seats):
            if source := source_of(seat, everyone):
                return source
    if not names.whole_matches(typed, known) and len(found := names.matches(typed, own, mentions)) == 1:
        return found[0][1]
    copied = names.without_number(typed.strip().removesuffix(WHOLE_GROUP).strip())[0]
    if not names.matches(typed, known) and names.whole_matches(copied, [(name, c) for name, c in known if c.npc]):
        typed = copied
    return names.find(typed, known, "character", HOW_TO_MAKE_A_CHARACTER, mentions)


def require_theirs(request: Request, character: Character, *, gm: bool) -> Character:
    """Returns the character if the caller owns it or is a GM. Refuses otherwise."""
    if not gm and character.owner != request.user:
        raise refusals.not_your_character(character.name)
    return character


def find_theirs(request: Request, everyone: list[Character], typed: str | None, *, gm: bool) -> Character:
    """Like `find`, but refuses unless the caller owns the character or is a GM."""
    return require_theirs(request, find(request, everyone, typed, gm=gm), gm=gm)


async def load_theirs(request: Request, edit: CampaignEdit, typed: str | None) -> Character:
    """Like `find_theirs`, but loads the characters in the `edit`'s transaction."""
    everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
    return find_theirs(request, everyone, typed, gm=edit.is_gm)


def require_editing(request: Request, campaign: Campaign) -> None:
    """Refuses a player in a campaign where only GMs write sheets."""
    if campaign.settings.sheet_editing == "gm" and not is_gm(request, campaign):
        raise Forbidden("In this campaign only a GM writes sheets. Ask one, or take a ready-made hero as it is.")


async def hidden_ids(request: Request, among: Iterable[Character], *, but_for: int = 0) -> set[int]:
    """Returns the ids of the characters that are hidden fighters, except those that user `but_for` owns or plays."""
    fighting = {c.id: c.encounter for c in among if c.encounter and c.owner != but_for}
    if not fighting:
        return set()
    async with request.app.db.read() as conn:
        records = await fights.by_ids(conn, list(set(fighting.values())))
    seats = (record.fight.seats[id] for record in records for id in record.fight.encounter.order)
    return fighting.keys() & {seat.character or 0 for seat in seats if seat.hidden and seat.user != but_for}


async def hidden_from(request: Request, among: Iterable[Character], *, gm: bool) -> set[int]:
    """Returns the ids of the characters whose numbers the caller may not see now."""
    return set() if gm else await hidden_ids(request, among, but_for=request.user)


async def campaign_sheets(request: Request) -> tuple[list[Character], bool]:
    """Returns all the characters of the channel's campaign, and whether the caller is one of its GMs."""
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        return await characters.in_campaign(conn, campaign.id), is_gm(request, campaign)
