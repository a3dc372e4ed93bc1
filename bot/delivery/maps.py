"""Loads a map's stored pictures, and draws the map in a thread."""

from dataclasses import dataclass

from bot.background import Background
from bot.render.maps.picture import draw_map, draw_map_with
from bot.render.maps.plan import MapPlan
from bot.render.message import Upload
from bot.store import pictures
from bot.store.connection.database import Database


@dataclass(frozen=True, slots=True)
class MapDrawer:
    """Draws one campaign's maps. It keeps no images, because thousands of fights may each hold a `MapDrawer`."""

    db: Database
    background: Background
    server: int
    campaign: int

    async def draw(self, plan: MapPlan, whole: bool = False) -> Upload:
        """Draws the map. Its pictures are reloaded each time, so that a deleted picture is never shown from a cache."""
        if not plan.pictures:
            return await self.background.threads.run(self.server, draw_map, plan, whole)
        async with self.db.read() as conn:
            stored = await pictures.load(conn, self.campaign, plan.pictures)
        return await self.background.threads.run(self.server, draw_map_with, stored, plan, whole)
