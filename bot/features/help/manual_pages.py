"""/help and /rules. They work anywhere, direct messages included."""

from bot import names
from bot.content import topics
from bot.core.context import FightContext
from bot.core.current_campaign import find_campaign
from bot.core.handlers import handles
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request
from bot.features.help import messages, tutorial
from bot.features.help.command_mentions import with_mentions
from bot.features.help.messages import HelpTopicChoice, RulesTopicChoice
from bot.render.message import Message
from bot.store import fights


@handles(RulesTopicChoice)
async def rules(request: Request, topic: str | None = None) -> Reply:
    """Shows the rules page on the topic, or the overview."""
    return _reply(request, messages.page(*topics.find(topic or "overview", "rules")))


@handles(HelpTopicChoice)
async def help_with(request: Request, topic: str | None = None) -> Reply:
    """Shows the help page on the topic. With no topic, says what the caller can do right now."""
    if topic and names.plain(topic) == names.plain(messages.GUIDED_FIGHT):
        return await tutorial.show_lesson(request, 0)
    if topic and names.plain(topic) != names.plain(messages.RIGHT_NOW):
        return _reply(request, messages.page(*topics.find(topic, "help")))
    return _reply(request, messages.right_now(await _advice(request)))


def _reply(request: Request, page: Message) -> Reply:
    return Reply(with_mentions(page, request.app.command_ids))


async def _advice(request: Request) -> str:
    if request.server_or_none is None:
        return messages.IN_A_DIRECT_MESSAGE
    campaign = await find_campaign(request)
    async with request.app.db.read() as conn:
        record = await fights.live_in(conn, request.channel)
    if record is None:
        may_open = campaign is None or not campaign.had_gm or is_gm(request, campaign)
        return messages.NO_FIGHT_FOR_A_GM if may_open else messages.NO_FIGHT_FOR_A_PLAYER
    context = FightContext(request, record)
    if request.user in context.campaign.benched and not context.is_gm:
        return messages.BENCHED
    advice = messages.in_a_fight(context.view, context.mine(), context.mine_that_may_act(), is_gm=context.is_gm)
    return f"{advice}\n\n{messages.IF_BURIED}"
