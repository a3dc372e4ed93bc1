"""What is shown before a fight starts: the lobby's buttons, and a spar's invitation or a duel's challenge."""

from bot.controls.channel import AddFoesButton, JoinButton, SamePartyButton, SideMenuButton, SimulateButton, StartButton
from bot.controls.matches import AcceptButton, DeclineButton, PickFighterButton
from bot.controls.scenes import SceneMenuButton
from bot.fight.state import Match
from bot.fight.visible import View
from bot.files import adventure
from bot.render.live.turn_controls import take_over_buttons
from bot.render.message import Button, Message, Row
from bot.render.scope import this_fight
from bot.render.text import bold, mention
from rules.points.budgets import NEW_CHARACTER
from rules.points.prices import points

_MAX_MENTIONS = 20
_ONLY_COPIES = "Fighters are unhurt copies, and no wound is kept."


def challenge(view: View, rows: tuple[Row, ...]) -> Message:
    """Returns the lobby message. It mentions the challenged user, or in a spar's rematch the previous players."""
    match = view.fight.match
    assert match is not None
    if match.waits_for_ready:
        return Message(rows=rows)
    if match.kind == "spar":
        others = tuple(user for user in match.last_time if user not in (0, match.host))[:_MAX_MENTIONS]
        asked = f" {' '.join(map(mention, others))}: once more?" if others else ""
        text = f"{mention(match.host)} is looking for friends to spar {_against(match)}.{asked}"
        return Message(text, rows=rows, pings=others)
    text = f"{_challenges(match)}. {_prices(view, match)}".strip()
    return Message(text, rows=rows, pings=(match.invited,) if match.invited else ())


def _challenges(match: Match) -> str:
    duel = "a ranked duel" if match.ranked else "a duel"
    host = mention(match.host) + (f" (rated {match.hosts_rating})" if match.hosts_rating else "")
    if match.invited is None:
        return f"{host} challenges anyone to {duel}"
    return f"{mention(match.invited)}, {host} challenges you to {duel}"


def _prices(view: View, match: Match) -> str:
    """Says what the challenger's fighter costs, and the one that Accept would bring."""
    fighter = view.fight.players.get(match.host)
    if fighter is None or fighter.id in view.secret:
        return ""
    text = f"{bold(fighter.name)} costs {points(fighter.own_sheet):,} points"
    if (theirs := match.points_invited) is None:
        return f"{text}, and yours may cost up to {NEW_CHARACTER}." if match.ranked else f"{text}."
    if match.ranked and theirs > NEW_CHARACTER:
        return f"{text}. Yours costs {theirs:,}, which is over {NEW_CHARACTER}: press **Fight as…** for another."
    return f"{text}, and your fighter {theirs:,}."


def invitation_to_a_thread(match: Match, thread: int) -> Message:
    """Tells a channel that is in use of a challenge or a lobby in one of its threads."""
    what = _challenges(match) if match.kind == "duel" else f"{mention(match.host)} is looking for friends to spar with"
    return Message(f"{what}, in <#{thread}>.")


def _against(match: Match) -> str:
    count = f"{match.count} of " if match.count else ""
    foes = bold(match.foe.name) if match.foe else "whatever fits the party"
    scene = bold(match.scene_name) if match.scene < 0 else "one of the GM's scenes"
    what = f"in {scene}" if match.scene else f"against {count}{foes}"
    return f"{what}, at {match.level}" + (f", beside {bold(match.ally.name)}" if match.ally else "")


def how_to_enter(match: Match) -> str:
    """Returns the first line of the lobby's card, which says how to join."""
    if match.waits_for_ready and (chapter := adventure.CHAPTERS.get(match.scene)):
        return f"Scene {chapter.place}. The lesson: **{chapter.teaches}**. Press **Ready** to begin."
    if match.kind == "duel":
        ranked = " The result changes both ratings on the /ladder." * match.ranked
        return f"**Accept** begins it at once, with your active character or else a hero. {_ONLY_COPIES}{ranked}"
    return f"Press **Join** to take part. The foes come when whoever called for it presses **Start**. {_ONLY_COPIES}"


def _match_buttons(view: View) -> tuple[Row, ...]:
    """Returns the buttons of a spar's or duel's lobby."""
    here = this_fight(view)
    assert view.fight.match is not None
    if view.fight.match.waits_for_ready:
        ready, other = Button("Ready", StartButton(**here), "success"), Button("Fight as…", PickFighterButton(**here))
        return ((ready, other, Button("Call it off", DeclineButton(**here))),)
    if view.fight.match.kind == "duel":
        accepting = Button("Accept", AcceptButton(**here), "success")
        declining = Button("Call it off" if view.fight.match.invited is None else "Decline", DeclineButton(**here))
        return ((accepting, Button("Fight as…", PickFighterButton(**here)), declining),)
    return (
        (Button("Join", JoinButton(**here), "success"), Button("Join as…", PickFighterButton(**here))),
        (Button("Start", StartButton(**here), "primary"), Button("Call it off", DeclineButton(**here))),
    )


def lobby_rows(view: View) -> tuple[Row, ...]:
    """Returns the buttons of the lobby."""
    here = this_fight(view)
    rows: tuple[Row, ...] = (
        (
            Button("Join", JoinButton(**here), "success"),
            Button("Add foes", AddFoesButton(**here)),
            Button("Start", StartButton(**here), "primary"),
        ),
        (Button("Pick a side", SideMenuButton(**here)), Button("Set a scene", SceneMenuButton(**here))),
        (Button("Same party as last time", SamePartyButton(**here)), Button("Simulate", SimulateButton(**here))),
    )
    if not view.fight.mode.has_gm:
        rows = _match_buttons(view)
    return (*rows, tuple(taking_over)) if (taking_over := take_over_buttons(view)) else rows
