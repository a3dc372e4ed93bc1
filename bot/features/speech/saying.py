"""/say. It takes no action, and works with or without a fight."""

import contextlib
from dataclasses import replace
from typing import NamedTuple

from bot import limits, names, refusals
from bot.core import roster
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.images import attach_portrait
from bot.core.permissions import is_gm, require_unbenched
from bot.core.request import Reply, Request
from bot.core.take_step import take_step
from bot.errors import Expired
from bot.fight.entries import Note
from bot.fight.history.speech import clean_speech
from bot.render.message import Card, Message
from bot.render.text import escape
from bot.store import characters
from bot.store.characters import Character
from rules import Fighter

_COLOUR = 0xB07CC6


class _Speaker(NamedTuple):
    name: str | None = None
    """None is the narrator."""
    portrait: str | None = None
    player: int | None = None


async def say(request: Request, text: str, character: str | None) -> Reply:
    """Posts the text under a character's name and portrait, and writes it into the log of this channel's fight."""
    campaign, text = await campaign_of(request), clean_speech(text, limits.MAX_SPEECH)
    require_unbenched(request, campaign)
    record = await request.app.batches.live_in(request.channel)
    context = FightContext(request, record) if record and not record.fight.match_is_over else None
    async with request.app.db.read() as conn:
        everyone = await characters.in_campaign(conn, campaign.id)
    gm = context.is_gm if context else is_gm(request, campaign)
    speaker = (_for_a_gm if gm else _for_a_player)(request, context, everyone, character)
    request.app.speech.require(request.user)
    request.app.speech.spend(request.user)
    # Someone who only watches a spar or duel has no place in its log.
    if context and (context.fight.mode.has_gm or gm or context.mine()):
        with contextlib.suppress(Expired):
            async with take_step(replace(request, encounter_id=context.fight_id), even_if_blocked=True) as step:
                step.draft.entries.append(Note("said", user=request.user, text=text, speaker=speaker.name))
    message = Message(card=_card(speaker, text, by_its_player=speaker.player == request.user))
    return Reply(public=await attach_portrait(request, campaign.id, message, speaker.name or "", speaker.portrait))


def _card(speaker: _Speaker, text: str, *, by_its_player: bool) -> Card:
    """No other message has a card of this colour, a title that starts with 💬 or 📜, or these footers."""
    if speaker.name is None:
        return Card(f"> {escape(text)}", "📜 The narrator", "Narration by the GM", colour=_COLOUR)
    footer = "Said in character, by its player" if by_its_player else "Said in character, by the GM"
    return Card(f"> “{escape(text)}”", f"💬 {escape(speaker.name)}", footer, colour=_COLOUR)


def _of_fighter(context: FightContext, fighter: Fighter) -> _Speaker:
    seat = context.fight.seats[fighter.id]
    return _Speaker(fighter.name, seat.portrait, seat.user)


def _of_character(character: Character) -> _Speaker:
    return _Speaker(character.name, character.portrait, character.owner)


def _for_a_player(
    request: Request, context: FightContext | None, everyone: list[Character], typed: str | None
) -> _Speaker:
    """Returns the named one of the caller's fighters and characters, or by default the one that they play here."""
    if typed is None:
        if context and (mine := context.mine_that_may_act() or context.mine()):
            return _of_fighter(context, mine[0])
        return _of_character(roster.find(request, everyone, None, gm=False))
    found = roster.fighter_or_sheet(context, [c for c in everyone if not c.npc], typed)
    if isinstance(found, Character):
        return _of_character(roster.require_theirs(request, found, gm=False))
    assert context is not None
    fighter = context.find_all(found)[0]
    if not context.is_mine(fighter):
        raise refusals.not_your_fighter(fighter.name)
    return _of_fighter(context, fighter)


def _for_a_gm(request: Request, context: FightContext | None, everyone: list[Character], typed: str | None) -> _Speaker:
    """Returns the narrator, or whoever has that full name. Any other name is an NPC that has no sheet."""
    if typed is None:
        plays_here = context and not context.fight.mode.has_gm and context.mine()
        return _for_a_player(request, context, everyone, None) if plays_here else _Speaker()
    known = [(f.name, _of_fighter(context, f)) for f in context.encounter] if context else []
    known += [(name, _of_character(c)) for name, c in roster.named(everyone, gm=True)]
    mentioned = [_of_character(c) for _, c in roster.by_mention(everyone).get(typed.strip(), ())]
    found = [speaker for _, speaker in names.whole_matches(typed, known)] or mentioned
    return found[0] if found else _Speaker(names.clean_name(typed))
