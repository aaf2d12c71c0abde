import pytest

from sim.study.fairness import fair_settings


def sentence(**settings):
    return fair_settings({name.replace("_", " "): {"red": a, "blue": b} for name, (a, b) in settings.items()})


def test_it_sorts_settings_into_fair_unsure_and_uneven():
    assert sentence(as_written=(160, 40), even=(98, 102), few=(6, 4)) == (
        "With these agents the game is fair with even (Blue 51%, 44 to 58), with 95% confidence that no side "
        "takes more than 58% of the wins; it may be fair with few (Red 60%, 31 to 83), but the games are too "
        "few to be sure; it favours a side as written (Red 80%, 74 to 85)."
    )


def test_with_no_fair_setting_it_names_the_nearest():
    assert sentence(as_written=(90, 10), other=(30, 70)).endswith(
        "the nearest is other (Blue 70%, 60 to 78)."
    )


@pytest.mark.parametrize(("wins", "says"), [((5150, 4850), "is fair as"), ((0, 0), "may be fair as")])
def test_a_tiny_edge_is_fair_and_only_draws_prove_nothing(wins, says):
    assert says in sentence(as_written=wins, other=(90, 10))


def test_a_third_side_that_never_wins_is_not_fair():
    wins = {"red": 50, "blue": 50, "green": 0}
    assert "no setting is fair" in fair_settings({"as written": wins, "other": wins})
