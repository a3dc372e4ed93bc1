"""/campaign rest: letting weeks pass between fights, so that wounds heal."""

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot import limits
from bot.background import map_in_slices
from bot.core import roster
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, publicly
from bot.core.scene_lookup import party_of
from bot.core.take_step import take_step_in
from bot.core.transactions import edit_locked, lock_campaign
from bot.errors import Stale
from bot.fight.history import carried_damage
from bot.render.audit.audit_lines import about
from bot.render.counters import health_left
from bot.render.log.narration import spell_out
from bot.render.message import CONTENT_LIMIT
from bot.render.text import bold, clip, escape, listing, plural
from bot.store import characters, fights
from bot.store.characters import Character
from rules import Illegal
from rules.combat.wounds import HEALING, Week, rest_difficulty
from rules.combat.wounds import rest as weeks_of_rest

_ROLLS_SHOWN = 4


class _Healing(NamedTuple):
    """The result of one character's rest. `character` is as it was before the rest."""

    character: Character
    weeks: list[Week]
    damage_left: int
    is_hidden: bool = False
    """The character is in a lobby with its numbers hidden."""


class _Healer(NamedTuple):
    skill: int
    name: str
    is_hidden: bool


def _best_healer(party: Iterable[Character], lobbies: Mapping[int, fights.FightRecord]) -> _Healer | None:
    """Returns whoever has the highest Healing skill, of those who are awake and not away in a fight."""
    healers = []
    for hero in (c for c in party if c.encounter is None or c.encounter in lobbies):
        fight = lobbies[hero.encounter].fight if hero.encounter else None
        fighter = fight.characters.get(hero.id) if fight else None
        if (skill := hero.sheet.level_in(HEALING)) and (fighter or hero).damage < hero.sheet.health:
            healers.append(_Healer(skill, hero.name, bool(fight and fighter and fight.seats[fighter.id].hidden)))
    return max(healers, key=lambda healer: healer.skill, default=None)


@may_ask("rest", "weeks days_rested difficulty character")
async def rest(
    request: Request, weeks: int, days_rested: int | None, difficulty: int | None, character: str | None
) -> Reply:
    """Heals one player character, or all of them except those in a fight that has started."""
    async with lock_campaign(request, gm=True) as campaign:
        limits.WEEKS_OF_REST.check(weeks)
        limits.DAYS_RESTED.check(days_rested)
        limits.DIFFICULTY.check(difficulty)
        async with request.app.db.read() as conn:
            party = await characters.of_players(conn, campaign.id)
            records = await fights.by_ids(conn, list({hero.encounter for hero in party if hero.encounter}))
        heroes = party if character is None else [roster.find(request, party, character, gm=True)]
        lobbies = {record.id: record for record in records if record.fight.encounter.phase == "setup"}
        fighting = [hero for hero in heroes if hero.encounter and hero.encounter not in lobbies]
        if character is not None and fighting:
            raise Illegal(f"{fighting[0].name} is in a fight. End that first.", "healing")

        healer = _best_healer([*party_of(campaign, party), *(c for c in party if c.owner == request.user)], lobbies)
        skill = healer.skill if healer else 0
        difficulty = rest_difficulty(days_rested, difficulty, skill)

        def heal(hero: Character) -> _Healing:
            passed = weeks_of_rest(
                hero.sheet, hero.damage, weeks, days_rested or 0, difficulty, request.app.roll, skill
            )
            return _Healing(hero, passed, hero.damage - sum(week.healed for week in passed))

        rolled = await map_in_slices(heal, (hero for hero in heroes if hero.damage and not hero.encounter))
        theirs = [record for record in lobbies.values() if any(hero.encounter == record.id for hero in heroes)]
        in_lobbies = [x for record in theirs for x in await _rest_in_a_lobby(request, record, heroes, heal)]
        async with edit_locked(request, campaign) as edit:
            done = await characters.set_damages(edit.conn, [(x.character, x.damage_left) for x in rolled])
            healed = [*(healing for healing in rolled if healing.character.id in done), *in_lobbies]
            await characters.set_helping(edit.conn, list({c.id for c in heroes} - {c.id for c in fighting}))
            for healing in healed:
                edit.audit(f"Rested {_healing_line(healing)}", about(healing.character))
    return publicly(_announcement(weeks, healed, fighting, healer))


async def _rest_in_a_lobby(
    request: Request, record: fights.FightRecord, heroes: list[Character], heal: Callable[[Character], _Healing]
) -> list[_Healing]:
    """Heals the `heroes` that are in this lobby. /gm undo in the lobby does not reverse the healing."""
    healed = []
    with contextlib.suppress(Stale):
        async with take_step_in(request.without_answer(), record) as step:
            waiting = step.fight.characters if step.encounter.phase == "setup" else {}
            for hero in heroes:
                if (fighter := waiting.get(hero.id)) and fighter.damage:
                    healing = heal(replace(hero, damage=fighter.damage))
                    healed.append(healing._replace(is_hidden=step.fight.seats[fighter.id].hidden))
                    carried_damage.change_from_outside(step.draft, fighter.id, healing.damage_left)
        return healed
    return []


def _announcement(weeks: int, healed: Sequence[_Healing], fighting: Sequence[Character], healer: _Healer | None) -> str:
    """Says who has healed, and who is still `fighting` and so could not rest."""
    if healer and healer.is_hidden:
        # The rolls would give its skill away.
        healed = [x._replace(weeks=[]) for x in healed]
    lines = [f"{bold(x.character.name)} rests." if x.is_hidden else _healing_line(x) for x in healed]
    if healer and healed and not healer.is_hidden:
        lines.insert(0, f"{bold(healer.name)} tends the wounded: {healer.skill:+} to each week's roll to heal double.")
    if fighting:
        lines.append(f"Still fighting, and so not resting: {listing([escape(each.name) for each in fighting])}.")
    told = "\n".join([f"🛏️ {plural(weeks, 'week')} of rest.", *(lines or ["Nobody had damage to heal."])])
    return clip(told, CONTENT_LIMIT)


def _healing_line(healing: _Healing) -> str:
    character, weeks, left, _ = healing
    health = health_left(character.sheet.health, left, 0)
    return f"{bold(character.name)} heals {character.damage - left}, and has {health}{_roll_lines(weeks)}"


def _roll_lines(weeks: list[Week]) -> str:
    rolls = [week.rolled for week in weeks if week.rolled]
    if len(rolls) > _ROLLS_SHOWN:
        return f"\n-# doubled in {sum(success for *_, success in rolls)} of {len(rolls)} weeks"
    return "".join(
        f"\n-# {spell_out(own)} against {spell_out(other)}{': doubled' if won else ': not doubled'}"
        for own, other, won in rolls
    )
