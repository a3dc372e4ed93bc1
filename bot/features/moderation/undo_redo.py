"""/gm undo and /gm redo, including their effects on stored characters."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from bot.core.budgeting import apply_budget
from bot.core.context import FightContext
from bot.core.request import Reply, Request
from bot.core.scene_editing import with_moved_lurkers
from bot.core.seating import source_of
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.features.encounters import sheet_sync
from bot.fight.draft import Audience
from bot.fight.entries import Log, Note, NoteKind
from bot.fight.history import carried_damage, undo
from bot.fight.history.differences import differences
from bot.fight.state import Grant, Snapshot
from bot.fight.visible import visible
from bot.render import event_list, lurker_list
from bot.render.audit.audit_lines import about
from bot.render.log.differences import difference_lines
from bot.render.log.narration import narrate
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.text import bold, listing, pages
from bot.store import audit, characters, fight_log
from bot.store.characters import Character
from rules import Illegal
from rules.events import Rolled
from rules.model.sheet import check_sheet
from rules.points.building import rebased

WHAT_IS_DIFFERENT = "What is different now, secrets included:"
_NOT_UNDONE: dict[NoteKind, str] = {
    **dict.fromkeys(("hidden", "revealed"), "hiding"),
    **dict.fromkeys(("autoplay", "by-hand"), "autoplay"),
    **dict.fromkeys(("benched", "unbenched"), "benching"),
    **dict.fromkeys(("paused", "resumed"), "pausing"),
    "controller": "who plays a fighter",
    "settings": "the pace",
}
"""The kinds of change that undo leaves alone, and what each is called in the GM's reply."""


async def rewind(request: Request, what: Literal["undo", "redo"]) -> Reply:
    """Undoes the latest change, or redoes the change that was last undone."""

    def audience(context: FightContext) -> Audience:
        return "gm" if undo.latest_point(context.fight, what).secret else "everyone"

    if not request.encounter_id and await request.app.batches.live_in(request.channel) is None:
        raise Illegal(
            f"There is no encounter in this channel to {what} anything in. Between fights, /gm heal takes back a wound "
            "and /gm damage a healing, and both take Party or several names. For a scene, give the scene option."
        )
    # The server's lock is needed because undoing a granted manoeuvre also changes the stored sheet.
    async with request.app.server_lock(request.server), take_step(request, gm=True, audience=audience) as step:
        point = undo.latest_point(step.fight, what)
        async with request.app.db.read() as conn:
            snapshot = await fight_log.snapshot_at(conn, step.fight_id, point.snapshot)
            log = await fight_log.entries(conn, step.fight_id, point.since)
            stored = await characters.in_campaign(conn, step.campaign.id)
        if point.secret:
            undo.rewind_secrets(step.draft, what, snapshot)
            step.also_audit += _changed_events(step) or [lurker_list.audit(snapshot.lurkers)]
        else:
            if snapshot.encounter.phase == "setup":
                snapshot = snapshot.but(encounter=sheet_sync.up_to_date(step, snapshot.encounter, stored))
            unavailable = _recall_characters(step, snapshot, {character.id: character for character in stored})
            events = await step.compute(undo.rewind, step.draft, what, snapshot, log, unavailable)
            on_the_sheet = _take_back_grant(step, point.grant, stored) if point.grant else []
            rolls = (event for event in events if isinstance(event, Rolled))
            step.also_audit += [f"> {line}" for line in narrate(step.view, rolls)]
            told = _changes_for_the_gm(step, what, log, on_the_sheet)
    if point.secret:
        told = await _secrets_for_the_gm(step, what)
    return Reply(next(iter(told), None), more=tuple(told[1:]))


async def _secrets_for_the_gm(step: FightStep, what: Literal["undo", "redo"]) -> list[Message]:
    """Lists the lurkers, the events or both, after a secret change to them was undone or redone."""
    before, told = step.draft.before, []
    has_other_events = before.encounter.triggers != step.encounter.triggers
    if not has_other_events or len(before.lurkers) != len(step.fight.lurkers):
        lurking = lurker_list.waiting(step.view, lurker_list.rewound(what, unseen=step.draft.is_secret))
        told.append(await with_moved_lurkers(step, lurking))
    if has_other_events:
        lead = f"The last change to the events is {'taken' if what == 'undo' else 'put'} back."
        told += event_list.prepared(step.view, "" if told else lead)
    return told


def _changes_for_the_gm(step: FightStep, what: Literal["undo", "redo"], log: Log, more: list[str]) -> list[Message]:
    """Returns private messages that tell the GM what an undo or redo changed.

    They are sent only if a change is secret, `more` has lines, or undo skipped a later change, such as a pause.
    """
    old, new, view = undo.snapshot_of(step.draft.before), undo.snapshot_of(step.fight), step.view
    found = differences(old, new, secret_effects=True)
    if not step.fight.hides_lurkers_from(step.request.user):
        more = [*more, *lurker_list.npc_changes(old.lurkers, new.lurkers, "No longer lurking", "Lurking again")]
        more += _changed_events(step)
    not_undone = _changes_not_undone(log) if what == "undo" else []
    is_partly_secret = found != differences(old, new) or any(x.fighter in step.public_view.secret for x in found)
    if not (not_undone or is_partly_secret or more):
        return []
    exceptions = narrate(view, (entry for entry in step.draft.entries if isinstance(entry, Note)))
    lead = WHAT_IS_DIFFERENT
    if not_undone:
        lead = f"Undo does not change {listing(not_undone)}, so it took back the change before that.\n{lead}"
    changes = [f"> {line}" for line in (*difference_lines(view, found), *exceptions, *more)] or ["> Nothing."]
    way_back = ["If you did not mean that, /gm redo puts it back."] * (what == "undo")
    return [Message(page) for page in pages([lead, *changes, *way_back], CONTENT_LIMIT)]


def _changed_events(step: FightStep) -> list[str]:
    """Describes the prepared events that an undo or a redo has removed, brought back, or made to wait again."""
    return event_list.changes(*(visible(step.fight_id, x, gm=True) for x in (step.draft.before, step.fight)))


def _changes_not_undone(log: Log) -> list[str]:
    """Names what happened after the undone step and stays, since undo never reverses it: "pausing", for example."""
    later = [entries for _, entries in log[1:]]
    notes = (entry.what for entries in later for entry in entries if isinstance(entry, Note))
    kinds = list(dict.fromkeys(_NOT_UNDONE[what] for what in notes if what in _NOT_UNDONE))
    # A step with no log entries is a change of reactions, or a lobby picking up an edited sheet.
    return kinds or ["reactions or edits to sheets"] * bool(later and not later[-1])


def _take_back_grant(step: FightStep, grant: Grant, stored: list[Character]) -> list[str]:
    """Undoes or redoes a granted manoeuvre on the stored sheet too, keeping any other edits made since."""
    character = source_of(step.fight.seats[grant.fighter], stored)
    if character is None or not character.id:
        return []
    wanted, granted = (replace(character.sheet, manoeuvres=each) for each in (grant.old, grant.new))
    sheet = replace(character.sheet, manoeuvres=rebased(wanted, granted, character.sheet).manoeuvres)
    changed = apply_budget(step.campaign, character, check_sheet(sheet), by_gm=True, purpose="gift")
    step.also_write.append(lambda conn: characters.replace_sheets(conn, [changed]))
    told = _sheet_changed_text(character, changed)
    line = audit.Line(step.draft.now, step.request.user, told, about(character, sheet=True))
    step.also_write.append(lambda conn: audit.record(conn, step.campaign.id, [line]))
    return [told]


def _recall_characters(step: FightStep, snapshot: Snapshot, stored: Mapping[int, Character]) -> list[int]:
    """Updates the seats of characters that undo or redo brings back. Returns ids of fighters that cannot return."""
    unavailable = []
    for id, fighter in snapshot.encounter.fighters.items():
        seat = step.fight.seats[id]
        if id in step.encounter.fighters or not (seat.character or seat.forgotten):
            continue
        character = stored.get(seat.character or 0)
        if seat.forgotten or (character and character.encounter not in (None, step.fight_id)):
            unavailable.append(id)
        elif character is None:
            step.draft.update_seat(id, character=None, owner=seat.owner or seat.user, left_with=None)
            step.draft.note("sheet-gone", id)
        else:
            carried_damage.note_return(step.draft, id, character.damage, fighter.damage)
            if seat.owner and seat.owner != character.owner:
                step.draft.update_seat(id, owner=character.owner, user=character.owner)
    return unavailable


def _sheet_changed_text(old: Character, new: Character) -> str:
    had, has = ([x.name for x in character.sheet.manoeuvres] for character in (old, new))
    lost, gained = [bold(x) for x in had if x not in has], [bold(x) for x in has if x not in had]
    change = f"no longer has {listing(lost)}" if lost else f"has {listing(gained) or 'its manoeuvres as they were'}"
    return f"The sheet of {bold(new.name)} {change}."
