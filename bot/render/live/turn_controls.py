"""The buttons of a turn: at most six, of which the first few act in one tap. `More…` has everything else."""

from bot.controls.channel import (
    AdvisedButton,
    CoverAllyButton,
    EndFightButton,
    EndTurnButton,
    FollowAllyButton,
    MoreButton,
    OneTapButton,
    ResumeButton,
    SlipFreeButton,
    TakeOverButton,
    name_key,
)
from bot.controls.matches import NextSceneButton, RematchButton
from bot.fight.state import Fight
from bot.fight.visible import View
from bot.files import adventure
from bot.render.live.action_labels import ATTACK_MARK, advice_label, attack_label, cost_of, fitted
from bot.render.log.report import review_button
from bot.render.message import Button, Row
from bot.render.scope import this_fight, this_moment, this_turn
from rules import Fighter
from rules.combat.counters import Price
from rules.commands import Command, Cover, PlanAction
from rules.flow.declaring import Prepared
from rules.policy import player, teamwork
from rules.policy.suggestions import enemies_of, suggest

_CHOICES = 3
"""With `More…`, `End turn` and `Details`, this makes six buttons."""
_MOST_OTHER_TARGETS = 5
"""One row of buttons."""


def turn_rows(view: View, *own: Button) -> tuple[Row, ...]:
    """Returns the turn's buttons. `own` are those of the message that they go on, such as Details."""
    here, fight, holder = this_fight(view), view.fight, view.encounter.holder
    if view.encounter.decided and (review := review_button(view)) not in own:
        own = (review, *own)
    if fight.match_is_over:
        onward = [Button("Next scene", NextSceneButton(**here), "primary")] * has_a_next_scene(fight)
        return ((*onward, Button("Rematch", RematchButton(**here), "secondary" if onward else "primary"), *own),)
    more = Button("More…", MoreButton(**here))
    ending = [Button("End the fight", EndFightButton(**here), "danger")] * view.encounter.decided
    if fight.paused == "gm":
        return ((resume_button(view), *ending, more, *own),)
    loose = [fighter for fighter in view.encounter if not fight.autoplays(fighter.id)]
    urgent = [*ending, *[resume_button(view)] * bool(fight.stopped), *slip_free_buttons(view, loose)][: _CHOICES - 1]
    if holder and fight.autoplays(holder.id) and not ending:
        is_the_gms = fight.mode.has_gm and not fight.seats[holder.id].user
        choices = [*([_take_over_button(view, holder)] if is_the_gms else []), *take_over_buttons(view)]
        last: tuple[Button, ...] = (more, *own)
    else:
        choices = [] if ending else _choices(view)[: _CHOICES - len(urgent)]
        last = (more, Button("End turn", EndTurnButton(**this_turn(view)), "success"), *own)
    return tuple(row for row in ((*choices, *urgent), last) if row)


def _choices(view: View) -> list[Button]:
    """Returns the one-tap attacks, and in place of one of them what a goal calls for, or else Cover or a formation."""
    holder = view.encounter.holder
    if holder is None or not holder.in_fight or not (view.fight.mode.has_gm or view.fight.seats[holder.id].user):
        return []
    if holder.id in view.secret:
        # Listing a hidden fighter's real attacks would reveal its sheet.
        enemies = enemies_of(view.encounter, holder, view.fight.last_targets.get(holder.id))[: _room(view)]
        labels = {fitted(f"{ATTACK_MARK} Go for ", enemy.name): enemy.id for enemy in enemies}
        buttons = [Button(text, OneTapButton(holder.id, id, **this_moment(view))) for text, id in labels.items()]
    else:
        first, last = _other_buttons(view, holder)
        actions = suggest(view.encounter, holder, view.fight.last_attacks.get(holder.id), view.secret).actions
        buttons = [*first, *attack_buttons(view, actions[: _room(view) - len(first + last)]), *last]
    return [Button(x.label, x.control, "secondary" if n else "danger") for n, x in enumerate(buttons)]


def _room(view: View) -> int:
    """Returns how many one-tap buttons fit on a phone: one fewer beside a map and a list of four or more fighters."""
    is_crowded = view.encounter.grid is not None and sum(fighter.in_fight for fighter in view.encounter) >= 4
    return _CHOICES - is_crowded


def attack_buttons(view: View, actions: list[Prepared]) -> list[Button]:
    """Returns a one-tap button for each action, leaving out any whose label would repeat an earlier one."""
    buttons: dict[str, Button] = {}
    for prepared in actions:
        actor, action = prepared.attempt.actor, prepared.attempt.action
        target, text = action.target or action.toward or 0, attack_label(view, prepared)
        control = OneTapButton(actor.id, target, action.word, name_key(action.weapon), **this_moment(view))
        buttons.setdefault(text, Button(text, control))
    return list(buttons.values())


def other_target_buttons(view: View, fighter: Fighter) -> list[Button]:
    """Returns a one-tap attack on each enemy that the turn's own buttons leave out, the best first."""
    actions, by_target = suggest(view.encounter, fighter, view.fight.last_attacks.get(fighter.id), view.secret)
    shown = {x.attempt.target.id for x in actions[: _room(view) - any(_other_buttons(view, fighter))]}
    return attack_buttons(view, [x for x in by_target if x.attempt.target.id not in shown][:_MOST_OTHER_TARGETS])


def _other_buttons(view: View, holder: Fighter) -> tuple[list[Button], list[Button]]:
    """Returns the button to put before the attacks, or else the one to put after them, as two lists."""
    encounter = view.encounter
    if safe := player.advice(encounter, holder, view.secret):
        return [Button(advice_label(view, safe), AdvisedButton(holder.id, **this_moment(view)))], []
    if commands := teamwork.for_the_goal(encounter, holder, view.secret):
        return [_teamwork_button(view, commands[0], holder.sheet.speed - holder.penalty)], []
    offer = teamwork.worth_offering(encounter, holder, view.secret)
    return [], [_teamwork_button(view, offer, 1)] if offer else []


def _teamwork_button(view: View, offer: Command, actions: int) -> Button:
    now = this_moment(view)
    if isinstance(offer, Cover):
        return Button(fitted("🛡️ Cover ", view.name(offer.ward)), CoverAllyButton(offer.fighter, offer.ward or 0, **now))
    assert isinstance(offer, PlanAction)
    label = fitted("🤝 Attack with ", view.name(offer.leader), cost_of(view, Price(actions)))
    return Button(label, FollowAllyButton(offer.fighter, offer.leader, **now))


def slip_free_buttons(view: View, among: list[Fighter]) -> list[Button]:
    """Returns a button for each of the fighters that a failed grapple allows to leave its hold for free."""
    loose = {fitted("Slip free: ", f.name): f.id for f in among if f.hold and f.hold.may_let_go}
    return [Button(text, SlipFreeButton(id, **this_moment(view))) for text, id in loose.items()]


def _take_over_button(view: View, fighter: Fighter) -> Button:
    return Button(fitted("Take over ", fighter.name), TakeOverButton(fighter.id, **this_fight(view)))


def take_over_buttons(view: View) -> list[Button]:
    """Returns the button that takes a player's fighter back from autoplay, if the bot plays any."""
    seats = view.fight.seats
    played = [x for x in view.encounter if seats[x.id].user and seats[x.id].autoplay != "off"]
    if len(played) > 1:
        return [Button("Take over my fighter", TakeOverButton(0, **this_fight(view)))]
    return [_take_over_button(view, fighter) for fighter in played]


def has_a_next_scene(fight: Fight) -> bool:
    """Whether the party has won a scene of the bot's ready-made adventure, and another scene follows."""
    return fight.party_has_won and fight.match is not None and adventure.after(fight.match.scene) is not None


def resume_button(view: View) -> Button:
    """Returns the Resume button, shown while play is paused or autoplay has stopped."""
    return Button("Resume", ResumeButton(**this_fight(view)), "primary")
