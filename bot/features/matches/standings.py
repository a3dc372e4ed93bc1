"""/ladder: this season's ratings, and today's results in the daily fight."""

from collections.abc import Mapping

from bot import clock
from bot.controls.matches import DailyButton, RankedDuelButton
from bot.core.current_campaign import campaign_of
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.transactions import edit_campaign
from bot.errors import Forbidden
from bot.fight.matches import DAY, day_of
from bot.ratings import PROVISIONAL_BELOW, Rating
from bot.render.message import Button, Message
from bot.render.text import mention, plural
from bot.store import ladder
from bot.store.campaigns import Campaign
from bot.store.ladder import DailyTry
from rules import Illegal

_MOST_RATINGS, _MOST_DAILY_RESULTS = 12, 8
_BUTTONS = Button("Open a ranked duel", RankedDuelButton(), "primary"), Button("Daily fight", DailyButton())


async def show(request: Request) -> Reply:
    """Posts the top of the ladder and of today's daily fight, and the caller's own places."""
    campaign, today = await campaign_of(request), day_of(clock.now())
    async with request.reading_slot(), request.app.db.read() as conn:
        ratings, tries = await ladder.standings(conn, campaign), await ladder.daily_results(conn, campaign.id, today)
    lines = [
        f"**The ladder, season {campaign.season}**",
        *(_ratings(ratings, request.user) or ["Nobody has fought a ranked duel yet."]),
        "",
        f"**Today's daily fight**, until <t:{(today + 1) * DAY}:t>",
        *(_daily_results(tries, request.user) or ["Nobody has tried it yet."]),
    ]
    return Reply(public=Message("\n".join(lines), rows=(_BUTTONS,)))


@may_ask("new-season")
async def new_season(request: Request) -> Reply:
    """Posts the season's final ratings and empties the ladder, after asking. It takes a GM or Manage Server."""
    async with edit_campaign(request, even_if_benched=request.manages_server) as edit:
        campaign = edit.campaign
        if not (edit.is_gm or request.manages_server):
            raise Forbidden("Only a GM or someone with Manage Server starts a new season. Leave new_season out.")
        if not (ratings := await ladder.standings(edit.conn, campaign)):
            raise Illegal(f"Nobody has a rating in season {campaign.season} yet. Start one with /duel and ranked.")
        request.confirm(_question(campaign, len(ratings)), f"season {campaign.season} of {campaign.id}")
        await ladder.set_season(edit.conn, campaign.id, campaign.season + 1)
        edit.audit(f"Started season {campaign.season + 1} of the ladder.")
    lines = [
        f"🏆 **Season {campaign.season} is over**, and {mention(next(iter(ratings)))} wins it.",
        *_ratings(ratings, request.user),
        f"\nSeason {campaign.season + 1} begins, with everyone at {Rating().shown}.",
    ]
    return Reply(public=Message("\n".join(lines), rows=(_BUTTONS,)), if_nothing_else="The new season has begun.")


def _question(campaign: Campaign, members: int) -> str:
    return (
        f"End season {campaign.season}? Its final ladder is posted, and {plural(members, 'member')} "
        f"will start again at {Rating().shown}. Duels still going on count for the new season. It cannot be undone."
    )


def _ratings(ratings: Mapping[int, Rating], caller: int) -> list[str]:
    def told(rating: Rating) -> str:
        return f"**{rating.shown}{'?' * (rating.duels < PROVISIONAL_BELOW)}** · won {rating.won} of {rating.duels}"

    lines = _places({user: told(rating) for user, rating in ratings.items()}, _MOST_RATINGS, caller)
    has_a_mark = any("?" in line for line in lines)
    return lines + [f"-# A rating with ? rests on fewer than {PROVISIONAL_BELOW} duels."] * has_a_mark


def _daily_results(tries: Mapping[int, DailyTry], caller: int) -> list[str]:
    """Lists the wins first, by health left and then by speed. Among losses, holding out longer is better."""

    def rank(user: int) -> tuple[int, int, int]:
        result, health, rounds, _ = tries[user]
        return (0, -health, rounds) if result == "won" else (1 if result else 2, 0, -rounds)

    def told(result: str | None, health: int, rounds: int) -> str:
        if result == "won":
            return f"won with {health} health left, in round {rounds}"
        return f"{'lost' if result == 'lost' else 'drew'} in round {rounds}" if result else "has not finished"

    lines = _places({user: told(*tries[user][:3]) for user in sorted(tries, key=rank)}, _MOST_DAILY_RESULTS, caller)
    return lines + ["-# First tries only. Wins come first, by health left."] * (len(lines) > 1)


def _places(told: Mapping[int, str], most: int, caller: int) -> list[str]:
    """Numbers the members, and returns the lines of the first few and of the caller."""
    # Not "1.", which Discord would take for a list and number anew.
    lines = [
        f"`{place}` {mention(user)} {text}"
        for place, (user, text) in enumerate(told.items(), 1)
        if place <= most or user == caller
    ]
    return lines + [f"… and {len(told) - len(lines):,} more."] * (len(told) > len(lines))
