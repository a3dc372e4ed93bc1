"""/gm reveal and the Reveal buttons, and the functions that other commands use to change lurkers."""

from collections.abc import Callable, Iterable, Sequence

from bot import names
from bot.controls.channel import name_key
from bot.core.context import FightContext
from bot.core.handlers import handles
from bot.core.request import Reply, Request
from bot.core.seating import on_newest_sheet
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.errors import Stale
from bot.fight import lurking
from bot.fight.draft import Audience
from bot.fight.npc import Npc
from bot.fight.who import ALL_LURKERS, LURKING_GROUP, WHOLE_GROUP
from bot.render import lurker_list
from bot.render.lurker_list import RevealButton
from bot.render.message import Message
from rules import Illegal, Invalid


def audience_for(character: str, context: FightContext) -> Audience:
    """Returns who may learn of a change to `character`: only the GM if it names a lurker, or else everyone."""
    return "gm" if context.find_lurkers(character) else "everyone"


def set_lurkers(step: FightStep, lurkers: Iterable[Npc]) -> None:
    """Replaces the fight's lurkers, and records them in the audit trail."""
    if step.fight.hides_lurkers_from(step.request.user):
        raise Illegal(
            "You play in this spar, so its lurkers are kept from you too. "
            "Add the foe in the open, or prepare a scene and play it with /spar."
        )
    lurking.set_lurkers(step.draft, lurkers)
    step.also_audit.append(lurker_list.audit(step.fight.lurkers))


def change(step: FightStep, chosen: Sequence[Npc], changed: Callable[[Npc], Npc | None]) -> None:
    """Replaces each chosen lurker with `changed(lurker)`, or removes it if that returns None."""
    set_lurkers(step, filter(None, (changed(npc) if npc in chosen else npc for npc in step.fight.lurkers)))


def id_of(step: FightStep, typed: str) -> int:
    """Returns the number by which an event or a guard can name one fighter or lurker."""
    if not (found := step.find_lurkers(typed)):
        return step.find(typed).id
    if len(found) > 1:
        raise Invalid("That takes one fighter, not a whole group. Name one of them.")
    return lurking.ids_for(step.draft, found)[0]


async def reveal(request: Request, character: str) -> Reply:
    """Reveals one lurker, a group of them, or all of them."""
    async with take_step(request, gm=True) as step:
        renumbered = await reveal_npcs(step, named(step, character))
    return Reply(renumbered)


@handles(RevealButton)
async def reveal_group(request: Request, group: int) -> Reply:
    """Reveals the group of lurkers that the button names. A `group` of 0 reveals all lurkers."""
    async with take_step(request, gm=True) as step:
        coming = [npc for npc in step.fight.lurkers if group in (0, name_key(npc.group))]
        if not coming:
            raise Stale("That one is no longer lurking. /status shows a GM who is.")
        await reveal_npcs(step, coming)
    return Reply(lurker_list.waiting(step.view, lurker_list.REVEALED))


async def reveal_npcs(step: FightStep, coming: Sequence[Npc]) -> Message | None:
    """Reveals the lurkers, with their newest sheets. Tells the GM of any renamed, such as Wolf 2 to Wolf 3."""
    stored, lurkers = await step.sheets(), step.fight.lurkers
    newest = [on_newest_sheet(npc, stored) for npc in coming]
    step.draft.set(lurkers=tuple(npc for npc in lurkers if npc not in coming))
    step.draft.is_undo_point = True
    ids = await step.run_in_thread(lurking.reveal, newest)
    pairs = ((npc.name, step.fight.seats[id].name) for npc, id in zip(newest, ids, strict=True))
    changes = [(old, new) for old, new in pairs if old != new]
    return Message(lurker_list.renumbered(changes)) if changes else None


def named(step: FightStep, typed: str) -> list[Npc]:
    """Finds lurkers by name. "Wolf" means all the lurking wolves, unless one of them is called exactly "Wolf"."""
    lurkers = list(step.fight.lurkers)
    if not lurkers:
        raise Illegal(
            "Nobody is lurking in this fight. /encounter add lurking:True adds a lurker. "
            "To show a hidden fighter's numbers, use /gm set hidden:False."
        )
    known = step.lurkers_by_name() or [(npc.name, [npc]) for npc in lurkers]
    aliases = {
        names.key(alias): [(group, [npc for npc in lurkers if npc.group == group])]
        for group in {npc.group for npc in lurkers}
        for alias in (group, f"{group} {WHOLE_GROUP}", f"{group} {LURKING_GROUP}")
    }
    meanings = names.OtherMeanings(
        {word: [(ALL_LURKERS, lurkers)] for word in ("all", names.key(ALL_LURKERS))} | aliases
    )
    is_exact = names.whole_matches(typed, known) or names.key(typed) in meanings.aliases
    if not is_exact and (found := names.whole_matches(typed, step.named(groups=True))):
        choices = names.short_list([name for name, _ in known])
        raise Illegal(
            f"{found[0][0]} is in the fight already. To show its numbers, use /gm set hidden:False. Lurking: {choices}."
        )
    return names.find(typed, known, "lurker", other_meanings=meanings)
