"""Getting a map drawn: its stored pictures are read, and the drawing is done in a thread."""

from dataclasses import dataclass

from bot.background import Background
from bot.render.maps.picture import draw_map, draw_map_with
from bot.render.maps.plan import MapPlan
from bot.render.message import Upload
from bot.store import pictures
from bot.store.connection.database import Database


@dataclass(frozen=True, slots=True)
class MapDrawer:
    """Draws one campaign's maps. Every fight that has been active lately keeps one, so it is small."""

    db: Database
    background: Background
    server: int
    campaign: int

    async def draw(self, plan: MapPlan, whole: bool = False) -> Upload:
        """The pictures are read each time, so that one which has been deleted is never shown from memory."""
        if not plan.pictures:
            return await self.background.threads.run(self.server, draw_map, plan, whole)
        async with self.db.read() as conn:
            stored = await pictures.load(conn, self.campaign, plan.pictures)
        return await self.background.threads.run(self.server, draw_map_with, stored, plan, whole)
