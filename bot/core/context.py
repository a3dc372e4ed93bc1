"""A fight as the caller sees it: what is visible to them, which fighters they play, and finding a fighter by name."""

from collections.abc import Callable
from dataclasses import replace
from typing import ParamSpec, Protocol, TypeVar

from bot import names, refusals
from bot.background import map_in_slices
from bot.core.permissions import is_gm
from bot.core.request import AskWhich, Request
from bot.errors import Expired, Forbidden, NoEncounter
from bot.fight.identity import with_labels_and_colours
from bot.fight.mode import DUEL, SPAR
from bot.fight.npc import Npc
from bot.fight.spoils import without_weapon_ids
from bot.fight.state import Fight
from bot.fight.visible import View, visible
from bot.fight.who import ALL_LURKERS, LURKING_GROUP, WHOLE_GROUP, Group, Who, fighter_id
from bot.store import characters, fights
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Encounter, Fighter, Illegal, Invalid, may_act
from rules.tactics.auto_actions import is_called_on

P = ParamSpec("P")
T = TypeVar("T")
Ref = str | Who
"""A fighter or group: either a typed name, or the id that a menu gives."""


async def load_fight(request: Request) -> fights.FightRecord:
    """Loads the channel's fight. Refuses if there is none, or if the control that was used belongs to another fight."""
    server = request.server
    record = await request.app.batches.live_in(request.channel)
    if request.encounter_id and (record is None or record.id != request.encounter_id):
        raise refusals.fight_is_gone()
    if record is None or record.campaign.server != server:
        raise NoEncounter(
            "There is no encounter in this channel. A GM opens one with /encounter new, and anyone with /spar."
        )
    return record


class FightSource(Protocol):
    """A fight with its campaign, such as a `FightRecord`. The `id` is 0 if the fight is not stored."""

    @property
    def campaign(self) -> Campaign: ...  # noqa: D102
    @property
    def fight(self) -> Fight: ...  # noqa: D102
    @property
    def id(self) -> int: ...  # noqa: D102


class FightContext:
    """Read-only access to a fight on behalf of one request."""

    if_nobody = "Nobody has joined yet. Press Join, or use /encounter add."
    """Added to the refusal when the caller names a fighter and the fight has no fighters."""

    def __init__(self, request: Request, source: FightSource) -> None:
        self.request, self.campaign, self._source = request, source.campaign, source
        if self.campaign.benched and source.fight.counts_now:
            self.campaign = replace(self.campaign, benched=frozenset())
        self.is_gm = is_gm(request, self.campaign) and source.fight.allows_gm_rights(request.user)

    @property
    def fight_id(self) -> int:
        """The fight's id in the database, or 0 if it is not stored."""
        return self._source.id

    @property
    def fight(self) -> Fight:
        """The fight, secrets included."""
        return self._source.fight

    @property
    def encounter(self) -> Encounter:
        """The engine's state, secrets included."""
        return self.fight.encounter

    @property
    def view(self) -> View:
        """The fight as the caller may see it."""
        display = self.campaign.settings.display
        return visible(self.fight_id, self.fight, self.request.user, gm=self.is_gm, display=display)

    @property
    def public_view(self) -> View:
        """The fight as everyone may see it."""
        return visible(self.fight_id, self.fight, display=self.campaign.settings.display)

    async def compute(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Calls `work`, in a thread if the fight is heavy (a large, crowded map), to keep the event loop free."""
        background, server = self.request.app.background, self.campaign.server
        return await background.work_out(server, self.fight.is_heavy, work, *args, **kwargs)

    async def sheets(self) -> list[Character]:
        """Loads the campaign's characters. In a match, drops the weapon ids, which track who owns each weapon."""
        async with self.request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, self.campaign.id)
        if self.fight.mode.uses_copies:
            return await map_in_slices(lambda c: replace(c, sheet=without_weapon_ids(c.sheet)), everyone)
        return everyone

    def check_moment(self) -> None:
        """Refuses a button that was made for an earlier window or chance to act."""
        if self.request.moment and self.request.moment != self.fight.public_moment:
            in_window = self.encounter.exchange
            advice = "Use the newest window." if in_window else "The channel's last message has what comes next."
            raise Expired(f"Too late: that moment has passed, and nothing was changed. {advice}", "window")

    def require_play(self) -> None:
        """Refuses while play is paused, and once a spar or duel is decided."""
        if self.fight.match_is_over:
            raise refusals.match_is_over()
        if self.fight.paused:
            raise Illegal("The GM has paused play. Wait for /gm resume.")

    def is_mine(self, fighter: Fighter) -> bool:
        """Whether the caller plays the fighter. Any GM plays a fighter that has no player, except in a match."""
        user = self.fight.seats[fighter.id].user
        return user == self.request.user or (self.is_gm and not user and self.fight.mode.has_gm)

    def mine(self) -> list[Fighter]:
        """Returns the caller's fighters. Autoplayed ones count only on their turn, or if there are no others."""
        fight, mine = self.fight, list(filter(self.is_mine, self.encounter))
        acting = None if self.encounter.exchange else self.encounter.turn
        return [fighter for fighter in mine if fighter.id == acting or not fight.autoplays(fighter.id)] or mine

    def mine_that_may_act(self) -> list[Fighter]:
        """Returns the caller's fighters that have the turn, or may answer the open window."""
        mine = {fighter.id for fighter in self.mine()}
        return [fighter for fighter in may_act(self.encounter) if fighter.id in mine]

    def mine_or_refuse(self) -> list[Fighter]:
        """Returns the caller's fighters. If there are none, refuses with advice on how to join."""
        if mine := self.mine():
            return mine
        if self.fight.mode is DUEL or (self.fight.mode is SPAR and self.encounter.phase != "setup"):
            if self.request.user in self.fight.awaited():
                raise Forbidden("You have no fighter in this encounter. Press Accept to take up the challenge.")
            raise Forbidden("You have no fighter in this encounter. Watch, or start your own with /spar or /duel.")
        if self.is_gm:
            raise Forbidden(
                "You have no fighter in this encounter. Add one with /encounter add, or name one with character."
            )
        raise Forbidden("You have no fighter in this encounter. Use /encounter join.")

    def groups(self, least: int = 2) -> list[tuple[str, Group]]:
        """Returns each group that has at least `least` members, with its name, such as "Wolf (all)"."""
        members: dict[str, list[int]] = {}
        for id in self.encounter.order:
            if group := self.fight.seats[id].group:
                members.setdefault(group, []).append(id)
        return [(f"{group} {WHOLE_GROUP}", Group(ids[0])) for group, ids in members.items() if len(ids) >= least]

    def named(self, *, groups: bool) -> list[tuple[str, Who]]:
        """Returns the name and id of each fighter, and with `groups` also of each group."""
        return [*((fighter.name, fighter.id) for fighter in self.encounter), *(self.groups() if groups else ())]

    def other_meanings(self, *, groups: bool) -> names.OtherMeanings[Who]:
        """Returns each fighter's aliases: its player's @mention, its label on the map and its former names."""
        aliases: dict[str, list[tuple[str, Who]]] = {pair[0]: [pair] for pair in self.groups(1) if groups}
        seats = with_labels_and_colours(self.fight).seats
        for fighter in self.encounter:
            seat = seats[fighter.id]
            # A label such as "Ba" must match in case, since "ba" may be the start of a name. "B1" need not.
            label = seat.label if self.encounter.grid else None
            labels = [label if label.isalpha() else label.lower()] if label else []
            for alias in {*names.mentions(seat.user), *labels, *map(names.key, seat.formerly)}:
                aliases.setdefault(alias, []).append((fighter.name, fighter.id))
        gone = [seat.name for id, seat in seats.items() if id not in self.encounter.fighters]
        return names.OtherMeanings(aliases, gone)

    def names_a_fighter(self, typed: str) -> bool:
        """Whether the text could mean any fighter."""
        return bool(names.matches(typed, self.named(groups=False), self.other_meanings(groups=False)))

    def lurkers_by_name(self) -> list[tuple[str, list[Npc]]]:
        """Returns the names that a GM can use for lurkers: "All lurkers", each group, and each single lurker.

        A group is called "Wolf (lurking)" if other wolves are already in the fight, and otherwise "Wolf (all)".
        """
        lurkers, in_the_open = self.view.fight.lurkers, {self.fight.seats[id].group for id in self.encounter.order}
        groups = {npc.group: [other for other in lurkers if other.group == npc.group] for npc in lurkers}
        wholes = [
            (f"{group} {LURKING_GROUP if group in in_the_open else WHOLE_GROUP}", members)
            for group, members in groups.items()
            if len(members) > 1
        ]
        everyone = [(ALL_LURKERS, list(lurkers))] if len(groups) > 1 else []
        return [*everyone, *wholes, *((npc.name, [npc]) for npc in lurkers)]

    def find_lurkers(self, ref: Ref) -> list[Npc]:
        """Returns the lurkers that a GM has named. The list is empty if the text names a fighter, or nobody."""
        if not (isinstance(ref, str) and self.fight.lurkers and self.is_gm):
            return []
        known = self.other_meanings(groups=True)
        aliases: dict[str, list[tuple[str, list[Npc]]]] = {alias: [(alias, [])] for alias in known.aliases}
        aliases[names.key(ALL_LURKERS)] = [(ALL_LURKERS, list(self.view.fight.lurkers))]
        everyone = [*((name, list[Npc]()) for name, _ in self.named(groups=True)), *self.lurkers_by_name()]
        found = names.matches(ref, everyone, names.OtherMeanings(aliases))
        if len(found) > 1 and any(lurkers for _, lurkers in found):
            raise refusals.ambiguous_name(names.clean(ref)[:60], names.short_list([x for x, _ in found]))
        return found[0][1] if found else []

    def find(self, ref: Ref) -> Fighter:
        """Returns the one fighter that `ref` names. Refuses a group's name."""
        if isinstance(ref, str) and ref.strip().endswith(WHOLE_GROUP) and not self.names_a_fighter(ref):
            raise Invalid("That takes one fighter, not a whole group. Name one of them.")
        return self.find_all(ref, groups=False)[0]

    def find_all(self, ref: Ref, *, groups: bool = True) -> list[Fighter]:
        """Returns the fighter that `ref` names, or every member of the group that it names."""
        if lurkers := self.find_lurkers(ref):
            raise refusals.still_lurking(lurkers[0].name)
        if isinstance(ref, str):
            named = self.named(groups=groups)
            # Nearly every name is picked from autocomplete and matches exactly, so the aliases are not needed.
            other_meanings = None if any(name == ref for name, _ in named) else self.other_meanings(groups=groups)
            ref = names.find(ref, named, "fighter", self.if_nobody, other_meanings)
        fighter = self.encounter[fighter_id(ref)]
        return self.fight.group_of(fighter.id) if isinstance(ref, Group) else [fighter]

    def choose(self, ref: Ref | None, able: Callable[[Fighter], bool] = lambda fighter: True) -> list[Fighter]:
        """Returns the fighter, or the group's fighters, that the caller acts for.

        With no `ref`, picks the caller's only `able` fighter, or the only able one that is attacked or covering. Raises
        `AskWhich` if that leaves several. If none is able, returns one anyway, so that the engine can say why.
        """
        if ref is not None:
            named = self.find_all(ref)
            if theirs := [fighter for fighter in named if self.is_gm or self.is_mine(fighter)]:
                return theirs
            raise refusals.not_your_fighter(named[0].name)
        mine = self.mine_or_refuse()
        ready = list(filter(able, mine))
        attacked = [fighter for fighter in ready if is_called_on(self.encounter, fighter)]
        if len(ready) <= 1 or len(attacked) == 1:
            return attacked or ready or [max(mine, key=lambda fighter: fighter.in_fight)]
        raise AskWhich(self.choices(ready), self.fight_id, self.fight.public_moment if self.encounter.exchange else 0)

    def choices(self, fighters: list[Fighter]) -> list[tuple[str, Who]]:
        """Returns menu choices: first each group with two or more members among `fighters`, then each fighter."""
        ids = {fighter.id for fighter in fighters}
        shared = [
            (name, group)
            for name, group in self.groups()
            if sum(f.id in ids for f in self.fight.group_of(group.member)) > 1
        ]
        return [*shared, *((fighter.name, fighter.id) for fighter in fighters)]
