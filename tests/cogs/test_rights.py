"""Every command and every button, as everyone. A new one fails here until it is given an entry."""

import json

import discord
import pytest
import simcord
from discord import app_commands

from bot.controls.base import BY_VERB, parse
from bot.store.connection.statements import Statement
from bot.store.schema import metadata
from tests.support.pictures import plain
from tests.support.table import Answer, items, sheet

GM, OWNER, OTHER, BENCHED, STRANGER = EVERYONE = ("GM", "Ash", "Bo", "Cy", "Zed")
GMS, OWNERS, PLAYERS, UNBENCHED = {GM}, {GM, OWNER}, {GM, OWNER, OTHER}, {GM, OWNER, OTHER, STRANGER}
ALL, NOBODY = set(EVERYONE), set()
REFUSALS = (
    "Only a GM",
    "only a GM",
    "benched you, so",
    "not yours",
    "someone else's",
    "no fighter",
    "not put to you",
    "no longer yours",
    "Only the one who is challenged",
    "You are not in this",
)
ASH, SPARE = {"character": "Ash"}, {"character": "Spare"}
FILE = ("sheet.json", json.dumps(sheet("Newcomer")).encode())

COMMANDS = {
    "attack": (OWNERS, {"target": "Bo"} | ASH),
    "move": (OWNERS, {"to": "toward Bo"} | ASH),
    "act": (OWNERS, {"action": "evade"} | ASH),
    "grapple": (OWNERS, {"target": "Bo", "technique": "hold"} | ASH),
    "improvise": (OWNERS, {"description": "Shout", "cost": "quick"} | ASH),
    "use": (OWNERS, {"manoeuvre": "Kick", "target": "Bo"} | ASH),
    "check": (OWNERS, {"skill": "agility"} | ASH),
    "say": (OWNERS, {"text": "Hail"} | ASH),
    "cover": (OWNERS, {"ally": "Pip"} | ASH),
    "pass": (OWNERS, ASH),
    "done": (OWNERS, ASH),
    "reactions": (OWNERS, {"mode": "pass"} | ASH),
    "odds": (OWNERS, {"target": "Bo"} | ASH),
    "away": (PLAYERS, {}),
    "autoplay": (OWNERS, {"level": "off"} | ASH),
    "spar": (UNBENCHED, {}),
    "duel": (UNBENCHED, {"opponent": "Pip"}),
    "formation plan": (OWNERS, {"leader": "Pip", "action": "quick"} | ASH),
    "formation show": (OWNERS, ASH),
    "formation cancel": (OWNERS, ASH),
    **dict.fromkeys(("status", "help", "rules", "roll", "privacy", "fights", "ladder", "map show"), (ALL, {})),
    **dict.fromkeys(("encounter log", "encounter export", "character list"), (ALL, {})),
    **dict.fromkeys(("campaign list", "campaign show", "campaign history"), (ALL, {})),
    "encounter join": (OWNERS, SPARE),
    "encounter leave": (OWNERS, ASH),
    "encounter add": (GMS, {"character": "Wolf"}),
    "encounter goal": (GMS, {"kind": "survive", "rounds": 9}),
    "encounter event": (GMS, {"round": 9, "say": "Dawn"}),
    "encounter settings": (GMS, {"window": "30"}),
    "encounter simulate": (GMS, {"fights": 1}),
    **dict.fromkeys(("encounter new", "encounter start", "encounter end", "encounter resume"), (GMS, {})),
    "character create": (UNBENCHED, {"name": "Newcomer"}),
    "character build": (OWNERS, ASH),
    "character import": (GMS, {"file": FILE, "npc": True}),
    "character show": (ALL, ASH),
    "character edit": (OWNERS, {"health": 9} | ASH),
    "character use": (OWNERS, SPARE),
    "character export": (OWNERS, ASH),
    "character give": (OWNERS, {"user": OTHER} | SPARE),
    "character delete": (OWNERS, SPARE),
    "weapon add": (OWNERS, {"name": "Stick"} | ASH),
    "weapon edit": (OWNERS, {"name": "Blade", "power": 9} | ASH),
    "weapon remove": (OWNERS, {"name": "Blade"} | ASH),
    "armor add": (OWNERS, {"name": "Hat", "like": "Helmet"} | ASH),
    "armor edit": (OWNERS, {"name": "Hat", "cover": 2} | ASH),
    "armor remove": (OWNERS, {"name": "Hat"} | ASH),
    **dict.fromkeys(("weapon give", "armor give"), (OWNERS, {"name": "Stick", "to": "Pip"} | ASH)),
    "skill set": (OWNERS, {"name": "Stealth", "level": 2} | ASH),
    "skill remove": (OWNERS, {"name": "Stealth"} | ASH),
    **dict.fromkeys(("manoeuvre add", "manoeuvre edit"), (GMS, {"name": "Kick", "power": 2} | ASH)),
    "manoeuvre remove": (OWNERS, {"name": "Kick"} | ASH),
    "campaign award": (GMS, {"points": 5}),
    "campaign create": (GMS, {"name": "Saga"}),
    "campaign use": (GMS, {"name": "Default"}),
    "campaign import": (ALL, {"file": FILE}),
    "campaign settings": (GMS, {"window": "30"}),
    "campaign gm": (GMS, {"add": STRANGER}),
    "campaign rest": (GMS, {"weeks": 1}),
    **dict.fromkeys(("campaign export", "campaign delete", "map create", "map off"), (GMS, {})),
    **dict.fromkeys(("scene new", "scene save"), (GMS, {"name": "Tower"})),
    **dict.fromkeys(("scene show", "scene export", "scene copy", "scene delete"), (GMS, {"name": "Cave"})),
    "scene edit": (GMS, {"name": "Cave", "notes": "Damp"}),
    "scene list": (GMS, {}),
    "scene import": (GMS, {"file": FILE}),
    "map paint": (GMS, {"terrain": "wall", "area": "A1"}),
    "map place": (GMS, {"square": "A1"} | ASH),
    **dict.fromkeys(("gm undo", "gm redo", "gm resolve", "gm pause", "gm resume", "gm skip", "gm audit"), (GMS, {})),
    **dict.fromkeys(("gm damage", "gm heal"), (GMS, {"damage": 1} | ASH)),
    **dict.fromkeys(("gm remove", "gm reveal", "gm sync-sheet"), (GMS, ASH)),
    **dict.fromkeys(("gm bench", "gm unbench"), (GMS, {"user": OTHER})),
    "gm order": (GMS, {"position": 2} | ASH),
    "gm modifier": (GMS, {"amount": 1}),
    "gm effect": (GMS, {"name": "Dazed"} | ASH),
    "gm set": (GMS, {"hidden": True} | ASH),
}
TAKE_A_SCENE = (
    "encounter new", "encounter add", "encounter simulate", "gm set", "gm remove", "gm undo",
    "map create", "map paint", "map place", "map show", "map off", "encounter goal", "encounter event",
)  # fmt: skip
NEEDS_AN_EMPTY_CHANNEL = ("campaign create", "campaign use")

# Ash is fighter 1 and Pip fighter 2, and Ash's sheet is character 1. A button may carry a select's choice.
BUTTONS = {
    **dict.fromkeys(("strike", "other", "pass", "pass-turn", "more", "if-attacked"), (PLAYERS, ())),
    **dict.fromkeys(("covers", "plans", "modes", "step-in", "surrender"), (PLAYERS, ())),
    **dict.fromkeys(("end", "foes", "start", "same-party", "resume", "reveal"), (GMS, ())),
    "go": ({OWNER}, (1, 3, "", 0)),
    **dict.fromkeys(("cover-ally", "follow-ally"), ({OWNER}, (1, 2))),
    **dict.fromkeys(("slip", "advised"), ({OWNER}, (1,))),
    "take-over": (OWNERS, (1,)),
    **dict.fromkeys(("spar", "adventure", "daily", "ranked", "sides"), (UNBENCHED, ())),
    "side": (UNBENCHED, ("=Foes",)),
    "scenes": (GMS, ()),
    "scene": (GMS, ("show", 1)),
    **dict.fromkeys(("play-scene", "try-scene", "copy-scene", "edit-scene", "scene-edited"), (GMS, (1,))),
    "undo-scene": (GMS, (1, 0)),
    "details": (ALL, (1, 1, 1)),
    "ask-stakes": (GMS, ()),
    "stakes": (GMS, (1, "stop")),
    "end-turn": (OWNERS, (1,)),
    "join": (UNBENCHED, ()),
    "hero": (GMS, (1, "UGFydHk=", "Archer")),
    "foe": (GMS, ("add", 1, "off", "open", 0, "=Wolf")),
    **dict.fromkeys(("show-scene", "scene-foes"), (GMS, (1,))),
    **dict.fromkeys(("scene-tool", "scene-form"), (GMS, (1, "map"))),
    **dict.fromkeys(("simulate", "no-lurkers", "gm", "wounds", "wounded", "skip-silent", "autoplay-silent"), (GMS, ())),
    "rewind": (GMS, ("redo",)),
    "skip": (GMS, (0,)),
    "stash": (ALL, ()),
    **dict.fromkeys(("share", "share-all", "throw-away", "roll-rest", "approve"), (GMS, (1,))),
    **dict.fromkeys(("take", "take-other"), (UNBENCHED, (1,))),
    "put-back": ({OWNER}, (1, 1, 0)),
    "equip": (OWNERS, (1, 0, "main")),
    "strike-back": (OWNERS, (1,)),
    "menu": (PLAYERS, (1, 0, "")),
    "pick": ({OWNER}, ("act", 1, 0, "", "evade|||")),
    "decline": ({OWNER}, (1, 0, "")),
    "improvised": ({OWNER}, (1, 0, "")),
    "cover": (OWNERS, ("ally", 1, 2)),
    "plan": (OWNERS, ("add", 1, 2, 0, 0, "evade|||")),
    "mode": (OWNERS, ("mode", 1, "pass")),
    "edited": (OWNERS, (1, 0, 0)),
    **dict.fromkeys(("confirm", "cancel"), ({OWNER}, ("question",))),
    "which": ({OWNER}, ("question", 1)),
    **dict.fromkeys(("forget", "help", "rules", "history", "characters", "fights"), (ALL, ())),
    **dict.fromkeys(("log", "report", "review", "guide"), (ALL, (1,))),
    "audit": (GMS, (0, 0)),
    "build": (OWNERS, (1,)),
    "spoils": (GMS, (1,)),
    "award": (GMS, (1, 5, 0)),
    "loot": (GMS, (1, "a1=0")),
    "deed": (GMS, (1, "1=1")),
    "deed-kept": (GMS, (1, 1)),
}
# In a challenge by Ash to Bo, and then in their duel.
IN_A_CHALLENGE = {
    **dict.fromkeys(("accept", "join", "fight-as"), ({OTHER}, ())),
    "copy": ({OTHER}, ("=Archer",)),
    "call-off": (PLAYERS, ()),
}
IN_A_DUEL = {"yield": ({OWNER, OTHER}, ())}
# Of Ash's draft, which for anyone else is not there.
IN_A_BUILDER = {"build-step": ("more", 0), "build-pick": ("extra", 0, "skill=Lore"), "build-name": (0,)}
AFTER_A_DUEL = dict.fromkeys(("rematch", "next-scene"), ({OWNER, OTHER}, ()))
# Under a check for Ash, a gift from Bo to Ash, and Ash's request for a manoeuvre.
UNDER_A_QUESTION = {"roll": {OWNER}, "gift-yes": {OWNER}, "gift-no": PLAYERS, "approve-no": OWNERS}
FORMS = {
    "scene-form": {"map": "8x6"},
    "wounded": {"who": "Wolf", "kind": "stun", "amount": "1"},
    "improvised": {"description": "Shout", "cost": "quick"},
    "edited": {"name": "Ash", "numbers": "health: 9"},
    "scene-edited": {"name": "Cave"},
    "deed-kept": {"name": "Kick", "numbers": "power: 2"},
    "build-name": {"name": "Ashen"},
}


async def test_every_command_and_button_has_an_entry(t):
    tree = t.env.bot.tree.walk_commands()
    assert {command.qualified_name for command in tree if isinstance(command, app_commands.Command)} == set(COMMANDS)
    assert set(BY_VERB) == {*BUTTONS, *IN_A_CHALLENGE, *IN_A_DUEL, *AFTER_A_DUEL, *IN_A_BUILDER, *UNDER_A_QUESTION}


EVERY_TABLE = [Statement(table.select()) for table in metadata.sorted_tables]


async def everything_stored(t):
    return [await t.env.bot.app.db.fetch(query) for query in EVERY_TABLE]


async def a_table_with_everyone(t):
    await t.fight(["Ash", "Pip"], ["Bo", "Cy"], wolves=1)
    await t.do(OWNER, "character create", name="Spare")
    await t.do(GM, "gm bench", user=t[BENCHED])
    await t.do(GM, "scene new", name="Cave")


async def walk(t, entries, attempt):
    """All the refusals first, since they must change nothing; then all that is allowed."""
    before = await everything_stored(t)
    for name, (allowed, details) in entries.items():
        for who in sorted(ALL - allowed):
            answer = await attempt(who, name, details)
            assert answer.private and any(refusal in answer for refusal in REFUSALS), (
                name,
                who,
                answer,
            )
            assert await everything_stored(t) == before, (name, who)


async def allowed_to(t, entries, attempt, who):
    for name, (allowed, details) in entries.items():
        if who in allowed:
            answer = await attempt(who, name, details)
            assert not any(refusal in answer for refusal in (*REFUSALS, "error id")), (name, who, answer)
            await put_things_back(t, name)


async def put_things_back(t, name):
    """So that what one command did cannot be why the next is refused."""
    if name == "gm bench":
        await t.do(GM, "gm unbench", user=t[OTHER])
    if name == "campaign gm":
        await t.do(GM, "campaign gm", remove=t[STRANGER])
    if next(iter(await t.encounter())).name != "Ash":
        await t.do(GM, "gm undo")


def typing(t):
    async def attempt(who, name, options):
        return await t.do(who, name, **{k: t[v] if k in ("user", "add", "opponent") else v for k, v in options.items()})

    return attempt


async def test_commands_refuse_whoever_lacks_the_right(t):
    await a_table_with_everyone(t)
    await walk(t, {name: entry for name, entry in COMMANDS.items() if name not in NEEDS_AN_EMPTY_CHANNEL}, typing(t))
    await t.confirm(GM, "encounter end")
    await walk(t, {name: COMMANDS[name] for name in NEEDS_AN_EMPTY_CHANNEL}, typing(t))


async def test_only_a_gm_gets_at_a_scene_through_any_command(t):
    await a_table_with_everyone(t)
    commands = (each for each in t.env.bot.tree.walk_commands() if isinstance(each, app_commands.Command))
    assert {each.qualified_name for each in commands if each.get_parameter("scene")} == {*TAKE_A_SCENE, "spar"}
    entries = {name: (GMS, COMMANDS[name][1] | {"scene": "Cave"}) for name in TAKE_A_SCENE}
    await walk(t, entries, typing(t))
    await walk(t, {"map create": (GMS, {"scene": "Cave", "image": plain()})}, typing(t))
    await walk(t, {"character edit": (OWNERS, {"portrait": plain()} | ASH)}, typing(t))
    await t.do(GM, "encounter add", character="Wolf", name="Ash", scene="Cave")
    await allowed_to(t, entries, typing(t), GM)
    for name in (*TAKE_A_SCENE, "spar"):
        assert "Cave" not in await t.suggest(OWNER, name, "scene") and "Cave" in await t.suggest(GM, name, "scene")


@pytest.mark.parametrize("who", EVERYONE)
async def test_commands_serve_whoever_has_the_right(t, who):
    await a_table_with_everyone(t)
    await allowed_to(t, COMMANDS, typing(t), who)


async def test_any_command_can_offer_to_make_the_first_gm(t):
    """One that asks without `may_ask` fails here, or in the next test."""
    for name, (_, options) in COMMANDS.items():
        if name not in NEEDS_AN_EMPTY_CHANNEL:
            assert "error id" not in await typing(t)(OWNER, name, options), name


async def test_any_command_can_ask_which_fighter_is_meant(t):
    await t.fight(["Ash", "Pip"], ["Bo"], wolves=2)
    await t.do(OWNER, "attack", target="Bo")
    for name, (allowed, options) in COMMANDS.items():
        if allowed == OWNERS:
            unnamed = {option: value for option, value in options.items() if option != "character"}
            assert "error id" not in await typing(t)(GM, name, unnamed), name


def pressing(t, question=None, encounter=1):
    """Puts the component on a public message, as if it had been copied, so that everyone can try it."""

    async def attempt(who, verb, args):
        async with t.env.bot.app.db.read() as conn:
            state = json.loads((await conn.exec_driver_sql("SELECT state FROM encounters")).scalar())
        moment = state["turn_mark"] if verb == "end-turn" else 0
        address = ":".join(
            map(str, (verb, encounter, moment, *(question if arg == "question" else arg for arg in args)))
        )
        if verb in FORMS:
            fields = [
                {"type": 18, "component": {"type": 4, "custom_id": k, "value": v}} for k, v in FORMS[verb].items()
            ]
            data = {"custom_id": f"f:{address}", "components": fields}
            return Answer(await simcord.actors._dispatch_actor_interaction(t[who], 5, t.channel, data))
        with t.env.time_context():
            view = discord.ui.View().add_item(discord.ui.Button(label="Try", custom_id=f"b:{address}"))
            view.stop()
            message = await t.env.bot.get_channel(t.channel.id).send(view=view)
        answer = await t.click(who, "Try", message)
        answer.messages = [shown for shown in answer.messages if shown.id != message.id]
        return answer

    return attempt


async def a_question_to_the_owner(t):
    asked = await t.do(OWNER, "character delete", character="Spare")
    return parse(asked.messages[0].components[0].children[0].custom_id).question


async def test_buttons_refuse_whoever_lacks_the_right(t):
    await a_table_with_everyone(t)
    await walk(t, BUTTONS, pressing(t, await a_question_to_the_owner(t)))


@pytest.mark.parametrize("who", EVERYONE)
async def test_buttons_serve_whoever_has_the_right(t, who):
    await a_table_with_everyone(t)
    answerable = {verb: entry for verb, entry in BUTTONS.items() if verb not in ("confirm", "which")}
    await allowed_to(t, answerable, pressing(t, await a_question_to_the_owner(t)), who)


async def a_challenge(t):
    await t.open()
    await t.do(GM, "gm bench", user=t[BENCHED])
    await t.do(GM, "encounter end")
    await t.do(OWNER, "duel", opponent=t[OTHER])


async def test_a_duels_buttons_refuse_whoever_lacks_the_right(t):
    await a_challenge(t)
    await walk(t, IN_A_CHALLENGE, pressing(t, encounter=2))
    await t.click(OTHER, "Accept")
    await walk(t, IN_A_DUEL, pressing(t, encounter=2))
    await t.click(OTHER, "More…")
    await t.click(OTHER, "Yield")
    await t.click(OTHER, "Confirm")
    await walk(t, AFTER_A_DUEL, pressing(t, encounter=2))


async def test_a_builder_answers_only_whoever_opened_it(t):
    await a_table_with_everyone(t)
    opened = await t.do(OWNER, "character build", **ASH)
    draft, before = opened.messages[0].components[1].children[0].custom_id.split(":")[4], await everything_stored(t)
    for verb, args in IN_A_BUILDER.items():
        for who in ALL - {OWNER}:
            assert "This builder is closed" in await pressing(t, encounter=0)(who, verb, (draft, *args))
    assert await everything_stored(t) == before
    for verb, args in IN_A_BUILDER.items():
        assert "[Save]" in await pressing(t, encounter=0)(OWNER, verb, (draft, *args))


async def test_a_public_question_is_answered_only_by_those_whom_it_concerns(t):
    await a_table_with_everyone(t)
    await t.do(GM, "encounter end", winner="Party")
    await t.do(GM, "check", skill="agility", character="Ash, Pip")
    await t.do(OTHER, "weapon give", name="Blade", to="Ash")
    await t.do(OWNER, "character build", **ASH)
    await t.click(OWNER, "Manoeuvres…")
    await t.choose(OWNER, "Add or drop", "First aid")
    await t.click(OWNER, "Save")
    shown = [parse(item.custom_id) for message in t.history()[-3:] for item in items(message)]
    ids = {control.verb: getattr(control, *control.own_fields) for control in shown}
    await walk(
        t, {verb: (allowed, (ids[verb],)) for verb, allowed in UNDER_A_QUESTION.items()}, pressing(t, encounter=0)
    )
