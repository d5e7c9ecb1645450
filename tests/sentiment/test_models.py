import json
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

from detectors.models import shipped_path
from ghotona import Detector
from ghotona.cli import main
from lexicons.errors import GhotonaError
from lexicons.sentiment import VaderRules
from lexicons.tokens import Tokens
from trainer.sentiment.corpus import Corpus
from trainer.sentiment.encoder import DEFAULT, Encoder
from trainer.sentiment.features import features_of
from trainer.sentiment.fitting import will_tune

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PRAISE = "গানটা চমৎকার ছিল"


def test_a_trained_model_scores_new_texts_in_either_script(sentiment, reviews, write_table):
    trained = sentiment("train", reviews()).figures
    assert (trained["rows"], trained["accuracy"], trained["baseline_accuracy"]) == (100, 1, 0.6)
    posts = write_table("posts.csv", ("id", "text"), ("a", PRAISE), ("b", "natok ta khub faltu chilo"))
    first, second = sentiment("score", posts).lines
    assert (first["id"], first["label"], second["id"], second["label"]) == ("a", "positive", "b", "negative")
    assert first["sentiment"] == pytest.approx(2 * first["confidence"] - 1, abs=1e-3) and second["sentiment"] < 0
    assert sentiment("score", "--text", PRAISE).figures == first | {"id": None}
    assert sentiment("score", "--text", "@karim 01712345678").figures["text"] == "@user <phone>"


def test_a_model_holds_plain_numbers_and_no_word_of_its_texts(sentiment, reviews, tmp_path):
    sentiment("train", reviews(), "-o", "model.npz")
    assert {array.dtype.kind for array in np.load(tmp_path / "model.npz", allow_pickle=False).values()} <= set("fiu")
    assert "দোকান".encode() not in (tmp_path / "model.npz").read_bytes()


def test_our_method_sees_praise_blame_and_negation_but_not_the_leanings_that_were_learned_from_studied_sets():
    tokens = Tokens(["চমৎকার", "চমৎকার না", "ওরা এখন কই"])
    praised, negated, everyday = features_of(tokens, None).dense
    assert (np.flatnonzero(praised).tolist(), np.flatnonzero(negated).tolist()) == ([0], [1, 2])
    assert VaderRules({}).compound(tokens)[2] < 0 and not everyday.any()


def test_the_detector_uses_a_model_in_place_of_the_rules(sentiment, reviews):
    sentiment("train", reviews(labels=("negative", "positive")), "-o", "contrary.npz")
    detector = Detector(sentiment_model="contrary.npz")
    [alert] = detector.detect([PRAISE])
    assert alert.sentiment < 0 < Detector().detect([PRAISE])[0].sentiment
    assert min(detector.explain(PRAISE).tokens, key=lambda token: token.valence).token == "চমৎকার"
    assert detector.explain("???").alert.label != "protesting"
    said = CliRunner().invoke(main, ["detect", "--sentiment-model", "contrary.npz", "--text", PRAISE])
    assert json.loads(said.stdout)["sentiment"] == alert.sentiment


def test_a_model_of_other_labels_scores_but_gives_the_detector_no_sentiment(sentiment, reviews):
    sentiment("train", reviews(labels=("glad", "cross")), "--all-labels", "-o", "moods.npz")
    scored = sentiment("score", "--sentiment-model", "moods.npz", "--text", PRAISE).figures
    assert (scored["label"], scored["sentiment"]) == ("glad", None)
    with pytest.raises(GhotonaError, match="positive and negative"):
        Detector(sentiment_model="moods.npz")


@pytest.mark.parametrize(
    ("more", "message"),
    [((), "ghotona sentiment train"), (("--sentiment-model", shipped_path("paper-dt")), "not a sentiment model")],
)
def test_scoring_without_a_sentiment_model_gets_a_clear_message(sentiment, more, message):
    run = sentiment("score", "--text", PRAISE, *more)
    assert run.status == 1 and message in run.said


@pytest.mark.parametrize("tuning", ["--no-fine-tune", "--fine-tune"])
def test_an_encoder_lets_a_model_judge_words_that_it_never_saw(sentiment, write_table, tuning):
    pytest.importorskip("transformers")
    praise = "great wonderful excellent lovely superb amazing delightful brilliant"
    blame = "awful terrible horrible bad disgusting dreadful poor nasty"
    sides = {"positive": praise.split(), "negative": blame.split()}
    rows = [
        (f"the {thing} was {word}", side)
        for side in sides
        for word in sides[side]
        for thing in ("meal", "film", "song")
    ]
    file = write_table("english.csv", ("text", "sentiment"), *rows)
    trained = sentiment("train", file, "--encoder", SMALL_ENCODER, tuning).figures
    assert (trained["encoder"], trained["fine_tuned"]) == (SMALL_ENCODER, tuning == "--fine-tune")
    # Neither the rules nor the training texts know these words.
    posts = write_table(
        "posts.csv",
        ("text",),
        *((f"the show was {word}",) for word in ("exquisite", "phenomenal", "abysmal", "atrocious")),
    )
    assert [line["label"] for line in sentiment("score", posts).lines] == ["positive"] * 2 + ["negative"] * 2


def test_fine_tuning_learns_and_its_arrays_restore_it():
    pytest.importorskip("transformers")
    from trainer.sentiment.tuning import TunedEncoder

    encoder, texts = Encoder(SMALL_ENCODER), ["a red door", "a blue door"]
    for truth in ([0, 1], [1, 0]):
        tuned = TunedEncoder(encoder, 2)
        tuned.fit(texts * 160, np.array(truth * 160))
        assert tuned.logits(texts).argmax(axis=1).tolist() == truth
    assert TunedEncoder.restored(encoder, 2, tuned.arrays()).logits(texts) == pytest.approx(tuned.logits(texts))


@pytest.mark.parametrize(
    ("name", "rows", "asked", "tuned"),
    [
        (DEFAULT, 2000, None, True),
        (DEFAULT, 2000, False, False),
        (DEFAULT, 999, None, False),
        (DEFAULT, 3001, None, False),
        (DEFAULT, 3001, True, True),
        (SMALL_ENCODER, 2000, None, False),
    ],
)
def test_unless_told_only_the_default_encoder_is_fine_tuned_and_only_on_a_set_of_middle_size(name, rows, asked, tuned):
    corpus = Corpus("file", ["চা"] * rows, ["positive"] * rows)
    assert will_tune(corpus, SimpleNamespace(name=name), asked) is tuned


def test_fine_tuning_without_an_encoder_is_refused(sentiment, reviews):
    assert "needs an encoder" in sentiment("train", reviews(), "--fine-tune").said


def test_a_folder_that_holds_no_encoder_gets_a_clear_message(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(GhotonaError, match="cannot be loaded"):
        Encoder(str(tmp_path))
