"""The first paper's ten algorithms. Where it gives no setting, the library's default stands."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from lexicons.errors import GhotonaError
from trainer.sentiment.extras import lack
from trainer.sentiment.lstm import Lstm

OURS = "Ghotona"


class Algorithm(NamedTuple):
    """`short` are the other names that `--only` takes. One that `reads_words` takes them in place of TF-IDF."""

    short: str
    make: Callable[[], Any]
    grid: dict[str, list[Any]]
    libraries: tuple[str, ...] = ()
    reads_words: bool = False


def _xgboost() -> Any:
    from xgboost import XGBClassifier

    return XGBClassifier()


_STRENGTHS = {"C": [0.1, 0.3, 1, 3, 10]}
_ALPHAS = {"alpha": [0.1, 0.3, 0.5, 0.8, 0.9, 1]}
ALGORITHMS = {
    "Multinomial Naive Bayes": Algorithm("mnb multinomial-nb", lambda: MultinomialNB(alpha=0.9), _ALPHAS),
    "Bernoulli Naive Bayes": Algorithm("bnb bernoulli-nb", lambda: BernoulliNB(alpha=0.8), _ALPHAS),
    "Logistic Regression": Algorithm("lr logreg", lambda: LogisticRegression(max_iter=1000), _STRENGTHS),
    "Random Forest": Algorithm("rf", RandomForestClassifier, {"max_features": ["sqrt", "log2"]}),
    "Decision Tree": Algorithm("dt", DecisionTreeClassifier, {"max_depth": [10, 30, None]}),
    "K-Nearest Neighbours": Algorithm(
        "knn k-nearest-neighbors", lambda: KNeighborsClassifier(metric="cosine"), {"n_neighbors": [3, 5, 9, 15]}
    ),
    "Support Vector Machine": Algorithm("svm", LinearSVC, _STRENGTHS),
    "AdaBoost": Algorithm("ada", lambda: AdaBoostClassifier(n_estimators=50), {"n_estimators": [25, 50, 100]}),
    "XGBoost": Algorithm("xgb", _xgboost, {"max_depth": [3, 6]}, ("xgboost",)),
    "LSTM": Algorithm("lstm", Lstm, {"units": [50, 100]}, ("gensim", "keras", "jax"), reads_words=True),
}


def choose(wanted: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The full names of these algorithms, or else of all that are installed, and why each of the rest is skipped."""
    lacks = {name: why for name, algorithm in ALGORITHMS.items() if (why := lack(name, *algorithm.libraries))}
    if not wanted:
        return [name for name in (*ALGORITHMS, OURS) if name not in lacks], lacks
    shorts = {name: algorithm.short.split() for name, algorithm in ALGORITHMS.items()} | {OURS: ["ours", "best"]}
    known = {_plain(spelling): name for name, others in shorts.items() for spelling in (name, *others)}
    if unknown := [name for name in wanted if _plain(name) not in known]:
        choices = ", ".join(f"{others[0]} ({name})" for name, others in shorts.items())
        raise GhotonaError(f"There is no algorithm {unknown[0]!r}. Choose from: {choices}.")
    names = [name for name in shorts if name in {known[_plain(one)] for one in wanted}]
    if missing := [lacks[name] for name in names if name in lacks]:
        raise GhotonaError(" ".join(missing))
    return names, {}


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def seeded(classifier: Any, seed: int, rows: int) -> Any:
    """Ready to be fitted on this many rows, which may be fewer than the neighbours that it would ask."""
    given = classifier.get_params()
    wanted = {"random_state": seed, "n_neighbors": min(given.get("n_neighbors", 0), rows)}
    return classifier.set_params(**{name: value for name, value in wanted.items() if name in given})


def tf_idf(train: Sequence[list[str]], test: Sequence[list[str]]) -> tuple[Any, Any, list[str]]:
    """Both sides' matrices and the columns' words, learned from the training side alone."""
    if not any(train):
        raise GhotonaError("No word is left in the training texts after cleaning. Is --text-column the right one?")
    vectoriser = TfidfVectorizer(analyzer=list)
    return vectoriser.fit_transform(train), vectoriser.transform(test), list(vectoriser.get_feature_names_out())
