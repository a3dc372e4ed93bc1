"""A campaign's people: its GMs, its bench, and the record of who did what."""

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
from bot.fight.state import Fight
from bot.render.message import CARD_LIMIT, Card, Message, Upload, pager
from bot.render.text import bold, clip, length, mention, role_mention
from bot.store import audit as trail
from bot.store import campaigns, fights
from bot.store.audit import Line
from bot.store.campaigns import Campaign, Standing
from rules import Illegal, Invalid
from rules.commands import CancelPlans

Subject = tuple[Standing, int]
"""A member, as "gm", or a role, as "gm-role"."""

_AUDIT_PAGE = 10
"""How many lines of the trail go on a page."""


class AuditPageButton(Control, verb="audit"):
    """Shows a page of the audit trail: one user's part of it, or with 0 all of it."""

    user: int
    page: int = 0


@may_ask("set-gms", "add remove")
async def set_gms(request: Request, add: Subject | None, remove: Subject | None) -> Reply:
    """Appoints a GM, removes one, or both. Only someone with Manage Server can remove the last."""
    # After a question they come back from JSON, as lists.
    add, remove = ((subject[0], subject[1]) if subject else None for subject in (add, remove))
    if add is None and remove is None:
        raise Invalid("Nobody is named to add or to remove. Give a member or role. /campaign show lists the GMs.")
    async with edit_campaign(request, gm=not request.manages_server, even_if_benched=True) as edit:
        campaign = edit.campaign
        roles = set(filter(request.has_role, campaign.gm_roles))
        for deleted in campaign.gm_roles - roles:
            await campaigns.drop_role(edit.conn, request.server, deleted)
        present: set[Subject] = {*(("gm", id) for id in campaign.gms), *(("gm-role", id) for id in roles)}
        if remove and remove not in present:
            raise Invalid("That member or role is not one of this campaign's GMs. /campaign show lists them.")
        after = (present - {remove}) | ({add} if add else set())
        if not after and not request.manages_server:
            raise Illegal("That would leave the campaign with no GM. Add another first.")
        if not after and (
            running := await fights.in_campaign(edit.conn, campaign.id, ended=False, with_matches=False, limit=1)
        ):
            request.confirm(_no_gm_question(running[0].fight), f"no gm for {campaign.id}")
        if len(after) > limits.MAX_GMS:
            raise Illegal(f"A campaign has at most {limits.MAX_GMS} GMs. Give a role the right instead.")
        told = []
        for subject, holds in ((remove, False), (add, True)):
            if subject:
                await campaigns.set_standing(edit.conn, campaign.id, *subject, holds)
                told.append(_gm_changed_text(campaign, *subject, is_gm=holds))
        await _note_claims(edit, add, remove, present)
        edit.audit(" ".join(told))
    if remove and remove not in after:
        await _hand_over_fights(request, campaign.id, remove, {id for kind, id in after if kind == "gm"})
    return publicly(" ".join(told))


async def _note_claims(edit: CampaignEdit, add: Subject | None, remove: Subject | None, present: set[Subject]) -> None:
    """A GM who only claimed the seat cannot make anyone, themselves included, more trusted than that."""
    trusted = is_trusted(edit.request, edit.campaign)
    if remove and remove != add:
        await campaigns.set_standing(edit.conn, edit.campaign.id, "claimed", remove[1], False)
    if add and (trusted or add not in present):
        await campaigns.set_standing(edit.conn, edit.campaign.id, "claimed", add[1], not trusted)


async def _hand_over_fights(request: Request, campaign: int, removed: Subject, named: set[int]) -> None:
    """Passes the fights of a removed GM to one who is left. Who has a role is not known, until they act again."""
    async with request.app.db.read() as conn:
        running = await fights.in_campaign(conn, campaign, live=True, with_matches=False)
    heir = request.user if request.user in named else min(named, default=0)
    for record in running:
        if record.fight.gm not in {0, *named} and (removed[0] == "gm-role" or record.fight.gm == removed[1]):
            with contextlib.suppress(Stale):
                async with take_step_in(request.without_answer(), record, audience="gm") as step:
                    step.draft.set(gm=heir)


async def bench(request: Request, user: int, roles: frozenset[int], benched: bool) -> Reply:
    """Benches a member who has these `roles`, or lifts that, and tells the fights that they are in."""
    # `edit_campaign` would offer to make the caller the first GM, and that question cannot store `roles`.
    require_gm(request, await campaign_of(request))
    async with edit_campaign(request, gm=True) as edit:
        if benched and edit.campaign.has_gm(user, roles):
            raise Illegal("A GM cannot be benched. Remove them, or take their GM role away, first: see /campaign gm.")
        if benched == (user in edit.campaign.benched):
            if benched:
                raise Illegal("That member is already benched. /gm unbench lifts it.")
            raise Illegal("That member is not benched. /campaign show lists those who are.")
        await campaigns.set_standing(edit.conn, edit.campaign.id, "benched", user, benched)
        edit.audit(told := _bench_changed_text(user, benched=benched))
    async with request.app.db.read() as conn:
        running = await fights.in_campaign(conn, edit.campaign.id, live=True)
    announced = False
    for record in running:
        theirs = [id for id in record.fight.encounter.order if record.fight.seats[id].user == user]
        if theirs or record.channel == request.channel:
            # The bench itself is stored. This only stops a window or a turn from waiting for them.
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
async def audit(request: Request, user: int = 0, page: int = 0) -> Reply:
    """Shows a GM a page of the audit trail: one user's part of it, or with 0 all of it."""
    campaign = await campaign_of(request)
    require_gm(request, campaign)
    async with request.app.db.read() as conn:
        found = await trail.read(conn, campaign.id, user or None, limit=_AUDIT_PAGE + 1, skip=page * _AUDIT_PAGE)
    return Reply(_audit_page(found, user, page))


def _no_gm_question(unfinished: Fight) -> str:
    """Asks before the last GM is removed in the middle of a fight."""
    return f"That leaves {bold(unfinished.name)} unfinished and with no GM, until you add one. Go on?"


def _gm_changed_text(campaign: Campaign, standing: Standing, subject: int, *, is_gm: bool) -> str:
    """Says that a member or a role has gained or lost the rights of a GM."""
    who = mention(subject) if standing == "gm" else role_mention(subject)
    return f"{who} is {'now' if is_gm else 'no longer'} a GM of {bold(campaign.name)}."


def _bench_changed_text(user: int, *, benched: bool) -> str:
    """Says that a member has been benched, or is back."""
    return f"{mention(user)} is {'benched' if benched else 'back from the bench'}."


def _audit_page(found: Sequence[Line], user: int, page: int) -> Message:
    """A page of the trail. A line in `found` beyond `AUDIT_PAGE` shows that there is another page.

    If the lines do not fit, each is shortened, and a file has them whole.
    """
    if not found:
        return Message("The audit trail has nothing of that kind yet.")
    lines = [f"<t:{line.at:.0f}:f> {mention(line.user)}\n{line.text}" for line in found[:_AUDIT_PAGE]]
    text = "\n\n".join(lines)
    files: tuple[Upload, ...] = ()
    if length(text) > CARD_LIMIT:
        files = (Upload("audit.md", text.encode()),)
        text = "\n\n".join(clip(line, CARD_LIMIT // _AUDIT_PAGE - 2) for line in lines)
    rows = pager(partial(AuditPageButton, user), page, len(found) > _AUDIT_PAGE)
    return Message(card=Card(text, "Audit trail, newest first", f"Page {page + 1}"), rows=rows, files=files)
