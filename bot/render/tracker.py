"""The tracker, which before the fight starts is its lobby."""

from collections.abc import Callable

from bot import durations
from bot.controls.channel import (
    ActButton,
    AddFoesButton,
    AttackButton,
    CoverButton,
    EndFightButton,
    EndTurnButton,
    FormationButton,
    JoinButton,
    ReactionsButton,
    SamePartyButton,
    StartButton,
)
from bot.fight.state import Fight
from bot.fight.visible import View, state_word
from bot.render import counters
from bot.render.map_plan import PICTURE
from bot.render.message import CARD_LIMIT, TITLE_LIMIT, Button, Card, Message, Row
from bot.render.scope import this_fight, this_turn
from bot.render.text import BELOW, bold, clip, escape, length, mention
from rules import Fighter
from rules.events import Tally
from rules.grid import square_name

_COLOUR = 0x5865F2
_PHONE_LINE = 34
_AT_A_GLANCE = 14
"""More fighters than this get one line each, even if two would fit."""


def tracker(view: View) -> Message:
    """The message that shows the whole fight, with the buttons for a turn or for the lobby."""
    fight, holder = view.fight, view.encounter.holder
    picture = PICTURE if view.encounter.grid else None
    if view.encounter.phase == "setup":
        head = [f"Press **Join** to take part. The GM adds foes and presses **Start**.\n{pace(fight).capitalize()}."]
        card = Card(_roster(view, head), clip(escape(fight.name), TITLE_LIMIT), None, picture, _COLOUR)
        return Message(card=card, rows=_lobby_buttons(view))
    title = f"Round {view.encounter.round}" + (f" · {escape(holder.name)}'s turn" if holder else "")
    footer = f"{counters.LEGEND} · ✕ per 3: health/speed, the wounds that cost one action"
    card = Card(_roster(view, _headlines(view)), clip(title, TITLE_LIMIT), footer, picture, _COLOUR)
    user = fight.user_of(holder.id) if holder and fight.call_up else 0
    content = [f"{mention(user)}, {escape(holder.name)} is up."] if holder and user else []
    if fight.turn_limit and fight.deadline and not fight.window:
        content.append(f"⏳ {durations.tell(fight.turn_limit)} to act; the turn ends <t:{fight.deadline:.0f}:R>.")
    return Message("\n".join(content), card, _turn_buttons(view), pings=(user,) if user else ())


def pace(fight: Fight) -> str:
    """How long windows and turns last, in words."""
    by_post = " (play by post)" if fight.by_post else ""
    limit = f", and a turn ends after {durations.tell(fight.turn_limit)} of silence" if fight.turn_limit else ""
    return f"windows last {durations.tell(fight.window_seconds)}{by_post}{limit}"


def _headlines(view: View) -> list[str]:
    lines = []
    if view.fight.paused:
        lines.append("⏸ **Paused** " + ("by the GM." if view.fight.paused == "gm" else "until anyone acts."))
    if view.encounter.decided:
        winners = next(iter(view.encounter.sides_awake), None)
        lines.append(f"🏁 **Decided** for {escape(winners)}." if winners else "🏁 **Nobody is awake.**")
    return lines


def _roster(view: View, head: list[str]) -> str:
    """A line or two for each fighter, shortened in steps until all of it fits."""
    sides = " · ".join(f"{counters.shape(view, side)} {escape(clip(side, 20))}" for side in view.sides[:6])
    styles: list[Callable[[View, Fighter], str]] = [_in_full, _on_one_line, _without_conditions, _tersely]
    for style in styles[len(view.encounter.order) > _AT_A_GLANCE :]:
        lines = [
            ("▶ " if f.id == view.encounter.turn else "")
            + counters.shape(view, f.side)
            + (f" `{view.label(f.id)}` " if view.encounter.grid else " ")
            + style(view, f)
            for f in view.encounter
        ]
        text = "\n".join(
            [*head, *([""] if head and lines else []), *lines, *(["", f"Sides: {sides}"] if lines else [])]
        )
        if length(text) <= CARD_LIMIT:
            break
    return clip(text, CARD_LIMIT) or "Nobody is in the fight."


def _in_full(view: View, fighter: Fighter) -> str:
    """All about the fighter, on one line if that is short enough for a phone, else with the details below."""
    secret = fighter.id in view.secret
    first = f"{bold(fighter.name)} {state_word(fighter) if secret else counters.pools(Tally.of(fighter))}"
    health = counters.wounds(Tally.of(fighter)) if fighter.total_damage else f"health {fighter.sheet.health}"
    details = [
        *([] if secret else [health, _threshold(fighter)]),
        *([f"on {square_name(fighter.square)}"] if fighter.square else []),
        *counters.conditions(view, fighter),
    ]
    rest = " · ".join(details)
    return f"{first}{' ' if len(first) + len(rest) <= _PHONE_LINE and not fighter.square else BELOW}{rest}".rstrip()


def _threshold(fighter: Fighter) -> str:
    return f"✕\u00a0per\u00a0{fighter.sheet.health_per_speed}"


def _on_one_line(view: View, fighter: Fighter) -> str:
    return " · ".join(
        [
            _without_conditions(view, fighter),
            *([square_name(fighter.square)] if fighter.square else []),
            *counters.conditions(view, fighter),
        ]
    )


def _without_conditions(view: View, fighter: Fighter) -> str:
    if fighter.id in view.secret:
        return f"{bold(fighter.name)} {state_word(fighter)}"
    return f"{bold(fighter.name)} {counters.pools(Tally.of(fighter))} {_hurt(fighter)} {_threshold(fighter)}"


def _tersely(view: View, fighter: Fighter) -> str:
    # The end is kept, since copies differ only in their last characters.
    name = escape(fighter.name if length(fighter.name) <= 11 else clip(fighter.name, 8) + fighter.name[-3:].strip())
    if fighter.id in view.secret:
        return f"{name} {state_word(fighter)}"
    return f"{name} {counters.pools(Tally.of(fighter), counted=True)} {_hurt(fighter)}"


def _hurt(fighter: Fighter) -> str:
    return f"{fighter.damage}{f'+{fighter.stun}' if fighter.stun else ''} of {fighter.sheet.health}"


def _lobby_buttons(view: View) -> tuple[Row, ...]:
    here = this_fight(view)
    return (
        (
            Button("Join", JoinButton(**here), "success"),
            Button("Add foes", AddFoesButton(**here)),
            Button("Start", StartButton(**here), "primary"),
        ),
        (Button("Same party as last time", SamePartyButton(**here)),),
    )


def _turn_buttons(view: View) -> tuple[Row, ...]:
    here = this_fight(view)
    return (
        (
            Button("Attack", AttackButton(**here), "danger"),
            Button("Act", ActButton(**here), "primary"),
            Button("End turn", EndTurnButton(**this_turn(view)), "success"),
        ),
        (
            Button("Cover", CoverButton(**here)),
            Button("Formation", FormationButton(**here)),
            Button("Reactions", ReactionsButton(**here)),
            *([Button("End the fight", EndFightButton(**here))] if view.encounter.decided else []),
        ),
    )
