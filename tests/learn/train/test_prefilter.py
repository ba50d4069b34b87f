import numpy as np
import pytest

from ctxrepair.impact.features.prefilter import PrefilterWeights
from ctxrepair.learn.mining.impact_examples import RankingExamples
from ctxrepair.learn.train.prefilter import fit_prefilter

START = PrefilterWeights(roots={"helps": 1, "misleads": 1}, logarithms={"size": 1}, history={"habit": 1})
TRUTH = PrefilterWeights(roots={"helps": 3, "misleads": -1}, logarithms={"size": 0.5}, history={"habit": 2})
NAMES = ["helps", "misleads", "size", "habit"]
METHODS = 20


def drawn_from_the_truth(targets):
    random = np.random.default_rng(0)
    matrix = random.random((targets * METHODS, len(NAMES))) ** 2 * [1, 1, 50, 1]
    features = dict(zip(NAMES, matrix.T, strict=True))
    scores = (TRUTH.code_score(features) + TRUTH.history_score(features)).reshape(targets, METHODS)
    answers = np.argmax(scores + random.gumbel(size=scores.shape), axis=1)  # a draw from the softmax
    labels = (np.arange(METHODS) == answers[:, None]).ravel()
    return RankingExamples(np.array(NAMES), matrix, labels, np.ones(len(labels)), np.full(targets, METHODS))


def test_many_targets_give_the_true_weights_but_none_below_zero():
    fitted = fit_prefilter(drawn_from_the_truth(5000), START)
    assert fitted.roots == {"helps": pytest.approx(3, abs=0.2), "misleads": 0}
    assert fitted.logarithms["size"] == pytest.approx(0.5, abs=0.1)
    assert fitted.history["habit"] == pytest.approx(2, abs=0.2)


def test_a_few_targets_leave_the_weights_near_the_start():
    fitted = fit_prefilter(drawn_from_the_truth(3), START)
    for table in fitted.to_json().values():
        assert table == pytest.approx(dict.fromkeys(table, 1), abs=0.3)
