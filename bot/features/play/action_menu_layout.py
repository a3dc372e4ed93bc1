"""Builds the `More…` menu for a fighter who may act now. All of its state is in its custom ids."""

from collections.abc import Iterator

from bot.controls.gm import GmMenuButton
from bot.controls.paging import PageOf, page_in
from bot.features.play.action_options import option_for
from bot.features.play.controls import (
    ActionChoice,
    ActionMenu,
    ActionSelect,
    DoNothingButton,
    PassThisTurnButton,
    ShowActionsButton,
    action_value,
)
from bot.features.play.menu_parts import paged_select
from bot.features.play.move_options import square_options
from bot.features.play.side_buttons import own_buttons, purposes, teamwork_buttons
from bot.fight.visible import View
from bot.render import counters, gm_tools
from bot.render.live.turn_controls import other_target_buttons
from bot.render.message import Button, Message, Option, Row, Select
from bot.render.scope import this_fight, this_moment
from bot.render.text import bold
from rules import Action, Fighter, attacks, legal_targets, other_actions
from rules.actions import ACTION_TYPES
from rules.board.movement import allowance, reachable
from rules.combat.counters import price
from rules.events import Tally
from rules.flow.declaring import Prepared
from rules.flow.options import is_pointless
from rules.model.grid import square_name
from rules.model.sheet import Square
from rules.tactics.auto_actions import attackers_of, if_legal, is_called_on, wades_in
from rules.tactics.distances import at_distance, distance_thresholds

_ROWS_ABOVE_THE_BUTTONS, _BUTTONS_IN_A_ROW = 4, 5


def action_menu(view: View, able: list[int], menu: ActionMenu, page: PageOf | None, *, is_gm: bool = False) -> Message:
    """Builds the menu for `menu.fighter` if it is in `able`, or else for one that is, preferring one under attack."""
    encounter = view.encounter
    called = [id for id in able if is_called_on(encounter, encounter[id])]
    fighter = encounter[menu.fighter if menu.fighter in able else (called or able)[0]]
    can_move = encounter.grid is not None and price(fighter, "quick") is not None
    if not (can_move and fighter.id == menu.fighter and _is_within_a_move(view, fighter, menu.square)):
        menu = menu.but(square=None)
    if encounter.grid or fighter.hold:
        menu = menu.but(metres=0)
    # One-tap attacks ignore what has been chosen in the menu, so they go once anything has.
    quick = other_target_buttons(view, fighter) if menu == ActionMenu() and not encounter.exchange else []
    offers = _attacks_by_target(view, fighter, menu.square)
    worthwhile = [id for id in offers if _is_worth_attacking(view, fighter, offers[id])]
    menu = menu.but(fighter=fighter.id, target=menu.target if menu.target in offers else next(iter(worthwhile), 0))

    def select(name: ActionSelect, placeholder: str, options: list[Option]) -> list[Row]:
        return paged_select(placeholder, ActionChoice(name, menu, **this_moment(view)), options, page)

    position: list[Row] = []
    if can_move:
        position = _move_select(view, fighter, menu, page, paid=False)
    elif menu.target and encounter.grid is None and not fighter.hold:
        position = select("far", "Distance", _distances(view, fighter, menu))
    lines = list(_heading(view, fighter, menu, nobody_in_reach=not worthwhile))
    if menu.moves:
        paid = _move_select(view, fighter, menu, page, paid=True) if can_move else []
        return Message("\n".join(lines), rows=(*position, *paid, (_switch(view, menu, "Back", moves=False),)))
    rows: list[Row] = [tuple(quick)] if quick else []
    if len(able) > 1:
        actors = (encounter[id] for id in able)
        options = [Option(f.name, str(f.id), counters.wounds_in_brief(view, f), f is fighter) for f in actors]
        rows += select("fighter", "Who acts", options)
    if len(offers) > 1 or (offers and not menu.target):
        rows += select("target", "Target", [_target_option(view, offers[id], menu) for id in offers])
    if menu.target:
        rows += select("attack", f"Attack {view.name(menu.target)}…", _attacks(view, fighter, menu))
    rows += select("act", "Do something else…" if menu.target else "Choose an action…", _acts(view, fighter, menu))
    has_room = len(rows) < _ROWS_ABOVE_THE_BUTTONS
    opens_moves = position and (can_move or not has_room)
    buttons = [_switch(view, menu, "Move…" if can_move else "Distance…", moves=True)] if opens_moves else []
    buttons += _buttons(view, fighter, menu)
    rows += position if has_room else ()
    if is_gm and len(rows) < _ROWS_ABOVE_THE_BUTTONS and len(tools := gm_tools.rows(view)) == 1:
        return Message("\n".join(lines + purposes(buttons)), rows=(*rows, tuple(buttons), *tools))
    if is_gm:
        # With a full row, Reactions gives way. The menu for waiting has it too.
        buttons = [*buttons[: _BUTTONS_IN_A_ROW - 1], Button("GM…", GmMenuButton(**this_fight(view)))]
    return Message("\n".join(lines + purposes(buttons)), rows=(*rows, tuple(buttons)))


def _heading(view: View, fighter: Fighter, menu: ActionMenu, *, nobody_in_reach: bool) -> Iterator[str]:
    encounter = view.encounter
    doing = {"turn": "has the turn", "interference": "may interfere", "cover": "may give cover"}[encounter.phase]
    yield f"{bold(fighter.name)} {doing}: {counters.summary(view, Tally.of(fighter))}"
    if menu.square:
        yield f"It moves to **{square_name(menu.square)}** first, for free. Now choose what it does there."
    elif menu.moves and encounter.grid:
        yield "A move before another action is free. A move by itself costs an action."
    elif menu.metres:
        yield f"The target is {menu.metres} m away."
    if nobody_in_reach and not menu.moves:
        yield f"No enemy can be attacked from {'there' if menu.square else 'here'} with what is left."
    if menu.let_go:
        yield "After a grapple it lets go."
    if menu.whole_group and encounter.exchange:
        yield "The whole group does the same."
    elif menu.whole_group:
        yield "Each of the group attacks in turn until it is spent."


def _attacks(view: View, fighter: Fighter, menu: ActionMenu) -> list[Option]:
    legal = attacks(view.encounter, fighter, view.encounter[menu.target], square=menu.square)
    if menu.metres:
        legal = filter(None, (at_distance(prepared, menu.metres) for prepared in legal))
    useful = [prepared for prepared in legal if not is_pointless(prepared)]
    options = [option_for(view, prepared) for prepared in useful]
    if any(prepared.attempt.action_type.family == "grapple" for prepared in useful):
        label = "Keep hold after a grapple…" if menu.let_go else "Let go after a grapple…"
        options.append(Option(label, ActionChoice.LET_GO, "then choose the grapple"))
    return options


def _is_within_a_move(view: View, fighter: Fighter, square: Square | None) -> bool:
    encounter = view.encounter
    return square is not None and square in reachable(encounter, fighter, allowance(encounter, fighter))


def _attacks_by_target(view: View, fighter: Fighter, square: Square | None) -> dict[int, list[Prepared]]:
    """Maps the id of each target in reach to a few legal attacks on it. The likeliest target comes first."""
    encounter = view.encounter
    likely = {view.fight.last_targets.get(fighter.id)}
    if encounter.exchange:
        defended = encounter.exchange.wards.get(fighter.id, fighter.id)
        likely = {attacker.id for attacker in attackers_of(encounter, defended)}
    targets = legal_targets(encounter, fighter)
    targets.sort(key=lambda target: (target.side == fighter.side, not target.in_fight, target.id not in likely))
    offers = {target.id: _sample(attacks(encounter, fighter, target, square=square)) for target in targets}
    return {id: found for id, found in offers.items() if found}


def _sample(legal: Iterator[Prepared]) -> list[Prepared]:
    """Returns the attacks up to and including the first that is not a last resort, to avoid computing the rest."""
    found = []
    for prepared in legal:
        found.append(prepared)
        if not _is_a_last_resort(prepared):
            break
    return found


def _is_a_last_resort(prepared: Prepared) -> bool:
    """Whether the attack throws a melee weapon, or has an archer walk in to strike by hand."""
    return prepared.attempt.action_type.key == "heave" or (prepared.route is not None and wades_in(prepared))


def _is_worth_attacking(view: View, fighter: Fighter, offers: list[Prepared]) -> bool:
    """Whether the menu may preselect this target: not if it is down, an ally, or only reached by a last resort."""
    target = offers[0].attempt.target
    is_hostile = target.side != fighter.side or view.encounter.exchange is not None
    return target.in_fight and is_hostile and not _is_a_last_resort(offers[-1])


def _target_option(view: View, offers: list[Prepared], menu: ActionMenu) -> Option:
    target = offers[0].attempt.target
    details = [target.side, counters.wounds_in_brief(view, target)]
    if _is_a_last_resort(offers[-1]):
        is_a_heave = offers[0].attempt.action_type.key == "heave"
        details.append("only by heaving a weapon" if is_a_heave else "only by walking in")
    return Option(f"Target: {target.name}", str(target.id), " · ".join(details), target.id == menu.target)


def _distances(view: View, fighter: Fighter, menu: ActionMenu) -> list[Option]:
    """Returns the options of the Distance select. There are none if the fighter can neither charge nor shoot."""
    far = [Option(f"{n} m away", str(n), chosen=n == menu.metres) for n in distance_thresholds(view.encounter, fighter)]
    return [Option("Close by", "0", "no range penalty, and no charge", not menu.metres), *far] if far else []


def _acts(view: View, fighter: Fighter, menu: ActionMenu) -> list[Option]:
    encounter = view.encounter
    options = [option_for(view, prepared) for prepared in other_actions(encounter, fighter, square=menu.square)]
    if menu.square:
        label = f"Only move to {square_name(menu.square)}"
        options.insert(0, Option(label, action_value(Action("move", square=menu.square)), "1 action"))
    elif encounter.grid is None and (moving := if_legal(encounter, fighter, Action("move"))):
        options.insert(0, option_for(view, moving))
    if fighter.unused:
        options.append(Option("Improvise…", ActionChoice.IMPROVISE, ACTION_TYPES["improvise"].summary))
    if menu.whole_group and not encounter.exchange:
        options.append(Option("End their turns", ActionChoice.END_TURNS, "for all of the group who come next"))
    if any(encounter.formation.values()) and not encounter.exchange:
        options.append(
            Option(
                "End turn, and call off the formation",
                ActionChoice.END_ALONE,
                "allies keep the actions that they had planned to use",
            )
        )
    return options


def _move_select(view: View, fighter: Fighter, menu: ActionMenu, page: PageOf | None, *, paid: bool) -> list[Row]:
    """Returns the select of squares to move to. With `paid` the move costs an action; else it is free, before one."""
    name: ActionSelect = "move" if paid else "first"
    number = page_in(name, page) or 0
    if paid:
        placeholder = "Only move, for 1 action…"
        options = square_options(
            view, fighter, "1 action", lambda x: action_value(Action("move", square=x)), number, []
        )
    else:
        placeholder = f"First move to {square_name(menu.square)}" if menu.square else "First move, for free…"
        stay = [Option("No move of my own", ActionChoice.STAY, "an attack walks as far as it must")] * bool(menu.square)
        options = square_options(view, fighter, "free", square_name, number, stay)
    return [Select(placeholder, ActionChoice(name, menu, **this_moment(view)), options)] if options else []


def _switch(view: View, menu: ActionMenu, label: str, **changes: object) -> Button:
    return Button(label, ShowActionsButton(menu.but(**changes), **this_moment(view)))


def _buttons(view: View, fighter: Fighter, menu: ActionMenu) -> list[Button]:
    """Returns at most four buttons. Only a GM plays groups, and only a player in a spar or duel can yield."""
    now, group = this_moment(view), [member for member in view.fight.group_of(fighter.id) if member.in_fight]
    buttons = teamwork_buttons(view, [fighter])
    if view.encounter.exchange:
        buttons = [Button("Pass", DoNothingButton(menu, **now)), Button("Pass this turn", PassThisTurnButton(**now))]
    if len(group) > 1 and view.fight.mode.has_gm:
        label = f"Only {fighter.name}" if menu.whole_group else f"All {len(group)} together"
        buttons.insert(0, _switch(view, menu, label, whole_group=not menu.whole_group))
    return buttons + own_buttons(view)
