"""/gm undo and /gm redo, and what they must ask of the characters that they bring back."""

from collections.abc import Mapping
from typing import Literal

from bot.fight import carried_damage, undo
from bot.fight.state import Snapshot
from bot.render.replies import gm as words
from bot.render.replies import lurkers
from bot.store import characters, fight_log
from bot.store.characters import Character
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.step import FightStep, take_step
from bot.usecases.encounter import sheet_sync


async def rewind(request: Request, what: Literal["undo", "redo"]) -> Reply:
    """Takes back the latest change, or puts back what was last taken."""
    async with take_step(request, gm=True) as step:
        point = undo.latest_point(step.fight, what)
        async with request.app.db.read() as conn:
            snapshot = await fight_log.snapshot_at(conn, step.record.id, point.snapshot)
            log = await fight_log.entries(conn, step.record.id, point.since)
            stored = await characters.in_campaign(conn, step.record.campaign.id)
        if point.secret:
            undo.rewind_lurkers(step.draft, what, snapshot)
            step.also_audit.append(lurkers.audit(snapshot.lurkers))
        else:
            if snapshot.encounter.phase == "setup":
                snapshot = snapshot.but(encounter=sheet_sync.up_to_date(step, snapshot.encounter, stored))
            unavailable = _recall_characters(step, snapshot, {character.id: character for character in stored})
            events = await step.work_out(undo.rewind, step.draft, what, snapshot, log, unavailable)
            step.also_audit += words.rolls_audit(step.view, events)
    if point.secret:
        return Reply(lurkers.waiting(step.view, lurkers.rewound(what, unseen=step.draft.is_secret)))
    return Reply()


def _recall_characters(step: FightStep, snapshot: Snapshot, stored: Mapping[int, Character]) -> list[int]:
    """Prepares the seats of the characters that the snapshot brings back. Returns the fighters that cannot come."""
    unavailable = []
    for id, fighter in snapshot.encounter.fighters.items():
        seat = step.fight.seats[id]
        if id in step.encounter.fighters or not (seat.character or seat.forgotten):
            continue
        character = stored.get(seat.character or 0)
        if seat.forgotten or (character and character.encounter not in (None, step.record.id)):
            unavailable.append(id)
        elif character is None:
            step.draft.update_seat(id, character=None, owner=seat.owner or seat.user, left_with=None)
            step.draft.note("sheet-gone", id)
        else:
            carried_damage.note_return(step.draft, id, character.damage, fighter.damage)
            if seat.owner and seat.owner != character.owner:
                step.draft.update_seat(id, owner=character.owner, user=character.owner)
    return unavailable
