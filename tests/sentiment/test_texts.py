import pytest

from lexicons.errors import GhotonaError
from trainer.sentiment.corpus import Corpus
from trainer.sentiment.labels import LabelChoice
from trainer.sentiment.words import clean, lemma


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("আমি ২টা গান, ভালো না! 😀 https://example.org @karim", ["গান", "ভালো", "না"]),
        ("हे जेवण चांगले नाही आहे. १२३ #पुणे", ["जेवण", "चांगले", "नाही", "पुणे"]),
        ("ami gaan bhalobashi na", ["গান", "ভালোবাসি", "না"]),
        ("?! 123", []),
    ],
)
def test_cleaning_keeps_whole_words_and_negators(text, words):
    assert clean([text]) == [words]


def test_own_stop_words_stand_in_for_ours():
    assert clean(["আমি গান গাই"], ["গান"]) == [["আমি", "গাই"]]


@pytest.mark.parametrize("forms", ["चांगला चांगली चांगल्या", "सरकार सरकारच्या सरकारला", "খাবার খাবারের খাবারটা"])
def test_a_words_forms_share_a_lemma(forms):
    assert len(set(map(lemma, clean([forms])[0]))) == 1


@pytest.mark.parametrize(
    ("labels", "choice", "answers"),
    [
        (["Positive ", "NEG", "conflict"], LabelChoice(), ["positive", "negative"]),
        (["1.0", "-1", "0"], LabelChoice(), ["positive", "negative"]),
        (["1", "0"], LabelChoice(), ["positive", "negative"]),
        (["0", "1"], LabelChoice(["0"], ["1"]), ["positive", "negative"]),
        (["1", "2", "0"], LabelChoice(["1"], ["2"]), ["positive", "negative"]),
        (["conflict", "negative"], LabelChoice(["positive", "conflict"]), ["positive", "negative"]),
        (["1", "0", "-1"], LabelChoice(keep_all=True), ["positive", "neutral", "negative"]),
        (["glad", "sad", "", "NA"], LabelChoice(keep_all=True), ["glad", "sad"]),
    ],
)
def test_labels_are_read_as_users_write_them(labels, choice, answers):
    corpus = Corpus.of("file", [("চা", label) for label in labels], choice)
    assert (corpus.answers, corpus.left_out.total()) == (answers, len(labels) - len(answers))


def test_a_label_cannot_be_on_both_sides():
    with pytest.raises(GhotonaError, match="both"):
        LabelChoice(["a"], ["A"]).names({"a"})


def test_training_rows_that_copy_the_test_file_are_dropped():
    train = Corpus("train", ["খুব ভালো গান", "বাজে নাটক", "সুন্দর ছবি"], ["positive", "negative", "positive"])
    corpus = Corpus.merged("both", [train], Corpus("test", ["খুব  ভালো গান।"], ["positive"]))
    assert corpus.holdout(5, 0).train.tolist() == [1, 2]
    assert corpus.holdout(5, 0, by_text=False).train.tolist() == [0, 1, 2]
