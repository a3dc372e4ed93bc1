"""/use outside a fight, where a player character's helping manoeuvre takes no action and works at once."""

from dataclasses import replace
from functools import partial

from bot import names, refusals
from bot.core import roster, several
from bot.core.context import FightContext
from bot.core.current_campaign import find_campaign
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request, publicly
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.core.transactions import CampaignEdit, edit_locked, edit_within, lock_campaign
from bot.errors import Stale
from bot.features.play import actions
from bot.fight.entries import Note
from bot.fight.history import carried_damage
from bot.fight.history.speech import clean_speech
from bot.limits import MAX_SAID_WITH_AN_ACTION
from bot.render.audit.audit_lines import about
from bot.render.counters import health_left
from bot.render.log.narration import speech
from bot.render.message import CONTENT_LIMIT
from bot.render.text import bold, clip, listing, plural
from bot.store import characters
from bot.store.characters import Character
from rules import Illegal, Invalid, Manoeuvre
from rules.combat.effects import has_effect
from rules.combat.wounds import healed_between_fights
from rules.commands import SetEffect
from rules.refusals import refuse


async def use(
    request: Request, manoeuvre: str, target: str | None, character: str | None, to: str | None, say: str | None
) -> Reply:
    """Uses a manoeuvre: as an action if the caller is fighting here, and otherwise between fights."""
    if await helper_between_fights(request, character) is None:
        return await actions.use(request, manoeuvre, target, character, to, say)
    said = None if say is None else clean_speech(say, MAX_SAID_WITH_AN_ACTION)
    async with lock_campaign(request) as campaign:
        if (helper := await helper_between_fights(request, character)) is None:
            raise Stale("A fight has just begun, so nothing was done. Send it again to use it as an action.")
        chosen = _helping_manoeuvre(helper, manoeuvre)
        record = await request.app.batches.live_in(request.channel)
        async with request.app.db.read() as conn:
            heroes = await characters.of_players(conn, campaign.id)
        lobby = record if record and record.fight.mode.has_gm and record.fight.encounter.phase == "setup" else None
        helped = several.Named(None, campaign, heroes, target).characters if target is not None else [helper]
        if away := next((c for c in (helper, *helped) if c.encounter not in (None, lobby and lobby.id)), None):
            raise Illegal(f"{away.name} is in a fight, or in another channel's lobby. Use it there, or afterwards.")
        help = _Help(helper, chosen, helped)
        if lobby and any(c.encounter for c in (helper, *helped)):
            async with take_step(replace(request.without_answer(), encounter_id=lobby.id)) as step:
                await help.in_a_lobby(step)
                step.also_write.append(partial(edit_within, request, campaign, help.store))
        else:
            help.check()
            async with edit_locked(request, campaign) as edit:
                await help.store(edit)
    spoken = speech(Note("described", text=said, speaker=helper.name)) if said else []
    return publicly(clip("\n".join([*spoken, *help.lines()]), CONTENT_LIMIT))


async def helper_between_fights(request: Request, typed: str | None) -> Character | None:
    """Returns the caller's player character, or the one named, unless the caller is acting in this channel's fight."""
    record = await request.app.batches.live_in(request.channel)
    if record and not record.fight.match_is_over:
        context, is_a_lobby = FightContext(request, record), record.fight.encounter.phase == "setup"
        is_in_it = (
            bool(context.mine()) if typed is None else context.names_a_fighter(typed) or context.find_lurkers(typed)
        )
        if (is_in_it or (context.is_gm and typed is None)) and not (is_a_lobby and record.fight.mode.has_gm):
            return None
    if (campaign := await find_campaign(request)) is None:
        return None
    async with request.app.db.read() as conn:
        heroes = await characters.of_players(conn, campaign.id)
    own = [c for c in heroes if c.owner == request.user]
    if typed is None:
        return roster.active([c for c in own if record and c.encounter == record.id] or own)
    if not names.matches(typed, [(c.name, c) for c in heroes], names.OtherMeanings(roster.by_mention(heroes))):
        return None
    return roster.find_theirs(request, heroes, typed, gm=is_gm(request, campaign))


def _helping_manoeuvre(helper: Character, typed: str) -> Manoeuvre:
    if not helper.sheet.manoeuvres:
        raise refusals.no_manoeuvres(helper.name)
    chosen = names.find(typed, ((x.name, x) for x in helper.sheet.manoeuvres), "manoeuvre")
    if not chosen.helps:
        raise Illegal(f"{chosen.name} is an attack, so it needs a fight that has begun. Try it out with /spar.")
    if chosen.heal and chosen.uses and helper.helping.used.count(chosen.name) >= chosen.uses:
        raise Illegal(
            f"{helper.name} has no use of {chosen.name} left. They come back after the next fight or rest.",
            "manoeuvres",
        )
    return chosen


class _Help:
    """One use of a helping manoeuvre.

    Healing is counted on the characters, until their next fight or rest. A bonus is counted by who has it in the lobby,
    so that it can be given again after an undo.
    """

    def __init__(self, helper: Character, manoeuvre: Manoeuvre, helped: list[Character]) -> None:
        self._helper, self._manoeuvre, self._helped = helper, manoeuvre, helped
        self._hidden: set[int] = set()
        self._gives_a_bonus = False

    def _healed(self, character: Character) -> int:
        return healed_between_fights(self._manoeuvre, character.damage)

    def check(self) -> None:
        """Refuses a use that cannot work, or would be wasted."""
        helper, x = self._helper, self._manoeuvre
        if len(self._helped) > x.targets:
            raise refuse("too-many-targets", manoeuvre=x.name, most=x.targets, named=len(self._helped))
        if helper.damage >= helper.sheet.health:
            raise Illegal(
                f"{helper.name} is down, and must be healed first. A GM can let it rest, with /campaign rest."
            )
        if not (x.heal or self._gives_a_bonus):
            raise Illegal(f"{x.name} heals nothing, and its bonus needs a fight. Use it in the lobby before one.")
        # Otherwise each newly made healer could bind the same wound again.
        if tended := [c.name for c in self._helped if x.uses and c.helping.received.count(x.name) >= x.uses]:
            raise Illegal(
                f"{tended[0]} has had {x.name} already. It helps again after the next fight or rest.", "healing"
            )
        if not (self._gives_a_bonus or any(c.id in self._hidden or self._healed(c) for c in self._helped)):
            who = listing([c.name for c in self._helped])
            raise Invalid(f"There is nothing to heal on {who}, so no use was spent. Name someone hurt with target.")

    async def in_a_lobby(self, step: FightStep) -> None:
        """Heals those of the helped who are in the lobby, and gives them any bonus for the fight's first rounds."""
        if step.encounter.phase != "setup":
            raise Stale("The fight has just begun, so nothing was done. Send it again to use it as an action.")
        waiting, x = step.fight.characters, self._manoeuvre
        self._helper, *self._helped = (
            replace(c, damage=waiting[c.id].damage) if c.id in waiting else c for c in (self._helper, *self._helped)
        )
        here = [(c, waiting[c.id].id) for c in self._helped if c.id in waiting]
        self._hidden = {id for id, fighter in waiting.items() if step.fight.seats[fighter.id].hidden}
        self._gives_a_bonus = bool(here and (x.attack or x.defence))
        self.check()
        if self._gives_a_bonus:
            await self._give_the_bonus(step, here)
        for character, id in here:
            if healed := self._healed(character):
                carried_damage.change_from_outside(step.draft, id, character.damage - healed)

    async def _give_the_bonus(self, step: FightStep, here: list[tuple[Character, int]]) -> None:
        x = self._manoeuvre
        if min(x.attack, x.defence) < 0 and any(c.owner != self._helper.owner for c, _ in here):
            raise Illegal(f"{x.name} also takes something away, so before a fight it is only for your own characters.")
        bearers = {f.id for f in step.encounter if has_effect(f, x.effect_name) and not x.secret} | {
            id for _, id in here
        }
        if x.uses and len(bearers) > (most := x.uses * x.targets):
            raise Illegal(f"Before a fight, {x.name} can be on at most {most}. Use it again once the fight has begun.")
        await step.apply_undoable(
            *(SetEffect(id, x.effect_name, x.attack, x.defence, x.rounds, secret=x.secret) for _, id in here)
        )

    async def store(self, edit: CampaignEdit) -> None:
        """Heals those who are in no lobby, and counts the use."""
        changes = [(c, c.damage - self._healed(c)) for c in self._helped if c.encounter is None]
        if len(await characters.set_damages(edit.conn, changes)) < len(changes):
            raise Stale("One of them has just joined a fight or been wounded, so nothing was done. Try again.")
        helper, x = self._helper, self._manoeuvre
        if x.heal and x.uses:
            counted = {c.id: c.helping.but(received=(*c.helping.received, x.name)) for c in self._helped}
            counted[helper.id] = counted.get(helper.id, helper.helping).but(used=(*helper.helping.used, x.name))
            for id, helping in counted.items():
                await characters.set_helping(edit.conn, [id], helping)
        edit.audit(clip(" ".join(self.lines()), CONTENT_LIMIT), about(helper, *self._helped))

    def lines(self) -> list[str]:
        """Says what was done."""
        helper, x = self._helper, self._manoeuvre
        lines = [f"{bold(helper.name)} uses {bold(x.name)} on {listing([bold(c.name) for c in self._helped])}."]
        for c in self._helped:
            if (healed := self._healed(c)) and c.id not in self._hidden:
                lines.append(
                    f"{bold(c.name)} heals {healed}, and has {health_left(c.sheet.health, c.damage - healed, 0)}."
                )
        if x.heal and x.uses and helper.id not in self._hidden:
            left = x.uses - helper.helping.used.count(x.name) - 1
            lines.append(f"-# {plural(left, 'use') if left else 'No use is'} left until the next fight or rest.")
        return lines
