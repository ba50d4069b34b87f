"""Sorts of values: what the types of all languages come to, for the choice of a cure."""

import re
from functools import lru_cache

# The first whose pattern matches all of a type's name, without its package.
_TYPES = {
    "null": r"NoneType|None|null|undefined|nil|Nothing\?",
    "promise": r"coroutine|(Coroutine|Promise|Task|Future)\b.*|future",
    "function": r"(builtin_function_or_)?method|function|Callable\b.*|\(.*\) => .*|func\(.*|fn item",
    "optional": r"Option(al)?[<\[].*|.* \| (undefined|None|null)|.*\?",
    "result": r"Result<.*",
    "text": r"str|[Ss]tring|&str|untyped string",
    "bytes": r"bytes|\[\]byte|byte\[\]",
    "reference": r"[&*].*|.*\*",
    "boolean": r"[Bb]ool(ean)?",
    "integer": r"[iu](\d+|size)|u?int\d*|[Ii]nteger|Int|[Ll]ong|short|size_t|untyped int",
    "float": r"f32|f64|[Ff]loat\d*|[Dd]ouble|[Dd]ecimal|number",
    "list": r"(list|List|ArrayList|Vec|Array)\b.*|.*\[\]|\[\].*",
    "map": r"(dict|Dict|Map|HashMap|Dictionary|Record|map)[<\[].*|dict",
    "set": r"(set|Set|HashSet)\b.*",
    "tuple": r"tuple\b.*",
    "iterator": r"generator|map|filter|zip|dict_keys|dict_values|dict_items|\w*iterator",
}
_PACKAGE = re.compile(r"\b(?:\w+(?:\.|::))+")


@lru_cache(maxsize=1000)
def sort_of(type_name: str) -> str:
    """`text` for `java.lang.String`. A type of no known sort stands for itself."""
    simple_name = _PACKAGE.sub("", type_name).strip()
    for sort, pattern in _TYPES.items():
        if re.fullmatch(pattern, simple_name):
            return sort
    return simple_name


def is_built_in(sort: str) -> bool:
    return sort in _TYPES
