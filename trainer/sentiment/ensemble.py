"""The second paper's study: lexicon-weighted TF-IDF, seven classifiers and two votes, at 75:25 and over folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec

from lexicons.errors import GhotonaError
from trainer.scores.splits import Split
from trainer.sentiment.corpus import Corpus, Studied
from trainer.sentiment.figures import BASELINE, Figures, FoldFigures, figures_of, majority_chances, over_folds
from trainer.sentiment.lexicon import bundled_scores, strengths
from trainer.sentiment.voting import Ensemble
from trainer.sentiment.words import clean, lemma

# Below this share of the texts, our Bengali valences are taken to be for another language.
_LEAST_COVERAGE = 0.2


class EnsembleRow(Figures):
    """The figures at 75:25, and the means for each number of folds."""

    folds: dict[int, FoldFigures]


class EnsembleResult(Studied):
    """`coverage` is the share of texts with a word of the lexicon, and null if none was used."""

    coverage: float | None
    weights: dict[str, float]
    algorithms: dict[str, EnsembleRow]


@dataclass
class EnsembleStudy:
    """Every split is by text, as the paper dropped its duplicates. With no `lexicon`, our valences serve."""

    lexicon: Sequence[tuple[str, float]] | None = None
    base_weight: float = 0
    stop_words: Sequence[str] | None = None
    folds: Sequence[int] = (5, 10)
    seed: int = 0
    tell: Callable[[str], None] = lambda _message: None

    def run(self, corpus: Corpus) -> EnsembleResult:
        held_out, folds = corpus.holdout(4, self.seed), {count: corpus.folds(count, self.seed) for count in self.folds}
        lemmas = [list(map(lemma, words)) for words in clean(corpus.texts, self.stop_words)]
        weights, coverage = self._lexicon_for(lemmas)
        ensemble = Ensemble(corpus, lemmas, weights, self.base_weight if weights else 1, self.seed)

        def measure(split: Split, step: str) -> tuple[dict[str, Figures], dict[str, float]]:
            self.tell(f"{corpus.name}: {step}")
            chances, vote_weights = ensemble.chances(split)
            chances = {BASELINE: majority_chances(corpus, split), **chances}
            truth = corpus.truth[split.test]
            return {name: figures_of(truth, found, corpus.labels) for name, found in chances.items()}, vote_weights

        figures, vote_weights = measure(held_out, "the held-out rows")
        rows = {name: EnsembleRow(**msgspec.structs.asdict(found), folds={}) for name, found in figures.items()}
        for count, splits in folds.items():
            by_fold = [measure(split, f"fold {number} of {count}")[0] for number, split in enumerate(splits, 1)]
            for name, row in rows.items():
                row.folds[count] = over_folds([found[name] for found in by_fold])
        return EnsembleResult(*corpus.account(), coverage, vote_weights, rows)

    def _lexicon_for(self, lemmas: Sequence[list[str]]) -> tuple[dict[str, float], float | None]:
        weights = strengths(bundled_scores() if self.lexicon is None else self.lexicon)
        coverage = sum(not weights.keys().isdisjoint(words) for words in lemmas) / len(lemmas)
        if self.lexicon is None and coverage < _LEAST_COVERAGE:
            self.tell("Our Bengali valences do not fit these texts, so TF-IDF is not weighted. Give --lexicon.")
            return {}, None
        if not coverage:
            raise GhotonaError("No scored word of the lexicon is in the texts. Give a lexicon in their language.")
        blind = "" if self.base_weight else " As in the paper, other words weigh nothing: --base-weight 1 keeps them."
        self.tell(f"{coverage:.0%} of the texts have a word of the lexicon.{blind}")
        return weights, coverage
