"""The few facts about each language that tokens and tree shapes do not tell."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, eq=False)
class Dialect:
    """Templates are source text in which `$` stands for an expression."""

    keywords: frozenset[str]
    null: str = "null"
    true: str = "true"
    false: str = "false"
    this: str = "this"
    negation: str = "!"
    conjunction: str = "&&"
    disjunction: str = "||"
    comment: str = "//"
    terminator: str = ";"
    present: tuple[str, ...] = ("$ != null",)  # conditions under which a value can be used
    absent: tuple[str, ...] = ("$ == null",)
    guard: tuple[str, str] = ("if ($) {", "}")  # the lines before and after a guarded block
    wrappers: tuple[str, ...] = ()  # what a fix often makes of an expression
    pairings: tuple[str, ...] = ()  # functions of two values, of which one was forgotten
    clean_ups: tuple[str, ...] = ("$.close()",)
    named_argument: str = ""  # what stands between an argument's name and its value


def _keywords(own: str) -> frozenset[str]:
    return frozenset(f"if else for while return break continue {own}".split())


_C = "do switch case default const static void int long short char float double unsigned sizeof struct goto"
_OBJECTS = "true false new this class try catch finally throw do switch case default"

_JAVA = Dialect(
    _keywords(
        f"{_OBJECTS} null super instanceof final static public private protected synchronized throws assert"
        " void int long short byte char float double boolean extends implements import abstract volatile"
    ),
    present=("$ != null", "!$.isEmpty()"),
    absent=("$ == null", "$.isEmpty()"),
    wrappers=("Math.abs($)", "$.length", "$.size()", "(long) $", "(int) $", "$.toString()", "$.trim()"),
    pairings=("Math.min", "Math.max"),
)
_PYTHON = Dialect(
    _keywords(
        "None True False and or not in is elif def class try except finally raise with as lambda yield await"
        " async import from pass del assert global nonlocal"
    ),
    null="None",
    true="True",
    false="False",
    this="self",
    negation="not",
    conjunction="and",
    disjunction="or",
    comment="#",
    terminator="",
    present=("$", "$ is not None"),
    absent=("not $", "$ is None"),
    guard=("if $:", ""),
    wrappers=("len($)", "list($)", "str($)", "int($)", "abs($)", "[$]", "$[0]", "$[1:]", "$[:-1]", "$[-1]"),
    pairings=("min", "max"),
    named_argument="=",
)
_JAVASCRIPT = Dialect(
    _keywords(
        f"{_OBJECTS} null undefined super instanceof typeof in of let const var function async await yield"
        " delete import export extends static"
    ),
    present=("$", "$ != null", "$ !== undefined"),
    absent=("!$", "$ == null", "$ === undefined"),
    wrappers=("await $", "$.length", "Math.abs($)", "String($)", "Number($)", "[$]", "$[0]"),
    pairings=("Math.min", "Math.max"),
)
_C_DIALECT = Dialect(
    _keywords(f"{_C} NULL true false"),
    null="NULL",
    present=("$", "$ != NULL"),
    absent=("!$", "$ == NULL"),
    wrappers=("*$", "&$", "sizeof($)", "abs($)", "(size_t) $"),
    clean_ups=("free($)", "fclose($)"),
)

DIALECTS = {
    "java": _JAVA,
    "python": _PYTHON,
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "tsx": _JAVASCRIPT,
    "c": _C_DIALECT,
    "cpp": replace(
        _C_DIALECT,
        keywords=_keywords(f"{_C} {_OBJECTS} nullptr NULL auto bool delete template typename"),
        null="nullptr",
        present=("$", "$ != nullptr", "!$.empty()"),
        absent=("!$", "$ == nullptr", "$.empty()"),
        wrappers=("*$", "&$", "std::move($)", "std::abs($)", "$.size()"),
        pairings=("std::min", "std::max"),
        clean_ups=("delete $", "$.close()"),
    ),
    "csharp": Dialect(
        _keywords(
            f"{_OBJECTS} null base is as in out ref var foreach using lock await async static public private"
            " protected internal readonly void int long short byte char float double bool string"
        ),
        wrappers=("await $", "Math.Abs($)", "$.Length", "$.Count", "(long) $", "$.ToString()", "$.Trim()"),
        pairings=("Math.Min", "Math.Max"),
        clean_ups=("$.Dispose()", "$.Close()"),
        named_argument=":",
    ),
    "go": Dialect(
        _keywords("nil true false func var const range defer go switch case default select struct map chan"),
        null="nil",
        this="",
        terminator="",
        present=("$ != nil", "len($) > 0"),
        absent=("$ == nil", "len($) == 0"),
        guard=("if $ {", "}"),
        wrappers=("len($)", "*$", "&$", "int64($)", "string($)", "$[0]", "$[1:]"),
        pairings=("min", "max"),
        clean_ups=("defer $.Close()", "defer $.Unlock()", "$.Close()"),
    ),
    "rust": Dialect(
        _keywords("None true false fn let mut match loop in as ref move impl pub use unsafe await async"),
        null="None",
        this="self",
        present=("$.is_some()", "!$.is_empty()"),
        absent=("$.is_none()", "$.is_empty()"),
        guard=("if $ {", "}"),
        wrappers=("&$", "*$", "&mut $", "$?", "$.clone()", "$.len()", "$.abs()", "Some($)", "Ok($)"),
        pairings=("std::cmp::min", "std::cmp::max"),
        clean_ups=("drop($)",),
    ),
    "kotlin": Dialect(
        _keywords(f"{_OBJECTS} null super fun val var when is as in object private override suspend"),
        terminator="",
        present=("$ != null", "$.isNotEmpty()"),
        absent=("$ == null", "$.isEmpty()"),
        wrappers=("$.size", "$.length", "$.toLong()", "$.toString()", "$.trim()", "abs($)"),
        pairings=("minOf", "maxOf"),
        named_argument="=",
    ),
}


def dialect_of(language: str) -> Dialect:
    """A language without an entry is taken to be of Java's kind."""
    return DIALECTS.get(language, _JAVA)
