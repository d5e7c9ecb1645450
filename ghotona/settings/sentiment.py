"""The sentiment studies."""

from pathlib import Path

import click

from ghotona.settings import Setting

POSITIVE = Setting("positive", str, None, "The file's names for the positive label, with commas between.", "LABELS")
NEGATIVE = Setting("negative", str, None, "The file's names for the negative label.", "LABELS")
ALL_LABELS = Setting("all_labels", bool, False, "Keep every label, such as neutral, as a class of its own.")
STUDY_SEED = Setting("study_seed", click.IntRange(0, 2**31), 0, "Picks the splits and the algorithms' chance.", "N")
STOP_WORDS = Setting(
    "stop_words",
    click.Path(exists=True, dir_okay=False, path_type=Path),
    None,
    "Your own stop words, one a line, in place of ours.",
)
ENCODER = Setting(
    "encoder",
    str,
    "auto",
    "Our method's pretrained encoder: a Hugging Face name, a folder, or none. "
    "auto is sentence-transformers/LaBSE (a 1.9 GB download) if the encoder extra is installed.",
    "NAME",
)
FINE_TUNE = Setting(
    "fine_tune",
    bool,
    None,
    "Also fine-tune the encoder: a minute or more for each 1,000 texts and split. "
    "By default LaBSE is fine-tuned on a data set of 1,000 to 3,000 rows.",
)

LABELLING = (POSITIVE, NEGATIVE, ALL_LABELS, STUDY_SEED)
