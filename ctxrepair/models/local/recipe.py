"""How long and how fast a network is fine-tuned."""

from typing import NamedTuple


class Recipe(NamedTuple):
    epochs: float
    learning_rate: float
    batch_size: int  # on each device
    accumulation: int

    @property
    def outcome(self) -> tuple[float, float, int]:
        """What a resumed run must keep. How a step is divided may change, as it must when memory runs out."""
        return self.epochs, self.learning_rate, self.batch_size * self.accumulation


REPAIR = Recipe(epochs=5.0, learning_rate=1e-4, batch_size=6, accumulation=2)  # that of "Out of Context"
CODE_SEARCH = Recipe(epochs=10.0, learning_rate=2e-5, batch_size=32, accumulation=1)  # GraphCodeBERT's
