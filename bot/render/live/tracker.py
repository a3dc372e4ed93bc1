"""The tracker: an embed with the state of the fight. Before the fight starts, it shows the lobby."""

from dataclasses import replace

from bot import durations
from bot.fight.state import FOES, PARTY, Fight
from bot.fight.visible import View
from bot.render import counters, goals
from bot.render.live import tips
from bot.render.live.action_labels import key_to_buttons
from bot.render.live.catching_up import what_was_missed
from bot.render.live.fighters import fighter_list
from bot.render.live.lobby import challenge, how_to_enter, lobby_rows
from bot.render.live.prompts import called_up, time_to_act, whose_move, with_last_blow
from bot.render.live.turn_controls import turn_rows
from bot.render.maps.plan import map_file_name
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, TITLE_LIMIT, Card, Message, Row
from bot.render.plain import plain
from bot.render.text import bold, clip, escape, length, listing, shorten

_COLOUR, _COLOUR_IN_A_WINDOW = 0x5865F2, 0xE8A33D
_HOW_TO_JOIN = "Press **Join** to take part. The GM adds foes and presses **Start**."
_STOP_REASONS = {"undo": "after an undo", "stand-off": "at a stand-off", "endless": "with no end in sight"}


def tracker(view: View) -> Message:
    """Returns the tracker as a message of its own, with the turn's controls, or else the lobby."""
    if view.encounter.phase != "setup":
        return with_the_turn(view, Message(), tells_a_blow=False, calls=True)
    has_gm, rows = view.fight.mode.has_gm, lobby_rows(view)
    return with_tracker(view, Message(rows=rows) if has_gm else challenge(view, rows))


def with_the_turn(view: View, story: Message, *, tells_a_blow: bool, calls: bool, seq: int | None = None) -> Message:
    """Adds whose turn it is, the tracker and the turn's controls to a message that says what has just happened.

    If `calls` is true, the message notifies the player whose turn has begun, or who is being reminded. `seq` is the
    step that the message tells. By post, what that player missed before it comes first.
    """
    own_buttons = [button for row in story.rows if isinstance(row, tuple) for button in row]
    # The tracker's title gives the round.
    told = story.content.removesuffix(f"\n**Round {view.encounter.round}**")
    lines = [with_last_blow(view, told, tells_it=tells_a_blow), whose_move(view), time_to_act(view)]
    if missed := what_was_missed(view, "\n".join(lines), seq):
        lines[0] = f"{missed}\n{told}".strip()
    pings = story.pings or (called_up(view.fight) if calls else ())
    return with_tracker(view, Message("\n".join(filter(None, lines)), rows=turn_rows(view, *own_buttons), pings=pings))


def with_tracker(view: View, message: Message) -> Message:
    """Adds the tracker to the message, with a key to the message's buttons and any first-time explanation."""
    message = replace(message, content="\n".join(filter(None, (message.content, tips.line(view)))))
    if view.plain:
        return plain(replace(message, card=overview(view, CONTENT_LIMIT - TITLE_LIMIT - length(message.content))))
    return replace(message, card=overview(view, CARD_LIMIT, message.rows))


def overview(view: View, room: int, rows: tuple[Row, ...] = (), *, everything: bool = False) -> Card:
    """Returns the tracker's embed, with at most `room` characters of text. Its key covers the buttons in `rows` too."""
    fight, encounter = view.fight, view.encounter
    if encounter.phase == "setup":
        how = how_to_enter(fight.match) if fight.match else _HOW_TO_JOIN
        timing = "" if fight.match and fight.match.waits_for_ready else f"{pace(fight).capitalize()}.\n"
        title, head = escape(fight.name), [f"{how}\n{timing}", *goals.on_the_tracker(view)]
    else:
        holder = None if fight.match_is_over else encounter.holder
        round = encounter.verdict.round if encounter.verdict and not holder else encounter.round
        title = f"Round {round}" + (f" · {escape(holder.name)}'s turn" if holder else "")
        head = _headlines(view)
    foot = _footnotes(view)
    fighters = fighter_list(view, room - length("\n".join([*head, "", *foot])), everything=everything)
    text = "\n".join([*head, fighters, *foot]).strip() or "Nobody is in the fight."
    key = " · ".join(filter(None, (counters.key_to(fighters), key_to_buttons(rows))))
    picture = map_file_name(view) if encounter.grid else None
    colour = _COLOUR_IN_A_WINDOW if fight.window else _COLOUR
    return Card(text, clip(title, TITLE_LIMIT), None if view.plain else key or None, picture, colour)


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
    if verdict := view.encounter.verdict:
        return [*lines, f"🏁 {goals.result(verdict, view.name)}"]
    if view.fight.no_contest:
        return [*lines, "🏁 Given up before any blow."]
    if view.encounter.decided:
        winner = view.encounter.winner
        return [*lines, f"🏁 {bold(winner)} won." if winner else "🏁 **Everyone is down or out.**"]
    return [*goals.on_the_tracker(view), *lines]


def _footnotes(view: View) -> list[str]:
    """Returns the lines under the fighters: whom the bot plays, the sides' names, and in a lobby their points."""
    fight, is_a_lobby, lines = view.fight, view.encounter.phase == "setup", []
    seats = (fight.seats[fighter.id] for fighter in view.encounter if fighter.in_fight)
    # In a spar it goes without saying that the bot plays the foes.
    played = [seat for seat in seats if seat.autoplay != "off" and (seat.user or fight.mode.has_gm)]
    if played:
        lines.append(f"🤖 The bot plays {listing([escape(shorten(seat.name, 16)) for seat in played], 3)}.")
    if (is_a_lobby or set(view.sides) - {PARTY, FOES}) and view.sides and fight.mode.has_gm and not view.plain:
        sides = (f"{counters.shape(view, side)} {escape(clip(side, 20))}" for side in view.sides[:6])
        lines.append(f"Sides: {' · '.join(sides)}")
    if is_a_lobby and fight.mode.has_gm and (totals := counters.side_points(view)):
        lines.append(totals)
    return ["", *lines] if lines and is_a_lobby else lines
