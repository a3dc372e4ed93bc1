"""Opening, starting, ending and taking up an encounter."""

from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock, durations, names
from bot.call import Call, Reply
from bot.fight.state import Fight
from bot.fight.visible import visible
from bot.refusals import refuse
from bot.render import records
from bot.render.message import Message
from bot.render.text import escape
from bot.render.tracker import pace
from bot.store import campaigns, fights
from bot.usecases.asking import may_ask
from bot.usecases.rights import campaign_while_locked, offer_to_be_gm, require_gm
from bot.usecases.sheet_sync import refresh_lobby
from bot.usecases.stepping import begin, require_permissions, step
from rules import Encounter
from rules.commands import Start


async def _require_free_channel(call: Call) -> None:
    async with call.app.db.read() as conn:
        if other := await fights.live_in(conn, call.channel):
            raise refuse("channel-has-a-fight", fight=other.fight.name)


@may_ask("new-encounter", "name window")
async def new(call: Call, name: str | None, window: str | None) -> Reply:
    title = "Encounter" if name is None else names.clean_name(name)
    seconds = None if window is None else durations.parse(window)
    async with call.app.server_lock(call.server), call.app.channel_lock(call.channel):
        campaign = await campaign_while_locked(call)
        require_permissions(call)
        if first_gm := offer_to_be_gm(call, campaign):
            campaign = replace(campaign, gms=campaign.gms | {call.user})
        require_gm(call, campaign)
        await _require_free_channel(call)
        encounter = Encounter(in_order=campaign.resolution == "in-order")
        fight = Fight(title, call.user, encounter, window_seconds=seconds or campaign.window_seconds)
        s = begin(call, fights.Record(campaign, fight, 0, call.channel, call.parent, created_at=clock.now()), gm=True)
        s.d.note("opened")
        if first_gm:

            async def appoint(conn: AsyncConnection) -> None:
                await campaigns.set_standing(conn, campaign.id, "gm", call.user, True)

            s.also_write.append(appoint)
            s.also_audit.append("They became the campaign's first GM.")
        await s.commit()
    return Reply(if_nothing_else="You are the GM, and the lobby is open." if first_gm else "The lobby is open.")


async def start(call: Call) -> Reply:
    async with step(call, gm=True) as s:
        s.d.set(encounter=s.e.but(in_order=s.record.campaign.resolution == "in-order"))
        await refresh_lobby(s)
        s.d.change(Start())
    return Reply(if_nothing_else="The fight has begun.")


async def settings(call: Call, window: str | None, turn_limit: str | None) -> Reply:
    async with step(call, gm=True) as s:
        if window is None and turn_limit is None:
            raise refuse("no-pace-given", pace=pace(s.fight))
        if window is not None:
            s.d.set(window_seconds=durations.parse(window))
        if turn_limit is not None:
            s.d.set(turn_limit=durations.parse_or_off(turn_limit))
        s.d.restart_clock()
        s.d.new_message = s.fight.by_post
        s.d.note("settings", text=pace(s.fight))
    return Reply()


@may_ask("end-encounter")
async def end(call: Call) -> Reply:
    async with step(call, gm=True, way_out=True) as s:
        if not s.e.decided and s.e.order:
            question = f"**{escape(s.fight.name)}** is not decided, and ending it cannot be undone. End it?"
            call.confirm(question, f"end {s.record.id}")
        s.d.set(ended=True, window=None, order=None)
        s.d.note("ended")
        if s.e.phase != "setup":
            async with call.app.db.read() as conn:
                log = await fights.log(conn, s.record.id)
            s.also_post += [Message(card=card) for card in records.report(visible(s.record.id, s.fight), log)]
    return Reply(if_nothing_else="The encounter is over.")


async def resume(call: Call, name: str | None) -> Reply:
    """Takes up here a fight whose channel was deleted, or that came in a campaign file."""
    async with call.app.server_lock(call.server), call.app.channel_lock(call.channel):
        campaign = await campaign_while_locked(call)
        require_gm(call, campaign)
        await _require_free_channel(call)
        async with call.app.db.read() as conn:
            aside = [record for record in await fights.in_campaign(conn, campaign.id, ended=False) if not record.live]
        if not aside:
            raise refuse("nothing-set-aside")
        found = (
            aside if name is None else [record for _, record in names.matches(name, [(r.fight.name, r) for r in aside])]
        )
        if not found:
            raise refuse("not-set-aside", choices=", ".join(r.fight.name for r in aside[:12]))
        record = replace(found[0], live=True, channel=call.channel, parent=call.parent, shown=found[0].seq, board="")
        s = begin(call, record, gm=True)
        s.d.set(turn_mark=s.d.seq)
        s.d.begin_moment()
        s.d.new_message = True
        s.d.note("moved")
        s.also_write.append(lambda conn: fights.move(conn, record.id, call.channel, call.parent))
        call.app.publishing.forget(record.id)
        await s.commit()
    return Reply()
