"""Every refusal by code: the bot's own, and the engine's. Only `bot.files` words its own, field by field."""

from bot.refusals import campaign, characters, friendly, general, play, preparing
from rules import refusals as engine
from rules.errors import Catalogue

WORDINGS = {
    **engine.WORDINGS,
    **general.WORDINGS,
    **play.WORDINGS,
    **campaign.WORDINGS,
    **characters.WORDINGS,
    **friendly.WORDINGS,
    **preparing.WORDINGS,
}

WAYS_OUT = (
    engine.WAYS_OUT
    | friendly.WAYS_OUT
    | characters.WAYS_OUT
    | {
        "choose-from": "Choose from: {choices}.",
        "did-you-mean": "Did you mean {close}?",
        "none-at-all": "There is none to choose from, so add one first.",
        "nobody-has-joined": "Nobody has joined yet. Press Join, or use /encounter add.",
        "no-weapon-lying": "None lies here. Choose another action.",
        "make-a-scene": "Make one with /scene new.",
        "nobody-in-the-scene": "Nobody is in the open in that scene. Use /encounter add with scene, or name a lurker.",
        "add-to-the-scene": "Add foes with /encounter add, giving it the same scene.",
        "make-a-character": "Make one with /character build, or press Join in a lobby for a ready-made hero.",
        "name-a-character": "Name one with character.",
        "newest-window": "Use the newest window.",
        "tracker-buttons": "The channel's last message has what comes next.",
        "act-for-it": "As GM you can act for it with /attack and its character option.",
        "your-moment-comes": "You get buttons of your own on your turn, and when you may interfere.",
        "add-or-name": "Add one with /encounter add, or name one with character.",
        "join": "Use /encounter join.",
    }
)

refuse = Catalogue(WORDINGS, WAYS_OUT).refuse
