"""The ways to keep some code from running when a value is unfit for it."""

from collections.abc import Iterator

from ctxrepair.fix.members.edits.steering.code import ASSIGNMENTS, Code, Cure
from ctxrepair.syntax.sequences import Span

_NUMBERS = (
    "int",
    "long",
    "short",
    "byte",
    "double",
    "float",
    "float64",
    "int64",
    "size_t",
    "i32",
    "usize",
    "Int",
)
_BOOLEANS = ("bool", "boolean", "Boolean")
_NOTHING = ("void", "Unit", "None")
_CONDITION_STARTS = ("if", "elif", "while", "&&", "||", "and", "or")
_CHOICES = {"python": "{value} if {fit} else {default}", "kotlin": "if ({fit}) {value} else {default}"}
_C_LIKE_CHOICE = "{fit} ? {value} : {default}"


def protections(code: Code, use: Span, fit: str, unfit: str, default: str) -> Iterator[Cure]:
    """`use` is the expression that fails. `fit` and `unfit` are conditions, and `default` a value for it."""
    if (start := _start_of_condition(code, use[0])) is not None:
        yield Cure(
            code.replaced(start, start + 1, f"{fit} {code.language.idioms.conjunction} {code.at(start)}")
        )
    elif not code.is_assigned(use[1]) and not (code.is_plain_statement() and use[0] == 1):
        yield from _choices(code, use, fit, default)
    if code.starts_statement():
        for rank, leave in enumerate(exits(code, default), 1):
            yield Cure(code.guarded(unfit, leave), 0.7 / rank)
    if code.is_plain_statement():
        yield Cure(code.only_if(fit), 0.8)


def exits(code: Code, default: str) -> list[str]:
    """The statements that leave from here, the likeliest first."""
    site, idioms = code.site, code.language.idioms
    returns = site.method.returns.strip(":-> ") if site.method else ""
    body = (*site.method_above, *site.tokens, *site.method_below)
    gives_values = any(body[at] == "return" and body[at + 1][0] not in ";\n" for at in range(len(body) - 1))
    if returns in _NOTHING or not (returns or gives_values):
        leave = "return"
    elif returns in _BOOLEANS:
        leave = f"return {idioms.false}"
    elif returns in _NUMBERS:
        leave = "return 0"
    else:
        leave = f"return {idioms.null if returns else default}"
    return ["continue", leave] if _is_in_loop(code) else [leave]


def _is_in_loop(code: Code) -> bool:
    site = code.site
    indent = len(site.indent) - 1
    for line in reversed(site.bug.lines[site.method_rows.start : site.bug.line - 1]):
        text = line.lstrip()
        if text.strip("{ ") and len(line) - len(text) < indent:
            if text.startswith(("for ", "for(", "foreach", "while ", "while(")):
                return True
            indent = len(line) - len(text)
    return False


def _start_of_condition(code: Code, start: int) -> int | None:
    """Of the operand of `and` or `or`, or the whole condition, that holds a position."""
    depth = 0
    for position in reversed(range(1, start)):
        token = code.at(position)
        depth += (token in (")", "]")) - (token in ("(", "["))
        if token in _CONDITION_STARTS and depth <= 0:
            has_brackets = token in ("if", "while") and "(" in code.language.idioms.guard[0]
            return position + 1 + has_brackets
        if token in (";", *ASSIGNMENTS):
            return None
    return None


def _choices(code: Code, use: Span, fit: str, default: str) -> Iterator[Cure]:
    if code.dialect in ("go", "rust"):
        return
    template = _CHOICES.get(code.dialect, _C_LIKE_CHOICE)
    choice = template.format(value=code.text(*use), fit=fit, default=default)
    if use != code.value() and use not in code.arguments():
        yield Cure(code.replaced(*use, f"({choice})"), 0.3)
    else:
        yield Cure(code.replaced(*use, choice), 0.6)
