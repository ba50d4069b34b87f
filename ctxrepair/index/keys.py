"""The numbers that stand for names in the tables."""

from functools import lru_cache

import numpy as np

from ctxrepair.index.imports.placement import TENTATIVE
from ctxrepair.store.arrays import hashed
from ctxrepair.syntax.language import GUESS, Language

ANY_CLASS = GUESS  # as a key; before a name, any class of that name
ANY_EXTENSION = "+"  # likewise for the holders of extension methods, and the type that they extend

_MULTIPLIER = 0x9E3779B1
_LOW_32_BITS = 0xFFFFFFFF


def name_key(language: Language, text: str) -> int:
    """Equal names in languages that cannot call each other get different keys."""
    return _key(language.family, text)


def keys_within(parents: np.ndarray, names: np.ndarray) -> np.ndarray:
    """The key of `parent.name` from those of its parts, for a name that a module passes on."""
    return np.asarray(parents * np.uint32(_MULTIPLIER) + names)


def is_guess(key: str) -> bool:
    return GUESS in key or key == ANY_EXTENSION or key.startswith(TENTATIVE)


@lru_cache(maxsize=100_000)
def _key(family: str, text: str) -> int:
    key = 0
    for part in text.removeprefix(TENTATIVE).split("."):
        key = (key * _MULTIPLIER + (hashed(part) ^ hashed(family))) & _LOW_32_BITS
    return key
