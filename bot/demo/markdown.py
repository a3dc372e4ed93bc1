"""Makes simcord's preview read a message's text as Discord does, where the two differ."""

import re
from collections.abc import Mapping
from typing import Any

from simcord.preview import _markdown

_COMMAND_MENTION = re.compile(r"</([-\w]+(?: [-\w]+){0,2}):\d+>")
_simcords_parser = _markdown._markdown_parser


def read_as_discord_does() -> None:
    """Changes how every preview in this process reads text. Calling it again does no harm."""
    # Discord leaves mentions and small print as they were typed in an embed's title, field names and footer.
    for part in ("embed_description", "embed_field_value"):
        _markdown._FIELD_POLICIES[part] = _markdown._FIELD_POLICIES["message"]
    _markdown._markdown_parser = _parser


def _parser(policy: Mapping[str, bool | str], context: Mapping[str, Any]) -> Any:
    parser = _simcords_parser(policy, context)
    if policy["commands"]:
        parser.inline.ruler.before("discord_semantic", "command_mention", _command_mention)
    parser.block.ruler.push("end_of_quote", _ends_a_quote, {"alt": ["blockquote"]})
    return parser


def _command_mention(state: Any, silent: bool) -> bool:
    """Reads `</encounter new:123>` as a mention. simcord does so only if it knows the id, and Discord always."""
    if not (found := _COMMAND_MENTION.match(state.src, state.pos)):
        return False
    if not silent:
        # "everyone" is the one kind of mention whose id simcord does not look up.
        state.push("discord_mention", "", 0).meta = {"kind": "everyone", "id": "", "label": f"/{found[1]}"}
    state.pos = found.end()
    return True


def _ends_a_quote(state: Any, line: int, last_line: int, silent: bool) -> bool:
    """Any line without `>` ends a quote. The parser asks this with `silent` set; in Markdown the quote would go on."""
    return silent
