"""Reading names and types as they are written."""

import re
from functools import lru_cache

from ctxrepair.syntax.language import Language, plain_type
from ctxrepair.syntax.limits import check_time

_TYPE_WORD = re.compile(r"(?<!['@\w])[^\W\d]\w*(?:\s*+(?:\.|::)\w+)*")
NAME = re.compile(r"~?[\w$]+")
_TYPE_ARGUMENTS = re.compile(r"(?:::)?<[^<>]*>")


@lru_cache(maxsize=10_000)
def type_name(language: Language, written: str) -> str:
    """The dotted name of the type whose methods a value has: `Optional[a.Foo]` gives `a.Foo`."""
    for word in _TYPE_WORD.findall(written):
        name = "".join(word.split()).replace("::", ".")
        if name.rpartition(".")[2] not in language.transparent_types:
            return name
    return ""


def type_made_by(language: Language, expression: str) -> str:
    """`Foo` for `new Foo(1)` or `Foo(1)`; empty for anything else, such as `Foo(1).size()`."""
    made = re.match(language.made_by, expression)
    return "".join(made.groups("")) if made and not re.search(r"[)}]\s*[.\[]", expression) else ""


def name_parts(written: str) -> list[str]:
    """`a::B<T>::f` gives a, B and f. No part holds the punctuation at which a target is split."""
    if written.isidentifier():
        return [written]
    if written[0] in "'\"`[#":  # a quoted, computed or private name
        return ["_".join(NAME.findall(written)) or "_"]
    path, *operator = re.split(r"\boperator\b", written, maxsplit=1)
    while "<" in path and (shorter := _TYPE_ARGUMENTS.sub("", path)) != path:
        check_time()
        path = shorter
    symbols = [re.sub(r"[().:]", "", plain_type(f"operator{symbol}")) for symbol in operator]
    return [*NAME.findall(path), *symbols] or ["_"]
