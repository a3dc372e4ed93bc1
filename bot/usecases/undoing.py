"""/gm undo and /gm redo, and what they must ask of the characters that they bring back."""

from collections.abc import Mapping
from typing import Literal

from bot.call import Call, Reply
from bot.fight import carried_damage, undo
from bot.fight.state import Snapshot
from bot.render.narration import narrate
from bot.store import characters, fights
from bot.store.characters import Character
from bot.usecases import sheet_sync
from bot.usecases.stepping import Step, step
from rules.events import Rolled


async def rewind(call: Call, what: Literal["undo", "redo"]) -> Reply:
    async with step(call, gm=True) as s:
        point = undo.latest_point(s.fight, what)
        async with call.app.db.read() as conn:
            snapshot = await fights.snapshot_at(conn, s.record.id, point.snapshot)
            log = await fights.log(conn, s.record.id, point.since)
            stored = await characters.in_campaign(conn, s.record.campaign.id)
        if snapshot.encounter.phase == "setup":
            snapshot = snapshot.but(encounter=sheet_sync.up_to_date(s, snapshot.encounter, stored))
        unavailable = _recall_characters(s, snapshot, {character.id: character for character in stored})
        events = undo.rewind(s.d, what, snapshot, log, unavailable)
        s.also_audit += (f"> {line}" for line in narrate(s.view, (x for x in events if isinstance(x, Rolled))))
    return Reply()


def _recall_characters(s: Step, snapshot: Snapshot, stored: Mapping[int, Character]) -> list[int]:
    """Prepares the seats of the characters that the snapshot brings back. Returns the fighters that cannot come."""
    unavailable = []
    for id, fighter in snapshot.encounter.fighters.items():
        seat = s.fight.seats[id]
        if id in s.e.fighters or not (seat.character or seat.forgotten):
            continue
        character = stored.get(seat.character or 0)
        if seat.forgotten or (character and character.encounter not in (None, s.record.id)):
            unavailable.append(id)
        elif character is None:
            s.d.reseat(id, character=None, owner=seat.owner or seat.user, left_with=None)
            s.d.note("sheet-gone", id)
        else:
            carried_damage.note_return(s.d, id, character.damage, fighter.damage)
            if seat.owner and seat.owner != character.owner:
                s.d.reseat(id, owner=character.owner, user=character.owner)
    return unavailable
