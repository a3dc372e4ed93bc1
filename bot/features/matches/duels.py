"""What a duel asks of its two fighters: both are there, their points are shown, and a ranked duel limits them."""

from bot import clock, limits, names
from bot.core.context import FightContext
from bot.core.step import FightStep
from bot.features.matches import copies, opponents
from bot.fight import matches
from bot.ratings import Rating
from bot.render.text import shorten
from bot.store import ladder
from bot.store.characters import Character
from rules import Illegal, Sheet
from rules.points.budgets import NEW_CHARACTER
from rules.points.prices import points


def require_present(context: FightContext, opponent: int | None) -> None:
    """Refuses a duel whose opponent has gone or is benched."""
    if not opponent:
        raise Illegal("Your opponent has gone. Press Decline if it is there, and challenge someone with /duel.")
    if opponent in context.campaign.benched - context.campaign.gms:
        raise Illegal("That member is benched, and cannot duel. Challenge another, or use /spar.")


def is_allowed(context: FightContext, sheet: Sheet) -> bool:
    """Whether the sheet may enter this match. A ranked duel counts its whole price, whatever was awarded or given."""
    return not (context.fight.match and context.fight.match.ranked) or points(sheet) <= NEW_CHARACTER


def require_allowed(context: FightContext, sheet: Sheet, way_out: str) -> None:
    """Refuses a sheet that costs too much for a ranked duel."""
    if not is_allowed(context, sheet):
        raise Illegal(
            f"A ranked duel takes sheets of up to {NEW_CHARACTER} points, gifts counted, "
            f"and {sheet.name} costs {points(sheet):,}. {way_out}",
            "points",
        )


async def challenge(step: FightStep, character: Character, everyone: list[Character]) -> None:
    """Seats the challenger, and notes what the fighter costs that Accept would bring for the one who is challenged."""
    match = step.fight.match
    assert match is not None
    if match.invited is not None:
        require_present(step, match.invited)
    require_allowed(step, character.sheet, "Use /duel with a cheaper character or a ready-made hero, or unranked.")
    copies.seat_caller(step, character)
    name = f"{'Ranked duel' if match.ranked else 'Duel'}: {shorten(step.mine()[0].name, 25)}"
    if match.ranked:
        async with step.request.app.db.read() as conn:
            rating = (await ladder.standings(conn, step.campaign, [match.host])).get(match.host, Rating())
        match = match.but(hosts_rating=rating.shown)
    step.draft.set(name=names.clean_name(name), match=match)
    if match.invited:
        theirs = await opponents.not_hidden(step.request, [copies.as_last_time(step, match.invited, everyone)])
        step.draft.set(match=match.but(points_invited=points(theirs[0].sheet) if theirs else None))
        await _say_if_it_will_not_be_rated(step)


async def accept(step: FightStep, character: Character, everyone: list[Character]) -> None:
    """Seats the caller against the challenger, whose sheet may have been edited since the challenge."""
    match = step.fight.match
    assert match is not None
    require_present(step, match.host if match.host in step.fight.players else None)
    require_allowed(step, character.sheet, "Press Fight as… to pick a cheaper character or a ready-made hero.")
    copies.bring_up_to_date(step, everyone)
    challenger = step.fight.players[match.host]
    require_allowed(step, challenger.sheet, "It has changed since the challenge. Ask for a new one.")
    copies.seat_caller(step, character)
    step.draft.set(match=match.but(invited=step.request.user, points_invited=None))
    for user, fighter in step.fight.players.items():
        step.draft.note("fights-as", fighter.id, user=user, text=f"{points(fighter.sheet):,}")
    if match.invited is None:
        await _say_if_it_will_not_be_rated(step)


async def _say_if_it_will_not_be_rated(step: FightStep) -> None:
    match = step.fight.match
    if match and match.ranked and match.invited:
        async with step.request.app.db.read() as conn:
            played = await ladder.recent_duels(conn, step.campaign.id, (match.host, match.invited), clock.now())
        if played >= limits.RATED_DUELS_OF_A_PAIR:
            step.draft.note("unrated", text=matches.PLAYED_ENOUGH)
