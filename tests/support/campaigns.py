"""Long campaigns, made of fights that were really played."""

import gzip
import json
import random
from functools import cache
from itertools import cycle

from bot import limits
from bot.fight import codec
from bot.fight.automatic import advance
from bot.fight.draft import Draft
from bot.fight.history import undo
from bot.fight.seat import Seat
from bot.fight.state import Fight
from bot.files.campaigns import campaign_file
from bot.simulating.line_up import line_up
from bot.store import bulk, campaigns
from bot.store.bulk import Batch, NewFight, StoredFight, StoredStep
from bot.store.connection.database import Database
from rules import may_act
from rules.commands import Declare, EndTurn, Pass, Start
from rules.policy.alternatives import alternatives
from tests.support.seeding import GM, player
from tests.support.stand_in.world import Channel

_DIFFERENT = 24
_FOUR_AGAINST_SEVEN = "Duelist, Archer, Ironclad, Pikeman", "Bandit*4, Wolf*2, Bandit archer"


@cache
def ordinary_fight(
    seed: int, arena: str | None = None, sides: tuple[str, ...] = _FOUR_AGAINST_SEVEN, *, for_review: bool = False
) -> NewFight:
    """Players against the GM's foes, to the end. Each exchange is a step, as when people play.

    `for_review` keeps its snapshots, as for a recent fight. The first fighter's player then chooses at random among
    sensible actions, and everyone else plays as `easy` does.
    """
    chance, encounter = random.Random(seed), line_up(list(sides), [], arena)
    seats = {f.id: Seat(f.name, player(f.id) if f.side == "Side 1" else None, autoplay="easy") for f in encounter}
    seats[1] = seats[1].but(autoplay="off") if for_review else seats[1]
    fight, steps = Fight(f"Fight {seed}", GM, encounter, seats), list[StoredStep]()
    while not fight.ended:
        seq, e = len(steps) + 1, fight.encounter
        draft = Draft(fight, seq, 1.79e9 + 9 * seq + chance.random(), lambda: chance.randint(1, 6))
        if seq == 1:
            draft.apply(Start())
        elif e.decided or fight.stopped:
            draft.set(ended=True)
        elif for_review and e[1] in may_act(e):
            _choose_at_random(draft, chance)
        choice = undo.players_choice(draft)
        advance.finish_step(draft)
        fight, user = draft.fight, draft.before.user_of(e.turn or 1)
        is_kept = (draft.needs_a_snapshot or choice) if for_review else fight.ended
        snapshot = codec.dump_snapshot(undo.snapshot_of(draft.before, choice)) if is_kept else None
        steps.append(StoredStep(seq, draft.now, user, codec.dump_entries(tuple(draft.entries)), snapshot))
    return NewFight(StoredFight(1.79e9, steps[-1].at, len(steps), codec.fight_text(fight)), {}, [], steps)


def _choose_at_random(draft: Draft, chance: random.Random) -> None:
    e = draft.encounter
    action = chance.choice([*alternatives(e, e[1], None), *[None] * bool(e.exchange)] or [None])
    draft.mark_present(player(1))
    draft.apply_undoable(Declare(1, action) if action else Pass(1) if e.exchange else EndTurn(1))


def ordinary_fights(how_many: int, *, for_review: bool = True) -> list[NewFight]:
    """The same 24 fights over and over, too far apart for gzip to gain by it. The latest can be reviewed."""
    first_kept = how_many - limits.FIGHTS_TO_REVIEW * for_review
    return [ordinary_fight(n % _DIFFERENT, for_review=n >= first_kept) for n in range(how_many)]


def one_long_fight(steps: int) -> NewFight:
    some = ordinary_fight(0)
    log = [step._replace(seq=seq) for seq, step in zip(range(1, steps + 1), cycle(some.steps[1:-1]))]
    return NewFight(some.row._replace(seq=steps), {}, [], log)


def empty_fights(how_many: int) -> list[NewFight]:
    return [NewFight(StoredFight(0, None, 0, codec.fight_text(Fight("Empty", GM))), {}, [])] * how_many


async def store(url: str, channel: Channel, fights: list[NewFight]) -> None:
    """Adds the fights to the channel's campaign."""
    db = Database(url)
    async with db.write() as conn:
        campaign = await campaigns.in_channel(conn, channel.server, channel.id, None)
        assert campaign
        for start in range(0, len(fights), 100):
            await bulk.write(conn, campaign.id, Batch(fights=fights[start : start + 100]))
    await db.close()


def first_format(fights: list[NewFight]) -> bytes:
    """A packed file of version 1, such as release 1.0.0 wrote."""

    def step(row: StoredStep) -> dict[str, object]:
        snapshot = {"snapshot": json.loads(codec.snapshot_text(row.snapshot))} if row.snapshot else {}
        return {"seq": row.seq, "at": row.at, "user": row.user_id, "events": json.loads(row.events)} | snapshot

    def fight(new: NewFight) -> dict[str, object]:
        created_at, ended_at, seq, state = new.row
        times = {"created_at": created_at, "ended_at": ended_at}
        return times | {"seq": seq, "fight": json.loads(state), "steps": list(map(step, new.steps))}

    settings = {"window_seconds": 20, "resolution": "interrupt", "npc_reactions": "ask", "sheet_editing": "players"}
    empty: dict[str, object] = {key: [] for key in ("gms", "gm_roles", "benched", "channels", "characters", "audit")}
    head = {"format": campaign_file.FORMAT, "version": 1, "name": "Saga", "settings": settings}
    return gzip.compress(
        json.dumps(head | empty | {"encounters": list(map(fight, fights))}, separators=(",", ":")).encode()
    )
