import base64
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from detectors.modelfile import ModelFile
from trainer.fingerprints import TRAINED_ON, fingerprints, was_trained_on
from trainer.report.document import Section, Table, write_report
from trainer.report.plots import confusion_plot
from trainer.scores.curves import calibration, roc_curves
from trainer.scores.duplicates import duplicate_groups
from trainer.scores.indices import score
from trainer.scores.significance import chance_of_such_losses, compare_folds
from trainer.scores.splits import folds, holdout

NAMES = ["a", "b", "c"]
NOTICE = "আগামী শুক্রবার বিকেলে জেলা পরিষদের মাঠে বকেয়া বেতনের দাবিতে শিক্ষকদের মানববন্ধন হবে"


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=40))
def test_indices_agree_with_scikit_learn(pairs):
    truth, predicted = np.array(pairs).T
    found = score(truth, predicted, NAMES)
    assert found.accuracy == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert found.accuracy_interval[0] <= found.accuracy <= found.accuracy_interval[1]
    assert found.mean_f1 == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))
    tables = metrics.multilabel_confusion_matrix(truth, predicted, labels=[0, 1, 2])
    for label, ((tn, fp), (fn, tp)) in zip(found.labels.values(), tables, strict=True):
        assert label.precision == (tp / (tp + fp) if tp + fp else None)
        assert label.false_negative_rate == (fn / (tp + fn) if tp + fn else None)
        assert label.false_positive_rate == (fp / (tn + fp) if tn + fp else None)
        assert label.negative_predictive_value == (tn / (tn + fn) if tn + fn else None)


def test_an_interval_narrows_with_more_posts():
    truth, predicted = np.array([0, 1, 2, 1, 2] * 8), np.array([0, 1, 2, 2, 2] * 8)
    few, many = (score(np.tile(truth, n), np.tile(predicted, n), NAMES) for n in (1, 100))
    assert few.mean_f1_interval[0] < many.mean_f1_interval[0] < many.mean_f1 < many.mean_f1_interval[1]


def test_a_thinned_roc_curve_keeps_its_ends_and_the_exact_area():
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 3000)
    chances = random.random((3000, 3)) + 0.4 * np.eye(3)[truth]
    curves = roc_curves(truth, chances, NAMES)
    assert list(curves) == ["a", "b"]
    assert curves["b"].auc == pytest.approx(metrics.roc_auc_score(truth, chances[:, 1]))
    assert len(curves["b"].true_positive_rates) <= 60
    assert (curves["b"].false_positive_rates[0], curves["b"].false_positive_rates[-1]) == (0, 1)
    assert roc_curves(truth * 0, chances, NAMES) == {}


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    chances = np.array([[0.75, 0.25]] * 4 + [[1.0, 0.0]] * 4)
    assert calibration(np.array([0, 0, 0, 1, 0, 0, 1, 1]), chances).error == pytest.approx(0.25)


def test_for_two_models_dunn_is_the_t_test_and_for_three_it_is_stricter():
    scores = {"a": [0.8, 0.82, 0.79, 0.85], "b": [0.7, 0.74, 0.69, 0.72]}
    anova, dunn = compare_folds(scores)
    assert dunn.p_value == pytest.approx(stats.ttest_ind(*scores.values()).pvalue) == anova.p_value
    assert [test.differ for test in compare_folds(scores | {"c": scores["a"]})] == [True, True, False, True]
    assert compare_folds({"a": [1.0, 1.0], "b": [1.0, 1.0]}) == []


def test_five_losses_and_no_win_come_by_chance_once_in_32():
    right = np.ones(9, bool)
    assert chance_of_such_losses(right, np.arange(9) >= 5) == pytest.approx(1 / 32)
    assert chance_of_such_losses(right, right) == 1


@pytest.mark.parametrize(
    ("text", "copy", "other"),
    [
        (NOTICE, f"জরুরি!! {NOTICE} 🙏 https://example.org/1", "আগামী শুক্রবার থেকে বাজারে নতুন আলু উঠবে"),
        (
            NOTICE,
            "agami shukrobar bikele jela porishoder mathe bokeya betoner dabite shikkhokder manobbondhon hobe",
            "ok",
        ),
        ("हा चित्रपट खूपच सुंदर आहे आणि गाणी छान आहेत", "हा चित्रपट खूपच सुंदर आहे आणि गाणी छान आहेत ना!", "जेवण अजिबात चांगले नव्हते"),
        ("🎉", "🎉", "😢"),
    ],
)
def test_a_copy_shares_its_group_and_another_text_does_not(text, copy, other):
    first, third, second = duplicate_groups([text, other, copy])
    assert first == second != third


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 15)), min_size=1, max_size=60), st.integers(2, 10))
def test_folds_test_each_post_once_and_never_part_a_group(rows, count):
    labels, groups = np.array(rows).T
    splits = folds(labels, groups, count)
    assert len(splits) == (min(count, len(set(groups))) if len(set(groups)) > 1 else 0)
    for train, test in splits:
        assert len(train) and len(test) and not set(groups[train]) & set(groups[test])
    assert not splits or sorted(np.concatenate([split.test for split in splits])) == list(range(len(rows)))


def test_a_holdout_takes_its_share_of_each_label():
    labels = np.repeat([0, 1], [80, 20])
    assert np.bincount(labels[holdout(labels, np.arange(100)).test]).tolist() == [16, 4]


def test_fingerprints_know_a_text_after_masking_and_respacing():
    model = ModelFile("default", {}, {TRAINED_ON: fingerprints([f"{NOTICE} 01712345678", "Kal michil"])})
    assert model.arrays[TRAINED_ON].nbytes == 8
    found = was_trained_on(model, [f"{NOTICE}। <phone>", " kal  MICHIL!", "kal mela", NOTICE])
    assert found.tolist() == [True, True, False, False]
    assert was_trained_on(model, []).tolist() == []


def test_a_report_holds_its_plots_and_shows_markup_as_text(tmp_path):
    hostile = "<script>$\\bad{$</script>"
    parts = [Table(hostile, [hostile], [[hostile], [0.5]]), confusion_plot(hostile, [[1, 0], [2, 3]], ["ভালো", hostile])]
    write_report(tmp_path / "report.html", hostile, [Section(hostile, hostile, parts)], [hostile])
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "http:" not in page and "https:" not in page and "0.500" in page
    picture = base64.b64decode(re.search(r'base64,([^"]+)', page)[1]).decode()
    assert "ভালো" in picture and "<script" not in picture
