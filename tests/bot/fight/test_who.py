from bot.fight.who import Group, fighter_id


def test_a_group_is_named_by_the_member_who_stands_for_it():
    assert (fighter_id(3), fighter_id(Group(4))) == (3, 4)
