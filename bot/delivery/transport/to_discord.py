"""Converts the bot's messages to discord.py arguments. The arguments cannot be reused, so convert for each send."""

import io
from typing import Any

import discord
from discord import ui

from bot.controls.base import redraw_suffix, with_redraw_suffix
from bot.render.message import LABEL_LIMIT, Card, Form, FormField, Message, Option, Row, Select, Upload
from bot.render.text import clip, isolate

Json = dict[str, Any]
_ROW = {"type": discord.ComponentType.action_row.value}
_BUTTON = {"type": discord.ComponentType.button.value, "disabled": False}
_SELECT = {"type": discord.ComponentType.select.value, "disabled": False, "min_values": 1}


def for_sending(message: Message) -> dict[str, Any]:
    """Returns the keyword arguments for discord.py's `send`."""
    parts: dict[str, Any] = {"content": message.content or None}
    if message.card:
        parts["embed"] = _embed(message.card)
    if message.rows:
        parts["view"] = _view(message.rows, 0)
    if message.files:
        parts["files"] = list(map(_file, message.files))
    if message.pings:
        parts["allowed_mentions"] = _mentions(message)
    return parts


def for_editing(message: Message, select_version: int = 0, *, keep_files: bool = False) -> dict[str, Any]:
    """Returns the keyword arguments for discord.py's `edit` that turn an existing message into `message`.

    A nonzero `select_version` gives the selects new ids. Discord recomputes mentions on an edit, but notifies nobody.
    """
    return {
        "content": message.content or None,
        "allowed_mentions": _mentions(message),
        "embed": message.card and _embed(message.card),
        "view": _view(message.rows, select_version) if message.rows else None,
        **({} if keep_files else {"attachments": list(map(_file, message.files))}),
    }


def for_resetting_selects(message: discord.Message, select_version: int) -> dict[str, Any]:
    """Returns the arguments for `edit` that reset a message's selects to how they were before the user's pick."""
    rows = [dict(row.to_dict()) for row in message.components]
    return {"view": _Rows(rows, select_version)}


class _Rows(ui.View):
    """A view of rows that are already in Discord's JSON format, which is faster than building discord.py's items."""

    def __init__(self, rows: list[Json], select_version: int) -> None:
        super().__init__(timeout=None)
        self._rows = rows
        for select in (item for row in rows for item in row["components"] if select_version and "options" in item):
            _change_select_id(select, select_version)
        # A stopped view is rendered but never stored, so it cannot unregister the dynamic items that answer it.
        self.stop()

    def to_components(self) -> list[Json]:
        return self._rows


def _change_select_id(select: Json, select_version: int) -> None:
    """Gives the select a new id, so that the user's Discord app forgets what was picked in it.

    The practice table remembers a pick by its value, so the options' values change too, unless one is preselected.
    """
    old, select["custom_id"] = select["custom_id"], with_redraw_suffix(select["custom_id"], select_version)
    mark = "" if any(option["default"] for option in select["options"]) else redraw_suffix(select["custom_id"])
    for option in select["options"]:
        option["value"] = mark + option["value"].removeprefix(redraw_suffix(old))


def _mentions(message: Message) -> discord.AllowedMentions:
    users = list(map(discord.Object, message.pings))
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users or False)


def _file(file: Upload) -> discord.File:
    source: Any = file.stored or io.BytesIO(file.data)
    source.seek(0)
    return discord.File(source, file.name, description=file.alt)


def _embed(card: Card) -> discord.Embed:
    embed = discord.Embed(title=card.title, description=card.text, colour=card.colour)
    if card.footer:
        embed.set_footer(text=card.footer)
    if card.picture:
        embed.set_image(url=f"attachment://{card.picture}")
    if card.thumbnail:
        embed.set_thumbnail(url=f"attachment://{card.thumbnail}")
    return embed


def _option(option: Option) -> Json:
    label, value, detail, chosen = option
    described = {"description": clip(isolate(detail), LABEL_LIMIT)} if detail else {}
    return {"label": clip(isolate(label), LABEL_LIMIT), "value": value, "default": chosen, **described}


def _components(row: Row) -> list[Json]:
    if isinstance(row, Select):
        id, placeholder = row.control.custom_id("s"), clip(isolate(row.placeholder), 150)
        options = {"options": list(map(_option, row.options)), "max_values": len(row.options) if row.several else 1}
        return [{**_SELECT, "custom_id": id, "placeholder": placeholder, **options}]
    return [
        {
            **_BUTTON,
            "style": discord.ButtonStyle[button.style].value,
            "label": clip(isolate(button.label), 80),
            "custom_id": button.control.custom_id("b"),
        }
        for button in row
    ]


def _view(rows: tuple[Row, ...], select_version: int) -> ui.View:
    return _Rows([{**_ROW, "components": _components(row)} for row in rows if row], select_version)


def modal(form: Form) -> ui.Modal:
    """Builds the form's modal. discord.py does not store it: its id is enough to handle it, even after a restart."""
    built = ui.Modal(title=clip(form.title, 45), custom_id=form.control.custom_id("f"), timeout=1)
    for field in form.fields:
        built.add_item(ui.Label(text=clip(field.label, 45), component=_input(field)))
    built.stop()
    return built


def _input(field: FormField) -> ui.Item[Any]:
    if field.options:
        options = [discord.SelectOption(**_option(option)) for option in field.options]
        most = len(options) if field.several else 1
        return ui.Select(
            custom_id=field.key,
            options=options,
            required=field.required,
            min_values=int(field.required),
            max_values=most,
        )
    return ui.TextInput(
        custom_id=field.key,
        default=field.value or None,
        required=field.required,
        max_length=field.longest,
        style=discord.TextStyle.paragraph if field.lines else discord.TextStyle.short,
    )
