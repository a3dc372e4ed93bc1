"""Picks the idea to explain with a decision, if whoever must decide is meeting it for the first time."""

from collections.abc import Iterator

from bot.fight.draft import Draft
from bot.fight.state import Fight, Topic
from bot.runtime.app import App
from bot.store import explained
from bot.store.campaigns import Campaign
from bot.store.connection.statements import Statement


async def choose_tip(app: App, campaign: Campaign, draft: Draft) -> list[Statement]:
    """Sets `fight.tip` if the step began a new decision. Returns the statement that records it, if there is one."""
    fight = draft.fight
    if fight.moment != draft.seq and not fight.encounter.decided:
        return []
    is_on = fight.encounter.holder and not (fight.ended or fight.encounter.decided)
    topics = list(_in_sight(fight)) if is_on else []
    users = filter(None, fight.awaited()) if topics else ()
    new = {user: await app.explained.new_to(campaign.server, user, topics) for user in users}
    tip = next((topic for topic in topics if any(topic in unknown for unknown in new.values())), None)
    if tip != fight.tip:
        draft.set(tip=tip)
    return [explained.note_statement(campaign.id, (user for user in new if tip in new[user]), tip)] if tip else []


def _in_sight(fight: Fight) -> Iterator[Topic]:
    """Yields the ideas that the channel now shows, the most pressing first. Hidden fighters' wounds do not count."""
    encounter = fight.encounter
    if encounter.exchange:
        yield "cover" if encounter.phase == "cover" else "window"
    if any(fighter.covering is not None for fighter in encounter):
        yield "cover"
    in_the_open = [f for f in encounter if f.in_fight and not fight.seats[f.id].hidden]
    if any(fighter.plans or fighter.id in encounter.formation for fighter in in_the_open):
        yield "plan"
    if any(fighter.stun for fighter in in_the_open):
        yield "stun"
    if any(fighter.penalty for fighter in in_the_open if fighter.total_damage):
        yield "lost-action"
