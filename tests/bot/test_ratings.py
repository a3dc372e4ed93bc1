from random import Random

from bot.ratings import Rating, after_a_duel


def test_the_winner_gains_what_an_equal_loses_and_a_draw_changes_nothing():
    winner, loser = after_a_duel(Rating(), Rating(), 1)
    assert (winner.shown, winner.won, loser.shown, loser.won, loser.duels) == (1550, 1, 1450, 0, 1)
    assert [(x.shown, x.won) for x in after_a_duel(Rating(), Rating(), 0.5)] == [(1500, 0)] * 2


def test_an_upset_counts_for_more_and_a_settled_rating_moves_less():
    strong, weak = Rating(1700, 80), Rating(1400, 80)
    assert 0 < after_a_duel(strong, weak, 1)[0].mu - 1700 < after_a_duel(weak, strong, 1)[0].mu - 1400 < 50


def test_the_better_player_ends_on_top_in_spite_of_the_dice():
    dice, pair = Random(1), (Rating(), Rating())
    for _ in range(100):
        pair = after_a_duel(*pair, dice.random() < 0.7)
    assert 100 < pair[0].shown - pair[1].shown < 450
