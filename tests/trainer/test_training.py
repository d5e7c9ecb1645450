import numpy as np
import pytest
from msgspec.structs import replace

from detectors.modelfile import ModelFile
from detectors.models import SHIPPED, shipped_path
from detectors.records import LABELS, LabelledPost
from ghotona import Detector
from tests.fixtures.training import CALL, LIKE_THE_CALL, calls
from trainer.bundled import gate_posts, rehearsal_posts
from trainer.candidates import answers
from trainer.fingerprints import was_trained_on
from trainer.fitting.refresh import refresh
from trainer.gate import compare
from trainer.material import Material
from trainer.registry import Registry
from trainer.training import Trainer

PROTEST = "আগামীকাল সকালে পৌরসভার সামনে কবুতর পালকদের মানববন্ধন ও বিক্ষোভ"


@pytest.mark.parametrize(
    ("text", "like", "label"), [(CALL, LIKE_THE_CALL, "protesting"), (PROTEST, f"{PROTEST} হবে", "neutral")]
)
def test_one_correction_mends_its_post_and_its_like_and_little_else(text, like, label):
    shipped = ModelFile.load(shipped_path("default"))
    posts = [LabelledPost(text=one, label=label) for one in (text, like)]
    refreshed = refresh(shipped, posts[:1], {})
    assert not answers(shipped, posts).right.any()
    assert answers(refreshed, posts).right.all()
    assert (answers(shipped, gate_posts()).right != answers(refreshed, gate_posts()).right).mean() < 0.01


def test_a_small_file_makes_a_promoted_version_that_can_be_rolled_back(ghotona_at_home, labelled_file, tmp_path):
    run, file, unseen = ghotona_at_home, labelled_file(calls(28)), calls(1, skip=40)[0].text
    [version] = run("train", file, "--output", tmp_path / "mine.npz").records
    assert version["promoted"] and version["data"][0]["labels"] == {"protesting": 28}
    assert list(version["scores"]) == ["default", "paper-bnb", "paper-svm", "paper-dt"]

    def alert(model):
        [found] = run("detect", "--text", unseen, "--model", model).records
        return found["model"], found["label"]

    assert alert("default") == alert("v1") == alert(tmp_path / "mine.npz") == ("v1", "protesting")
    assert alert("shipped")[1] != "protesting" and alert("v1/paper-dt")[0] == "v1/paper-dt"
    assert not any("ঝিলমিল".encode() in path.read_bytes() for path in (tmp_path / "home").rglob("*.*"))
    assert "v1 was trained on 28 of these 28" in run("evaluate", file).stderr
    [comparison] = run("models", "compare", "shipped", "v1", labelled_file(calls(38))).records
    [own] = [check for check in comparison["checks"] if check["on"] == "your posts"]
    assert own["posts"] == 10 and own["before"] < own["after"]

    run("models", "rollback")
    assert alert("default") == alert("shipped")
    assert [(one["name"], one["in_force"]) for one in run("models").records] == [("shipped", True), ("v1", False)]
    assert "Nothing has been promoted" in run("models", "rollback", status=1).stderr
    run("models", "promote", "v1")
    assert alert("default")[0] == "v1"


@pytest.mark.parametrize("wrong", [lambda row, right: LABELS[LABELS.index(right) - 1], lambda row, _: LABELS[row % 4]])
def test_a_batch_of_wrong_labels_is_refused(wrong, ghotona_at_home, labelled_file):
    posts = [replace(post, label=wrong(row, post.label)) for row, post in enumerate(rehearsal_posts()[::60][:60])]
    result = ghotona_at_home("train", labelled_file(posts))
    assert "Did not promote v1" in result.stderr and not result.records[0]["passed"]
    assert [one["name"] for one in ghotona_at_home("models", "list").records if one["in_force"]] == ["shipped"]


def test_a_withdrawn_correction_is_unlearned_and_a_rollback_is_not_undone(tmp_path):
    trainer = Trainer(Registry(tmp_path))
    corrected = Material(corrections=[LabelledPost(text=CALL, label="protesting")])
    assert trainer.has_tried(Material(corrections=[])) and not trainer.has_tried(corrected)
    assert trainer.train(corrected).passed
    version = trainer.train(Material(corrections=[]))
    assert version.parent == "v1/base"
    assert Detector(version.name, home=tmp_path).detect(CALL)[0].label != "protesting"
    assert Trainer(trainer.registry, "v1/default", promotes=False).train(Material(corrections=[])).parent == "v1/base"
    trainer.registry.roll_back()
    assert trainer.has_tried(Material(corrections=[]))


@pytest.mark.parametrize("file_comes_later", [False, True])
def test_a_withdrawn_correction_is_unlearned_and_a_file_learned_with_it_is_kept(file_comes_later, tmp_path):
    def labels():
        return [alert.label for alert in Detector(home=tmp_path).detect([PROTEST, calls(1, skip=40)[0].text])]

    trainer, corrections = Trainer(Registry(tmp_path)), [LabelledPost(text=PROTEST, label="neutral")]
    if file_comes_later:
        trainer.train(Material(corrections=corrections))
    trainer.train(Material(calls(28), corrections))
    assert labels() == ["neutral", "protesting"]
    name = trainer.train(Material(corrections=[])).name
    assert labels() == ["protesting", "protesting"]
    for kind in SHIPPED:
        model = ModelFile.load(trainer.registry.path(f"{name}/{kind}"))
        assert was_trained_on(model, [PROTEST, calls(1)[0].text]).tolist() == [False, True]


def test_a_promoted_lexicon_travels_in_the_model_and_a_bad_one_is_named(ghotona_at_home, tmp_path):
    (folder := tmp_path / "words").mkdir()
    (folder / "events.tsv").write_text("ঝিলমিল\n", encoding="utf-8")
    assert "events.tsv, line 1" in ghotona_at_home("train", "--lexicons", folder, status=1).stderr
    (folder / "events.tsv").write_text("protesting\tটুংটাং\n", encoding="utf-8")
    assert list(ghotona_at_home("train", "--lexicons", folder).records[0]["lexicons"]) == ["events.tsv"]
    assert "protesting word" in Detector(home=tmp_path / "home").explain("কাল টুংটাং হবে").features


def test_a_model_from_scratch_works_but_does_not_replace_a_better_one(ghotona_at_home, labelled_file, monkeypatch):
    monkeypatch.setattr("trainer.candidates.rehearsal_posts", lambda: rehearsal_posts()[::40])
    [version] = ghotona_at_home("train", labelled_file(calls(5)), "--from-scratch").records
    assert version["parent"] is None and "worse" in version["reason"]
    assert ghotona_at_home("detect", "--text", calls(1)[0].text, "--model", "v1").records[0]["label"] == "protesting"


def test_with_nothing_to_learn_it_says_what_to_give(ghotona_at_home):
    assert "nothing to learn from" in ghotona_at_home("train", status=1).stderr


@pytest.mark.parametrize(
    ("lost", "won", "outcome"),
    [(0, 0, "no worse"), (2, 2, "no worse"), (1, 0, "worse overall"), (6, 9, "clearly worse on religious")],
)
def test_the_gate_allows_noise_in_a_label_but_no_loss_overall(lost, won, outcome):
    posts = [LabelledPost(text="ক", label=label) for label in ("religious", "neutral") for _ in range(20)]
    before, after = np.ones((2, 40), bool)
    after[:lost], before[40 - won :] = False, False
    verdict = compare(posts, before, after, own=np.zeros(40, bool))
    assert verdict.reason.startswith(f"It is {outcome}") and verdict.passed == (outcome == "no worse")


def test_gains_on_the_users_posts_cannot_hide_clear_harm_to_the_bundled_ones():
    posts, own = [LabelledPost(text="ক", label="neutral")] * 40, np.arange(40) >= 20
    assert "clearly worse on bundled posts" in compare(posts, ~own, np.arange(40) >= 8, own).reason


def test_a_withdrawn_correction_keeps_the_lexicons_promoted_since(tmp_path):
    trainer, own = Trainer(Registry(tmp_path)), {"places.tsv": "# none yet\n"}
    assert trainer.train(Material(corrections=calls(1), lexicons=own)).passed
    after = trainer.train(Material(corrections=[]))
    assert (after.parent, list(after.lexicons)) == ("v1/base", ["places.tsv"])


def test_the_service_does_not_repeat_a_run_by_hand(tmp_path):
    trainer = Trainer(Registry(tmp_path))
    trainer.train(Material(filed=calls(3), corrections=calls(1, skip=3)))
    assert trainer.has_tried(Material(corrections=calls(1, skip=3)))
    assert not trainer.has_tried(Material(corrections=calls(2, skip=3)))
