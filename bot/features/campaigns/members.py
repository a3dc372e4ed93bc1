"""/campaign gm, /gm bench, /gm unbench and /gm audit: who runs a campaign, who may play, and who changed what."""

import contextlib
from collections.abc import Sequence
from functools import partial

from bot import limits
from bot.controls.base import Control
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import is_trusted, require_gm
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, publicly
from bot.core.take_step import take_step_in
from bot.core.transactions import CampaignEdit, edit_campaign
from bot.errors import Stale
from bot.render.message import CARD_LIMIT, Card, Message, Upload, pager
from bot.render.text import bold, clip, length, mention, role_mention
from bot.store import audit, campaigns, fights
from bot.store.audit import Line
from bot.store.campaigns import Standing
from rules import Illegal, Invalid
from rules.commands import CancelPlans

Appointee = tuple[Standing, int]
"""A member or role that can be a GM: ("gm", a user id) or ("gm-role", a role id)."""

_PAGE_LINES = 10


class AuditPageButton(Control, verb="audit"):
    """Shows a page of the audit trail: the lines of one `user`, or everyone's if `user` is 0."""

    user: int
    page: int = 0


@may_ask("set-gms", "add remove")
async def set_gms(request: Request, add: Appointee | None, remove: Appointee | None) -> Reply:
    """Appoints a GM, removes one, or both. Only someone with Manage Server can remove the last."""
    # After a confirmation, the arguments are read back from JSON, which turns tuples into lists.
    add, remove = ((subject[0], subject[1]) if subject else None for subject in (add, remove))
    if add is None and remove is None:
        raise Invalid("Nobody is named to add or to remove. Give a member or role. /campaign show lists the GMs.")
    async with edit_campaign(request, gm=not request.manages_server, even_if_benched=True) as edit:
        campaign = edit.campaign
        roles = set(filter(request.has_role, campaign.gm_roles))
        for deleted in campaign.gm_roles - roles:
            await campaigns.drop_role(edit.conn, request.server, deleted)
        present: set[Appointee] = {*(("gm", id) for id in campaign.gms), *(("gm-role", id) for id in roles)}
        if remove and remove not in present:
            raise Invalid("That member or role is not one of this campaign's GMs. /campaign show lists them.")
        after = (present - {remove}) | ({add} if add else set())
        if not after and not request.manages_server:
            raise Illegal("That would leave the campaign with no GM. Add another first.")
        if not after and (
            running := await fights.in_campaign(edit.conn, campaign.id, ended=False, with_matches=False, limit=1)
        ):
            question = f"That leaves {bold(running[0].fight.name)} unfinished and with no GM, until you add one. Go on?"
            request.confirm(question, f"no gm for {campaign.id}")
        if len(after) > limits.MAX_GMS:
            raise Illegal(f"A campaign has at most {limits.MAX_GMS} GMs. Give a role the right instead.")
        told = []
        for subject, is_gm in ((remove, False), (add, True)):
            if subject:
                await campaigns.set_standing(edit.conn, campaign.id, *subject, is_gm)
                who = mention(subject[1]) if subject[0] == "gm" else role_mention(subject[1])
                told.append(f"{who} is {'now' if is_gm else 'no longer'} a GM of {bold(campaign.name)}.")
        await _mark_self_appointed(edit, add, remove, present)
        edit.audit(" ".join(told))
    if remove and remove not in after:
        await _hand_over_fights(request, campaign.id, remove, {id for kind, id in after if kind == "gm"})
    return publicly(" ".join(told))


async def _mark_self_appointed(
    edit: CampaignEdit, add: Appointee | None, remove: Appointee | None, present: set[Appointee]
) -> None:
    """Records which GMs made themselves GM, or were added by one who did. `is_trusted` is false for those."""
    trusted = is_trusted(edit.request, edit.campaign)
    if remove and remove != add:
        await campaigns.set_standing(edit.conn, edit.campaign.id, "claimed", remove[1], False)
    if add and (trusted or add not in present):
        await campaigns.set_standing(edit.conn, edit.campaign.id, "claimed", add[1], not trusted)


async def _hand_over_fights(request: Request, campaign: int, removed: Appointee, remaining_gms: set[int]) -> None:
    """Passes a removed GM's fights to a remaining GM.

    The bot cannot list a role's members, so removing a role passes on every fight whose GM is not in `remaining_gms`.
    """
    async with request.app.db.read() as conn:
        running = await fights.in_campaign(conn, campaign, live=True, with_matches=False)
    new_gm = request.user if request.user in remaining_gms else min(remaining_gms, default=0)
    for record in running:
        if record.fight.gm not in {0, *remaining_gms} and (removed[0] == "gm-role" or record.fight.gm == removed[1]):
            with contextlib.suppress(Stale):
                async with take_step_in(request.without_answer(), record, audience="gm") as step:
                    step.draft.set(gm=new_gm)


async def bench(request: Request, user: int, roles: frozenset[int], benched: bool) -> Reply:
    """Bars a member from playing, or lifts the bar, and announces it in their fights. `roles` are the member's."""
    # Refuse here, or `edit_campaign` could ask the caller to be the first GM. A stored question cannot hold `roles`.
    require_gm(request, await campaign_of(request))
    async with edit_campaign(request, gm=True) as edit:
        if benched and edit.campaign.has_gm(user, roles):
            raise Illegal("A GM cannot be benched. Remove them, or take their GM role away, first: see /campaign gm.")
        if benched and user in edit.campaign.benched:
            raise Illegal("That member is already benched. /gm unbench lifts it.")
        if not benched and user not in edit.campaign.benched:
            raise Illegal("That member is not benched. /campaign show lists those who are.")
        await campaigns.set_standing(edit.conn, edit.campaign.id, "benched", user, benched)
        edit.audit(told := f"{mention(user)} is {'benched' if benched else 'no longer benched'}.")
    async with request.app.db.read() as conn:
        running = await fights.in_campaign(conn, edit.campaign.id, live=True)
    announced = False
    for record in running:
        theirs = [id for id in record.fight.encounter.order if record.fight.seats[id].user == user]
        if (theirs or record.channel == request.channel) and not record.fight.counts_now:
            # The benching is already saved. This step only stops a window or a turn from waiting for the member.
            with contextlib.suppress(Stale):
                async with take_step_in(request, record) as step:
                    step.draft.note("benched" if benched else "unbenched", user=user)
                    if planners := [
                        f.id for f in step.encounter if benched and f.id in theirs and step.encounter.has_plans(f)
                    ]:
                        await step.apply(*map(CancelPlans, planners))
                announced = announced or record.channel == request.channel
    return Reply() if announced else publicly(told)


@handles(AuditPageButton)
async def show_audit(request: Request, user: int = 0, page: int = 0) -> Reply:
    """Shows a GM a page of the audit trail: the lines of one `user`, or everyone's if `user` is 0."""
    campaign = await campaign_of(request)
    require_gm(request, campaign)
    async with request.app.db.read() as conn:
        found = await audit.read(conn, campaign.id, user or None, limit=_PAGE_LINES + 1, skip=page * _PAGE_LINES)
    return Reply(_audit_page(found, user, page))


def _audit_page(found: Sequence[Line], user: int, page: int) -> Message:
    """Renders a page of the audit trail. `found` has one extra line if there is a next page.

    If the lines do not fit, each is shortened, and the full text is attached as a file.
    """
    if not found:
        return Message("The audit trail has nothing of that kind yet.")
    lines = [f"<t:{line.at:.0f}:f> {mention(line.user)}\n{line.text}" for line in found[:_PAGE_LINES]]
    text = "\n\n".join(lines)
    files: tuple[Upload, ...] = ()
    if length(text) > CARD_LIMIT:
        files = (Upload("audit.md", text.encode()),)
        text = "\n\n".join(clip(line, CARD_LIMIT // _PAGE_LINES - 2) for line in lines)
    rows = pager(partial(AuditPageButton, user), page, len(found) > _PAGE_LINES)
    return Message(card=Card(text, "Audit trail, newest first", f"Page {page + 1}"), rows=rows, files=files)
