import pytest

from ctxrepair.learn.evaluate.metrics import (
    CalibrationBand,
    Prediction,
    average_precision,
    calibration_bands,
    reciprocal_rank,
    top_k,
)


def test_an_answer_that_was_not_offered_scores_nothing():
    assert top_k([1, 5, 6, None], 5) == 50
    assert top_k([], 5) == 0
    assert (reciprocal_rank(4), reciprocal_rank(None)) == (25, 0)
    assert average_precision([4, None, 1]) == pytest.approx(100 * (1 / 1 + 2 / 4 + 0) / 3)


def test_a_band_holds_its_upper_edge():
    predictions = [Prediction(0.6, True), Prediction(0.5, False), Prediction(1, True)]
    assert calibration_bands(predictions) == [
        CalibrationBand(0.4, 0.6, 2, pytest.approx(55), 50),
        CalibrationBand(0.6, 1, 1, 100, 100),
    ]
