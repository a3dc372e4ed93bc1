"""The tracker, a fight's status message. Before the fight starts, it shows the lobby."""

from bot import durations
from bot.controls.channel import (
    AddFoesButton,
    CoverButton,
    FormationButton,
    JoinButton,
    ReactionsButton,
    SamePartyButton,
    SideMenuButton,
    StartButton,
)
from bot.controls.matches import YieldButton
from bot.controls.scenes import SceneMenuButton
from bot.fight.automatic.advance import REMIND_AFTER
from bot.fight.state import FOES, PARTY, Fight
from bot.fight.visible import View, state_word
from bot.render import counters
from bot.render.maps.plan import map_file_name
from bot.render.match_lobby import challenge, how_to_enter, match_lobby_buttons
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, TITLE_LIMIT, Button, Card, Message, Row
from bot.render.plain import plain
from bot.render.scope import this_fight
from bot.render.text import BELOW, bold, clip, escape, length, mention, plural, shorten
from bot.render.turn_controls import has_a_next_scene, take_over_buttons, turn_rows
from rules import Fighter
from rules.events import Tally
from rules.model.grid import square_name

_COLOUR = 0x5865F2
_ROOM_IN_PLAIN = CONTENT_LIMIT - 400
_HOW_TO_JOIN = "Press **Join** to take part. The GM adds foes and presses **Start**."
_STOP_REASONS = {"undo": "after an undo", "stand-off": "at a stand-off", "endless": "with no end in sight"}
_LEGEND = "● unused ○ used ✕/n lost per n wounds"


def tracker(view: View, *, with_the_turn: bool = True) -> Message:
    """Returns the tracker or lobby message. It includes the turn's controls only if `with_the_turn` is true."""
    fight = view.fight
    card = overview(view, _ROOM_IN_PLAIN if view.plain else CARD_LIMIT)
    rows = tracker_rows(view, with_the_turn=with_the_turn)
    if view.encounter.phase == "setup":
        message = Message(card=card, rows=rows) if fight.mode.has_gm else challenge(view, card, rows)
    else:
        is_reminder = bool(fight.reminded) and not fight.window
        user = fight.decider if fight.call_up or is_reminder else 0
        lines = [_whose_move(view, user, is_reminder), time_to_act(view) if with_the_turn else ""]
        message = Message("\n".join(filter(None, lines)), card, rows, pings=(user,) if user else ())
    return plain(message) if view.plain else message


def tracker_rows(view: View, *, with_the_turn: bool) -> tuple[Row, ...]:
    """Returns the controls of the tracker or lobby."""
    taking_over = take_over_buttons(view, with_the_turn=with_the_turn)
    if view.encounter.phase == "setup":
        lobby = _lobby_buttons(view) if view.fight.mode.has_gm else match_lobby_buttons(view)
        return (*lobby, tuple(taking_over)) if taking_over else lobby
    any_time = [] if view.fight.match_is_over else [_any_time_buttons(view, taking_over)]
    return (*(turn_rows(view) if with_the_turn else ()), *any_time)


def overview(view: View, room: int) -> Card:
    """Returns the tracker's embed, with at most `room` characters of text. In round 1 a footer explains the symbols."""
    fight, encounter = view.fight, view.encounter
    picture = map_file_name(view) if encounter.grid else None
    if encounter.phase == "setup":
        how = how_to_enter(fight.match) if fight.match else _HOW_TO_JOIN
        head = [f"{how}\n{pace(fight).capitalize()}."]
        return Card(_roster(view, head, room), clip(escape(fight.name), TITLE_LIMIT), None, picture, _COLOUR)
    holder = None if fight.match_is_over else encounter.holder
    title = f"Round {encounter.round}" + (f" · {escape(holder.name)}'s turn" if holder else "")
    footer = _LEGEND if encounter.round == 1 and not view.plain else None
    return Card(_roster(view, _headlines(view), room), clip(title, TITLE_LIMIT), footer, picture, _COLOUR)


def time_to_act(view: View) -> str:
    """Returns a line that says when the turn times out, or "" if it does not."""
    fight = view.fight
    if not (fight.turn_limit and fight.deadline and fight.decider) or fight.window or fight.order:
        return ""
    left = round(fight.turn_limit * (1 - REMIND_AFTER)) if fight.reminded else fight.turn_limit
    return f"⏳ {durations.describe(left)} to act; the turn ends <t:{fight.deadline:.0f}:R>."


def _whose_move(view: View, user: int, is_reminder: bool) -> str:
    holder = view.encounter.holder
    if holder is None:
        return ""
    if has_a_next_scene(view.fight):
        return "Press **Next scene** to go on."
    if view.fight.match_is_over:
        return "Press **Rematch** to fight it again."
    if view.encounter.decided:
        return f"{mention(user) if user else 'The GM'} may end the fight."
    if is_reminder and user:
        return f"⏰ A reminder for {mention(user)}: {bold(holder.name)} is still up."
    return f"{mention(user)}, {bold(holder.name)} is up." if user else f"{bold(holder.name)} is up."


def pace(fight: Fight) -> str:
    """Describes how long windows and turns last."""
    by_post = " (play by post)" if fight.by_post else ""
    limit = f", and a turn ends after {durations.describe(fight.turn_limit)} of silence" if fight.turn_limit else ""
    return f"windows last {durations.describe(fight.window_seconds)}{by_post}{limit}"


def _headlines(view: View) -> list[str]:
    lines = []
    if view.fight.paused:
        lines.append("⏸️ **Paused** " + ("by the GM." if view.fight.paused == "gm" else "until anyone acts."))
    if view.fight.stopped and not view.encounter.decided:
        lines.append(f"⏸️ **Autoplay has stopped** {_STOP_REASONS[view.fight.stopped]}, until **Resume**.")
    if view.encounter.decided:
        winners = next(iter(view.encounter.sides_in_fight), None)
        lines.append(f"🏁 **Decided** for {escape(winners)}." if winners else "🏁 **Nobody is awake.**")
    return lines


def _roster(view: View, head: list[str], room: int) -> str:
    """Returns a line for each fighter, trying shorter formats until the text fits in `room`."""
    foot = []
    needs_a_legend = view.encounter.phase == "setup" or set(view.sides) - {PARTY, FOES}
    if needs_a_legend and view.sides and view.fight.mode.has_gm and not view.plain:
        sides = (f"{counters.shape(view, side)} {escape(clip(side, 20))}" for side in view.sides[:6])
        foot = ["", f"Sides: {' · '.join(sides)}"]
    if view.encounter.phase == "setup" and view.fight.mode.has_gm and (totals := counters.side_points(view)):
        foot = [*(foot or [""]), totals]
    for style in (_full_line, _line_without_conditions, _shortest_line):
        lines = [_line_prefix(view, fighter) + style(view, fighter) for fighter in view.encounter]
        text = "\n".join([*head, *([""] if head and lines else []), *lines, *foot])
        if length(text) <= room:
            return text or "Nobody is in the fight."
    rest = "\n… /status has everyone."
    return clip(text, room - len(rest)).rpartition("\n")[0] + rest


def _line_prefix(view: View, fighter: Fighter) -> str:
    if view.plain:
        return ""
    turn = "▶️ " if fighter.id == view.encounter.turn and not view.fight.match_is_over else ""
    return turn + counters.shape(view, fighter.side) + (f" `{view.label(fighter.id)}` " if view.encounter.grid else " ")


def _full_line(view: View, fighter: Fighter) -> str:
    conditions = " · ".join(counters.conditions(view, fighter, briefly=True))
    gap = " · " if view.plain else BELOW
    return _line_without_conditions(view, fighter) + (gap + conditions if conditions else "")


def _line_without_conditions(view: View, fighter: Fighter) -> str:
    if view.plain:
        return _plain_line(view, fighter)
    name, sheet = bold(fighter.name) if fighter.awake else f"~~{escape(fighter.name)}~~", fighter.sheet
    name += " 🤖" * (view.fight.seats[fighter.id].autoplay != "off")
    if fighter.id in view.secret:
        return f"{name} {state_word(fighter)}"
    health = "" if fighter.total_damage else f" health {sheet.health}"
    step = f"✕/{sheet.health_per_speed}" if fighter.awake else "down"
    return f"{name} {counters.summary(view, Tally.of(fighter))}{health} {step}"


def _plain_line(view: View, fighter: Fighter) -> str:
    place, sheet = f", on {square_name(fighter.square)}" if fighter.square else "", fighter.sheet
    autoplayed = ", autoplayed" * (view.fight.seats[fighter.id].autoplay != "off")
    name = f"{bold(fighter.name)} ({escape(fighter.side)}{autoplayed}{place})"
    if fighter.id in view.secret:
        return f"{name} {state_word(fighter)}"
    health = "" if fighter.total_damage else f", health {sheet.health}"
    step = f"loses an action per {sheet.health_per_speed}" if fighter.awake else "down"
    return f"{name} {counters.summary(view, Tally.of(fighter))}{health}, {step}"


def _shortest_line(view: View, fighter: Fighter) -> str:
    name = escape(shorten(fighter.name, 16 if view.plain else 11))
    name += f", {square_name(fighter.square)}" if view.plain and fighter.square else ""
    if fighter.id in view.secret:
        return f"{name} {state_word(fighter)}"
    if view.plain:
        hurt = f", hurt {fighter.total_damage} of {fighter.sheet.health}" if fighter.total_damage else ""
        return f"{name}: {plural(fighter.unused, 'action')}{hurt}" if fighter.awake else f"{name}: down"
    tally = Tally.of(fighter)
    return f"{name} {counters.pools(view, tally, counted=True)} {counters.wounds_in_figures(tally)}"


def _lobby_buttons(view: View) -> tuple[Row, ...]:
    here = this_fight(view)
    return (
        (
            Button("Join", JoinButton(**here), "success"),
            Button("Add foes", AddFoesButton(**here)),
            Button("Start", StartButton(**here), "primary"),
        ),
        (Button("Pick a side", SideMenuButton(**here)), Button("Set a scene", SceneMenuButton(**here))),
        (Button("Same party as last time", SamePartyButton(**here)),),
    )


def _any_time_buttons(view: View, more: list[Button]) -> Row:
    here = this_fight(view)
    return (
        Button("Cover", CoverButton(**here)),
        Button("Formation", FormationButton(**here)),
        Button("Reactions", ReactionsButton(**here)),
        *([] if view.fight.mode.has_gm else [Button("Yield", YieldButton(**here))]),
        *more,
    )
