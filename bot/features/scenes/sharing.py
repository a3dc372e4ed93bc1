"""Scenes that come from elsewhere or go there: exporting, importing and copying."""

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
from bot.features.scenes.editing import namesake
from bot.features.scenes.showing import whole
from bot.fight.npc import Npc
from bot.fight.scenes import Scene
from bot.files import ready_sheets, scene_file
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
    """Gives a GM the scene as a file."""
    campaign = await campaign_of(request)
    scene = await find_scene(request, campaign, name)
    async with request.turn_to_read():
        async with request.app.db.read() as conn:
            stored = await pictures.load(conn, campaign.id, scene.setup.pictures)
        data = await request.app.background.threads.run(request.server, scene_file.write, scene, stored)
    return Reply(_exported_message(scene, data))


@may_ask("import-scene", "file name")
async def import_file(request: Request, file: bytes, name: str | None) -> Reply:
    """Stores the scene in a file, with its sheets and pictures, or none of it. It asks before replacing one."""
    async with lock_campaign(request, gm=True):
        title = None if name is None else names.clean_name(name)
    shared: SharedScene = await images.read_in_a_worker(request, scene_file.work_on, file)
    async with lock_campaign(request, gm=True) as campaign:
        scene, notes = shared.scene, "".join(f"\n{escape(note)}" for note in shared.notes)
        if id := await namesake(request, campaign, title or scene.name):
            old = await find_own_scene(request, campaign, id)
            scene = await request.app.background.threads.run(request.server, shared.over, old)
            confirm_replacing(request, replace_question.scene_question(old, scene), old)
        await images.require_room(request, campaign, shared.pictures)
        scene = scene.but(name=title or scene.name, id=id or 0)
        scene, new = await _adopt(request, campaign, scene, shared.pictures, "Imported")
    return await whole(request, campaign, scene, _with_new_sheets_text("Imported", new) + notes)


@handles(CopySceneButton)
@may_ask("copy-scene", "name new_name party")
async def copy(request: Request, ref: SceneRef, new_name: str | None = None, party: int | None = None) -> Reply:
    """Copies one of the campaign's scenes or of the adventure's, which is fitted to a party of that size."""
    async with lock_campaign(request, gm=True) as campaign:
        limits.PARTY_SIZE.check(party)
        scene = await find_scene(request, campaign, ref, party)
        if party and not scene.is_ready_made:
            raise Invalid("Only a scene of the ready-made adventure is fitted to a party. Leave party out.")
        async with request.app.db.read() as conn:
            taken = [name for name, _ in await scenes.listed(conn, campaign.id)]
        title = names.unused(_name_of_a_copy_text(scene), taken) if new_name is None else names.clean_name(new_name)
        if await namesake(request, campaign, title):
            raise refusals.scene_name_taken(title)
        scene, new = await _adopt(request, campaign, scene.but(name=title, id=0), [], "Copied")
    return await whole(request, campaign, scene, _with_new_sheets_text("Copied", new))


async def _adopt(
    request: Request, campaign: Campaign, scene: Scene, sent: Sequence[Picture], how: str
) -> tuple[Scene, list[Character]]:
    """Stores the scene, over the one with its id if it has one. Returns it, and the NPC sheets made for it."""
    async with request.app.db.read() as conn:
        everyone = await characters.in_campaign(conn, campaign.id)
    sources = _sources(scene, [character for character in everyone if character.npc])
    new = [character for character in dict.fromkeys(sources.values()) if not character.id]
    roster.require_room(everyone, len(new))
    async with edit_locked(request, campaign) as edit:
        for picture in sent:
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
        for line in (*(audit_lines.made(each.sheet) for each in new), scene_card.audit(how, scene)):
            edit.audit(line)
    return scene, new


def _sources(scene: Scene, own: list[Character]) -> dict[tuple[Sheet, str | None], Character]:
    """By sheet and portrait, the NPC sheet that the scene's NPCs are to follow. One with an id of 0 is yet to be made.

    No sheet of the campaign's is changed. No new one takes a ready-made one's name, since it would stand in for that.
    """
    sources: dict[tuple[Sheet, str | None], Character] = {}
    known, ready = list(own), [each.sheet.name for each in ready_sheets.everyone()]
    for npc in scene.setup.everyone:
        sheet, portrait = npc.sheet, npc.seat.portrait
        if npc.seat.template or (npc.seat.ready_made and not portrait and all(c.name != sheet.name for c in own)):
            continue
        source = next((c for c in known if _is_the_same(c, sheet, portrait)), None)
        if source is None:
            taken = [*ready, *(c.name for c in known)]
            is_free = names.unused(sheet.name, taken) == sheet.name
            name = sheet.name if is_free else names.unused(f"{sheet.name} of {scene.name}"[:MAX_NAME].strip(), taken)
            known.append(source := Character(replace(sheet, name=name), npc=True, portrait=portrait))
        sources[sheet, portrait] = source
    return sources


def _is_the_same(character: Character, sheet: Sheet, portrait: str | None) -> bool:
    """Whether it is that sheet, perhaps under the longer name that an earlier import gave it."""
    is_alike = character.name.startswith(sheet.name) and replace(character.sheet, name=sheet.name) == sheet
    return is_alike and portrait in (None, character.portrait)


def _exported_message(scene: Scene, data: bytes) -> Message:
    """Hands over the scene's file."""
    told = f"{bold(scene.name)}, with its notes, sheets and pictures. /scene import reads it on any server."
    return Message(told, files=(Upload(file_name(scene.name, ".scene.json"), data),))


def _with_new_sheets_text(done: str, new: Sequence[Character]) -> str:
    """Says what was done, and which NPC sheets came along."""
    return f"{done}." + (f" New NPC sheets: {listing([bold(each.name) for each in new])}." if new else "")


def _name_of_a_copy_text(scene: Scene) -> str:
    """Its own name would hide a ready-made scene from the campaign's GMs."""
    return f"{scene.name[: MAX_NAME - 7].strip()} (copy)"
