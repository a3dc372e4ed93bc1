"""Help, rules and dice. These work anywhere, direct messages included."""

from bot import names
from bot.content import topics
from bot.controls.general import HelpTopicChoice, RulesTopicChoice, TutorialButton
from bot.render.message import Button, Card, Message, Option, Select
from bot.render.text import bold, escape, listing
from bot.store import fights
from bot.usecases.core.context import FightContext
from bot.usecases.core.current_campaign import find_campaign
from bot.usecases.core.permissions import is_gm
from bot.usecases.core.request import Reply, Request
from bot.usecases.tutorial import guide
from rules import may_act

_RIGHT_NOW = "What you can do right now"
_TOUR = (Button("Guided fight", TutorialButton(), "primary"),)


def _topics(book: topics.Book, chosen: str | None) -> Select:
    options = tuple(Option(page.title, topic, chosen=topic == chosen) for topic, page in topics.pages_of(book).items())
    return Select("Read about…", HelpTopicChoice() if book == "help" else RulesTopicChoice(), options)


def _page(book: topics.Book, topic: str) -> Reply:
    title, text = topics.pages_of(book)[topic]
    return Reply(Message(card=Card(text, title), rows=(_topics(book, topic), *([_TOUR] if book == "help" else []))))


async def rules(request: Request, topic: str | None = None) -> Reply:
    return _page(*topics.find(topic or "overview", "rules"))


async def help_with(request: Request, topic: str | None = None) -> Reply:
    if topic and names.plain(topic) == names.plain(_TOUR[0].label):
        return await guide(request, 0)
    if topic and names.plain(topic) != names.plain(_RIGHT_NOW):
        return _page(*topics.find(topic, "help"))
    return Reply(Message(card=Card(await _right_now(request), _RIGHT_NOW), rows=(_topics("help", None), _TOUR)))


async def _right_now(request: Request) -> str:
    if request.server_or_none is None:
        return (
            "Fights happen in a server's channels. Here you can try the **Guided fight**, read /rules and /roll dice."
        )
    campaign = await find_campaign(request)
    async with request.app.db.read() as conn:
        record = await fights.live_in(conn, request.channel)
    if record:
        return _at_the_table(FightContext(request, record))
    if campaign is None or not campaign.had_gm or is_gm(request, campaign):
        return "No fight is open here. **/encounter new** opens a lobby; from there, buttons do the rest."
    return "No fight is open here. When a GM opens one, press **Join**. Meanwhile, try the **Guided fight**."


def _at_the_table(context: FightContext) -> str:
    encounter, mine = context.encounter, context.mine()
    able = listing([bold(fighter.name) for fighter in may_act(encounter) if context.is_mine(fighter)], 4)
    if context.request.user in context.record.campaign.benched and not context.is_gm:
        return "A GM has benched you. You can watch, read /status and /encounter log, or /encounter leave."
    if encounter.phase == "setup":
        if context.is_gm:
            return "The lobby is open. Press **Add foes**, wait for the players to **Join**, then press **Start**."
        return (
            "You are in. Wait for the GM to start, or settle /cover and /reactions."
            if mine
            else "Press **Join** in the lobby."
        )
    if context.fight.paused == "gm":
        return "Play is paused until a GM uses /gm resume. Cover, plans and reactions can still be set."
    if able and encounter.exchange:
        return f"{able} may answer the open window: **Strike** hits back, **Other…** has more, **Pass** declines."
    if able:
        return f"It is {able}'s turn. Press **Attack** or **Act** on the tracker until you are spent, or **End turn**."
    if not mine and not context.is_gm:
        return "A fight is going on. /encounter join brings you in, last in the order."
    turn = f"It is {escape(encounter.holder.name)}'s turn. " if encounter.holder else ""
    gm = " As GM you can also /gm skip, /gm resolve or /gm undo." if context.is_gm else ""
    return f"{turn}**Cover**, **Formation** and **Reactions** settle what you do on other people's turns.{gm}"
