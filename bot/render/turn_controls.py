"""The controls of a turn, shown on the channel's last message: one-tap attacks, the target select and buttons."""

from bot.controls.channel import (
    ActButton,
    AttackButton,
    EndFightButton,
    EndTurnButton,
    HaltButton,
    OneTapButton,
    ResumeButton,
    SlipFreeButton,
    TakeOverButton,
    TargetChoice,
    name_key,
)
from bot.controls.matches import NextSceneButton, RematchButton
from bot.fight.state import Fight
from bot.fight.visible import View
from bot.files import adventure
from bot.render import counters
from bot.render.log.brief import is_a_style
from bot.render.message import Button, Option, Row, Select
from bot.render.scope import this_fight, this_moment, this_turn
from bot.render.text import shorten
from rules import Fighter
from rules.flow.declaring import Prepared
from rules.policy.suggestions import enemies_of, suggest

_MARK = "⚔️"
_LONGEST_NAME = 24
"""Short enough that a weapon, a style and a target fit in one button label."""


def turn_rows(view: View, *more: Button) -> tuple[Row, ...]:
    """Returns the turn's controls in at most four rows. The `more` buttons go after End turn."""
    here, fight, holder = this_fight(view), view.fight, view.encounter.holder
    if fight.match_is_over:
        onward = [Button("Next scene", NextSceneButton(**here), "primary")] * has_a_next_scene(fight)
        return ((*onward, Button("Rematch", RematchButton(**here), "secondary" if onward else "primary"), *more),)
    if holder and _is_the_bots_turn(view):
        has_a_player = fight.seats[holder.id].user or fight.mode.has_gm
        return tuple(filter(None, [(*([_take_over_button(view, holder)] if has_a_player else []), *more)]))
    always = (
        Button("Attack", AttackButton(**here), "primary"),
        Button("Act", ActButton(**here)),
        Button("End turn", EndTurnButton(**this_turn(view)), "success"),
    )
    return tuple(row for row in (*_next_decision(view), (*always, *more), _occasional_buttons(view)) if row)


def _is_the_bots_turn(view: View) -> bool:
    turn, fight = view.encounter.turn, view.fight
    return turn is not None and fight.autoplays(turn) and not (fight.paused == "gm" or view.encounter.decided)


def _take_over_button(view: View, fighter: Fighter) -> Button:
    return Button(f"Take over {shorten(fighter.name, _LONGEST_NAME)}", TakeOverButton(fighter.id, **this_fight(view)))


def take_over_buttons(view: View, *, with_the_turn: bool) -> list[Button]:
    """Returns the button that takes a player's fighter back from autoplay, unless the turn's controls have it."""
    seats, offered = view.fight.seats, view.encounter.turn if with_the_turn and _is_the_bots_turn(view) else None
    played = [x for x in view.encounter if seats[x.id].user and seats[x.id].autoplay != "off" and x.id != offered]
    if len(played) > 1:
        return [Button("Take over my fighter", TakeOverButton(0, **this_fight(view)))]
    return [_take_over_button(view, fighter) for fighter in played]


def has_a_next_scene(fight: Fight) -> bool:
    """Whether the party has won a scene of the bot's ready-made adventure, and another scene follows."""
    return fight.party_has_won and fight.match is not None and adventure.after(fight.match.scene) is not None


def resume_button(view: View) -> Button:
    """Returns the Resume button, shown while play is paused or autoplay has stopped."""
    return Button("Resume", ResumeButton(**this_fight(view)), "primary")


def _next_decision(view: View) -> list[Row]:
    holder = view.encounter.holder
    if view.encounter.decided:
        ending = Button("End the fight", EndFightButton(**this_fight(view)), "danger")
        return [(ending, *([resume_button(view)] if view.fight.paused == "gm" else []))]
    if view.fight.paused == "gm":
        return [(resume_button(view),)]
    if holder is None or not holder.in_fight or not (view.fight.mode.has_gm or view.fight.seats[holder.id].user):
        return []
    buttons, targets = _secret_choices(view, holder) if holder.id in view.secret else _choices(view, holder)
    select = Select("Attack a target…", TargetChoice(holder.id, **this_moment(view)), tuple(targets))
    return [tuple(buttons), *([select] if targets else [])]


def _choices(view: View, holder: Fighter) -> tuple[list[Button], list[Option]]:
    actions, by_target = suggest(view.encounter, holder, view.fight.last_attacks.get(holder.id), view.secret)
    buttons = []
    for n, prepared in enumerate(actions):
        action = prepared.attempt.action
        target = action.target or action.toward or 0
        control = OneTapButton(holder.id, target, action.word, name_key(action.weapon), **this_moment(view))
        more = f" and {len(others)} more" if (others := prepared.further_targets) else ""
        buttons.append(Button(_label(view, _name_of(prepared), target) + more, control, "secondary" if n else "danger"))
    targets = []
    for prepared in by_target:
        enemy = prepared.attempt.target
        detail = f"{_name_of(prepared)} · {counters.wounds_in_brief(view, enemy)}"
        targets.append(Option(enemy.name, str(enemy.id), detail))
    return buttons, targets


def _secret_choices(view: View, holder: Fighter) -> tuple[list[Button], list[Option]]:
    """Returns "Go for <enemy>" choices for a hidden fighter, since listing its real attacks would reveal its sheet."""
    enemies = enemies_of(view.encounter, holder, view.fight.last_targets.get(holder.id))
    buttons = []
    for n, enemy in enumerate(enemies[:3]):
        label = f"{_MARK} Go for {shorten(enemy.name, _LONGEST_NAME)}"
        control = OneTapButton(holder.id, enemy.id, **this_moment(view))
        buttons.append(Button(label, control, "secondary" if n else "danger"))
    return buttons, [Option(enemy.name, str(enemy.id), counters.wounds_in_brief(view, enemy)) for enemy in enemies]


def _name_of(prepared: Prepared) -> str:
    action_type, weapon = prepared.attempt.action_type, shorten(prepared.attempt.weapon.name, _LONGEST_NAME)
    if action_type.family == "attack":
        thrown = "Throw " if action_type.parts_with_weapon else ""
        return thrown + (f"{weapon}, {action_type.word}" if is_a_style(action_type) else weapon)
    if action_type.family == "manoeuvre":
        is_also_a_weapon = any(x.name == prepared.attempt.weapon.name for x in prepared.attempt.actor.sheet.at_hand)
        return f"{weapon}, manoeuvre" if is_also_a_weapon else weapon
    name = "Draw" if action_type.key == "draw-bow" else action_type.name.capitalize()
    return f"{name} {weapon}" if action_type.among else name


def _label(view: View, what: str, target: int) -> str:
    if not target:
        return f"{_MARK} {what}"
    joint = "→" if not view.plain else "toward" if what == "Move" else "at"
    return f"{_MARK} {what} {joint} {shorten(view.name(target), _LONGEST_NAME)}"


def _occasional_buttons(view: View) -> tuple[Button, ...]:
    now, encounter = this_moment(view), view.encounter
    loose = [fighter for fighter in encounter if fighter.hold and fighter.hold.may_let_go][:3]
    return (
        *([resume_button(view)] if view.fight.stopped and view.fight.paused != "gm" else []),
        *(Button(f"Slip free: {shorten(f.name, _LONGEST_NAME)}", SlipFreeButton(f.id, **now)) for f in loose),
        *([Button("Halt plans and end turn", HaltButton(**now))] if any(encounter.formation.values()) else []),
    )
