"""/scene new, edit, save and delete, and /gm undo for a scene."""

from bot import limits, names, refusals
from bot.controls.base import FormControl
from bot.controls.scenes import EditSceneButton, UndoSceneButton
from bot.core import images
from bot.core.context import load_fight
from bot.core.handlers import handles
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately
from bot.core.scene_editing import picture_of
from bot.core.scene_lookup import SceneRef, find_own_scene
from bot.core.transactions import edit_locked, lock_campaign
from bot.errors import Stale
from bot.features.scenes.showing import scene_reply
from bot.fight.scenes import Scene, Setup, clean_text, setup_of, without_unworkable
from bot.files import scene_format
from bot.render import scene_card
from bot.render.lurker_list import npc_changes
from bot.render.message import CONTENT_LIMIT, Form, FormField
from bot.render.text import bold, pages
from bot.store import scenes
from bot.store.campaigns import Campaign
from rules import Illegal
from rules.model.sheet import MAX_NAME


class EditSceneForm(FormControl, verb="scene-edited"):
    """The form that edits a scene's name, intro and notes."""

    scene: int


async def id_by_name(request: Request, campaign: Campaign, name: str, *, needs_room: bool = True) -> int | None:
    """Returns the id of the scene with this name, or None.

    With `needs_room`, refuses if there is no such scene and the campaign has no room for another.
    """
    async with request.app.db.read() as conn:
        listed = await scenes.listed(conn, campaign.id)
    found = next((id for other, id in listed if names.key(other) == names.key(name)), None)
    if found is None and needs_room and len(listed) >= limits.MAX_SCENES:
        raise Illegal(
            f"A campaign holds at most {limits.MAX_SCENES} scenes. Keep one with /scene export, and /scene delete it."
        )
    return found


@may_ask("new-scene", "name intro notes")
async def new(request: Request, name: str, intro: str | None, notes: str | None) -> Reply:
    """Creates an empty scene."""
    scene = Scene(names.clean_name(name), clean_text(intro or ""), clean_text(notes or ""))
    async with lock_campaign(request, gm=True) as campaign:
        if await id_by_name(request, campaign, scene.name):
            raise refusals.scene_name_taken(scene.name)
        async with edit_locked(request, campaign) as edit:
            scene = await scenes.create(edit.conn, campaign.id, scene)
            edit.audit(scene_card.audit("Made", scene))
    return await scene_reply(request, campaign, scene)


@handles(EditSceneButton)
async def edit(
    request: Request, ref: SceneRef, intro: str | None = None, notes: str | None = None, new_name: str | None = None
) -> Reply:
    """Changes whichever of the scene's intro, notes and name are given. If none is given, opens a form."""
    async with lock_campaign(request, even_if_benched=True) as campaign:
        scene = await find_own_scene(request, campaign, ref)
        if intro is None and notes is None and new_name is None:
            return Reply(form=_edit_form(scene))
        scene = scene.but(
            name=scene.name if new_name is None else names.clean_name(new_name),
            intro=scene.intro if intro is None else clean_text(intro),
            notes=scene.notes if notes is None else clean_text(notes),
        )
        if await id_by_name(request, campaign, scene.name, needs_room=False) not in (None, scene.id):
            raise refusals.scene_name_taken(scene.name)
        async with edit_locked(request, campaign) as change:
            await scenes.save_texts(change.conn, scene)
            change.audit(scene_card.audit("Rewrote the text of", scene))
    return await scene_reply(request, campaign, scene, scene_card.SAVED)


@handles(EditSceneForm)
async def submit_form(request: Request, form: EditSceneForm) -> Reply:
    """Saves the name, intro and notes from the form."""
    filled = form.filled
    return await edit(request, form.scene, filled.get("intro", ""), filled.get("notes", ""), filled.get("name"))


@may_ask("save-scene", "name")
async def save(request: Request, name: str) -> Reply:
    """Saves the NPCs and map of this channel's encounter as a scene. Asks before overwriting one of that name."""
    title = names.clean_name(name)
    async with lock_campaign(request, gm=True) as campaign:
        fight = (await load_fight(request)).fight
        setup = setup_of(fight, as_they_stand=True)
        setup = await request.app.background.threads.run(request.server, without_unworkable, setup)
        if not (setup.everyone or setup.grid):
            raise Illegal("This encounter has no NPC and no map. Add some first, or begin with /scene new.")
        scene = Scene(title, setup=setup)
        if id := await id_by_name(request, campaign, title):
            old = await find_own_scene(request, campaign, id)
            parts = "NPCs, map, goals and events" if old.setup.goals or old.setup.triggers else "NPCs and map"
            scene = old.but(setup=setup)
            request.confirm(
                f"Replace the {parts} of {bold(scene.name)} with this encounter's? Its intro and notes stay.",
                f"save over scene {id}",
            )
        async with edit_locked(request, campaign) as change:
            scene = (
                await scenes.save(change.conn, scene) if id else await scenes.create(change.conn, campaign.id, scene)
            )
            change.audit(scene_card.audit("Saved this encounter as", scene))
    is_whole = (len(setup.goals), len(setup.triggers)) == (len(fight.encounter.goals), len(fight.encounter.triggers))
    left_out = "" if is_whole else " It leaves out goals and events that name a player or would not work again."
    return await scene_reply(request, campaign, scene, scene_card.SAVED + left_out)


@handles(UndoSceneButton)
async def undo(request: Request, ref: SceneRef, checksum: int | None = None) -> Reply:
    """Undoes the last change to the scene's NPCs or map. Refuses if the scene no longer matches `checksum`."""
    async with lock_campaign(request, even_if_benched=True) as campaign:
        scene = await find_own_scene(request, campaign, ref)
        if checksum not in (None, scene_card.checksum(scene.setup)):
            raise Stale("That scene has changed since, so nothing was undone. Use /gm undo with its scene option.")
        async with edit_locked(request, campaign) as change:
            if not await scenes.undo(change.conn, scene.id):
                raise Illegal(
                    f"{scene.name} has nothing left to undo: it goes {limits.SCENE_UNDO_DEPTH} changes back. "
                    "Put it right with /gm remove, /gm set or /map paint, each with scene."
                )
            change.audit(f"Took back the last change to the scene {bold(scene.name)}.")
        old, scene = scene.setup, await find_own_scene(request, campaign, scene.id)
    images.sweep_soon(request.app, campaign)
    picture = await picture_of(request, campaign, scene)
    return Reply(scene_card.changed(scene, picture, _describe_undo(old, scene.setup)))


@may_ask("delete-scene", "name")
async def delete(request: Request, name: str) -> Reply:
    """Deletes a scene, after asking. Its NPC sheets stay."""
    async with lock_campaign(request, even_if_benched=True) as campaign:
        scene = await find_own_scene(request, campaign, name)
        question = f"Delete the scene {bold(scene.name)} for good? /scene export keeps a copy."
        request.confirm(question, f"delete scene {scene.id}")
        async with edit_locked(request, campaign) as change:
            await scenes.delete(change.conn, scene.id)
            change.audit(scene_card.audit("Deleted", scene))
    images.sweep_soon(request.app, campaign)
    return privately(f"The scene {bold(scene.name)} is deleted.")


def _edit_form(scene: Scene) -> Form:
    fields = (
        FormField("name", "Name", scene.name, required=True, longest=MAX_NAME),
        FormField(
            "intro", "Intro, which the players are shown", scene.intro, longest=limits.MAX_SCENE_TEXT, lines=True
        ),
        FormField("notes", "Notes, which only GMs see", scene.notes, longest=limits.MAX_SCENE_TEXT, lines=True),
    )
    return Form(f"Edit {scene.name}", EditSceneForm(scene.id), fields)


def _describe_undo(old: Setup, new: Setup) -> str:
    parts = {"The map": old.grid != new.grid, "The entrance": old.entrance != new.entrance}
    parts["The map's picture"] = old.picture != new.picture
    changes = [
        *npc_changes(old.npcs, new.npcs, "Gone", "Back"),
        *npc_changes(old.lurkers, new.lurkers, "No longer lurking", "Lurking again"),
        *(f"{part} is as it was." for part, differs in parts.items() if differs),
        *["The goals are as they were."] * (scene_format.saved_goals(old) != scene_format.saved_goals(new)),
        *["The events are as they were."] * (scene_format.saved_events(old) != scene_format.saved_events(new)),
    ]
    lead = "The last change to the scene is taken back. The text stays as it is."
    return pages([lead, *(f"> {line}" for line in changes)], CONTENT_LIMIT)[0]
