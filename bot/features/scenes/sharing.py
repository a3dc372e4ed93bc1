"""/scene export, import and copy."""

from collections.abc import Sequence
from dataclasses import replace

from bot import limits, names, refusals
from bot.controls.scenes import CopySceneButton
from bot.core import images, roster
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.questions import confirm_replacing, may_ask
from bot.core.request import Reply, Request
from bot.core.scene_lookup import SceneRef, find_own_scene, find_scene
from bot.core.transactions import edit_locked, lock_campaign
from bot.features.scenes.editing import id_by_name
from bot.features.scenes.showing import scene_reply
from bot.fight.npc import Npc
from bot.fight.scenes import Scene
from bot.files import ready_sheets, scene_file, scene_format
from bot.files.pictures import Picture
from bot.files.scene_file import SharedScene
from bot.render import replace_question, scene_card
from bot.render.audit import audit_lines
from bot.render.message import Message, Upload
from bot.render.text import bold, escape, file_name, listing
from bot.store import characters, pictures, scenes
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Invalid, Sheet
from rules.model.sheet import MAX_NAME


async def export(request: Request, name: str) -> Reply:
    """Sends a GM the scene as a file."""
    campaign = await campaign_of(request)
    scene = await find_scene(request, campaign, name)
    async with request.reading_slot():
        async with request.app.db.read() as conn:
            stored = await pictures.load(conn, campaign.id, scene.setup.pictures)
        data = await request.app.background.threads.run(request.server, scene_format.write, scene, stored)
    told = f"{bold(scene.name)}, with its notes, sheets and pictures. /scene import reads it on any server."
    return Reply(Message(told, files=(Upload(file_name(scene.name, ".scene.json"), data),)))


@may_ask("import-scene", "file name")
async def import_file(request: Request, file: bytes, name: str | None) -> Reply:
    """Imports a scene with its sheets and pictures, all or nothing. Asks before replacing a scene of the same name."""
    async with lock_campaign(request, gm=True):
        title = None if name is None else names.clean_name(name)
    shared: SharedScene = await images.read_in_a_worker(request, scene_file.worker_job, file)
    async with lock_campaign(request, gm=True) as campaign:
        scene, notes = shared.scene, "".join(f"\n{escape(note)}" for note in shared.notes)
        if id := await id_by_name(request, campaign, title or scene.name):
            old = await find_own_scene(request, campaign, id)
            scene = await request.app.background.threads.run(request.server, shared.over, old)
            confirm_replacing(request, replace_question.scene_question(old, scene), old)
        await images.require_room(request, campaign, shared.pictures)
        scene = scene.but(name=title or scene.name, id=id or 0)
        scene, new = await _store_scene(request, campaign, scene, shared.pictures, "Imported")
    return await scene_reply(request, campaign, scene, _summary("Imported", new) + notes)


@handles(CopySceneButton)
@may_ask("copy-scene", "name new_name party")
async def copy(request: Request, ref: SceneRef, new_name: str | None = None, party: int | None = None) -> Reply:
    """Copies a scene of the campaign, or of the ready-made adventure. The latter is scaled for `party` players."""
    async with lock_campaign(request, gm=True) as campaign:
        limits.PARTY_SIZE.check(party)
        scene = await find_scene(request, campaign, ref, party)
        if party and not scene.is_ready_made:
            raise Invalid("Only a scene of the ready-made adventure is fitted to a party. Leave party out.")
        async with request.app.db.read() as conn:
            taken = [name for name, _ in await scenes.listed(conn, campaign.id)]
        # Without the suffix, a copy of a ready-made scene would hide the original from the campaign's GMs.
        default = f"{scene.name[: MAX_NAME - 7].strip()} (copy)"
        title = names.unused(default, taken) if new_name is None else names.clean_name(new_name)
        if await id_by_name(request, campaign, title):
            raise refusals.scene_name_taken(title)
        scene, new = await _store_scene(request, campaign, scene.but(name=title, id=0), [], "Copied")
    return await scene_reply(request, campaign, scene, _summary("Copied", new))


async def _store_scene(
    request: Request, campaign: Campaign, scene: Scene, uploads: Sequence[Picture], verb: str
) -> tuple[Scene, list[Character]]:
    """Stores the scene, replacing the stored one if it has an id. Returns it, and the NPC sheets created for it."""
    async with request.app.db.read() as conn:
        everyone = await characters.in_campaign(conn, campaign.id)
    sources = _sheets_for_npcs(scene, [character for character in everyone if character.npc])
    new = [character for character in dict.fromkeys(sources.values()) if not character.id]
    roster.require_room(everyone, len(new))
    async with edit_locked(request, campaign) as edit:
        for picture in uploads:
            await pictures.add(edit.conn, campaign.id, picture, request.user)
        ids = dict(zip(new, await characters.create_many(edit.conn, campaign.id, new), strict=True))

        def linked(npc: Npc) -> Npc:
            if (source := sources.get((npc.sheet, npc.seat.portrait))) is None:
                return npc
            return npc.but(sheet=source.sheet, seat=npc.seat.but(template=source.id or ids[source], ready_made=None))

        scene = scene.but(setup=scene.setup.with_each(linked))
        if scene.id:
            await scenes.save_texts(edit.conn, await scenes.save(edit.conn, scene))
        else:
            scene = await scenes.create(edit.conn, campaign.id, scene)
        for line in (*(audit_lines.made(each.sheet) for each in new), scene_card.audit(verb, scene)):
            edit.audit(line)
    return scene, new


def _sheets_for_npcs(scene: Scene, own: list[Character]) -> dict[tuple[Sheet, str | None], Character]:
    """Maps each NPC's (sheet, portrait) to the campaign's NPC sheet to use. One with id 0 must be created.

    Existing sheets are never changed. A new one never takes a ready-made sheet's name, as it would override that sheet.
    """
    sources: dict[tuple[Sheet, str | None], Character] = {}
    known, ready = list(own), [each.sheet.name for each in ready_sheets.everyone()]
    for npc in scene.setup.everyone:
        sheet, portrait = npc.sheet, npc.seat.portrait
        if npc.seat.template or (npc.seat.ready_made and not portrait and all(c.name != sheet.name for c in own)):
            continue
        source = next((c for c in known if _has_same_sheet(c, sheet, portrait)), None)
        if source is None:
            taken = [*ready, *(c.name for c in known)]
            is_free = names.unused(sheet.name, taken) == sheet.name
            name = sheet.name if is_free else names.unused(f"{sheet.name} of {scene.name}"[:MAX_NAME].strip(), taken)
            known.append(source := Character(replace(sheet, name=name), npc=True, portrait=portrait))
        sources[sheet, portrait] = source
    return sources


def _has_same_sheet(character: Character, sheet: Sheet, portrait: str | None) -> bool:
    """Whether the character has this sheet and portrait, even if an import renamed "Wolf" to "Wolf of Ambush"."""
    is_alike = character.name.startswith(sheet.name) and replace(character.sheet, name=sheet.name) == sheet
    return is_alike and portrait in (None, character.portrait)


def _summary(verb: str, new: Sequence[Character]) -> str:
    return f"{verb}." + (f" New NPC sheets: {listing([bold(each.name) for each in new])}." if new else "")
