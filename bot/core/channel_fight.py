"""Saves a step of a fight that is played in a channel: writes its state and log, and sets its timer."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.core import first_times, images
from bot.core.request import Request
from bot.core.step import FightStep
from bot.core.transactions import only_once, transaction
from bot.delivery.committed_step import CommittedStep
from bot.errors import Stale
from bot.fight import matches, spoils
from bot.fight.automatic import advance
from bot.fight.draft import Draft
from bot.fight.entries import LogEntry
from bot.fight.history import undo
from bot.fight.state import Choice
from bot.fight.visible import visible
from bot.ratings import Rating
from bot.render.audit import audit_lines
from bot.store import audit, characters, fight_log, fights, ladder, results
from bot.store.connection import statements


class ChannelFight:
    """The `Destination` for a stored fight. If the record's id is 0, saving the step creates the fight."""

    def __init__(self, record: fights.FightRecord) -> None:
        self._record, self.campaign, self.fight, self.id = record, record.campaign, record.fight, record.id

    def new_draft(self, request: Request) -> Draft:
        """Returns a draft for the fight's next step."""
        app, campaign, now = request.app, self.campaign, clock.now()
        return Draft(
            self.fight,
            self._record.seq + 1,
            now,
            app.roll,
            benched=frozenset() if self.fight.counts_now else campaign.benched - campaign.gms,
            online_since=app.online_since.get(app.shard_of(campaign.server), now),
            shown_at=app.publishers.shown_at(self._record),
        )

    async def save(self, step: FightStep) -> CommittedStep | None:
        """Plays what needs no person, such as the bot's turns, then stores any change and sets the fight's timer."""
        draft, app = step.draft, step.request.app
        if draft.is_undo_point and not draft.entries and draft.fight.lurkers != draft.before.lurkers:
            assert draft.audience == "gm", "players could notice a change to the lurkers alone"
        _replace_a_former_gm(step)
        callers_entries, choice = list(draft.entries), undo.players_choice(draft)
        await app.background.work_in_slices(self.campaign.server, draft.fight.is_heavy, advance.moves(draft))
        is_rated_now = draft.fight.match and draft.fight.match.ranked and matches.has_just_finished(draft)
        async with self._rating(step) if is_rated_now else nullcontext():
            grouped = advance.wrap_up(draft)
            has_changed = not self.id or draft.entries or step.also_write or draft.fight != draft.before
            if has_changed:
                await self._store(step, callers_entries, choice)
        if has_changed and draft.fight.ended and draft.fight.has_pictures:
            images.sweep_soon(app, self.campaign)
        if not self._record.live:
            return None
        app.deadlines.arm(self.id, self._record.channel, draft.fight.wake_at)
        return CommittedStep(self._record, draft, grouped, step.also_post) if has_changed else None

    @asynccontextmanager
    async def _rating(self, step: FightStep) -> AsyncIterator[None]:
        """Rates the duel. Until the block has stored it no other is rated, since that may have the same player."""
        app, pair = step.request.app, list(step.fight.players)
        async with app.ladder_lock(self.campaign.id):
            async with app.db.read() as conn:
                known = await ladder.standings(conn, self.campaign, pair)
                played = await ladder.recent_duels(conn, self.campaign.id, pair, step.draft.now)
            matches.rate(step.draft, self.campaign.season, {user: known.get(user, Rating()) for user in pair}, played)
            yield

    async def _store(self, step: FightStep, callers_entries: list[LogEntry], choice: Choice | None) -> None:
        draft, request = step.draft, step.request
        tip_given = await first_times.choose_tip(step)
        snapshot = undo.snapshot_of(draft.before, choice) if draft.needs_a_snapshot or choice else None
        row = fight_log.StepRow(
            draft.seq, draft.now, draft.by, request.id, tuple(draft.entries), snapshot, self._record.state
        )
        has_new_results = (outcome := results.rows_for(draft.fight)) != results.rows_for(draft.before)
        same_fighters = not draft.fight.ended and draft.before.encounter.order == draft.encounter.order
        if self.id and same_fighters and not (step.also_write or step.audited or has_new_results):
            # Most steps write only the fight and its log, and can share a transaction with other fights' steps.
            with only_once():
                await request.app.batches.advance(fights.Advance(self._record, draft.fight, row, tip_given))
            return
        async with transaction(request) as conn:
            if not self.id:
                self.id = await fights.create(conn, self._record)
                self._record = replace(self._record, id=self.id)
                await fights.drop_oldest_snapshots(conn, self.campaign.id)
            await statements.execute(
                conn, fights.advance_statements([fights.Advance(self._record, draft.fight, row, tip_given)])
            )
            await self._claim_and_release(conn, draft)
            for write in step.also_write:
                await write(conn)
            if has_new_results:
                await results.store(conn, self.id, outcome)
            if step.audited:
                text = audit_lines.step_audit(visible(self.id, draft.fight, gm=True), callers_entries, step.also_audit)
                line = audit_lines.about_a_fight(draft.now, request.user, text, draft.fight)
                await audit.record(conn, self.campaign.id, [line])

    async def _claim_and_release(self, conn: AsyncConnection, draft: Draft) -> None:
        """Marks the characters that joined as being in this fight. Frees those that left, and saves their damage.

        After a fight in which anything was done, they can use their manoeuvres between fights again.
        """
        had, has = draft.before.characters, {} if draft.fight.ended else draft.fight.characters
        for character in had.keys() - has.keys():
            left_with = draft.fight.seats[had[character].id].left_with
            await characters.release(conn, character, had[character].damage if left_with is None else left_with)
        if draft.fight.ended and draft.encounter.exchanges:
            await characters.set_helping(conn, list(spoils.player_characters(draft.fight)))
        for character in has.keys() - had.keys():
            if not await characters.claim(conn, character, self.id):
                raise Stale(f"{has[character].name} has just joined another fight, or been deleted. Try again.")


def _replace_a_former_gm(step: FightStep) -> None:
    """Hands the fight to another GM if the member who runs it was a GM only through a Discord role, and lost it."""
    request, campaign, gm = step.request, step.campaign, step.fight.gm
    if gm and gm not in campaign.gms:
        may_be_one = step.is_gm if gm == request.user else any(map(request.has_role, campaign.gm_roles))
        if not may_be_one:
            step.draft.set(gm=campaign.stand_in_for(gm))
