import pytest

from trainer.scores.bcubed import bcubed


@pytest.mark.parametrize(
    ("truth", "found", "scores"),
    [
        ("aabb", "xxyy", (1, 1, 1)),
        ("aabb", "xxxx", (1 / 2, 1, 2 / 3)),
        ("aaab", "xxyy", (3 / 4, 2 / 3, 12 / 17)),
        ("aa", [None, None], (1, 1 / 2, 2 / 3)),
        (["", ""], "xx", (1 / 2, 1, 2 / 3)),
        ("", "", (0, 0, 0)),
    ],
)
def test_scores_equal_those_worked_out_by_hand(truth, found, scores):
    assert bcubed(truth, found) == pytest.approx(scores)
