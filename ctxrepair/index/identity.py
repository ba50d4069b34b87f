"""How a method is recognised across files and commits."""

from ctxrepair.store.arrays import hashed
from ctxrepair.syntax.outline import Method

ANY_SIGNATURE = 0  # in place of a signature's hash


def history_key(path: str, method: Method) -> int:
    """The same for all overloads, and unchanged when a file is renamed together with its class."""
    stem = path.rpartition("/")[2].partition(".")[0]
    return hashed(".".join("" if part == stem else part for part in method.local_name.split(".")))
