from bot.fight.forgetting import sheets_to_erase, with_blank_sheets
from bot.fight.state import PARTY
from rules import Action, Armor, Fighter, Sheet
from rules import commands as c
from rules.model.state import Dropped
from tests.bot.fight.sitting import GM, Sitting
from tests.rules.game import BOW, JAVELIN, KNIFE, sheet

ARCHER = sheet("Ash", BOW, JAVELIN.but(slot="stowed"), speed=1, slow=2, agility=9, armor=(Armor("Mail", 3, 2),))
BLANK = Sheet("Ash", health=12, speed=1, slow=2)


def forgotten():
    s = Sitting([ARCHER, "Pip"])
    s.rule(c.Damage(1, 2, 1), c.PlanAction(1, 2, Action("aim")))
    s.set(encounter=s.e.but(dropped=(Dropped(KNIFE, 1), Dropped(KNIFE, 2))))
    s.set_seat("Ash", forgotten=True)
    return s


def test_a_forgotten_fighter_keeps_its_sheet_while_it_fights():
    s = forgotten()
    s.wait()
    assert (s["Ash"].sheet, sheets_to_erase(s.fight)) == (ARCHER, set())


def test_its_sheet_goes_when_it_leaves_but_what_it_dropped_can_still_be_picked_up():
    s = forgotten()
    s.rule(c.Leave(1), c.Leave(2))
    assert (s.e.absent[1].sheet, s.e.absent[2].sheet, len(s.e.dropped)) == (BLANK, sheet("Pip"), 2)


def test_when_the_fight_ends_its_sheet_goes_with_what_it_dropped():
    s = forgotten()
    with s.step(GM) as draft:
        draft.set(ended=True)
    assert (s["Ash"].sheet, s["Pip"].sheet, s.e.dropped) == (BLANK, sheet("Pip"), (Dropped(KNIFE, 2),))


def test_a_blanked_fighter_keeps_only_its_name_health_counters_and_wounds():
    e = forgotten().e
    e = e.but(fighters={**e.fighters, 1: e[1].but(drawn="Bow", brought=(BOW, KNIFE))})
    assert with_blank_sheets(e, {1})[1] == Fighter(1, "Ash", PARTY, BLANK, unused=1, damage=2, stun=1)


def test_a_sheet_that_is_already_gone_is_no_new_event_to_end_a_redo():
    s = forgotten()
    s.to("Ash", c.Leave)
    assert with_blank_sheets(s.e, {1}) is s.e
    s.to("Bo", c.Damage, 1)
    s.rewind("undo")
    s.wait(1)
    assert len(s.fight.redo) == 1
