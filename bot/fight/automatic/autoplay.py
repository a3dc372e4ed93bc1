"""Autoplay: when the bot acts for a fighter, what it may know, and when it stops."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from bot import refusals
from bot.fight.draft import Draft
from bot.fight.seat import Autoplay
from bot.fight.state import Fight
from bot.fight.visible import visible
from rules import Encounter, Fighter, Illegal
from rules.commands import CancelPlans, Cover, Declare, EndTurn, Pass, PlanAction
from rules.events import Called, TurnBegan
from rules.flow.declaring import Prepared
from rules.policy import Level, player
from rules.policy.simulation import MAX_ROUNDS
from rules.policy.teamwork import has_announced, without_announcements
from rules.tactics.auto_actions import if_legal

PAUSE = 2
"""Seconds between autoplayed exchanges, so that people can read each result."""
_PlayersCommand = Declare | Pass | EndTurn | Cover | PlanAction | CancelPlans


def set_level(draft: Draft, fighters: Sequence[Fighter], level: Autoplay) -> None:
    """Sets the fighters' autoplay level. "off" returns them to their players."""
    for fighter in fighters:
        if draft.fight.seats[fighter.id].autoplay == level:
            continue
        if level == "off" and not draft.fight.mode.has_gm and not draft.fight.seats[fighter.id].user:
            raise refusals.spar_needs_autoplay()
        if draft.fight.match and draft.fight.match.counts:
            raise Illegal("This fight counts for the ladder, so the bot will not play it for you. Play on, or yield.")
        if draft.fight.seats[fighter.id].autoplay == "hard" and draft.encounter[fighter.id].cover_is_the_bots is None:
            # Release 1.1.0 did not record who chose the cover.
            _mark_cover(draft, fighter.id)
        draft.update_seat(fighter.id, autoplay=level)
        draft.note("by-hand" if level == "off" else "autoplay", fighter.id, text=level)
        if draft.encounter.turn == fighter.id and not draft.encounter.exchange:
            draft.restart_clock()


def turn_off_if_player_acted(draft: Draft) -> None:
    """Turns autoplay off for each fighter whose own player gave it a command in this step."""
    played = (x.fighter for x in draft.commands if isinstance(x, _PlayersCommand))
    own = {id for id in played if draft.by and draft.fight.seats[id].user == draft.by}
    set_level(draft, [fighter for fighter in draft.encounter if fighter.id in own] if own else [], "off")


def withdraw_announcements(draft: Draft) -> None:
    """Cancels the cover and plans that the bot announced for fighters that it no longer plays that way.

    This runs after every step, because an undo or a returning fighter can bring such announcements back.
    """
    encounter = draft.encounter
    for id in [f.id for f in encounter if f.plans or f.cover_is_the_bots or f.id in encounter.formation]:
        fighter = draft.encounter[id]
        if _announcing_level(draft.fight, fighter) or not has_announced(draft.encounter, fighter):
            continue
        draft.set_encounter(without_announcements(draft.encounter, fighter))
        if fighter.id not in draft.encounter.formation:
            draft.entries[:] = (
                x.but(formation=tuple(other for other in x.formation if other != id))
                if isinstance(x, TurnBegan) and x.fighter == draft.encounter.turn
                else x
                for x in draft.entries
            )
        if fighter.cover_is_the_bots and fighter.covering is not None:
            draft.apply(Cover(fighter.id, None))


def stop_or_resume(draft: Draft, since: int) -> None:
    """Stops autoplay if `draft.entries[since:]` reports a round in which nobody acted. Resumes it once someone acts."""
    fight = draft.fight
    if fight.stopped:
        has_acted = fight.encounter.exchanges > draft.before.encounter.exchanges and not draft.rewound
        # Without a GM, resume after any kind of stop: nobody else would answer for the foes.
        if not fight.has_autoplay or (has_acted and (fight.stopped == "stand-off" or not fight.mode.has_gm)):
            draft.set(stopped=None)
    elif Called("stand-off") in draft.entries[since:] and fight.has_autoplay:
        by_hand = any(fighter.in_fight and not fight.autoplays(fighter.id) for fighter in fight.encounter)
        # Without a GM, keep going if a person is playing: play waits on their turn anyway.
        if fight.mode.has_gm or not by_hand:
            draft.set(stopped="stand-off")


def announce(draft: Draft, fighter: Fighter) -> None:
    """Announces cover and plans for an autoplayed fighter. Call it between exchanges."""
    if fighter.in_fight and (level := _announcing_level(draft.fight, fighter)):
        known = _as_known_to(draft.fight, fighter.id)
        if commands := player.announcements(known, known[fighter.id], level):
            draft.apply(*commands)
        if any(isinstance(command, Cover) for command in commands):
            _mark_cover(draft, fighter.id)


def _level(fight: Fight, fighter: Fighter) -> Level:
    return "hard" if fight.seats[fighter.id].autoplay == "hard" else "easy"


def _announcing_level(fight: Fight, fighter: Fighter) -> Level | None:
    """Returns the fighter's level, if the bot plays it in a way that covers or plans."""
    level = _level(fight, fighter)
    return level if fight.seats[fighter.id].autoplay != "off" and player.ever_announces(fighter, level) else None


def _mark_cover(draft: Draft, id: int) -> None:
    encounter = draft.encounter
    if encounter[id].covering is not None:
        marked = encounter[id].but(cover_is_the_bots=True)
        draft.set_encounter(encounter.but(fighters={**encounter.fighters, id: marked}))


def take_turn(draft: Draft, early: float) -> bool:
    """Takes the current fighter's next action or ends its turn. Returns False if it must wait or play is over."""
    fight, holder = draft.fight, draft.encounter.holder
    assert holder is not None
    if draft.encounter.decided:
        return False
    # If this step had no exchange, there is nothing new to read, so the pause is not restarted.
    before = draft.before
    is_quiet = draft.by is None and not before.window and draft.encounter.exchanges == before.encounter.exchanges
    if (due := (before.since if is_quiet else fight.since) + PAUSE) > draft.now + early:
        draft.set(deadline=due)
        return False
    if fight.alone_since is None:
        draft.set(alone_since=draft.encounter.round)
    elif draft.encounter.round >= fight.alone_since + MAX_ROUNDS:
        draft.set(stopped="endless")
        draft.note("endless")
        return False
    known = _as_known_to(fight, holder.id)
    chosen = player.act(known, holder, _level(fight, holder), lambda enemies: _at_random(known, enemies))
    if chosen and _is_legal(draft, chosen):
        draft.apply_undoable(Declare(holder.id, chosen.attempt.action))
    else:
        draft.apply(EndTurn(holder.id))
    return True


def answer(draft: Draft, fighter: Fighter) -> bool:
    """Declares the fighter's answer to the open window. Returns False if it has none."""
    chosen = player.answer(_as_known_to(draft.fight, fighter.id), fighter, _level(draft.fight, fighter))
    if not (chosen and _is_legal(draft, chosen)):
        return False
    draft.apply(Declare(fighter.id, chosen.attempt.action))
    return True


def _is_legal(draft: Draft, chosen: Prepared) -> bool:
    """Checks the choice against the real encounter, since autoplay may have guessed a hidden fighter's stats."""
    guessed, actor, *_, action = chosen.attempt
    return guessed is draft.encounter or if_legal(draft.encounter, actor, action) is not None


def _at_random(encounter: Encounter, enemies: Sequence[Fighter]) -> Fighter:
    """Picks a pseudo-random enemy, the same one for the whole turn, without rolling the fight's dice."""
    return max(enemies, key=lambda enemy: hashlib.sha256(f"{encounter.turns} {enemy.id}".encode()).digest())


def _as_known_to(fight: Fight, id: int) -> Encounter:
    """Returns the encounter as the fighter's player sees it, so that autoplay cannot leak hidden numbers.

    Hidden fighters are assumed to have this fighter's sheet. A fighter played by the GM sees everything.
    """
    user, me = fight.seats[id].user, fight.encounter[id]
    if not user or not any(seat.hidden and seat.user != user for seat in fight.seats.values()):
        return fight.encounter
    view = visible(0, fight, user)
    # The guessed fighter cannot be disarmed or outreached, because the real rules might refuse either action.
    weapons = tuple(weapon.but(hands=0) for weapon in me.sheet.at_hand[:1])
    fighters = dict(view.encounter.fighters)
    for other in (fighters[secret] for secret in view.secret if secret in fighters):
        sheet = replace(me.sheet, weapons=weapons, armor=(), reach=other.sheet.reach)
        damage = (0, sheet.health // 3, sheet.health)[other.damage]
        fighters[other.id] = other.but(sheet=sheet, damage=damage)
    return view.encounter.but(fighters=fighters)
