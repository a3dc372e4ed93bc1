"""The text of each refusal, by code. Programs may rely on the codes and the names of values, but not on the text."""

from rules.errors import Catalogue, Illegal, Invalid, Wording

WORDINGS = {
    # Sheets and names
    "name-empty": Wording(Invalid, "sheet", "A name cannot be empty", "Type one."),
    "name-too-long": Wording(
        Invalid, "sheet", "A name has at most {most} characters, and this one has {length}", "Shorten it."
    ),
    "number-out-of-range": Wording(Invalid, "sheet", "{owner}: {field} must be from {low} to {high}", "Change it."),
    "no-such-speed": Wording(Invalid, "sheet", "Speed is 1 to 12, or 1/2, 1/3 or 1/4", "Choose one of those."),
    "too-much-gear": Wording(Invalid, "sheet", "A sheet holds at most {most} {gear}", "Remove one first."),
    "weapon-name-twice": Wording(
        Invalid, "sheet", "{fighter} has two weapons called {weapon}", "Give one another name."
    ),
    "ability-name-twice": Wording(
        Invalid, "sheet", "{fighter} has two {abilities} called {name}", "Give one another name."
    ),
    "skill-is-a-number": Wording(
        Invalid, "sheet", "{name} is one of the sheet's own numbers, not a skill", "Give the skill another name."
    ),
    "missile-without-range": Wording(
        Invalid, "sheet", "{weapon} is a missile weapon, so it needs a range in metres", "Give it one."
    ),
    "slot-twice": Wording(Invalid, "sheet", "{weapons} are both in the {slot} slot", "Make one of them stowed."),
    "too-few-hands": Wording(Invalid, "sheet", "{weapons} need more than two hands", "Make one of them stowed."),
    # Joining and turns
    "no-such-fighter": Wording(Invalid, None, "That fighter is no longer in this encounter", "Choose another."),
    "encounter-full": Wording(Illegal, None, "An encounter holds at most {most} fighters", "Remove one first."),
    "name-taken": Wording(Invalid, None, "{fighter} is already in this encounter", "A second one needs another name."),
    "never-left": Wording(Invalid, None, "That fighter has not left this encounter", "Let it join instead."),
    "already-started": Wording(Illegal, "turns", "The fight has already started", "Latecomers can still join."),
    "too-few-fighters": Wording(Illegal, "turns", "A fight needs at least two fighters", "Add another."),
    "not-started": Wording(Illegal, "turns", "The fight has not started", "A GM starts it."),
    "not-your-turn": Wording(Illegal, "turns", "It is {holder}'s turn, not {fighter}'s", "Wait for your own."),
    "turn-has-open-exchange": Wording(
        Illegal, "exchange", "An exchange is still open", "End the turn once it has resolved."
    ),
    "exchange-open": Wording(Illegal, "exchange", "An exchange is open", "Let it resolve first."),
    "incapacitated": Wording(
        Illegal, "counters", "{fighter} is down", "It does nothing until it wakes or is healed."
    ),
    # Leaving the fight, and stepping in
    "surrender-in-a-window": Wording(
        Illegal, "leaving", "An exchange is open", "Pass or wait, and surrender once it has been rolled."
    ),
    "is-out": Wording(Illegal, "leaving", "{fighter} {state}", "It takes no more part, unless a GM brings it back."),
    "has-fled": Wording(Illegal, "leaving", "{fighter} has fled", "Choose someone who is still here."),
    "flee-in-a-window": Wording(
        Illegal, "leaving", "Nobody can flee while an exchange is open", "Flee on your own turn, or in formation."
    ),
    "no-way-off-the-map": Wording(
        Illegal, "leaving", "{fighter} cannot get to any way off this map", "Fight on, or surrender."
    ),
    "cannot-be-planned": Wording(
        Illegal, "formation", "Nobody can plan to {action}", "Do it when the moment comes, or plan another action."
    ),
    "nobody-to-step-in-for": Wording(
        Illegal, "stepping-in",
        "No ally of {fighter} is being attacked just now",
        "Step in when an enemy attacks one, and you may interfere.",
    ),
    "not-attacked": Wording(Illegal, "stepping-in", "{target} is not an ally under attack", "Step in for: {allowed}."),
    "not-out": Wording(Illegal, "leaving", "{fighter} has neither fled nor surrendered", "Leave that out."),
    "not-an-ally-to-guard": Wording(
        Illegal, None, "{fighter} can only guard another fighter of its own side, {side}", "Name an ally."
    ),
    # Goals and events
    "goal-needs-rounds": Wording(Invalid, "goals", "A side survives for a number of rounds", "Give rounds."),
    "goal-takes-no-rounds": Wording(
        Invalid, "goals",
        "Protecting someone lasts the whole fight",
        "Leave rounds out. For a time limit, add a goal to survive as well.",
    ),
    "goal-needs-a-fighter": Wording(Invalid, "goals", "That goal does not say whom to {kind}", "Name a character."),
    "goal-takes-no-fighter": Wording(
        Invalid, "goals",
        "A side survives if any of its fighters does",
        "Leave the character out, and add a goal to protect it if it must not fall.",
    ),
    "goal-is-over": Wording(Illegal, "goals", "{fighter} {state} already", "Name someone who is in the fight."),
    "defeating-an-ally": Wording(
        Illegal, "goals", "{fighter} is on the side of {side}", "Name an enemy, or give the goal to another side."
    ),
    "goals-clash": Wording(
        Illegal, "goals", "{side} cannot both protect and defeat {fighter}", "Remove the other goal first."
    ),
    "no-way-to-escape": Wording(
        Illegal, "goals",
        "{who} has to escape, but cannot get to any exit, or to the edge of a map with no exits",
        "Paint an exit within reach, clear a way, or choose another goal.",
    ),
    "too-many-goals": Wording(Illegal, "goals", "A fight has at most {most} goals", "Remove some first."),
    "no-such-goal": Wording(Invalid, "goals", "{side} has no goal{about}", "Name the side whose goal is to go."),
    "no-such-round": Wording(
        Invalid, "goals", "That round is too early or too late", "Choose one from {first} to {last}."
    ),
    "event-needs-one-cause": Wording(
        Invalid, "goals", "An event has exactly one cause", "Give one of round, hurt, down and area."
    ),
    "event-does-nothing": Wording(Invalid, "goals", "That event would do nothing", "Give say, reveal or damage."),
    "damage-needs-an-area": Wording(
        Invalid, "goals", "An event deals its damage to whoever enters its area",
        "Make an area of the map its only cause, or leave damage out."
    ),
    "area-is-wall": Wording(Illegal, "goals", "All of {area} is wall, so nobody can enter it", "Choose other squares."),
    "event-reveals-its-cause": Wording(
        Invalid, "goals", "A lurker cannot be hurt before it is revealed", "Let the event reveal someone else."
    ),
    "event-is-over": Wording(Illegal, "goals", "{fighter} {state} already", "Give the event another cause."),
    "event-twice": Wording(Illegal, "goals", "That very event is prepared already", "Nothing more is needed."),
    "too-many-events": Wording(Illegal, "goals", "A fight has at most {most} events", "Remove one first."),
    # The exchange
    "no-window": Wording(
        Illegal, "exchange", "No window is open, so there is nothing to {verb}", "Wait for someone to act."
    ),
    "already-answered": Wording(
        Illegal, "exchange", "{fighter} has already acted or passed in this exchange", "Wait for it to resolve."
    ),
    "surprised": Wording(Illegal, "turns", "{fighter} is surprised", "It cannot react until its first turn begins."),
    "not-covering-them": Wording(
        Illegal, "cover", "Only those who were covering {holder}'s side may act now", "Wait for the next exchange."
    ),
    "not-the-opposition": Wording(
        Illegal, "exchange",
        "Only the opposition interferes, and {fighter} is on {holder}'s side",
        "Cover an ally to answer those who do.",
    ),
    "target-not-acting": Wording(
        Illegal, "exchange", "Interference aims at those acting: {allowed}", "Choose among them."
    ),
    "target-not-interfering": Wording(
        Illegal, "exchange", "Cover aims at those who interfered: {allowed}", "Choose among them."
    ),
    # Why a declared or planned action is lost
    "stopped": Wording(Illegal, "improvising", "it was stopped", "Try again in another exchange."),
    "target-left": Wording(Illegal, "exchange", "its target has left", "Choose another."),
    "target-down": Wording(Illegal, "exchange", "{target} {state}", "Choose another target."),
    "no-leaders-target": Wording(Illegal, "formation", "the leader has no target", "Name a target in the plan."),
    "fell-short": Wording(Illegal, "map", "{target} is out of reach by then", "Close in again."),
    # Costs
    "powerful-and-second": Wording(
        Illegal, "costs",
        "At speed 1 or less, {fighter} cannot take a powerful action and use the second weapon in one round",
    ),
    "no-action": Wording(Illegal, "costs", "{fighter} has no action left"),
    "too-hurt-for-powerful": Wording(
        Illegal, "costs", "At speed 1 or less, {fighter} cannot act powerfully with half or under half its health left"
    ),
    "one-action-short": Wording(Illegal, "costs", "A powerful action costs 2 actions and {fighter} has 1"),
    "full-turn-begun": Wording(
        Illegal, "costs", "A full-turn action needs all of {fighter}'s actions, and some are spent"
    ),
    # Actions and weapons
    "no-such-action": Wording(Invalid, None, "There is no action called {word}", "Choose from: {choices}."),
    "needs-target": Wording(Invalid, None, "That action needs a target", "Name one."),
    "takes-no-target": Wording(Invalid, None, "That action takes no target", "Leave it out."),
    "own-target": Wording(Illegal, "attacks", "{fighter} cannot be its own target", "Name someone else."),
    "circumstances-out-of-range": Wording(
        Invalid, "attacks", "Circumstances are worth -2 to +2", "Give a smaller modifier."
    ),
    "no-such-style": Wording(Illegal, "missiles", "{weapon} has no {word} attack", "Use {styles}."),
    "weapon-stowed": Wording(Illegal, "weapons", "{weapon} is stowed", "Wield it first."),
    "no-weapon-for-it": Wording(Illegal, "weapons", "{fighter} {lacking}", "Choose another action."),
    "weapon-not-at-hand": Wording(
        Illegal, "weapons", "{fighter} does not have {weapon} at hand for that", "Choose from: {choices}."
    ),
    "already-wielded": Wording(
        Illegal, "weapons", "{weapon} is already the {slot} weapon", "Name another weapon or slot."
    ),
    "carries-too-much": Wording(
        Illegal, "weapons", "{fighter} already carries {most} weapons, the most there can be", "Use one of those."
    ),
    "no-free-hand": Wording(
        Illegal, "weapons", "{fighter} has no free hand or slot for {weapon}", "Stow {held} first."
    ),
    "on-the-ground": Wording(
        Illegal, "posture", "{fighter} is on the ground, and this needs standing", "Stand up first."
    ),
    "already-standing": Wording(Illegal, "posture", "{fighter} is already standing", "Choose another action."),
    "does-not-outreach": Wording(
        Illegal, "attacks", "{weapon} does not outreach {target}", "Use a powerful attack instead."
    ),
    "not-described": Wording(
        Invalid, "improvising", "An improvised deed needs a description", "Give one, in at most {most} characters."
    ),
    "free-deed": Wording(
        Invalid, "improvising", "An improvised deed is never free", "Make it quick, powerful or full-turn."
    ),
    # Manoeuvres
    "no-such-manoeuvre": Wording(
        Invalid, "manoeuvres", "{fighter} has no manoeuvre called {manoeuvre}", "Choose from: {choices}."
    ),
    "no-uses-left": Wording(
        Illegal, "manoeuvres", "{fighter} has no use of {manoeuvre} left in this fight", "Choose another action."
    ),
    "one-target-only": Wording(Invalid, "manoeuvres", "Only a manoeuvre can have several targets", "Name one."),
    "too-many-targets": Wording(
        Illegal, "manoeuvres", "That is {named} targets, and {manoeuvre} takes at most {most}", "Name fewer."
    ),
    "only-for-allies": Wording(
        Illegal, "manoeuvres", "{manoeuvre} has no roll, so it cannot be forced on {target}", "Name an ally, or nobody."
    ),
    "target-twice": Wording(Invalid, "manoeuvres", "{target} is named twice", "Name each target once."),
    "not-all-in-reach": Wording(
        Illegal, "manoeuvres", "{manoeuvre} cannot reach {target} along with the other targets", "Leave it out."
    ),
    # Missiles
    "out-of-range": Wording(Illegal, "missiles", "{weapon} carries {range:g} m, not {distance:g} m", "Get closer."),
    "natural-weapon": Wording(
        Illegal, "missiles", "{weapon} is a natural weapon and cannot be thrown", "Choose another."
    ),
    "bow-not-drawn": Wording(Illegal, "missiles", "{weapon} is not drawn", "Draw it first."),
    "bow-drawn": Wording(Illegal, "missiles", "{weapon} is already drawn", "Shoot with a quick attack."),
    "gun-empty": Wording(Illegal, "missiles", "{weapon} is empty", "Load it first."),
    "gun-full": Wording(Illegal, "missiles", "{weapon} is fully loaded", "Shoot it."),
    "gun-holds-nothing": Wording(
        Illegal, "missiles", "{weapon} holds no shots at all", "Use another weapon, or give it shots on the sheet."
    ),
    "already-aiming": Wording(
        Illegal, "missiles", "{fighter} is already aiming, and aims do not add up", "Shoot or throw."
    ),
    # Grappling
    "in-a-hold": Wording(Illegal, "grappling", "{fighter} is in a hold"),
    "in-another-hold": Wording(
        Illegal, "grappling", "{fighter} is in a hold with {partner}, which must end first", "Strike instead."
    ),
    "not-in-a-hold": Wording(Illegal, "grappling", "{fighter} is not in a hold", "Choose another action."),
    "not-inferior": Wording(
        Illegal, "grappling", "Only the held (inferior) fighter can try a reversal", "Use another technique."
    ),
    "target-unarmed": Wording(
        Illegal, "grappling", "{target} holds no weapon that can be taken", "Use another technique."
    ),
    "cannot-let-go": Wording(
        Illegal, "grappling", "Only the dominant one in a hold can let go, or one whose opponent's grapple just failed"
    ),
    "cannot-move-the-pair": Wording(Illegal, "grappling", "{fighter} is in a hold, and cannot drag its opponent along"),
    # Moving
    "cannot-move": Wording(Illegal, "movement", "{fighter} has no way of moving", "Choose another action."),
    "no-move-before": Wording(Illegal, "movement", "There is no move before {action}", "Leave the move out."),
    "square-without-map": Wording(Invalid, "map", "There is no map, so there are no squares", "Say where in words."),
    "words-on-a-map": Wording(
        Invalid, "map",
        "On a map, a move needs a square or a direction",
        "Name a square such as C4, or toward or away from a fighter.",
    ),
    "distance-without-missile": Wording(
        Invalid, "missiles", "A distance, of 0 m or more, is only for missiles", "Leave it out."
    ),
    "charge-without-melee": Wording(Invalid, "attacks", "Only a melee attack can be a charge", "Leave the charge out."),
    "charge-too-long": Wording(
        Illegal, "attacks",
        "A charge is the move before the attack, and {fighter} moves {metres:g} m",
        "Give a shorter one.",
    ),
    "map-measures": Wording(Invalid, "map", "The map measures distances and charges itself", "Leave them out."),
    "second-weapon-out-of-reach": Wording(
        Illegal, "movement", "{target} is out of {weapon}'s reach, and there is no move before the second weapon"
    ),
    "out-of-reach": Wording(
        Illegal, "map", "{target} is out of reach: {fighter} gets as near as {nearest}, {gap:g} m short"
    ),
    "out-of-sight": Wording(
        Illegal, "map", "{target} is out of reach: {fighter} gets as near as {nearest}, with a wall between"
    ),
    "out-of-reach-from": Wording(Illegal, "map", "{target} is out of reach from {square}", "{nearest} would do."),
    "would-stay": Wording(Illegal, "map", "{fighter} would stay where it is"),
    "square-is-off-the-map": Wording(Invalid, "map", "{square} is off the map, which runs from A1 to {last}"),
    "square-is-wall": Wording(Illegal, "map", "{square} is a wall"),
    "square-is-taken": Wording(Illegal, "map", "{square} is taken by {occupant}"),
    "square-is-water": Wording(Illegal, "map", "{square} is water, and {fighter} cannot swim"),
    "square-is-cliff": Wording(Illegal, "map", "{square} is a cliff, and {fighter} cannot climb"),
    "square-is-land": Wording(Illegal, "map", "{square} is dry land, and {fighter} cannot walk"),
    "square-is-beyond-water": Wording(Illegal, "map", "{square} is across water, and {fighter} cannot swim"),
    "square-is-beyond-a-cliff": Wording(Illegal, "map", "{square} is beyond a cliff, and {fighter} cannot climb"),
    "square-is-beyond-land": Wording(Illegal, "map", "{square} is across dry land, and {fighter} cannot walk"),
    "square-is-walled-off": Wording(Illegal, "map", "Walls close every way to {square}"),
    "square-is-behind-enemies": Wording(Illegal, "map", "Enemies block every way to {square}"),
    "square-too-far": Wording(
        Illegal, "map", "{square} is {distance:g} m away{detour}, and {fighter} {moves} only {allowance:g} m{hindrance}"
    ),
    "too-far-to-drag": Wording(Illegal, "map", "{square} is {distance:g} m away, too far to drag {partner}"),
    "no-room-to-drag": Wording(Illegal, "map", "There is no room behind {square} for {partner}, who is dragged along"),
    # The map
    "no-map": Wording(Illegal, "map", "This encounter has no map", "A GM can lay one out."),
    "map-size": Wording(Invalid, "map", "A map is 2 to {most} squares wide and high", "Choose another size."),
    "map-rows": Wording(Invalid, "map", "A map's rows must be equally long and hold only . # ~ ^ > !", "Correct them."),
    "off-the-map": Wording(
        Invalid, "map",
        "{square} is off the map, which runs from A1 to {last}",
        "The nearest square on it is {nearest}.",
    ),
    "area-is-full": Wording(
        Illegal, "map", "All of {area} is wall or taken", "Choose squares that are free, or clear some first."
    ),
    "map-full": Wording(
        Illegal, "map", "The map has no free square left for every fighter", "Make it larger, or clear a wall."
    ),
    "wall-on-a-fighter": Wording(Illegal, "map", "{fighter} stands on {square}", "Move it before building there."),
    # Cover and formation
    "not-an-ally-to-cover": Wording(
        Illegal, "cover", "{fighter} can only cover another fighter of its own side, {side}", "Name an ally."
    ),
    "not-an-ally-to-follow": Wording(
        Illegal, "formation",
        "{fighter} can only act in formation with another fighter of its own side, {side}",
        "Name an ally.",
    ),
    "leader-is-down": Wording(
        Illegal, "formation", "{leader} {state}, and cannot lead a formation", "Name another ally."
    ),
    "not-covering": Wording(Illegal, "cover", "{fighter} is not covering anyone", "Name an ally to cover."),
    "plan-full": Wording(Illegal, "formation", "A plan holds at most {most} actions", "Cancel it to start again."),
    "no-plan": Wording(Illegal, "formation", "{fighter} has no plan to cancel", "Make one first."),
    # The GM's rulings
    "no-stakes-asked": Wording(
        Illegal, "improvising", "No deed of {fighter} is waiting for its stakes", "Wait for one."
    ),
    "stakes-impossible": Wording(
        Illegal, "improvising", "The deed cannot have that effect on this action", "Choose other stakes."
    ),
    "no-room-for-a-hold": Wording(Illegal, "map", "No square is free beside {fighter} or {target}", "Move one first."),
    "nothing-declared": Wording(
        Illegal, "attacks", "{fighter} has no declared action waiting", "For a lasting modifier, give it an effect."
    ),
    "no-amount": Wording(Invalid, "counters", "That would change nothing", "Give an amount of damage or stun above 0."),
    "no-order-yet": Wording(Illegal, "turns", "Reach sets the order when the fight starts", "Change it after that."),
    "no-such-position": Wording(
        Invalid, "turns", "The turn order has no such place", "Choose a position from 1 to {last}."
    ),
    "too-few-rounds": Wording(
        Invalid, None, "An effect lasts 1 round or more", "Leave rounds out for one with no end."
    ),
    "too-many-effects": Wording(Illegal, None, "A fighter has at most {most} effects", "Remove one first."),
    "no-such-effect": Wording(Invalid, None, "{fighter} has no effect called {effect}", "Name one that it has."),
    "no-room-for-actions": Wording(
        Illegal, "counters",
        "{fighter} can have 0 to {most} actions ready, leaving out any lost to wounds",
        "Choose one of those.",
    ),
    "no-second-weapon": Wording(
        Illegal, "counters", "{fighter} holds no second weapon, so it has no free attack", "Leave that out."
    ),
    "too-hurt-to-stand": Wording(Illegal, "counters", "{fighter} is down and cannot stand", "Heal it first."),
    "clinch-needs-two": Wording(Illegal, "grappling", "A hold needs two fighters who can fight", "Name another."),
}  # fmt: skip

WAYS_OUT = {
    "wait-to-interfere": "You can interfere once it acts.",
    "cover-or-plan": "Cover it, or plan a formation for its next turn.",
    "pass-instead": "To decline this window, pass.",
    "wait-for-refill": "Actions come back at the end of your own turn.",
    "quick-action": "Use a quick action.",
    "second-weapon": "A quick attack with {spare} is still possible.",
    "other-weapon": "Use a quick action with another weapon.",
    "throw-harder": "Get closer. A powerful throw goes twice as far.",
    "draw-and-shoot": "Draw it first, or make a powerful attack to do both at once.",
    "let-go": "Let go first, which is free.",
    "escape": "Escape from the hold.",
    "close-in": "Close in with another action first.",
    "something-else": "Choose another target or action.",
    "move-toward": "Move toward {heading} first.",
    "no-way-nearer": "No way leads nearer from here. Choose another target or action, or end the turn.",
    "cannot-swim": "Water is in the way, and {fighter} cannot swim. Choose another target or action.",
    "cannot-climb": "A cliff is in the way, and {fighter} cannot climb. Choose another target or action.",
    "cannot-walk": "Dry land is in the way, and {fighter} cannot walk. Choose another target or action.",
    "walled-off": "Walls close every way there. Choose another target or action.",
    "already-beside": "It is as near as it can be. Choose another action.",
    "nearest-square": "The nearest square that works is {nearest}.",
    "nearest-free-square": "The nearest free square is {nearest}.",
    "hemmed-in": "No square can be reached from here. Choose another action, or ask the GM to move you.",
    "make-room": "No square is free. Make the map larger, or clear a wall.",
}

refuse = Catalogue(WORDINGS, WAYS_OUT).refuse
