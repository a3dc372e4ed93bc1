"""Gives imported characters to the members that the file's `player` column names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot import limits, names
from bot.core.current_campaign import find_campaign
from bot.core.permissions import is_gm
from bot.core.request import Request
from bot.core.transactions import CampaignEdit
from bot.features.characters.saving import bold_names
from bot.files.sheets.player_cells import RETYPE_THE_ID, PlayerCell
from bot.files.sheets.problems import Problems, quoted
from bot.render.audit import audit_lines
from bot.render.text import bold, mention
from bot.store import characters
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Illegal, Invalid, Refusal

Cells = Sequence[PlayerCell | None]
"""The `player` cell of each character in a file, in the file's order."""

_FOR_NPCS = "An NPC sheet belongs to no player, so the file's player column was ignored."
_FOR_A_PLAYER = "Only a GM's import hands characters to others, so the file's player column was ignored."
_WITHOUT_THE_COLUMN = "put # before the player heading to import without it"


@dataclass(frozen=True)
class Players:
    """The members that a file's `player` column names."""

    cells: Cells
    members: dict[int | str, int] = field(default_factory=dict)
    """The member's id for each cell that names exactly one, by `_key`."""
    unmatched: dict[int | str, str] = field(default_factory=dict)
    """Why a name fits no single member, by `_key`."""
    ignored: str = ""
    """The note that says why the whole column was ignored, if it was."""

    def as_allowed(self, *, gm: bool) -> "Players":
        """Drops the members if the caller stopped being a GM while they were looked up."""
        return self if gm or not (self.members or self.unmatched) else Players(self.cells, ignored=_FOR_A_PLAYER)

    @property
    def owners(self) -> list[int | None]:
        """The member that each character goes to, or None where the file names none."""
        return [self.members.get(_key(cell)) if cell else None for cell in self.cells]

    def notes(self, imported: Sequence[Character]) -> list[str]:
        """Says in plain text which characters were not handed out, and how to do it."""
        if not self.unmatched:
            return [self.ignored] if self.ignored else []
        left: dict[int | str, list[tuple[PlayerCell, Character]]] = {key: [] for key in self.unmatched}
        for cell, character in zip(self.cells, imported, strict=True):
            if cell and _key(cell) in left:
                left[_key(cell)].append((cell, character))
        advice = (
            "These were not handed out, so a new one is yours and an existing one keeps its owner. "
            "Use /character give, or put the member's id or exact username in the cell and import again."
        )
        lines = (
            f"{names.short_list([c.name for _, c in rows], 5)}, at {rows[0][0].where}: {self.unmatched[key]}."
            for key, rows in left.items()
        )
        return [advice, *lines]


def _key(cell: PlayerCell) -> int | str:
    return cell.who if isinstance(cell.who, int) else names.key(cell.who or cell.text)


async def look_up(request: Request, cells: Cells, *, npc: bool) -> Players:
    """Asks Discord about each distinct player. Call it before locking the server.

    A wrong id is refused. A wrong name is only noted, since many rosters list their players' real names.
    """
    filled = [cell for cell in cells if cell]
    if not filled:
        return Players(cells)
    if npc:
        return Players(cells, ignored=_FOR_NPCS)
    campaign = await find_campaign(request)
    if not (campaign and is_gm(request, campaign)):
        return Players(cells, ignored=_FOR_A_PLAYER)
    problems, distinct = Problems(), dict[int | str, PlayerCell]()
    for cell in filled:
        distinct.setdefault(_key(cell), cell)
        if cell.who is None:
            problems.add(cell.where, cell.damage)
    problems.refuse_if_any()
    if len(distinct) > (most := limits.MAX_PLAYERS_IN_A_FILE):
        cause = f"That file names {len(distinct)} players, and one import hands characters to at most {most}."
        if any(isinstance(key, int) for key in distinct):
            raise Invalid(f"{cause} Split it, or {_WITHOUT_THE_COLUMN}.")
        advice = "Split the file and import it again, or use /character give."
        return Players(cells, ignored=f"{cause} So none was handed out. {advice}")
    players = Players(cells)
    request.progress("Looking up the players…")
    for key, cell in distinct.items():
        found = await _find(request, cell)
        if isinstance(found, int):
            players.members[key] = found
        elif isinstance(key, int):
            problems.add(cell.where, found)
        else:
            players.unmatched[key] = found
    problems.refuse_if_any()
    return players


async def _find(request: Request, cell: PlayerCell) -> int | str:
    """Returns the id of the one person that the cell names, or else says why there is none."""
    assert cell.who is not None
    found = await request.find_members(cell.who)
    if found is None:
        raise Refusal(
            "Discord did not say who the file's players are, so nothing was imported. "
            f"Try again in a moment, or {_WITHOUT_THE_COLUMN}."
        )
    people = [member for member, is_bot in found.items() if not is_bot]
    if len(people) == 1:
        return people[0]
    if isinstance(cell.who, str):
        if people:
            return f"{quoted(cell.who)} could be several members"
        return f"{quoted(cell.who)} is a bot" if found else f"no member was found with the name {quoted(cell.who)}"
    way_out = "Write a member's username or id, or empty the cell."
    if found:
        return f"{quoted(cell.text)} is a bot, which cannot play a character. {way_out}"
    # A spreadsheet keeps 15 digits of a number.
    if "<@" not in cell.text and not str(cell.who)[15:].strip("0"):
        return f"nobody on this server has the id {cell.who}, which a spreadsheet may have rounded. {RETYPE_THE_ID}"
    return f"nobody on this server has the id {cell.who}. {way_out}"


def with_owners(
    request: Request, campaign: Campaign, everyone: list[Character], imported: Sequence[Character], players: Players
) -> list[Character]:
    """Returns the characters with their new owners. Refuses one that is in a fight, or too many for one player."""
    problems, owned = Problems(), []
    for character, owner, cell in zip(imported, players.owners, players.cells, strict=True):
        moves = owner not in (None, character.owner)
        if cell and moves and character.encounter:
            why = f"{character.name} is in a fight, and cannot change owner until it leaves."
            problems.add(cell.where, f"{why} Empty the cell for now. To hand over a fighter, use /gm set controller.")
        owned.append(replace(character, owner=owner, active=False) if moves else character)
    problems.refuse_if_any()
    before = Counter(c.owner for c in everyone)
    ids = {c.id for c in owned}
    after = Counter(c.owner for c in (*owned, *(c for c in everyone if c.id not in ids)))
    for owner, cell in zip(players.owners, players.cells, strict=True):
        is_limited = owner not in (None, request.user, *campaign.gms)
        if cell and is_limited and after[owner] > max(before[owner], limits.MAX_CHARACTERS_OF_A_PLAYER):
            raise Illegal(
                f"The player at {cell.where} would have {after[owner]} characters, and a player has at most "
                f"{limits.MAX_CHARACTERS_OF_A_PLAYER} in a campaign. Empty some of those cells, or delete some first."
            )
    return owned


async def hand_over(edit: CampaignEdit, stored: Sequence[Character], olds: Sequence[Character | None]) -> list[str]:
    """Stores and audits each change of owner, and makes the first that another member gets their active character.

    `olds` has each character as it was before the import, or None. Returns lines that say who got what.
    """
    importer, received = edit.request.user, dict[int, list[Character]]()
    for character, old in zip(stored, olds, strict=True):
        if character.owner and character.owner != (old.owner if old else importer):
            if old:
                await characters.update(edit.conn, character.id, owner=character.owner, active=False)
            edit.audit(audit_lines.given(character.name, character.owner), audit_lines.about(character))
            received.setdefault(character.owner, []).append(character)
    lines = []
    for owner, theirs in received.items():
        told = f"{mention(owner)} gets {bold_names(theirs, 8)}"
        if owner != importer:
            await characters.activate(edit.conn, edit.campaign.id, owner, theirs[0].id)
            told += f", with {bold(theirs[0].name)} active" if theirs[1:] else ", now their active character"
        lines.append(f"{told}.")
    return lines
