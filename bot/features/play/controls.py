"""The controls of the action, cover, formation and reactions menus. A menu's whole state is in its custom ids."""

from collections import deque
from dataclasses import dataclass
from string import ascii_lowercase
from typing import ClassVar, Literal

from bot.controls.base import Control, FormControl, read_who, write_who
from bot.fight.who import Group, Who
from rules import Action
from rules.model.grid import parse_square, square_name
from rules.model.sheet import Square
from rules.model.value import Value

ActionSelect = Literal["fighter", "target", "attack", "act", "move", "first", "far"]
_FLAGS = {"m": "moves", "g": "whole_group", "l": "let_go"}


def action_value(action: Action) -> str:
    """Serializes an action as a select option's value. The weapon goes last, since its name may contain `|`."""
    move = square_name(action.square) if action.square else ""
    move += f">{action.toward}" if action.toward else f"<{action.away_from}" if action.away_from else ""
    # The menu's target is an enemy, so the ally to step in for is written out.
    aimed = "" if not action.target else action.target if action.word == "step-in" else "t"
    return f"{action.word}|{aimed}|{move}|{action.weapon or ''}"


def read_action(value: str, target: int, *, let_go: bool = False) -> Action:
    """Parses the output of `action_value`. An action that needs a target gets `target`, where 0 means none."""
    word, aimed, move, weapon = value.split("|", 3)
    return Action(
        word,
        int(aimed) if aimed.isdecimal() else (target or None) if aimed else None,
        weapon or None,
        square=parse_square(move),
        toward=int(move[1:]) if move.startswith(">") else None,
        away_from=int(move[1:]) if move.startswith("<") else None,
        then="let-go" if let_go else "hold",
    )


@dataclass(frozen=True)
class ActionMenu(Value):
    """The state of the action menu. If `fighter` or `target` is 0, the menu picks the likeliest."""

    fighter: int = 0
    target: int = 0
    moves: bool = False
    """Whether the menu is asking where to move to, or with no map how far away the target is."""
    whole_group: bool = False
    let_go: bool = False
    """Whether to let go after a successful grapple."""
    square: Square | None = None
    """Where the fighter moves, for free, before the action."""
    metres: int = 0
    """The distance to the target, when there is no map. 0 means close by."""

    @property
    def who(self) -> Who:
        """The fighter or group that acts."""
        return Group(self.fighter) if self.whole_group else self.fighter

    def __str__(self) -> str:
        flags = "".join(letter for letter, name in _FLAGS.items() if getattr(self, name))
        return f"{self.fighter}:{self.target}:{flags}{square_name(self.square) if self.square else self.metres or ''}"

    @classmethod
    def read(cls, parts: deque[str]) -> "ActionMenu":
        """Parses the three parts that `__str__` wrote, removing them from the front of `parts`."""
        fighter, target, rest = parts.popleft(), parts.popleft(), parts.popleft()
        place = rest.lstrip(ascii_lowercase)
        flags = {_FLAGS[letter]: True for letter in rest.removesuffix(place)}
        metres = int(place) if place.isdecimal() else 0
        return cls(int(fighter), int(target), square=parse_square(place), metres=metres, **flags)


@dataclass(frozen=True)
class FormationMenu(Value):
    """The state of the menu for planning actions on the turn of `leader`. `target` 0 means the leader's target."""

    who: Who
    leader: int = 0
    target: int = 0
    repeat: bool = False

    def __str__(self) -> str:
        return f"{write_who(self.who)}:{self.leader}:{self.target}:{self.repeat:d}"

    @classmethod
    def read(cls, parts: deque[str]) -> "FormationMenu":
        """Parses the four parts that `__str__` wrote, removing them from the front of `parts`."""
        return cls(read_who(parts.popleft()), int(parts.popleft()), int(parts.popleft()), parts.popleft() == "1")


class ShowActionsButton(Control, verb="menu"):
    """Redraws the action menu with this state."""

    menu: ActionMenu


class ActionChoice(Control, verb="pick"):
    """A pick in one of the action menu's selects."""

    select: ActionSelect
    menu: ActionMenu
    value: str = ""
    """A fighter's id, an `action_value`, a square's name, metres, a `page_value`, or one of the words below."""

    STAY: ClassVar[str] = "stay"
    IMPROVISE: ClassVar[str] = "improvise"
    LET_GO: ClassVar[str] = "let-go"
    END_ALONE: ClassVar[str] = "halt"
    END_TURNS: ClassVar[str] = "end"


class DoNothingButton(Control, verb="decline"):
    """Passes on the open window for the action menu's fighter or group."""

    menu: ActionMenu


class ImproviseForm(FormControl, verb="improvised"):
    """Declares an improvised deed for the action menu's fighter."""

    menu: ActionMenu


class PassThisTurnButton(Control, verb="pass-turn"):
    """Passes on the open window and on this turn's later ones."""


class SurrenderButton(Control, verb="surrender"):
    """Surrenders with the caller's fighter, after asking."""


class CoverButton(Control, verb="covers"):
    """Opens the cover menu."""


class FormationButton(Control, verb="plans"):
    """Opens the formation menu."""


class ReactionsButton(Control, verb="modes"):
    """Opens the reactions menu."""


class CoverChoice(Control, verb="cover"):
    """A pick in the cover menu."""

    select: Literal["who", "ally", "done"]
    who: Who
    value: str = ""
    """The fighter or group to switch the menu to, the ally's id (0 for nobody), or a `page_value`."""


class FormationChoice(Control, verb="plan"):
    """A pick or a press in the formation menu."""

    select: Literal["who", "leader", "target", "repeat", "cancel", "add", "done"]
    menu: FormationMenu
    value: str = ""
    """The new value of the field that `select` names, an `action_value`, or a `page_value`."""


class ReactionsChoice(Control, verb="mode"):
    """A pick in the reactions menu."""

    select: Literal["who", "mode", "keep", "done"]
    who: Who
    value: str = ""
    """The fighter or group to switch the menu to, a reaction mode, a number of actions to keep, or a `page_value`."""
