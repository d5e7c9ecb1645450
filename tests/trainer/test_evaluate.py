import datetime as dt

import pytest
from sklearn.metrics import accuracy_score, f1_score

from detectors.records import EVENT_LABELS, Alert, LabelledPost
from ghotona import Detector
from trainer.bundled import gate_posts
from trainer.evaluation.facts import score_facts


@pytest.mark.parametrize("model", ["default", "paper-svm"])
def test_the_headline_figures_are_those_of_the_models_alerts(model, ghotona_at_home, labelled_file):
    posts = [*gate_posts()[:150], LabelledPost(text="The quarterly report is due on Monday morning", label="neutral")]
    [found] = ghotona_at_home("evaluate", labelled_file(posts), "--model", model).records
    truth = [post.label for post in posts]
    given = [alert.label or "neutral" for alert in Detector(model).detect([post.text for post in posts])]
    assert found["accuracy"] == pytest.approx(accuracy_score(truth, given))
    assert found["event_f1"] == pytest.approx(f1_score(truth, given, labels=EVENT_LABELS, average="macro"))
    assert found["trained_on"][model] == 0 and all(one["label"] != one["predicted"] for one in found["mistakes"])
    for script in ("bengali", "banglish"):
        part = found["parts"][script]
        assert list(part["holdout"]["models"]) == ["BNB", "SVM", "DT", "MNB", "GNB", "default"]
        assert part["holdout"]["test"] == pytest.approx(part["posts"] / 5, abs=3)
        assert len(part["cross_validation"]["models"]["SVM"]["folds"]) == 10
        assert [test["test"] for test in part["cross_validation"]["tests"]] == ["ANOVA", *["Bonferroni-Dunn"] * 3]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "rows",
    [
        [("neutral", "চালের দাম বেড়েছে")],
        [("neutral", "চালের দাম বেড়েছে"), ("religious", "ট্রেন আজ দেরিতে ছাড়ল"), ("protesting", "নতুন কলম কিনলাম")],
        [("protesting", "kal michil hobe"), ("protesting", "aj shorok oborodh"), ("protesting", "🙂")],
        [("neutral", "একই কথা")] * 12,
    ],
)
def test_a_tiny_or_lopsided_file_is_scored_with_a_warning(rows, ghotona_at_home, labelled_file):
    file = labelled_file([LabelledPost(label=label, text=text) for label, text in rows])
    result = ghotona_at_home("evaluate", file, "--table")
    assert "accuracy" in result.stdout and "so few distinct" in result.stderr


def test_the_report_has_plots_and_shows_a_mistake_masked_and_as_text(ghotona_at_home, labelled_file, tmp_path):
    hostile = LabelledPost(text="<img src=x> চালের দাম জানতে ফোন দিন 01712345678", label="religious")
    posts = [hostile, *gate_posts()[300:306]]
    ghotona_at_home("evaluate", labelled_file(posts), "--report", tmp_path / "out" / "report.html")
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "&lt;img src=x&gt;" in page and "01712345678" not in page
    assert page.count("<img ") == page.count('<img src="data:image/svg+xml') > 5


def test_facts_are_scored_on_true_events_and_a_false_event_is_counted_by_the_day():
    rows = [  # the true label and district, and those found
        ("protesting", "Khulna", "protesting", "Khulna"),
        ("protesting", "Sylhet", "protesting", "Bhola"),
        ("religious", "Feni", "neutral", None),
        ("neutral", "", "celebrating", "Dhaka"),
    ]
    posts, alerts = [], []
    for row, (label, district, found, where) in enumerate(rows):
        at, status = dt.datetime(2026, 3, 1 + row // 2, tzinfo=dt.UTC), None if found == "neutral" else "past"
        posts.append(LabelledPost(text="ক", label=label, district=district, status="past", created_at=at))
        alerts.append(Alert(str(row), "0", "bengali", found, 0.9, False, 0.0, at, "test", status, where, text="ক"))
    facts = score_facts(posts, alerts)
    assert (facts.district.precision, facts.district.recall) == (1 / 2, 1 / 3)
    assert (facts.status.accuracy, facts.status.accuracy_with_missed) == (1, 2 / 3)
    assert facts.false_events.per_day == 1 / 2 and facts.date is None and facts.grouping is None
