"""Types as numbers, and how well an argument of one type suits a parameter of another.

This only has to choose among overloads, so a type is its simple name, without type arguments.
"""

import re
from functools import cache, lru_cache

import numpy as np

from ctxrepair.store.arrays import JoinIndex, hashed, paired
from ctxrepair.syntax.language import plain_type

UNKNOWN = 0
NULL = "null"

# The two lowest bits of a type's code say what kind it is.
KIND_BITS = 3
CLASS, PRIMITIVE, FINAL, ANYTHING = range(4)  # FINAL: an array or a string, which no class extends

# What a fit costs. A conversion costs its number of steps, which is less than any of these.
TO_ANYTHING = 20
UNPROVEN = 40  # a library's class may extend another, unseen
IMPOSSIBLE = 1000

# Each converts to all those after it.
_CHAINS = (
    "byte short int long float double",
    "char int long float double",
    "String CharSequence",
    "StringBuilder CharSequence Appendable",
    "ArrayList List Collection Iterable",
    "HashSet Set Collection Iterable",
    "HashMap Map",
    "Integer Number",
    "Long Number",
    "Double Number",
    "IOException Exception Throwable",
    "RuntimeException Exception Throwable",
)
_BOXES = {
    "boolean": "Boolean",
    "byte": "Byte",
    "char": "Character",
    "short": "Short",
    "int": "Integer",
    "long": "Long",
    "float": "Float",
    "double": "Double",
}
_BOXING_STEPS = 10  # any widening is preferred
_TYPE_VARIABLE = re.compile(r"[A-Z][A-Z\d]?")
_OR_NOTHING = re.compile(r"\s*\|\s*(null|undefined|None)\b|^readonly ")
_FUNCTION_TYPE = re.compile(r"(?:<.*?>)?\((?P<parameters>.*?)\)\s*=>\s*(?P<result>.+)", re.DOTALL)
_ELEMENT = re.compile(
    r"\[\](?P<go>.+)|(?P<array>.+)(?:\[\]|\.\.\.)|[^<\[]+[<\[](?P<arguments>.+)[>\]]\W*", re.DOTALL
)


@lru_cache(maxsize=10_000)
def type_code(written: str) -> int:
    name = plain_type(_OR_NOTHING.sub("", written)).replace("...", "[]").removeprefix("const ").rstrip("?&")
    if not name or name in ("var", "auto"):
        return UNKNOWN
    if is_type_variable(name.removesuffix("[]")):
        name = "Object[]" if name.endswith("[]") else "Object"
    if name in _BOXES:
        kind = PRIMITIVE
    elif name in ("Object", "object", "Any"):
        kind = ANYTHING
    elif name == "String" or name.endswith("[]"):
        kind = FINAL
    else:
        kind = CLASS
    return hashed(name) & ~KIND_BITS | kind


def is_type_variable(name: str) -> bool:
    return bool(_TYPE_VARIABLE.fullmatch(name))


def element_type(written: str) -> str:
    """What an array holds, or the last type argument: `Foo` for `Foo[]`, `List<Foo>` and `dict[str, Foo]`."""
    match = _ELEMENT.fullmatch(_OR_NOTHING.sub("", written).strip())
    if not match:
        return ""
    if match["arguments"] is None:
        return match["go"] or match["array"]
    arguments = _split_arguments(match["arguments"])
    # Rust's `Result<T, E>` names what it holds first.
    chosen = arguments[0] if re.match(r"[\w:]*Result<", written) else arguments[-1]
    return re.sub(r"^\? (extends|super) |^(out|in) ", "", chosen.strip())


def function_type(written: str) -> tuple[list[str], str] | None:
    """The types of the parameters and of the result, for one such as `(a: Foo, b: Bar) => Baz`."""
    match = _FUNCTION_TYPE.fullmatch(written.strip()) if "=>" in written else None
    if not match:
        return None
    parameters = _split_arguments(match["parameters"].replace("=>", "="))
    return [parameter.partition(":")[2].strip() for parameter in parameters], match["result"]


class Conversions:
    """`subtypes` are the project's own pairs of types, which are `steps` apart."""

    def __init__(self, subtypes: np.ndarray, steps: np.ndarray) -> None:
        library_pairs, library_steps = _library_conversions()
        self._pairs = JoinIndex(np.concatenate([library_pairs, subtypes]))
        self._steps = np.concatenate([library_steps, steps])

    def costs(self, given: np.ndarray, taken: np.ndarray) -> np.ndarray:
        """Of passing each argument for its parameter, by their types' codes."""
        given_kind, taken_kind = given & KIND_BITS, taken & KIND_BITS
        costs = np.full(len(given), IMPOSSIBLE)
        # ANYTHING may be a type variable with a bound.
        costs[((given_kind == CLASS) | (given_kind == ANYTHING)) & (taken_kind == CLASS)] = UNPROVEN
        costs[(given_kind == FINAL) & (taken == type_code("Object[]"))] = UNPROVEN
        costs[(given == type_code(NULL)) & (taken_kind != PRIMITIVE)] = 1
        costs[taken_kind == ANYTHING] = TO_ANYTHING
        argument, conversion = self._pairs.join(paired(given, taken))
        np.minimum.at(costs, argument, self._steps[conversion])
        costs[(given == taken) | (taken == UNKNOWN)] = 0
        return costs


@cache
def _library_conversions() -> tuple[np.ndarray, np.ndarray]:
    rows = []
    for chain in map(str.split, _CHAINS):
        for position, narrow in enumerate(chain):
            for distance, wide in enumerate(chain[position + 1 :], 1):
                rows.append((type_code(narrow), type_code(wide), distance))
    for primitive, box in _BOXES.items():
        rows.append((type_code(primitive), type_code(box), _BOXING_STEPS))
        rows.append((type_code(box), type_code(primitive), _BOXING_STEPS))
    narrow_codes, wide_codes, steps = np.array(rows).T
    return paired(narrow_codes, wide_codes), steps


def _split_arguments(text: str) -> list[str]:
    """At the commas that are in no brackets."""
    arguments, start, depth = [], 0, 0
    for position, character in enumerate(text):
        if character in "<[(":
            depth += 1
        elif character in ">])":
            depth -= 1
        elif character == "," and not depth:
            arguments.append(text[start:position])
            start = position + 1
    return [*arguments, text[start:]]
