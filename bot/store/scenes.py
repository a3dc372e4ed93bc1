"""Stores a campaign's scenes. Hold the server's lock to change a scene."""

import json
from collections.abc import AsyncIterator

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits, names
from bot.fight.scenes import Scene, Setup
from bot.store.pictures import keys_in
from bot.store.schema import scenes

SETUP = TypeAdapter(Setup)


async def listed(conn: AsyncConnection, campaign: int) -> list[tuple[str, int]]:
    """Returns the name and id of each of the campaign's scenes, oldest first."""
    query = select(scenes.c.name, scenes.c.id).filter_by(campaign_id=campaign).order_by(scenes.c.id)
    return [(name, id) for name, id in await conn.execute(query)]


async def load(conn: AsyncConnection, campaign: int, id: int) -> Scene | None:
    """Returns the scene, or None if the campaign has no scene with this id."""
    query = select(*scenes.c["name", "intro", "notes", "setup"]).filter_by(campaign_id=campaign, id=id)
    row = (await conn.execute(query)).first()
    return Scene(row.name, row.intro, row.notes, SETUP.validate_json(row.setup), id) if row else None


async def one_by_one(conn: AsyncConnection, campaign: int) -> AsyncIterator[Scene]:
    """Yields the campaign's scenes, oldest first, loading one at a time."""
    for _, id in await listed(conn, campaign):
        if scene := await load(conn, campaign, id):
            yield scene


async def using(conn: AsyncConnection, campaign: int, character: int) -> list[int]:
    """Returns the ids of the scenes with an NPC made from the character's sheet. It can give false positives."""
    mentions = scenes.c.setup.contains(f'"template":{character}')
    return list(await conn.scalars(select(scenes.c.id).filter_by(campaign_id=campaign).where(mentions)))


async def create(conn: AsyncConnection, campaign: int, scene: Scene) -> Scene:
    """Stores a new scene, and returns it with its id."""
    row = _text_columns(scene) | _setup_columns([_to_json(scene.setup)])
    inserted = await conn.execute(scenes.insert().values(campaign_id=campaign, **row).returning(scenes.c.id))
    return scene.but(id=inserted.scalar_one())


async def save(conn: AsyncConnection, scene: Scene) -> Scene:
    """Stores the scene's NPCs and map, and returns the scene. If they changed, the old ones are kept for undo."""
    setups, new = await _history(conn, scene.id), _to_json(scene.setup)
    if new != setups[-1]:
        changed = _setup_columns([*setups[-limits.SCENE_UNDO_DEPTH :], new])
        await conn.execute(scenes.update().filter_by(id=scene.id).values(changed))
    return scene


async def save_texts(conn: AsyncConnection, scene: Scene) -> None:
    """Stores the scene's name, intro and notes."""
    await conn.execute(scenes.update().filter_by(id=scene.id).values(_text_columns(scene)))


async def undo(conn: AsyncConnection, id: int) -> bool:
    """Takes back the last change to the scene's NPCs or map. Returns False if there is none."""
    *earlier, _ = await _history(conn, id)
    if earlier:
        await conn.execute(scenes.update().filter_by(id=id).values(_setup_columns(earlier)))
    return bool(earlier)


async def delete(conn: AsyncConnection, id: int) -> None:
    """Deletes the scene."""
    await conn.execute(scenes.delete().filter_by(id=id))


async def _history(conn: AsyncConnection, id: int) -> list[str]:
    earlier, setup = (await conn.execute(select(scenes.c.earlier, scenes.c.setup).filter_by(id=id))).one()
    return [*filter(None, earlier.split("\n")), setup]


def _to_json(setup: Setup) -> str:
    return SETUP.dump_json(setup, exclude_defaults=True).decode()


def _text_columns(scene: Scene) -> dict[str, str]:
    return {"name": scene.name, "name_key": names.key(scene.name), "intro": scene.intro, "notes": scene.notes}


def _setup_columns(history: list[str]) -> dict[str, str]:
    pictures = json.dumps(sorted(keys_in("".join(history))))
    return {"setup": history[-1], "earlier": "\n".join(history[:-1]), "pictures": pictures}
