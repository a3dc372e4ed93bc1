"""/encounter leave, which takes a character out of its fight."""

from bot import names, refusals
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request, privately
from bot.core.take_step import act_as_gm, take_step_in
from bot.features.matches.giving_up import decline, leave_match
from bot.render.text import bold, escape
from bot.store import characters, fights
from rules import Ambiguous, Illegal
from rules.commands import Leave


async def leave(request: Request, character: str | None) -> Reply:
    """Takes a fighter out. It works from any channel, so that nobody is stuck in a fight that they cannot reach."""
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        records = await fights.unfinished_of(conn, request.server, request.user)
        here = await fights.live_in(conn, request.channel)
        owned = set(await characters.ids_of(conn, request.user))
    is_a_match_lobby = here and not here.fight.mode.has_gm and here.fight.encounter.phase == "setup"
    if here and is_a_match_lobby and request.user in here.fight.awaited():
        return await decline(request)
    records = [*([here] if here else []), *(record for record in records if not here or record.id != here.id)]
    # A match uses copies and ties up no character, so it can be left only from its own channel.
    records = [
        record
        for record in records
        if not record.fight.mode.uses_copies or (record is here and not here.fight.match_is_over)
    ]
    theirs = [
        (fighter.name, (record, fighter.id))
        for record in records
        for fighter in record.fight.encounter
        if (seat := record.fight.seats[fighter.id]).character in owned or seat.user == request.user
    ]
    if not theirs and not (character and here and is_gm(request, campaign)):
        raise Illegal("You have no fighter in any encounter. A GM takes others out with /gm remove.")
    nearest = [pair for pair in theirs if pair[1][0] is here] or theirs
    if character is None and len(nearest) > 1:
        choices = ", ".join((name for name, _ in nearest[:12]))
        raise Ambiguous(f"You have several fighters. Name who leaves, with character: {choices}.")
    if character is None:
        record, fighter = nearest[0][1]
    elif here and not names.whole_matches(character, theirs) and (nearest is not theirs or is_gm(request, campaign)):
        record, fighter = here, FightContext(request, here).find(character).id
        if not is_gm(request, campaign) and all(pair != (here, fighter) for _, pair in theirs):
            raise refusals.not_your_fighter(here.fight.seats[fighter].name)
    else:
        # If fighters in two fights have the same name, prefer the one in this channel.
        record, fighter = names.find(character, dict(reversed(theirs)).items(), "fighter of yours")
    async with take_step_in(request, record) as step:
        is_an_ongoing_match = not step.fight.mode.has_gm and not step.fight.match_is_over
        if is_an_ongoing_match and step.fight.seats[fighter].user == request.user:
            await step.compute(leave_match, step)
        else:
            if step.fight.match and step.fight.match.counts:
                act_as_gm(step)
            step.audited = True
            await step.apply_undoable(Leave(fighter))
    if record is here:
        return Reply()
    return privately(f"{bold(step.fight.seats[fighter].name)} leaves {escape(step.fight.name)}.")
