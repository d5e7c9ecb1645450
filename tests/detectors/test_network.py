import numpy as np
import pytest

from trainer.fitting.network import new_network, trainable

BOUNDS = np.array([0, 4, 4, 5, 11])


@pytest.fixture
def network():
    network = new_network(bits=6, width=8, filters=12, hidden=10)
    network.embeddings[:] = np.random.default_rng(1).normal(size=network.embeddings.shape)
    return network


def scores(network, rows, bounds=BOUNDS):
    return network.forward(network.embed(rows), bounds).scores


ROWS = np.random.default_rng(2).integers(0, 64, (3, 11))


def test_gradients_match_finite_differences(network):
    random = np.random.default_rng(3)
    vectors, weights, step = network.embed(ROWS), random.normal(size=(4, 8)), random.normal(size=(11, 8)) * 1e-3
    gradient = network.backward(network.forward(vectors, BOUNDS), weights).tokens
    above, below = (network.forward(vectors + sign * step, BOUNDS).scores for sign in (1, -1))
    assert ((above - below) * weights).sum() / 2 == pytest.approx((gradient * step).sum(), rel=0.01)


def test_a_post_does_not_see_its_neighbours(network):
    served = network.quantised()
    assert scores(served, ROWS)[3] == pytest.approx(scores(served, ROWS[:, 5:], np.array([0, 6]))[0], abs=1e-12)


def test_word_order_counts(network):
    assert not np.allclose(scores(network, ROWS)[3], scores(network, ROWS[:, ::-1], np.array([0, 6, 11]))[0])


def test_saving_and_reopening_for_training_keeps_the_scores(network):
    served = network.quantised()
    assert scores(served, ROWS) == pytest.approx(scores(network, ROWS), abs=0.1)
    assert scores(trainable(served), ROWS) == pytest.approx(scores(served, ROWS), abs=1e-4)


def test_part_of_a_pass_gives_its_posts_the_same_gradients(network):
    done, weights = network.forward(network.embed(ROWS), BOUNDS), np.random.default_rng(4).normal(size=(4, 8))
    posts = np.array([1, 3])
    part = network.backward(done.only(posts), weights[posts]).tokens
    assert part == pytest.approx(network.backward(done, weights).tokens[5:], abs=1e-6)
