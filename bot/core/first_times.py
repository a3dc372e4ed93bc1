"""Picks the idea to explain with a decision, if whoever must decide is meeting it for the first time."""

from collections.abc import Iterator

from bot.controls.channel import CoverAllyButton, FollowAllyButton
from bot.core.step import FightStep
from bot.fight.draft import Draft
from bot.fight.state import Fight, Topic
from bot.fight.visible import View
from bot.render.live.turn_controls import turn_rows
from bot.store import explained
from bot.store.connection.statements import Statement
from rules.commands import Cover
from rules.policy.teamwork import for_the_goal, worth_offering

_TOPICS_OF_BUTTONS: dict[type, Topic] = {CoverAllyButton: "cover", FollowAllyButton: "plan"}


async def choose_tip(step: FightStep) -> list[Statement]:
    """Sets `fight.tip` if the step began a new decision. Returns the statement that records it, if there is one."""
    draft, fight, campaign, told = step.draft, step.fight, step.campaign, step.request.app.explained
    if not (_begins_a_decision(draft) or fight.encounter.decided):
        return []
    is_on = fight.encounter.holder and not (fight.ended or fight.encounter.decided)
    users = list(filter(None, fight.awaited())) if is_on else []
    topics = [*await _newly_offered(step), *_in_sight(fight)] if users else []
    new = {user: await told.new_to(campaign.server, user, topics) for user in users}
    tip = next((topic for topic in topics if any(topic in unknown for unknown in new.values())), None)
    if tip != fight.tip:
        draft.set(tip=tip)
    return [explained.note_statement(campaign.id, (user for user in new if tip in new[user]), tip)] if tip else []


def _begins_a_decision(draft: Draft) -> bool:
    """Whether a window or a chance to act has begun, or the turn's holder chose whom to cover and has new buttons."""
    encounter = draft.encounter
    holder_covers = any(isinstance(x, Cover) and x.fighter == encounter.turn for x in draft.commands)
    return draft.fight.moment == draft.seq or (holder_covers and not encounter.exchange)


async def _newly_offered(step: FightStep) -> list[Topic]:
    """Returns the idea behind the turn's one-tap Cover or formation button, if its player may not have met it yet."""
    fight, told = step.fight, step.request.app.explained
    if fight.encounter.exchange or not fight.decider:
        return []
    view = step.public_view
    topic = await step.compute(_on_offer, view)
    if topic is None or not await told.new_to(step.campaign.server, fight.decider, [topic]):
        return []
    # More urgent buttons can crowd the offer out. Laying them all out is slow, so it is checked last.
    rows = await step.compute(turn_rows, view)
    controls = (type(button.control) for row in rows if isinstance(row, tuple) for button in row)
    return [_TOPICS_OF_BUTTONS[control] for control in controls if control in _TOPICS_OF_BUTTONS]


def _on_offer(view: View) -> Topic | None:
    encounter, holder = view.encounter, view.encounter.holder
    if holder is None or holder.id in view.secret:
        return None
    offer = next(iter(for_the_goal(encounter, holder, view.secret)), None) or worth_offering(
        encounter, holder, view.secret
    )
    return None if offer is None else "cover" if isinstance(offer, Cover) else "plan"


def _in_sight(fight: Fight) -> Iterator[Topic]:
    """Yields the ideas that the channel now shows, the most pressing first. Hidden fighters' wounds do not count."""
    encounter = fight.encounter
    if encounter.exchange:
        yield "cover" if encounter.phase == "cover" else "window"
    if any(fighter.covering is not None for fighter in encounter):
        yield "cover"
    in_the_open = [f for f in encounter if f.in_fight and not fight.seats[f.id].hidden]
    # The bot's own plans are met when they are carried out. Before that they are no concern of a newcomer's.
    if any(f.id in encounter.formation or (f.plans and not fight.autoplays(f.id)) for f in in_the_open):
        yield "plan"
    if any(fighter.stun for fighter in in_the_open):
        yield "stun"
    if any(fighter.penalty for fighter in in_the_open if fighter.total_damage):
        yield "lost-action"
