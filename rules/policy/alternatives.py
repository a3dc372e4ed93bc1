"""What else a fighter could sensibly have done, so that the simulator can compare it with what it did."""

from rules.combat.draft import EncounterDraft
from rules.commands import Declare, EndTurn, Pass
from rules.engine import handle
from rules.flow.declaring import Prepared
from rules.model.dice import Roll
from rules.model.state import Action, Encounter, Fighter
from rules.policy import Level, player
from rules.policy.suggestions import suggest
from rules.tactics.auto_actions import if_legal

_LEVELS: tuple[Level, ...] = ("hard", "easy")


def alternatives(e: Encounter, fighter: Fighter, chosen: Action | None) -> list[Action | None]:
    """Returns what the bot would do at each level, and the suggested attacks or a pass (None), except `chosen`."""
    if e.exchange:
        found = [*(player.answer(e, fighter, level) for level in _LEVELS), None]
    else:
        by_the_bot = (player.act(e, fighter, level, lambda enemies: enemies[0]) for level in _LEVELS)
        found = [*filter(None, by_the_bot), *suggest(e, fighter).actions]
    distinct = {_what_matters(prepared): prepared for prepared in found}
    distinct.pop(_what_matters(if_legal(e, fighter, chosen) if chosen else None), None)
    return [prepared.attempt.action if prepared else None for prepared in distinct.values()]


def after_choosing(e: Encounter, fighter: int, action: Action | None, roll: Roll) -> Encounter:
    """Returns the encounter once the action is declared, before anyone answers. None passes, or ends the turn."""
    draft = EncounterDraft(e, roll)
    handle(draft, Declare(fighter, action) if action else Pass(fighter) if e.exchange else EndTurn(fighter))
    return draft.e


def _what_matters(prepared: Prepared | None) -> object:
    if prepared is None:
        return None
    attempt = prepared.attempt
    square = prepared.route.path[-1] if prepared.route else attempt.actor.square
    return attempt.action_type.key, attempt.weapon.name, attempt.target.id, square
