"""Blanks what the grammars of C, C++ and C# cannot read without a preprocessor. Offsets stay as they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctxrepair.syntax.limits import check_time

# Each alternative starts with a fixed character, so a search quickly skips all the others.
_COMMENT = rb"//.*|/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?"
_TEXT = _COMMENT + rb"""|"(?<!\\")(?:[^"\\\n]++|\\.)*+"|'\\?.'"""
NOT_CODE = _TEXT + rb"|#(?:.*\\\n)*.*"
_CONDITIONAL = re.compile(rb"#[ \t]*(if|el|endif)(?:\\\n|(?!/\*).)*+|" + _TEXT)
_NOT_CODE = re.compile(NOT_CODE)
_MAY_BE_CONDITIONAL = re.compile(rb"#[ \t]*(?:if|el|endif)")
_NEVER = re.compile(rb"\s*#\s*if\s+(0|false)\s*(//|$)")

_MACRO = rb"(?P<macro>[A-Z_][A-Z\d_]{2,}+(?:\([^()]*\))?)"
_ANNOTATIONS = [
    re.compile(pattern % _MACRO)
    for pattern in (
        rb"(?:class|struct) %b\s+(?!final\b)\w+\s*(?:final\b|:|\{)",  # class EXPORT Name {
        rb"\)(?: const| noexcept| override)*\s+%b\s*(?:\{|(?<=\) ):)",  # f() LOCKS(mutex) {
        rb" (?<=[\w>*&] )\w++\s+%b(?<=\));",  # int count GUARDED_BY(mutex);
        rb"\n(?:static )?(?!static|const|inline|extern|struct)\w+\*? %b \w+\(",  # int WINAPI f(
        rb"\n%b\s(?:static|inline|void|int|char|bool)\b",  # EXPORT int f(
    )
]


@dataclass
class _Conditional:
    depth: int  # of the braces around it
    between_statements: bool  # where it starts
    skipping: bool  # its current branch
    settled: bool = False  # on an earlier branch, which cannot stand beside another


def without_conditionals(code: bytes) -> bytes:
    """All branches of an `#if` stay if they hold whole statements; otherwise only the first one does."""
    if not _MAY_BE_CONDITIONAL.search(code):
        return code
    result, nest = bytearray(code), list[_Conditional]()
    position, depth, between_statements = 0, 0, True
    for directive in _conditionals(code):
        check_time()
        if any(each.skipping for each in nest):
            _blank(result, position, directive.start())
        elif passed := _NOT_CODE.sub(b"", code[position : directive.start()]).strip():
            depth += passed.count(b"{") - passed.count(b"}")
            between_statements = passed[-1] in b";{}:"

        if directive[1] == b"if":
            nest.append(_Conditional(depth, between_statements, skipping=bool(_NEVER.match(directive[0]))))
        elif nest and directive[1] == b"el":
            current = nest[-1]
            whole = current.between_statements and between_statements and depth == current.depth
            current.skipping = current.settled = current.settled or not (whole or current.skipping)
        elif nest:
            nest.pop()
        _blank(result, *directive.span())
        position = directive.end()
    return bytes(result)


def _conditionals(code: bytes) -> Iterator[re.Match[bytes]]:
    for match in _CONDITIONAL.finditer(code):
        if match[1] and not code[code.rfind(b"\n", 0, match.start()) + 1 : match.start()].strip(b" \t"):
            yield match


def without_annotations(code: bytes) -> bytes:
    """Macros that only decorate a declaration."""
    result = bytearray(code)
    for pattern in _ANNOTATIONS:
        for match in pattern.finditer(code):
            _blank(result, *match.span("macro"))
    return bytes(result)


def _blank(code: bytearray, start: int, end: int) -> None:
    code[start:end] = b" " * (end - start)
