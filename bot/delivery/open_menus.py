"""Tracks open ephemeral menus, so that their controls can be removed once they are out of date.

Only an interaction's token can edit an ephemeral message, so the menus are kept in memory only. An untracked menu loses
its controls the next time that one of them is used.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from cachetools import TTLCache

from bot import clock
from bot.background import Background
from bot.controls.base import Control
from bot.delivery.transport.channel import DISCORD_ERRORS, TOKEN_LIFE, InteractionToken
from bot.fight.state import Fight
from bot.render.scope import is_spent

_MOST_FIGHTS = 5000


class OpenMenu(NamedTuple):
    """An ephemeral message with controls for one fight, and the token that can edit it."""

    user: int
    message: int
    controls: list[Control]
    token: InteractionToken

    async def edit(self, **parts: Any) -> None:
        """Edits the message, if it is still there and the token still works."""
        if self.token.alive:
            with suppress(*DISCORD_ERRORS):
                await self.token.webhook.edit_message(self.message, **parts)


class OpenMenus:
    """The open menus of each fight. A user has at most one menu of each kind per fight."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._by_fight: TTLCache[int, list[OpenMenu]] = TTLCache(_MOST_FIGHTS, TOKEN_LIFE, clock.now)

    def keep(self, menu: OpenMenu) -> None:
        """Tracks the menu if it belongs to a fight, and closes the user's older menu of the same kind."""
        if not (menu.controls and (fight := menu.controls[0].encounter_id)):
            return
        others = self._by_fight.get(fight, [])
        older = [x for x in others if x.user == menu.user and type(x.controls[0]) is type(menu.controls[0])]
        self._by_fight[fight] = [*(other for other in others if other not in older and other.token.alive), menu]
        for other in older:
            self.close(other)

    def take(self, fight: int, message: int) -> OpenMenu | None:
        """Removes the menu with this message id from the list and returns it. The caller must then edit or close it."""
        menus = self._by_fight.get(fight, [])
        if menu := next((menu for menu in menus if menu.message == message), None):
            menus.remove(menu)
        return menu

    def close(self, menu: OpenMenu) -> None:
        """Removes the menu's controls, in the background."""
        self._background.spawn(menu.edit(view=None))

    def close_spent(self, id: int, fight: Fight) -> None:
        """Closes the fight's menus that have a control which can no longer be used."""
        menus = self._by_fight.get(id, [])
        for menu in [menu for menu in menus if any(is_spent(control, fight) for control in menu.controls)]:
            menus.remove(menu)
            self.close(menu)
