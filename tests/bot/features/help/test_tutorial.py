from bot.content.lessons import LESSONS


async def test_the_guided_fight_teaches_by_playing_to_a_win(t):
    await t.do("Ash", "help")
    told = [(await t.click("Ash", "Guided fight")).text]
    for lesson in LESSONS[:-1]:
        told.append((await t.click("Ash", lesson.button)).text)
    story = "\n".join(told)
    for moment in (
        "Ash had no actions left",
        "Ash interferes",
        "Ash covers Pip and hits Bandit first",
        "Ash, in formation",
        "Bandit is down",
    ):
        assert moment in story
    assert "🔵 Ash ❤️12/12 ●●●" in told[0] and "Ash ❤️12/12 ●●○" in told[1] and "Bandit ❤️10/12" in told[1]
    assert "✕" in told[5].split("> ")[0] and "🟥 Bandit ❤️0/12, down" in told[-1]
    assert "GM" not in story and not t.history()
