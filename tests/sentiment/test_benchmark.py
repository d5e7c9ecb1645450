import random
import sys

import numpy as np
import pytest

from trainer.sentiment.algorithms import ALGORITHMS
from trainer.sentiment.figures import figures_of

HEAVY = ("xgboost", "gensim", "keras", "jax", "torch", "transformers")


@pytest.fixture
def plain_install(monkeypatch):
    for library in HEAVY:
        monkeypatch.setitem(sys.modules, library, None)


def test_a_plain_install_runs_what_it_can_and_names_the_extras(sentiment, reviews, plain_install):
    run = sentiment("benchmark", reviews(more=[("চা", "neutral"), ("", "positive")]), "--encoder", "auto")
    rows = run.figures["algorithms"]
    assert list(rows) == ["Majority baseline", *list(ALGORITHMS)[:8], "Ghotona"]
    assert list(run.figures["skipped"]) == ["XGBoost", "LSTM"]
    assert "ghotona[sentiment]" in run.said and "ghotona[encoder]" in run.said
    assert run.figures["left_out"] == {"neutral": 1, "no text": 1}
    assert rows.pop("Majority baseline")["accuracy"] == 0.6
    assert min(row["accuracy"] for row in rows.values()) > 0.6
    assert run.figures["best_accuracy"] == rows[run.figures["best"]]["accuracy"] == 1


@pytest.mark.parametrize(
    ("asked", "extra"), [(["--only", "lstm"], "sentiment"), (["--only", "ours", "--encoder", "a/b"], "encoder")]
)
def test_asking_for_what_is_not_installed_fails_and_names_the_extra(sentiment, reviews, plain_install, asked, extra):
    run = sentiment("benchmark", reviews(), *asked)
    assert (run.status, run.lines) == (1, [])
    assert f"ghotona[{extra}]" in run.said


def test_xgboost_and_the_lstm_learn(sentiment, reviews):
    pytest.importorskip("xgboost"), pytest.importorskip("jax")
    rows = sentiment("benchmark", reviews(count=600), "--only", "XGBoost", "--only", "lstm").figures["algorithms"]
    assert rows["XGBoost"]["accuracy"] > 0.9 and rows["LSTM"]["accuracy"] > 0.9


def test_copies_flatter_the_papers_split_but_not_the_split_by_text(sentiment, write_table):
    draw = random.Random(0)
    noise = [("".join(draw.choices("কখগচজটতদনপবমরলসহ", k=12)), draw.choice(["pos", "neg"])) for _ in range(200)]
    file = write_table("noise.csv", ("text", "polarity"), *noise * 4)
    for row in list(sentiment("benchmark", file, "--only", "svm,ours").figures["algorithms"].values())[1:]:
        assert row["accuracy"] < 0.7 and row["paper_protocol"]["accuracy"] > 0.95


def test_a_test_file_is_scored_whole_and_is_in_no_fold(sentiment, reviews):
    contrary = reviews("t.csv", 30, labels=("negative", "positive"), seed=1)
    figures = sentiment("benchmark", reviews(), "--test", contrary, "--only", "svm", "--folds", 2).figures
    row = figures["algorithms"]["Support Vector Machine"]
    assert (row["confusion"], row["folds"]["accuracies"]) == ([[0, 18], [12, 0]], [1, 1])


def test_several_files_are_merged_ranked_and_reported(sentiment, reviews, tmp_path):
    files = reviews("<b>.csv"), reviews("b.csv", language="marathi")
    figures = sentiment("benchmark", *files, "--only", "svm,mnb", "--folds", 3, "--grid", "--report", "r.html").figures
    assert (figures["name"], figures["rows"]) == ("All data", {"positive": 120, "negative": 80})
    assert [(at["rank_sum"], at["rank"]) for at in figures["ranking"]] == [(3, 1), (3, 1), (6, 2)]
    row = figures["data_sets"][1]["algorithms"]["Support Vector Machine"]
    assert list(row["settings"]) == ["C"] and len(row["folds"]["accuracies"]) == 3
    page = (tmp_path / "r.html").read_text()
    assert page.count("data:image/svg+xml") == 9 and "<th>FOR</th>" in page and "<b>" not in page


def test_the_indices_are_those_that_the_paper_prints_for_its_confusion_matrix():
    truth, predicted = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [38, 72, 55, 379], axis=1)
    found = figures_of(truth, np.eye(2)[predicted], ["negative", "positive"])
    rates = [found.accuracy, found.tpr, found.tnr, found.fnr, found.fpr, found.ppv, found.npv, found.fdr]
    printed = [76.65, 87.33, 34.55, 12.67, 65.45, 84.04, 40.86, 15.96, 59.14, 85.65]
    assert [round(100 * rate, 2) for rate in (*rates, found.false_omission_rate, found.f1)] == printed
    assert found.r2 == pytest.approx(1 - 127 / (110 * 434 / 544))


@pytest.mark.parametrize("command", ["benchmark", "ensemble", "train"])
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("text", "label"), ("ভালো", "positive"), ("চা", "neutral")], "only one class, 'positive'"),
        ([("text", "label"), ("ভালো", "positive"), ("বাজে", "negative")], "too few rows"),
        ([("text", "label"), *[("ভালো", "positive"), ("বাজে", "negative")] * 20], "1 distinct 'negative' texts"),
        ([("text", "mood"), ("ভালো", "positive")], "--label-column"),
        ([("text", "label"), ("ক", "0"), ("খ", "1"), ("গ", "2")], "--positive and --negative"),
        ([("text", "label")], "no row to learn from"),
    ],
)
def test_an_unusable_file_gets_a_clear_message(sentiment, write_table, command, rows, message):
    run = sentiment(command, write_table("bad.csv", *rows))
    assert (run.status, run.lines) == (1, [])
    assert message in run.said


def test_the_reading_of_numbered_labels_is_told(sentiment, reviews):
    assert "read 0 as negative, 1 as positive" in sentiment("benchmark", reviews(labels=(1, 0)), "--only", "mnb").said


def test_an_unknown_algorithm_lists_the_known(sentiment, reviews):
    assert "mnb (Multinomial Naive Bayes)" in sentiment("benchmark", reviews(), "--only", "bayes").said
