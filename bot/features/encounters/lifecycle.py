"""/encounter new, start, settings, end and resume."""

from dataclasses import replace

from bot import clock, durations, names
from bot.controls.channel import EndFightButton, StartButton
from bot.core.current_campaign import campaign_while_locked
from bot.core.handlers import handles
from bot.core.permissions import is_gm, offer_to_be_gm, require_gm, require_permissions
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.scene_lookup import SceneRef, find_scene
from bot.core.seating import existing_side
from bot.core.take_step import act_as_gm, begin_step, commit_and_show, take_step
from bot.errors import Forbidden
from bot.features.encounters import scene_setup
from bot.features.encounters.aftermath import menu_for
from bot.features.encounters.sheet_sync import refresh_lobby
from bot.features.matches import entering
from bot.features.matches.replacing import end_replaced_fight, fight_to_replace
from bot.fight import spoils
from bot.fight.state import Fight
from bot.render.live.tracker import pace
from bot.render.log import report
from bot.render.text import bold
from bot.store import campaigns, fight_log, fights
from rules import Encounter, Invalid
from rules.commands import NameWinner, Start


@may_ask("new-encounter", "name window scene")
async def new(request: Request, name: str | None, window: str | None, scene: SceneRef | None = None) -> Reply:
    """Opens a lobby here, with a scene if named. If the campaign has never had a GM, offers the caller that role."""
    title = None if name is None else names.clean_name(name)
    seconds = None if window is None else durations.parse(window)
    async with request.app.server_lock(request.server), request.app.channel_lock(request.channel):
        campaign = await campaign_while_locked(request)
        require_permissions(request)
        if not campaign.had_gm:
            # Check that the channel is free first, so that nobody agrees to be the GM and is then refused.
            await fight_to_replace(request)
        if first_gm := offer_to_be_gm(request, campaign):
            campaign = replace(campaign, gms=campaign.gms | {request.user})
        require_gm(request, campaign)
        found = None if scene is None else await find_scene(request, campaign, scene)
        title = title or scene_setup.name_for(found)
        await end_replaced_fight(request, await fight_to_replace(request))
        encounter = Encounter(in_order=campaign.settings.resolution == "in-order")
        fight = Fight(title, request.user, encounter, window_seconds=seconds or campaign.settings.window_seconds)
        record = fights.FightRecord(campaign, fight, 0, request.channel, request.parent, created_at=clock.now())
        step = begin_step(request, record, gm=True)
        step.draft.note("opened")
        if found:
            await scene_setup.set_scene(step, found)
        if first_gm:
            step.also_write.append(lambda conn: campaigns.claim(conn, campaign.id, request.user))
            step.draft.note("first-gm", user=request.user)
        await commit_and_show(step)
    if found:
        return await scene_setup.gm_briefing(step, found)
    return Reply(if_nothing_else="You are the GM, and the lobby is open." if first_gm else "The lobby is open.")


@handles(StartButton)
async def start(request: Request) -> Reply:
    """Starts the fight, with everyone's newest sheet. Only a GM may, except in a spar."""
    async with take_step(request) as step:
        if step.fight.mode.has_gm:
            act_as_gm(step)
            step.draft.set(encounter=step.encounter.but(in_order=step.campaign.settings.resolution == "in-order"))
            await refresh_lobby(step)
            await step.apply_undoable(Start())
        else:
            await entering.start(step)
    return Reply(if_nothing_else="The fight has begun.")


async def settings(request: Request, window: str | None, turn_limit: str | None) -> Reply:
    """Changes how long windows and turns last."""
    async with take_step(request, gm=True) as step:
        if window is None and turn_limit is None:
            raise Invalid(f"At present {pace(step.fight)}. Give window or turn_limit to change that.", "window")
        if window is not None:
            step.draft.set(window_seconds=durations.parse(window))
        if turn_limit is not None:
            step.draft.set(turn_limit=durations.parse_turn_limit(turn_limit))
        step.draft.restart_clock()
        step.draft.new_message = step.fight.by_post
        step.draft.note("settings", text=pace(step.fight))
    return Reply()


@handles(EndFightButton)
@may_ask("end-fight", "winner")
async def end(request: Request, winner: str | None = None) -> Reply:
    """Ends the encounter, posts its report and offers the awards. Asks first if nobody has won or is named."""
    async with take_step(request, even_if_blocked=True) as step:
        counts = step.fight.match is not None and step.fight.match.counts
        may_stop_it = counts and is_gm(request, step.campaign) and request.user not in step.fight.players
        if step.fight.match and not (step.is_gm or may_stop_it):
            raise Forbidden(
                f"Only a GM who is not duelling ends a fight, and a {step.fight.match.kind} needs no "
                "ending. Its players leave it with /encounter leave, and once it is over the next fight "
                "takes its place."
            )
        if may_stop_it and winner is None:
            step.audited = True
        else:
            act_as_gm(step)
        if winner is not None and step.encounter.phase == "setup":
            raise Invalid("The fight has not started, so nobody can have won it. Leave winner out.")
        if winner is not None:
            await step.apply(NameWinner(existing_side(step, winner)))
        if not step.encounter.decided and step.encounter.order:
            question = f"Nobody has won {bold(step.fight.name)} yet, and ending it cannot be undone. End it?"
            if step.encounter.phase != "setup":
                question += "\n-# To name who won, cancel and use /encounter end with winner."
            request.confirm(question, f"end {step.fight_id}")
        step.draft.end()
        step.draft.set(awarded=0)
        step.draft.note("ended")
        if step.encounter.phase != "setup":
            async with request.app.db.read() as conn:
                log = await fight_log.lazy_entries(conn, step.fight_id)
            threads = request.app.background.threads
            step.also_post += await threads.run(request.server, report.report_posts, step.public_view, log)
    return Reply(await menu_for(step) if spoils.has_any(step.fight) else None, if_nothing_else="The encounter is over.")


async def resume(request: Request, name: str | None) -> Reply:
    """Continues a fight in this channel: one whose own channel was deleted, or that was imported with a campaign."""
    async with request.app.server_lock(request.server), request.app.channel_lock(request.channel):
        campaign = await campaign_while_locked(request)
        require_gm(request, campaign)
        old = await fight_to_replace(request)
        async with request.app.db.read() as conn:
            aside = await fights.set_aside_in(conn, campaign.id, 1 if name is None else None)
        if not aside:
            raise Invalid("No fight of this channel's campaign is set aside. After /gm pause, use /gm resume.")
        found = aside if name is None else [r for _, r in names.matches(name, [(r.fight.name, r) for r in aside])]
        if not found:
            choices = ", ".join(r.fight.name for r in aside[:12])
            raise Invalid(f"No such fight is set aside. Choose from: {choices}.")
        record = replace(
            found[0], live=True, channel=request.channel, parent=request.parent, shown=found[0].seq, message_ids=""
        )
        step = begin_step(request, record, gm=True)
        step.draft.repost_turn_or_window()
        step.draft.note("moved")
        step.also_write.append(lambda conn: fights.move(conn, record.id, request.channel, request.parent))
        await end_replaced_fight(request, old)
        request.app.publishers.forget(record.id)
        await commit_and_show(step)
    return Reply()
