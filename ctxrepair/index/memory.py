"""What a project keeps in memory, so that a server's next call need not load it again."""

from typing import Any, TypeVar

T = TypeVar("T")

KEPT_OF_EACH_TYPE = 3  # for the working tree, HEAD and one more


class Memory:
    """The last few values of each type. As in the cache, a key names all that its value was made from."""

    def __init__(self) -> None:
        self._values: dict[type, dict[object, Any]] = {}  # each with the last used at its end

    def get(self, kind: type[T], key: object) -> T | None:
        value: T | None = self._values.get(kind, {}).get(key)
        if value is not None:
            self.keep(key, value)
        return value

    def latest(self, kind: type[T]) -> T | None:
        """The one that was used last, whatever its key."""
        return next(reversed(self._values.get(kind, {}).values()), None)

    def keep(self, key: object, value: T) -> T:
        values = self._values.setdefault(type(value), {})
        values.pop(key, None)
        values[key] = value
        if len(values) > KEPT_OF_EACH_TYPE:
            del values[next(iter(values))]
        return value
