"""A small neural network as plain arrays, scored with numpy: one hidden layer, and one score a row."""

from dataclasses import dataclass, fields

import numpy as np

from ctxrepair.store.arrays import Arrays


@dataclass(frozen=True)
class Network:
    names: np.ndarray  # of the features, in the order of a matrix's columns
    # These three have one value a feature.
    lowest: np.ndarray  # that it was trained on; unlike trees, a network would extrapolate beyond that
    highest: np.ndarray
    unit: np.ndarray  # see `compressed`
    hidden_weights: np.ndarray  # a row for each feature, and a column for each hidden unit
    hidden_biases: np.ndarray
    output_weights: np.ndarray

    def score(self, features: Arrays) -> np.ndarray:
        """Features are taken by name, so a model outlives the addition of new ones."""
        columns = [features[name] for name in self.names.tolist()]
        return self.score_matrix(np.array(columns, np.float32).T)

    def score_matrix(self, matrix: np.ndarray) -> np.ndarray:
        inputs = compressed(np.clip(matrix, self.lowest, self.highest), self.unit)
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_biases, 0)
        return np.asarray(hidden @ self.output_weights, float)

    def to_arrays(self, prefix: str) -> Arrays:
        return {f"{prefix}.{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> "Network":
        return cls(**{field.name: arrays[f"{prefix}.{field.name}"] for field in fields(cls)})


def compressed(matrix: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """Linear up to about a feature's unit and logarithmic beyond, since most features have a long tail."""
    return np.asarray(np.arcsinh(matrix / unit))
