import csv

import numpy as np
import pytest

from ghotona.cli.sentiment.files import read_lexicon
from tests.fixtures.sentiment import WORDS
from trainer.sentiment.kappa import fleiss_kappa
from trainer.sentiment.lexicon import scores_of
from trainer.sentiment.voting import CLASSIFIERS, weighted_vote


def test_seven_classifiers_and_two_votes_run_at_75_25_and_over_5_and_10_folds(sentiment, reviews, tmp_path):
    figures = sentiment("ensemble", reviews(), "--report", "r.html").figures
    assert list(figures["algorithms"]) == ["Majority baseline", *CLASSIFIERS, "Majority vote", "Weighted vote"]
    vote = figures["algorithms"]["Weighted vote"]
    assert (vote["confusion"], figures["coverage"]) == ([[10, 0], [0, 15]], 1)
    assert {count: len(means["accuracies"]) for count, means in vote["folds"].items()} == {"5": 5, "10": 10}
    assert len(figures["weights"]) == 7 and sum(figures["weights"].values()) == pytest.approx(1)
    assert "Weighted vote" in (tmp_path / "r.html").read_text()


def test_only_the_lexicons_words_count_unless_there_is_a_base_weight(sentiment, reviews, write_table):
    file, (topics, praise, _) = reviews(language="marathi"), map(str.split, WORDS["marathi"])

    def accuracy(words, *more):
        lexicon = write_table("lexicon.csv", ("word", "score"), *((word, -0.5) for word in words))
        figures = sentiment("ensemble", file, "--no-folds", "--lexicon", lexicon, *more).figures
        return figures["algorithms"]["Support Vector Machine"]["accuracy"]

    assert accuracy(topics) < 0.8
    assert accuracy(praise) == accuracy(topics, "--base-weight", 1) == 1


def test_marathi_with_no_lexicon_is_not_weighted_and_says_so(sentiment, reviews):
    run = sentiment("ensemble", reviews(language="marathi"), "--no-folds")
    assert run.figures["coverage"] is None and "Give --lexicon" in run.said
    assert run.figures["algorithms"]["Weighted vote"]["accuracy"] == 1


def test_the_votes_weights_owe_nothing_to_the_tested_labels(sentiment, reviews):
    noisy = list(csv.reader(reviews("noise.csv", 30, labels=("negative", "positive"), seed=2).open(encoding="utf-8")))
    runs = [
        sentiment(
            "ensemble", reviews(more=noisy[1:]), "--no-folds", "--test", reviews("t.csv", 20, labels=labels, seed=1)
        )
        for labels in (("positive", "negative"), ("negative", "positive"))
    ]
    first, second = (run.figures["weights"] for run in runs)
    assert first == second and len(set(first.values())) > 1


def test_a_label_scores_its_voters_weights_times_its_share_of_the_votes():
    votes = np.eye(2, dtype=bool)[[[0], [0], [1]]]
    assert weighted_vote(votes, np.array([0.1, 0.1, 0.8]))[0] == pytest.approx([0.2 * 2 / 3, 0.8 / 3])


@pytest.mark.parametrize(
    ("row", "score"),
    [
        ({"Valence": "-2.5"}, -2.5),
        ({"label": "+", "pos_score": "0.5", "neg_score": "0.25"}, 0.25),
        ({"label": "-"}, -1),
    ],
)
def test_a_lexicon_has_scores_pairs_or_labels(row, score):
    assert scores_of("file", [{"word": "छान", **row}]) == [("छान", score)]


def test_a_lexicon_with_no_header_keeps_its_first_entry(write_table):
    entries = [("छान", 1.5), ("वाईट", -2), ("उत्तम", 3)]
    assert read_lexicon(write_table("lexicon.csv", *entries)) == entries


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("word", "score"), ("দারুণ", "high")], "Make that a number"),
        ([("word", "meaning"), ("দারুণ", "great")], "needs a header"),
        ([("word", "score"), ("छान", "1")], "No scored word"),
    ],
)
def test_an_unusable_lexicon_gets_a_clear_message(sentiment, reviews, write_table, rows, message):
    run = sentiment("ensemble", reviews(), "--lexicon", write_table("lexicon.csv", *rows))
    assert run.status == 1 and message in run.said


def test_kappa_finds_the_raters_and_gives_all_and_each_pair(sentiment, write_table):
    rows = [(1, "ক", 1, 1, 1), (2, "খ", -1, -1, -1), (3, "গ", 1, "1.0", -1), (4, "ঘ", -1, -1, -1), (5, "ঙ", 1, "", "")]
    found = sentiment("kappa", write_table("ratings.csv", ("id", "text", "a", "b", "c"), *rows)).figures
    assert (found["raters"], found["rows"], found["left_out"]) == (["a", "b", "c"], 4, 1)
    assert found["kappa"] == pytest.approx((10 / 12 - 74 / 144) / (1 - 74 / 144))
    assert [pair["kappa"] for pair in found["pairs"]] == pytest.approx([1, 7 / 15, 7 / 15])


def test_kappa_is_unknown_with_one_label_and_negative_for_contrary_raters():
    assert fleiss_kappa([("a", "a"), ("a", "a")]) is None
    assert fleiss_kappa([("a", "b"), ("b", "a")]) == -1


@pytest.mark.parametrize(("more", "message"), [((), "--raters"), (("--raters", "label,x"), "no column 'x'")])
def test_kappa_with_one_rater_gets_a_clear_message(sentiment, reviews, more, message):
    run = sentiment("kappa", reviews(), *more)
    assert run.status == 1 and message in run.said
