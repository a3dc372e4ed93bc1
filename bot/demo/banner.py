"""The words above the channel: who you are, whom you play, and what you can do. A phone has two lines for them."""

import simcord

from bot.fight.state import Fight
from bot.store import fights
from bot.store.connection.database import Database


async def banner(db: Database, gm: int, viewer: simcord.MemberActor, channel: simcord.ChannelHandle) -> str:
    """Returns the banner for a member who is looking at that channel. `gm` is the id of the table's GM."""
    async with db.read() as conn:
        record = await fights.live_in(conn, channel.id)
    is_gm = viewer.id == gm
    part = _part_in(record.fight if record else None, viewer.id, is_gm=is_gm)
    return f"You are {'the GM' if is_gm else viewer.name}, {part}"


def _part_in(fight: Fight | None, user: int, *, is_gm: bool) -> str:
    if fight is None or (fight.match_is_over and user not in fight.players):
        return f"with no fight here. Start one with {'/encounter new, ' if is_gm else ''}/spar or /duel."
    if fight.match_is_over:
        return f"and played {fight.players[user].name}. The fight is over: /spar or /duel starts another."
    in_the_lobby = fight.encounter.phase == "setup"
    if own := [fighter.name for fighter in fight.encounter if fight.seats[fighter.id].user == user]:
        advice = "The fight has not begun yet." if in_the_lobby else "Press a ⚔️ button on your turn, or type /help."
        if fight.match and fight.match.waits_for_ready:
            advice = "Read the scene, then press Ready."
        return f"playing {', '.join(own)}. {advice}"
    if fight.mode.has_gm and user == fight.gm:
        advice = "Add foes, let the players join, then start it." if in_the_lobby else "Type /help for what you can do."
        return f"running this fight. {advice}"
    if in_the_lobby and fight.match and fight.match.kind == "duel" and fight.match.invited in (user, None):
        return "challenged to a duel. Accept it to play."
    if fight.mode.has_gm or (in_the_lobby and fight.match and fight.match.friends):
        return "with no fighter here. Type /encounter join to play."
    return "only watching here. Type /spar for your own fight, and pick its thread above."
