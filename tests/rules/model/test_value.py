import pytest

from rules import Action, Fighter, Sheet


def test_a_changed_copy_has_the_change_and_leaves_the_original_alone():
    quick = Action("quick", 2)
    assert quick.but(target=3, modifier=1) == Action("quick", 3, modifier=1)
    assert quick == Action("quick", 2)


@pytest.mark.parametrize("name", ["damge", "awake"], ids=["misspelt", "worked out"])
def test_changing_what_is_no_field_fails(name):
    with pytest.raises(TypeError, match=f"Fighter has no field {name}$"):
        Fighter(1, "Ash", "Party", Sheet("Ash"), unused=1).but(stun=1, **{name: 0})
