"""Builds the action menu, which shows what a fighter may do now. All of its state is in its custom ids."""

from collections.abc import Iterator

from bot.controls.channel import EndTurnButton
from bot.controls.paging import PageOf, page_in
from bot.features.play.action_options import option_for
from bot.features.play.controls import (
    ActionChoice,
    ActionMenu,
    ActionSelect,
    DoNothingButton,
    ShowActionsButton,
    action_value,
)
from bot.features.play.menu_parts import paged_select
from bot.features.play.move_options import square_options
from bot.fight.visible import View
from bot.render import counters
from bot.render.log.narration import allowance as allowance_text
from bot.render.message import Button, Message, Option, Row, Select
from bot.render.scope import this_moment, this_turn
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
from rules.tactics.auto_actions import actions_to_get_ready, attackers_of, if_legal, is_called_on, wades_in
from rules.tactics.distances import at_distance, distance_thresholds

_MOST_SELECTS = 4


def action_menu(view: View, able: list[int], menu: ActionMenu, page: PageOf | None) -> Message:
    """Builds the menu for `menu.fighter` if it is in `able`, or else for one that is, preferring one under attack."""
    encounter = view.encounter
    called = [id for id in able if is_called_on(encounter, encounter[id])]
    fighter = encounter[menu.fighter if menu.fighter in able else (called or able)[0]]
    can_move = encounter.grid is not None and price(fighter, "quick") is not None
    if not (can_move and fighter.id == menu.fighter and _is_within_a_move(view, fighter, menu.square)):
        menu = menu.but(square=None)
    if encounter.grid or fighter.hold:
        menu = menu.but(metres=0)
    shows_attacks = not (menu.acts_only or menu.moves)
    offers = _attacks_by_target(view, fighter, menu.square) if shows_attacks else {}
    worthwhile = [id for id in offers if _is_worth_attacking(view, fighter, offers[id])]
    menu = menu.but(fighter=fighter.id, target=menu.target if menu.target in offers else next(iter(worthwhile), 0))
    # A player who pressed Attack with nobody in reach, and no weapon to get ready, wants to move closer.
    nobody_to_attack = menu.attacks_only and not (worthwhile or menu.target or menu.square)
    must_move = can_move and nobody_to_attack and not any(actions_to_get_ready(encounter, fighter))

    def select(name: ActionSelect, placeholder: str, options: list[Option]) -> list[Row]:
        return paged_select(placeholder, ActionChoice(name, menu, **this_moment(view)), options, page)

    rows: list[Row] = []
    if len(able) > 1:
        actors = (encounter[id] for id in able)
        options = [Option(f.name, str(f.id), counters.wounds_in_brief(view, f), f is fighter) for f in actors]
        rows += select("fighter", "Who acts", options)
    if can_move:
        rows += _move_select(view, fighter, menu, page, paid=menu.moves or must_move)
    if len(offers) > 1 or (offers and not menu.target):
        rows += select("target", "Target", [_target_option(view, offers[id], menu) for id in offers])
    if menu.target:
        legal = attacks(encounter, fighter, encounter[menu.target], square=menu.square)
        if encounter.grid is None and not fighter.hold:
            rows += select("far", "Distance", _distances(view, fighter, menu))
        if menu.metres:
            legal = filter(None, (at_distance(prepared, menu.metres) for prepared in legal))
        options = [option_for(view, prepared) for prepared in legal if not is_pointless(prepared)]
        rows += select("attack", f"Attack {view.name(menu.target)}…", options)
    wants_acts = not (menu.moves or must_move) and not (menu.attacks_only and menu.target)
    if wants_acts and len(rows) < _MOST_SELECTS:
        rows += select("act", "Do something else…" if menu.target else "Choose an action…", _acts(view, fighter, menu))
        wants_acts = False
    lines = _heading(view, fighter, menu, nobody_in_reach=shows_attacks and not worthwhile)
    return Message("\n".join(lines), rows=(*rows, _buttons(view, fighter, menu, acts_left_out=wants_acts)))


def _heading(view: View, fighter: Fighter, menu: ActionMenu, *, nobody_in_reach: bool) -> Iterator[str]:
    encounter = view.encounter
    doing = {"turn": "has the turn", "interference": "may interfere", "cover": "may give cover"}[encounter.phase]
    pools = counters.pools(view, Tally.of(fighter))
    yield f"{bold(fighter.name)} {doing}, and {pools}." if view.plain else f"{bold(fighter.name)} {pools} {doing}."
    if menu.square:
        yield f"It moves to **{square_name(menu.square)}** first, for free. Now choose what it does there."
    elif menu.moves:
        yield "A move by itself costs an action. Before any other action it is free: press **All actions**."
    elif not (fighter.hold and fighter.hold.partner in view.secret):
        yield f"Before an action it {allowance_text(allowance(encounter, fighter))}."
    if nobody_in_reach:
        yield f"No enemy can be attacked from {'there' if menu.square else 'here'} with what is left."
    if menu.whole_group and encounter.exchange:
        yield "The whole group does the same."
    elif menu.whole_group:
        yield "Each of the group attacks in turn until it is spent."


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
    return options


def _move_select(view: View, fighter: Fighter, menu: ActionMenu, page: PageOf | None, *, paid: bool) -> list[Row]:
    """Returns the select of squares to move to. With `paid` the move costs an action; else it is free, before one."""
    name: ActionSelect = "move" if paid else "first"
    number = page_in(name, page) or 0
    if paid:
        placeholder = "Move, for 1 action…"
        options = square_options(
            view, fighter, "1 action", lambda x: action_value(Action("move", square=x)), number, []
        )
    else:
        placeholder = f"First move to {square_name(menu.square)}" if menu.square else "First move, for free…"
        stay = [Option("No move of my own", ActionChoice.STAY, "an attack walks as far as it must")] * bool(menu.square)
        options = square_options(view, fighter, "free", square_name, number, stay)
    return [Select(placeholder, ActionChoice(name, menu, **this_moment(view)), options)] if options else []


def _buttons(view: View, fighter: Fighter, menu: ActionMenu, *, acts_left_out: bool) -> tuple[Button, ...]:
    group = [member for member in view.fight.group_of(fighter.id) if member.in_fight]

    def switch(label: str, **changes: object) -> Button:
        return Button(label, ShowActionsButton(menu.but(**changes), **this_moment(view)))

    buttons = []
    if len(group) > 1:
        label = f"Only {fighter.name}" if menu.whole_group else f"All {len(group)} together"
        buttons.append(switch(label, whole_group=not menu.whole_group))
    if menu.moves or menu.acts_only or menu.attacks_only:
        buttons.append(switch("All actions", moves=False, acts_only=False, attacks_only=False))
    elif acts_left_out:
        buttons.append(switch("Other actions", acts_only=True))
    if view.encounter.grid and not menu.moves and fighter.unused:
        buttons.append(switch("Move…", moves=True, square=None))
    if menu.target and fighter.unused and not menu.attacks_only:
        buttons.append(switch("Grapples: let go after" if menu.let_go else "Grapples: hold on", let_go=not menu.let_go))
    if view.encounter.exchange:
        return (*buttons, Button("Do nothing", DoNothingButton(menu, **this_moment(view))))
    end_turn = EndTurnButton(menu.who, **this_turn(view))
    return (*buttons, Button("End their turns" if menu.whole_group else "End turn", end_turn, "success"))
