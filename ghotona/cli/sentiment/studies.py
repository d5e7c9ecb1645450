"""The two papers' studies: `benchmark`, `ensemble` and `kappa`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ghotona.cli.output import note, on_terminal, print_table, write_json_lines
from ghotona.cli.reading import FILE, Reading
from ghotona.cli.sentiment.files import (
    LABELLED_TEXTS,
    Corpora,
    comma_list,
    read_lexicon,
    read_stop_words,
    with_test_file,
)
from ghotona.settings.input import INPUT_FORMAT, with_input
from ghotona.settings.sentiment import ENCODER, FINE_TUNE, STOP_WORDS
from stream.archives.options import ReadOptions

if TYPE_CHECKING:
    from trainer.report.document import Table

_FOLDS = click.IntRange(2, 100)
_with_json = click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON, as when piped.")
_with_report = click.option(
    "--report", type=click.Path(dir_okay=False, path_type=Path), help="Write every index and the ROC plots as HTML."
)


@click.command(short_help="Compare ten algorithms and ours.")
@click.argument("files", nargs=-1, type=FILE, required=True)
@click.option("--only", multiple=True, metavar="NAMES", help="Of mnb,bnb,lr,rf,dt,knn,svm,ada,xgb,lstm,ours.")
@click.option("--folds", type=_FOLDS, help="Also cross-validate, with this many folds.")
@click.option("--grid", is_flag=True, help="Search for settings on training folds, in place of the paper's.")
@with_test_file
@_with_json
@_with_report
@with_input(*LABELLED_TEXTS, STOP_WORDS, ENCODER, FINE_TUNE)
def benchmark(
    files: tuple[Path, ...], test: Path | None, report: Path | None, options: ReadOptions, **given: Any
) -> None:
    """Train on 80% of each of FILES and test on the rest: split by text, and by row as the Bangla paper did.

    Several files are also merged into one more data set, and the algorithms are ranked across them all.

    \b
    Example:
      ghotona sentiment benchmark sports.csv food.csv --only svm,ours --folds 5 --report benchmark.html
    """
    import msgspec

    from trainer.report.document import write_report
    from trainer.sentiment import tables
    from trainer.sentiment.algorithms import OURS, choose
    from trainer.sentiment.benchmark import Benchmark, ranking
    from trainer.sentiment.corpus import Corpus
    from trainer.sentiment.encoder import choose_encoder

    names, skipped = choose(comma_list(given["only"]))
    for message in skipped.values():
        note(f"Skipped: {message}")
    with Reading(files, options) as reading:
        read = Corpora(reading, options, given)
        corpora = [read.pooled(files, test)] if test else list(map(read.one, files))
        if len(corpora) > 1:
            corpora.append(Corpus.merged("All data", corpora))
        stop_words = read_stop_words(given["stop_words"])
        study = Benchmark(names, stop_words, given["folds"], given["grid"], given["study_seed"], tell=note)
        splits = list(map(study.splits, corpora))  # a file that is too small is refused before the long work
        if OURS in names:
            study.fine_tune = given["fine_tune"]
            study.encoder = choose_encoder(given["encoder"], study.fine_tune, note)
        results = list(map(study.run, corpora, splits))
        ranks = ranking(results)
        figures = msgspec.structs.asdict(results[-1]) | {"skipped": skipped}
        shown = list(map(tables.benchmark_table, results))
        if len(results) > 1:
            figures |= {"data_sets": results[:-1], "ranking": ranks}
            shown.append(tables.ranking_table(results, ranks))
        _show(figures, shown, given["as_json"])
        if report:
            write_report(report, "Sentiment benchmark", tables.benchmark_sections(results, ranks), [*skipped.values()])


@click.command(short_help="Run the lexical ensemble of seven classifiers.")
@click.argument("files", nargs=-1, type=FILE, required=True)
@click.option("--lexicon", type=FILE, help="A table of word and score. Without it, our Bengali valences.")
@click.option("--base-weight", type=click.FloatRange(0, 100), default=0, help="Added to every word's weight.")
@click.option("--folds", type=_FOLDS, multiple=True, default=(5, 10), show_default=True, help="May be repeated.")
@click.option("--no-folds", is_flag=True, help="Only the 75:25 split.")
@with_test_file
@_with_json
@_with_report
@with_input(*LABELLED_TEXTS, STOP_WORDS)
def ensemble(
    files: tuple[Path, ...], test: Path | None, report: Path | None, options: ReadOptions, **given: Any
) -> None:
    """Run the Marathi paper's method on FILES together: seven classifiers and two votes, at 75:25 and over folds.

    \b
    Example:
      ghotona sentiment ensemble tweets.csv --lexicon scores.tsv --base-weight 1
    """
    from trainer.report.document import write_report
    from trainer.sentiment import tables
    from trainer.sentiment.ensemble import EnsembleStudy

    study = EnsembleStudy(
        lexicon=read_lexicon(given["lexicon"]) if given["lexicon"] else None,
        base_weight=given["base_weight"],
        stop_words=read_stop_words(given["stop_words"]),
        folds=() if given["no_folds"] else given["folds"],
        seed=given["study_seed"],
        tell=note,
    )
    with Reading(files, options) as reading:
        result = study.run(Corpora(reading, options, given).pooled(files, test))
        _show(result, [tables.ensemble_table(result)], given["as_json"])
        if report:
            write_report(report, "Sentiment ensemble", tables.ensemble_sections(result))


@click.command(short_help="Measure how far raters agree.")
@click.argument("file", type=FILE)
@click.option("--raters", multiple=True, metavar="COLUMNS", help="Their columns, if these are not plain to see.")
@_with_json
@with_input(INPUT_FORMAT)
def kappa(file: Path, raters: tuple[str, ...], as_json: bool, options: ReadOptions) -> None:
    """Give Fleiss' kappa for FILE, which has a row for each text and a column for each rater.

    \b
    Example:
      ghotona sentiment kappa ratings.csv --raters first,second,third
    """
    from trainer.report.document import Table
    from trainer.sentiment.kappa import agreement

    with Reading([file], options) as reading:
        found = agreement(reading.rows(file), comma_list(raters))
        rows = [("all", found.kappa), *((pair.raters, pair.kappa) for pair in found.pairs)]
        title = f"{found.rows:,} rows, {found.left_out:,} left out"
        _show(found, [Table(title, ("raters", "kappa"), [*rows, ("mean of pairs", found.mean_pair_kappa)])], as_json)


def _show(figures: object, shown: Sequence["Table"], as_json: bool) -> None:
    if as_json or not on_terminal():
        write_json_lines([figures])
        return
    for table in shown:
        print_table(table.columns, table.rows, table.title)
