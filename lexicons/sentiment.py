"""VADER's rules, for batches and for Bengali, where negation follows the word and the danda ends a sentence."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from vaderSentiment.vaderSentiment import B_INCR, C_INCR, N_SCALAR

from lexicons.arrays import Indices, lengths_of, where
from lexicons.files import OwnLexicons
from lexicons.letters import SYMBOL, Kind
from lexicons.lookup import MISSING
from lexicons.sounds import FIRST
from lexicons.tokens import Tokens
from lexicons.valences import Role, ValenceLexicon

Scores = NDArray[np.float64]

NEUTRAL_BAND = 0.05
# VADER has these in its functions, where they cannot be imported.
_ALPHA = 15
_DISTANCES, _BOOST_BY_DISTANCE = np.array([[1], [2], [3]]), np.array([[1], [0.95], [0.9]])
_BEFORE_CONTRAST, _AFTER_CONTRAST = 0.5, 1.5
_PER_EXCLAMATION, _PER_QUESTION, _MANY_QUESTIONS = 0.292, 0.18, 0.96
# ভালো না, ভালো লাগে না, ভালো মনে হয় না. Blame is seldom taken back from so far off.
_REACH_TO_PRAISE, _REACH_TO_BLAME = 3, 2
# A total whose compound score is well inside the neutral band.
_LEANING_LIMIT = 0.12
_MOST_LEANING_PER_TOKEN = 0.15


class Reading(NamedTuple):
    """The tokens that carry sentiment, what each adds, and every token's entry in the lexicon."""

    scored: Indices
    valences: Scores
    entries: Indices


class SentimentScorer(Protocol):
    def compound(self, tokens: Tokens) -> Scores:
        """Each text's sentiment, from -1 to 1."""

    def valences(self, tokens: Tokens) -> tuple[Indices, Scores]:
        """The tokens that carry sentiment, and what each adds."""


class VaderRules:
    def __init__(self, own: OwnLexicons) -> None:
        self.lexicon = ValenceLexicon(own)

    def compound(self, tokens: Tokens) -> Scores:
        scored, valences, entries = self.read(tokens)
        totals = np.bincount(tokens.owners[scored], valences, len(tokens.texts)).astype(np.float64)
        totals += np.sign(totals.round(9)) * _emphasis(tokens)
        # In a long text everyday words can outweigh those of sentiment, but by themselves they stay in the band.
        most = lengths_of(tokens.bounds) * _MOST_LEANING_PER_TOKEN
        leaning = totals + tokens.per_text(self.lexicon.leanings.take(entries)).clip(-most, most)
        totals = leaning.clip(np.minimum(totals, 0) - _LEANING_LIMIT, np.maximum(totals, 0) + _LEANING_LIMIT)
        return totals / np.sqrt(totals * totals + _ALPHA)

    def valences(self, tokens: Tokens) -> tuple[Indices, Scores]:
        return self.read(tokens)[:2]

    def read(self, tokens: Tokens) -> Reading:
        entries = self.lexicon.find(tokens)
        scored, roles = where(self.lexicon.has_valence.take(entries)), self.lexicon.roles.take(entries)
        valences = self.lexicon.valences.take(entries[scored])
        if not len(scored):
            return Reading(scored, valences, entries)
        signs = np.sign(valences)
        shouted = _shouted(tokens, scored)
        valences[shouted] += signs[shouted] * C_INCR

        # A modifier reaches no further than its clause. An edge lies before the token that has its index.
        edges = np.zeros(len(tokens) + 1, bool)
        edges[tokens.bounds] = True
        edges[:-1] |= tokens.kinds == Kind.MARK
        behind = scored - _DISTANCES
        reached = ~np.logical_or.accumulate(edges.take(behind + 1, mode="clip"))
        before = roles.take(behind, mode="clip") * reached
        boosts = signs * B_INCR * _BOOST_BY_DISTANCE * ((before == Role.BOOSTER) * 1 - (before == Role.DAMPENER))
        for boost, factor in zip(boosts, np.where(before == Role.NEGATION_BEFORE, N_SCALAR, 1), strict=True):
            valences = (valences + boost) * factor

        # Nor does a negator reach past "but" or a word of the other sign: ভালো সমস্যা নেই.
        contrasts = where(roles == Role.CONTRAST)
        edges[contrasts] = edges[scored[1:][signs[1:] != signs[:-1]]] = True
        ahead, reach = scored + _DISTANCES, np.where(signs > 0, _REACH_TO_PRAISE, _REACH_TO_BLAME)
        reached = ~np.logical_or.accumulate(edges.take(ahead, mode="clip")) & (reach >= _DISTANCES)
        negators = reached & (roles.take(ahead, mode="clip") == Role.NEGATION_AFTER)
        negated = where(negators.any(axis=0) & tokens.is_word[scored])
        valences[negated] *= N_SCALAR
        # The nearest has done its work, and leans no further.
        entries[ahead[negators[:, negated].argmax(axis=0), negated]] = MISSING
        return Reading(scored, valences * _contrast(tokens, scored, contrasts), entries)


def polarities(compounds: Scores) -> Indices:
    """0 for negative, 1 for neutral and 2 for positive."""
    return (compounds > -NEUTRAL_BAND).astype(np.intp) + (compounds >= NEUTRAL_BAND)


def _shouted(tokens: Tokens, scored: Indices) -> Indices:
    """Capitals stress a word only in a text that is not all capitals."""
    latin = where(tokens.kinds[scored] == Kind.LATIN)
    if not len(latin):
        return latin
    capitals = latin[tokens.are_capitals(scored[latin])]
    owners = tokens.owners[scored[capitals]].tolist()
    mixed = {owner: not (tokens.texts[owner].isupper() and tokens.texts[owner].isascii()) for owner in set(owners)}
    return capitals[np.array([mixed[owner] for owner in owners], bool)]


def _contrast(tokens: Tokens, scored: Indices, contrasts: Indices) -> Scores:
    """What follows a text's first "but" outweighs what comes before it."""
    if not len(contrasts):
        return np.ones(len(scored))
    first = np.full(len(tokens.texts), -1)
    first[tokens.owners[contrasts[::-1]]] = contrasts[::-1]
    first = first[tokens.owners[scored]]
    return np.where(first < 0, 1, np.where(scored < first, _BEFORE_CONTRAST, _AFTER_CONTRAST))


def _emphasis(tokens: Tokens) -> Scores:
    marks = where(tokens.kinds == Kind.MARK)
    owners, heads = tokens.owners[marks], tokens.spellings.heads[marks]
    exclamations, questions = (
        np.bincount(owners[heads == SYMBOL[mark] | FIRST], minlength=len(tokens.texts)) for mark in "!?"
    )
    asking = np.where(questions > 3, _MANY_QUESTIONS, questions * _PER_QUESTION) * (questions > 1)
    return np.minimum(exclamations, 4) * _PER_EXCLAMATION + asking
