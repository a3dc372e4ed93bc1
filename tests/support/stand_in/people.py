"""What people do in the stand-in: commands, presses and picks, and the files that they send and receive."""

from urllib.parse import quote

from aiohttp import web

from tests.support.stand_in import payloads
from tests.support.stand_in.gateway import Gateway
from tests.support.stand_in.payloads import Json
from tests.support.stand_in.world import Asked, Channel

_COMMAND, _COMPONENT, _AUTOCOMPLETE = 2, 3, 4


class People(Gateway):
    def __init__(self) -> None:
        super().__init__()
        self.asked: dict[str, Asked] = {}
        self._files: dict[str, bytes] = {}

    async def slash(self, channel: Channel, who: int, name: str, /, **options: object) -> Asked:
        """An option is a plain value, a `payloads.User`, or a file as `(name, bytes)`."""
        given = {key: self._attach(*value) if isinstance(value, tuple) else value for key, value in options.items()}
        return await self._ask(_COMMAND, channel, who, payloads.command(name, given))

    async def autocomplete(self, channel: Channel, who: int, name: str, focused: str, /, **options: object) -> Asked:
        """`focused` names the option that is being typed. The answer is in `choices`."""
        return await self._ask(_AUTOCOMPLETE, channel, who, payloads.command(name, {focused: ""} | options, focused))

    async def click(self, channel: Channel, who: int, message: Json, label: str) -> Asked:
        """Presses the button with that label, or else the first whose label goes on after it."""
        buttons = payloads.buttons_of(message)
        id = buttons.get(label) or next(id for other, id in buttons.items() if other.startswith(f"{label} "))
        data = {"custom_id": id, "component_type": 2}
        return await self._ask(_COMPONENT, channel, who, data, message=message)

    async def pick(self, channel: Channel, who: int, message: Json, custom_id: str, value: str) -> Asked:
        data = {"custom_id": custom_id, "component_type": 3, "values": [value]}
        return await self._ask(_COMPONENT, channel, who, data, message=message)

    def files_of(self, message: Json) -> dict[str, bytes]:
        """The message's files by name, without its pictures, which are not kept."""
        kept = (each for each in message["attachments"] if each["id"] in self._files)
        return {each["filename"]: self._files[each["id"]] for each in kept}

    async def download(self, request: web.Request) -> web.Response:
        data = self._files.get(request.match_info["id"])
        return web.Response(status=404) if data is None else web.Response(body=data)

    def _attach(self, name: str, data: bytes, *, keep: bool = True) -> payloads.Attachment:
        id = payloads.snowflake()
        if keep:
            self._files[str(id)] = data
        return payloads.Attachment(id, name, len(data), f"http://127.0.0.1:{self.port}/attachments/{id}/{quote(name)}")

    async def _ask(self, kind: int, channel: Channel, who: int, data: Json, **more: Json) -> Asked:
        payload: Json = payloads.interaction(kind, channel.server, channel.id, who, data, channel.parent) | more
        asked = self.asked[payload["token"]] = Asked(payload, channel)
        await self.deliver(asked)
        return asked
