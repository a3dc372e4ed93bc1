"""The options `temper`, `ward` and `gives_up` of /encounter add and /gm set."""

from typing import NamedTuple

from bot.core.step import FightStep
from bot.features.encounters import lurkers
from bot.fight.npc import Npc
from rules import Fighter, Invalid
from rules.model.state import GivesUp, Temper
from rules.refusals import refuse


class Nature(NamedTuple):
    """How the GM wants autoplay to play someone. None means no change."""

    temper: Temper | None = None
    ward: str | None = None
    gives_up: GivesUp | None = None

    def ward_id(self, step: FightStep, *, in_secret: bool) -> int | None:
        """Finds the ward. Only a change that players cannot see may name a lurker."""
        if self.ward is None:
            return None
        if self.temper not in (None, "guard"):
            raise Invalid(f"Only a guard has a ward. Leave out ward, or leave out temper:{self.temper}.")
        return lurkers.id_of(step, self.ward) if in_secret else step.find(self.ward).id

    def applied_to(
        self, step: FightStep, who: Npc | Fighter, side: str, ward: int | None
    ) -> tuple[Temper, int | None, GivesUp]:
        """Returns its new temper, ward and way of giving up. `ward` is from `ward_id`, and must be an ally."""
        if ward is not None:
            sides = {f.id: f.side for f in step.encounter} | {x.known_as: x.side for x in step.fight.lurkers}
            if sides[ward] != side or ward == (who.id if isinstance(who, Fighter) else who.known_as):
                raise refuse("not-an-ally-to-guard", fighter=who.name, side=side)
        temper = "guard" if ward is not None else self.temper or who.temper
        return temper, (ward or who.ward) if temper == "guard" else None, self.gives_up or who.gives_up
