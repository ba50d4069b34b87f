"""How alike two names are, from 0 to 1."""

from functools import lru_cache

from ctxrepair.syntax.words import words


def spelling_likeness(first: str, second: str) -> float:
    """The share of their pairs of letters that both have, so high for `height` and `heigth`."""
    first_pairs, second_pairs = _letter_pairs(first), _letter_pairs(second)
    return 2 * len(first_pairs & second_pairs) / (len(first_pairs) + len(second_pairs))


def word_likeness(first: str, second: str) -> float:
    """The share of their words that both have, so high for `maxSize` and `max_file_size`."""
    first_words, second_words = words(first), words(second)
    shared = [word for word in first_words if word in second_words]
    return 2 * len(shared) / max(len(first_words) + len(second_words), 1)


@lru_cache(maxsize=50_000)
def _letter_pairs(name: str) -> frozenset[str]:
    padded = f"^{name.lower().replace('_', '')}$"
    return frozenset(padded[at : at + 2] for at in range(len(padded) - 1))
