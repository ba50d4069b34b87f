"""The words that a name is made of."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\dA-Za-z_]+")


@lru_cache(maxsize=50_000)
def words(text: str) -> tuple[str, ...]:
    """`parseHTTPHeader_v2` gives parse, http and header."""
    return tuple(word.lower() for word in _WORD.findall(text) if len(word) > 1)
