"""What is announced ahead: formation plans, and cover."""

from rules.bout import Bout
from rules.commands import CancelPlans, Cover, PlanAction, RepeatPlan
from rules.declaring import Prepared, prepare
from rules.deeds import BY_WORD
from rules.deeds.improvising import MAX_DESCRIPTION
from rules.deeds.manoeuvring import is_helping
from rules.errors import Refusal
from rules.events import Changed, Lost
from rules.refusals import refuse
from rules.state import MAX_PLAN, Fighter, Plan


def _check_allies(fighter: Fighter, ally: Fighter, code: str) -> None:
    if not fighter.awake:
        raise refuse("incapacitated", fighter=fighter.name)
    if ally.id == fighter.id or ally.side != fighter.side:
        raise refuse(code, fighter=fighter.name, side=fighter.side)


def cover(bout: Bout, command: Cover) -> None:
    fighter = bout.e[command.fighter]
    if command.ward is not None:
        _check_allies(fighter, bout.e[command.ward], "not-an-ally-to-cover")
    elif fighter.covering is None:
        raise refuse("not-covering", fighter=fighter.name)
    bout.change(fighter.id, covering=command.ward)
    bout.emit(Changed("stops-covering" if command.ward is None else "covers", fighter.id, command.ward))


def plan_action(bout: Bout, command: PlanAction) -> None:
    fighter, action = bout.e[command.fighter], command.action
    _check_allies(fighter, bout.e[command.leader], "not-an-ally-to-follow")
    rows = BY_WORD.get(action.word)
    if rows is None:
        raise refuse("no-such-action", word=action.word, choices=", ".join(BY_WORD))
    if rows[0].family == "improvise" and not action.description:
        raise refuse("not-described", most=MAX_DESCRIPTION)
    if action.target is not None:
        if not rows[0].contest and rows[0].family != "improvise":
            raise refuse("takes-no-target")
        if fighter.id in [bout.e[id].id for id in action.targets] and not is_helping(fighter.sheet, action):
            raise refuse("own-target", fighter=fighter.name)
    manoeuvre = fighter.sheet.manoeuvre(action.weapon) if rows[0].family == "manoeuvre" else None
    if manoeuvre and len(action.targets) > manoeuvre.targets:
        raise refuse("too-many-targets", manoeuvre=manoeuvre.name, most=manoeuvre.targets, named=len(action.targets))
    plan = fighter.plan_for(command.leader) or Plan(command.leader, ())
    if len(plan.actions) >= MAX_PLAN:
        raise refuse("plan-full", most=MAX_PLAN)
    longer = Plan(plan.leader, (*plan.actions, action), plan.repeat if command.repeat is None else command.repeat)
    bout.change(fighter.id, plans=(*(other for other in fighter.plans if other is not plan), longer))
    bout.emit(Changed("planned", fighter.id, command.leader))


def repeat_plan(bout: Bout, command: RepeatPlan) -> None:
    fighter = bout.e[command.fighter]
    plan = fighter.plan_for(command.leader)
    if plan is None:
        raise refuse("no-plan", fighter=fighter.name)
    bout.change(fighter.id, plans=tuple(x.but(repeat=command.repeat) if x is plan else x for x in fighter.plans))
    bout.emit(Changed("planned", fighter.id, command.leader))


def cancel_plans(bout: Bout, command: CancelPlans) -> None:
    fighter = bout.e[command.fighter]
    if not bout.e.has_plans(fighter):
        raise refuse("no-plan", fighter=fighter.name)
    bout.change(fighter.id, plans=())
    if fighter.id in bout.e.formation:
        bout.set(formation={**bout.e.formation, fighter.id: ()})
    bout.emit(Changed("plans-cancelled", fighter.id))


def form_up(bout: Bout, leader: Fighter) -> None:
    """As the leader's turn begins, the plans for it are fixed."""
    formation = {}
    for fighter in bout.e:
        for plan in fighter.plans:
            if plan.leader == leader.id:
                if not plan.repeat:
                    bout.change(fighter.id, plans=tuple(other for other in fighter.plans if other is not plan))
                if leader.awake and not fighter.surprised:
                    formation[fighter.id] = plan.actions
    if formation:
        bout.set(formation=formation)


def next_planned(bout: Bout, member: int) -> Prepared | None:
    """Takes actions off the member's plan until one is legal."""
    while left := bout.e.formation[member]:
        bout.set(formation={**bout.e.formation, member: left[1:]})
        action, deed = left[0], BY_WORD[left[0].word][0]
        if deed.contest and action.target is None and not is_helping(bout.e[member].sheet, action):
            if bout.e.leaders_target is None:
                bout.emit(Lost(member, deed.key, "the leader has no target", planned=True))
                continue
            action = action.but(target=bout.e.leaders_target)
        if action.others:
            action = action.but(others=tuple(id for id in action.others if id in bout.e.fighters))
        try:
            prepared = prepare(bout.e, bout.e[member], action)
        except Refusal as refusal:
            if not action.optional:
                bout.emit(Lost(member, deed.key, refusal.cause, planned=True))
            continue
        if prepared.attempt.target.awake or not action.optional:
            return prepared
    return None


def drop_broken_ties(bout: Bout) -> None:
    """Cover and plans end when the other fighter has left or changed sides."""
    e = bout.e

    def allied(fighter: Fighter, other: int | None) -> bool:
        return other is not None and other in e.fighters and e.fighters[other].side == fighter.side

    for fighter in e:
        plans = tuple(plan for plan in fighter.plans if allied(fighter, plan.leader))
        covering = fighter.covering if allied(fighter, fighter.covering) else None
        if (plans, covering) != (fighter.plans, fighter.covering):
            bout.change(fighter.id, plans=plans, covering=covering)
    bout.set(formation={m: left for m, left in e.formation.items() if m in e.fighters and allied(e[m], e.turn)})
    if e.exchange:
        wards = {f: ward for f, ward in e.exchange.wards.items() if f in e.fighters and allied(e[f], ward)}
        bout.set(exchange=e.exchange.but(wards=wards))
