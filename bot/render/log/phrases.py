"""The sentence templates for log entries."""

from rules import events as ev

CHANGES: dict[ev.Change, str] = {
    "joined": "{who} joins {text}.",
    "left": "{who} leaves the fight.",
    "covers": "🛡️ {who} covers {other}.",
    "stops-covering": "{who} stops covering.",
    "planned": "{who} plans to act with {other}.",
    "plans-cancelled": "{who} cancels the plan.",
    "plan-dropped": "{who}'s plan for {other}'s turn is dropped: {text}.",
    "plans-halted": "{who} calls off the allies' planned actions.",
    "incapacitated": "{who} is down.",
    "woke": "{who} comes round, on the ground.",
    "fell": "{who} falls.",
    "went-down-with": "{who} goes to the ground with {other}.",
    "pushed": "{who} is pushed back{to}.",
    "followed": "{who} follows{to}.",
    "dragged": "{who} is dragged{to}.",
    "holds": "{who} holds {other}.",
    "clinched": "{who} and {other} are in a neutral hold.",
    "let-go": "{who} lets go of {other}.",
    "escaped": "{who} escapes from {other}.",
    "took-weapon": "{who} takes {text} from {other}.",
    "dropped-weapon": "{text} lies on the ground{at}.",
    "stopped": "That stops {other}'s action.",
    "spoiled": "That puts {other}'s action at {raw}.",
    "deed-done": "{who} does it, with no roll.",
    "side": "{who} is now on the side of {text}.",
    "surprised": "{who} is surprised.",
    "ready": "{who} is no longer surprised.",
    "actions-set": "The GM sets {who}'s ready actions{number}.",
    "second-weapon-set": "The GM sets {who}'s free second-weapon attacks{number}.",
    "laid-down": "{who} is on the ground.",
    "stood-up": "{who} is standing.",
    "position": "{who} is now number {text} in the turn order.",
    "circumstances": "The GM sets the circumstances of {who}'s action{signed}.",
    "effect-set": "{who} is affected: {text}.",
    "effect-ended": "{text} ends for {who}.",
    "sheet-synced": "{who} now fights with the changes made to its sheet. Its wounds stay.",
    "placed": "{who} is placed on {text}.",
    "returned": "{who} comes back to {text} as it left, wounds and all.",
    "renamed": "{text} is now called {who}.",
    "weapons-restored": "{who}'s sheet has not been edited, so it gets its own weapons back, and stows any other.",
    "recovered": "{who} is on its feet again.",
    "brought-together": "The hold brings {who}{to}, beside {other}.",
    "hold-resumed": "{who} and {other} are still in their hold.",
    "hold-broken": "{who} and {other} are too far apart for a hold.",
    "may-let-go": "{who} gets a chance to slip free of {other}.",
    "push-blocked": "{who} is pushed against {text}, and stays where it is.",
    "already-down": "{who} is already on the ground, so there is no fall.",
}
CALLS = {
    "decided": "🏁 **{text}** won: everyone else is down or gone. The GM ends the fight or plays on.",
    "nobody-awake": "🏁 Everyone is down, so turns stop passing. The GM heals someone or ends the fight.",
    "stand-off": "⚖️ A stand-off: a whole round, and nobody acted. What happens next is up to the GM.",
    "map-made": "The GM lays out a map, {text}.",
    "map-painted": "The GM paints {text}.",
    "entrance": "{text}.",
    "map-off": "The GM puts the map away. The table judges distances.",
}
CALLS_WITH_NO_GM = {
    "decided": "🏁 **{text}** won.",
    "nobody-awake": "🏁 Everyone is down: it is a draw.",
    "stand-off": "⚖️ A stand-off: a whole round, and nobody acted. Someone has to strike, or yield under **More…**.",
    "map-made": "The map is {text}.",
}
TURN_ENDS = {
    "done": ("{who} ends the turn.", "{who} end their turns."),
    "spent": (
        "{who} had no actions left, so the turn ends and they refill.",
        "{who} had no actions left, so their turns end and they refill.",
    ),
    "incapacitated": ("{who} is down, so the turn ends.", "{who} are down, so their turns end."),
    "skipped": ("The GM ends {who}'s turn.", "The GM ends the turns of {who}."),
}
"""Why a turn ended: the sentence for one fighter, and for several."""
STAKES = {
    "stop": "stops the action",
    "-2": "puts the action at -2",
    "-1": "puts it at -1",
    "nothing": "does nothing to it",
}
ROLES = {"act": "⚔️ {who}", "interfere": "⚔️ {who} interferes", "cover": "🛡️ {who} gives cover"}
