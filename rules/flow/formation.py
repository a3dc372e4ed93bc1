"""What a fighter announces in advance: actions to take on an ally's turn (formation), and whom it protects (cover)."""

from rules.actions import BY_WORD
from rules.actions.improvising import MAX_DESCRIPTION
from rules.actions.manoeuvres import action_type_for, is_helping
from rules.combat.counters import price
from rules.combat.draft import EncounterDraft
from rules.commands import CancelPlans, Cover, PlanAction, RepeatPlan
from rules.errors import Refusal
from rules.events import Changed, Lost
from rules.flow.declaring import Prepared, no_longer_a_target, prepare
from rules.model.state import MAX_PLAN, Action, Encounter, Fighter, Plan
from rules.refusals import refuse

_APART = "the two no longer fight together"


def _check_allies(fighter: Fighter, ally: Fighter, code: str) -> None:
    fighter.require_in_fight()
    if ally.id == fighter.id or ally.side != fighter.side:
        raise refuse(code, fighter=fighter.name, side=fighter.side)


def cover(draft: EncounterDraft, command: Cover) -> None:
    fighter = draft.e[command.fighter]
    if command.ward is not None:
        _check_allies(fighter, draft.e[command.ward], "not-an-ally-to-cover")
        if draft.e[command.ward].out:
            draft.e[command.ward].require_in_fight()
    elif fighter.covering is None:
        raise refuse("not-covering", fighter=fighter.name)
    draft.change(fighter.id, covering=command.ward, cover_is_the_bots=False)
    draft.emit(Changed("stops-covering" if command.ward is None else "covers", fighter.id, command.ward))


def plan_action(draft: EncounterDraft, command: PlanAction) -> None:
    fighter, action = draft.e[command.fighter], command.action
    _check_allies(fighter, draft.e[command.leader], "not-an-ally-to-follow")
    if not (leader := draft.e[command.leader]).in_fight:
        raise refuse("leader-is-down", leader=leader.name, state=leader.why_not_in_fight)
    types = BY_WORD.get(action.word)
    if types is None:
        raise refuse("no-such-action", word=action.word, choices=", ".join(BY_WORD))
    if not types[0].can_be_planned:
        raise refuse("cannot-be-planned", action=types[0].name)
    if types[0].family == "improvise" and not action.description:
        raise refuse("not-described", most=MAX_DESCRIPTION)
    if action.target is not None:
        if not types[0].contest and types[0].family != "improvise":
            raise refuse("takes-no-target")
        if fighter.id in [draft.e[id].id for id in action.targets] and not is_helping(fighter.sheet, action):
            raise refuse("own-target", fighter=fighter.name)
    manoeuvre = fighter.sheet.manoeuvre(action.weapon) if types[0].family == "manoeuvre" else None
    if manoeuvre and len(action.targets) > manoeuvre.targets:
        raise refuse("too-many-targets", manoeuvre=manoeuvre.name, most=manoeuvre.targets, named=len(action.targets))
    plan = fighter.plan_for(command.leader) or Plan(command.leader, ())
    if len(plan.actions) >= MAX_PLAN:
        raise refuse("plan-full", most=MAX_PLAN)
    longer = Plan(plan.leader, (*plan.actions, action), plan.repeat if command.repeat is None else command.repeat)
    draft.change(fighter.id, plans=(*(other for other in fighter.plans if other is not plan), longer))
    draft.emit(Changed("planned", fighter.id, command.leader))


def repeat_plan(draft: EncounterDraft, command: RepeatPlan) -> None:
    fighter = draft.e[command.fighter]
    plan = fighter.plan_for(command.leader)
    if plan is None:
        raise refuse("no-plan", fighter=fighter.name)
    draft.change(fighter.id, plans=tuple(x.but(repeat=command.repeat) if x is plan else x for x in fighter.plans))
    draft.emit(Changed("planned", fighter.id, command.leader))


def cancel_plans(draft: EncounterDraft, command: CancelPlans) -> None:
    fighter = draft.e[command.fighter]
    if not draft.e.has_plans(fighter):
        raise refuse("no-plan", fighter=fighter.name)
    draft.change(fighter.id, plans=())
    if fighter.id in draft.e.formation:
        draft.set(formation={**draft.e.formation, fighter.id: ()})
    draft.emit(Changed("plans-cancelled", fighter.id))


def form_up(draft: EncounterDraft, leader: Fighter) -> None:
    """Activates allies' plans as `leader`'s turn begins. A repeating plan that cannot run waits for next round."""
    formation = {}
    for fighter in draft.e:
        plan = fighter.plan_for(leader.id) if fighter.plans else None
        if plan is None:
            continue
        if not plan.repeat:
            draft.change(fighter.id, plans=tuple(other for other in fighter.plans if other is not plan))
        if hindrance := _hindrance(fighter, leader):
            if not plan.repeat:
                _report_dropped(draft, fighter.id, leader.id, plan.actions, hindrance)
        elif actions := tuple(x for x in plan.actions if not x.optional or _is_possible(draft.e, fighter, x)):
            formation[fighter.id] = actions
    if formation:
        draft.set(formation=formation)


def _hindrance(fighter: Fighter, leader: Fighter) -> str | None:
    for each in (leader, fighter):
        if not each.in_fight:
            return f"{each.name} {each.why_not_in_fight}"
    return f"{fighter.name} is surprised" if fighter.surprised else None


def _is_possible(e: Encounter, fighter: Fighter, action: Action) -> bool:
    try:
        _prepare_planned(e, fighter, action)
    except Refusal:
        return False
    return True


def about_to_act(e: Encounter) -> tuple[int, ...]:
    """Returns the allies who can take a planned action this turn. If it names no target, only its cost is checked."""

    def can_take(member: Fighter, action: Action) -> bool:
        if action.target is not None:
            return _is_possible(e, member, action)
        action_type, second = BY_WORD[action.word][0], member.sheet.second
        if action_type.family == "manoeuvre" and (manoeuvre := member.sheet.manoeuvre(action.weapon)):
            action_type = action_type_for(manoeuvre)
        cost = action.cost if action_type.family == "improvise" and action.cost else action_type.cost
        with_the_second = action_type.uses_weapon and second is not None and action.weapon in (None, second.name)
        return bool(price(member, cost) or (with_the_second and price(member, cost, True)))

    return tuple(id for id, plan in e.formation.items() if any(can_take(e[id], action) for action in plan))


def next_planned(draft: EncounterDraft, member: int) -> Prepared | None:
    """Pops actions off the member's plan and returns the first legal one. Emits `Lost` for each that is skipped."""
    while left := draft.e.formation[member]:
        draft.set(formation={**draft.e.formation, member: left[1:]})
        try:
            return _prepare_planned(draft.e, draft.e[member], left[0])
        except Refusal as refusal:
            draft.emit(Lost(member, BY_WORD[left[0].word][0].key, refusal.cause, planned=True))
    return None


def _prepare_planned(e: Encounter, fighter: Fighter, action: Action) -> Prepared:
    if BY_WORD[action.word][0].contest and action.target is None and not is_helping(fighter.sheet, action):
        if e.leaders_target is None:
            raise refuse("no-leaders-target")
        action = action.but(target=e.leaders_target)
    if action.others:
        action = action.but(others=tuple(id for id in action.others if id in e.fighters and e[id].out != "fled"))
    if action.optional and action.target is not None and not e[action.target].in_fight:
        raise no_longer_a_target(e[action.target])
    try:
        return prepare(e, fighter, action, e.hidden)
    except Refusal:
        if not (action.optional and action.square):
            raise
    # The square that the bot chose no longer works, so let the engine pick one.
    return prepare(e, fighter, action.but(square=None), e.hidden)


def report_unfinished_plans(draft: EncounterDraft, leader: Fighter) -> None:
    for member, left in draft.e.formation.items():
        if left:
            why = _hindrance(draft.e[member], leader) or "the turn is over"
            draft.emit(Changed("plan-dropped", member, leader.id, why))


def _report_dropped(draft: EncounterDraft, fighter: int, leader: int, actions: tuple[Action, ...], why: str) -> None:
    """Reports that a plan was dropped, unless autoplay made all of it: players were never shown such a plan."""
    if not all(action.optional for action in actions):
        draft.emit(Changed("plan-dropped", fighter, leader, why))


def drop_stale_cover_and_plans(draft: EncounterDraft) -> None:
    """Ends any cover or plan whose ally has left, is out, or is no longer on the same side."""
    e = draft.e

    def allied(fighter: Fighter, other: int | None) -> bool:
        ally = e.fighters.get(other or 0)
        return ally is not None and ally.side == fighter.side and not ally.out

    def with_the_leader(member: int) -> bool:
        return e.holder is not None and e.holder.side == e[member].side

    for fighter in e:
        plans = tuple(plan for plan in fighter.plans if allied(fighter, plan.leader))
        covering = fighter.covering if allied(fighter, fighter.covering) else None
        if (plans, covering) != (fighter.plans, fighter.covering):
            draft.change(fighter.id, plans=plans, covering=covering)
        for plan in fighter.plans:
            if plan not in plans:
                _report_dropped(draft, fighter.id, plan.leader, plan.actions, _APART)
    draft.set(formation={m: left for m, left in e.formation.items() if m in e.fighters and with_the_leader(m)})
    for member, left in e.formation.items():
        if left and member in e.fighters and member not in draft.e.formation:
            draft.emit(Changed("plan-dropped", member, e.turn, _APART))
    if e.exchange:
        wards = {f: ward for f, ward in e.exchange.wards.items() if f in e.fighters and allied(e[f], ward)}
        draft.set(exchange=e.exchange.but(wards=wards))
