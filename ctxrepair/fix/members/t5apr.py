"""What T5APR was trained on: four languages, the enclosing function, no comments, and a one-line answer."""

from dataclasses import replace

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.render import render
from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.fix.members.replacements import expected_indent, indent_step, shifted
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, Tokens, is_break, lex_fragment, nesting, without_breaks
from ctxrepair.syntax.sequences import differences

LANGUAGES = {
    "java": "Java",
    "python": "Python",
    "c": "C",
    "javascript": "JavaScript",
}  # as its input has them

_AFTER_A_BRACE = frozenset(("else", "catch", "finally", ";", ",", ")"))  # these stay on its line
_PYTHON_HEADERS = frozenset(("if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def"))


def as_trained(site: BugSite) -> Bug:
    """The bug without comments or docstrings, and with nothing outside its function. No line moves."""
    code = bytearray(site.outline.parsed.code)
    for start, end in site.outline.comments:
        code[start:end] = bytes(byte if byte == ord("\n") else ord(" ") for byte in code[start:end])
    bug = site.bug
    lines = code.decode(errors="replace").split("\n")[: len(bug.lines)]
    if method := site.method:
        inside = range(method.line - 1, max(method.end_line, bug.end_line))
        lines = [line if row in inside else "" for row, line in enumerate(lines)]
    return replace(bug, lines=tuple(lines))


def laid_out(site: BugSite, syntax: SyntaxCheck, answer: str) -> Lines:
    """The bug's new lines. What the answer leaves alone keeps its lines, its spacing and its comments."""
    tokens = without_breaks(lex_fragment(site.language, answer))
    if not tokens:
        return site.bug.text if site.bug.insert else _comments_alone(site)
    by_statement = _by_statement(site, tokens)
    if site.bug.insert:
        return render(site, site.tokens + by_statement)
    as_before = _with_old_breaks(site, tokens)
    has_more_statements = _line_count(by_statement) > _line_count(
        _by_statement(site, without_breaks(site.tokens))
    )
    layouts = [by_statement, as_before] if has_more_statements else [as_before, by_statement]
    rendered = [render(site, layout) for layout in layouts]
    return next(filter(syntax.passes, rendered), rendered[0])


def _comments_alone(site: BugSite) -> Lines:
    """What is left when the code is deleted: the lines that hold none."""
    bare = as_trained(site).text
    return tuple(
        line for line, code in zip(site.bug.text, bare, strict=True) if line.strip() and not code.strip()
    )


def _line_count(tokens: Tokens) -> int:
    return sum(map(is_break, tokens))


def _with_old_breaks(site: BugSite, tokens: Tokens) -> Tokens:
    """A line starts where it did: at the token that started it, or at what took that token's place."""
    old = without_breaks(site.tokens)
    break_before: dict[int, str] = {}  # by position in `old`
    for position, token in enumerate(site.tokens):
        if is_break(token):
            break_before[position - len(break_before)] = token

    laid = [BREAK + expected_indent(site.bug)]
    position = 0
    for start, end, new in [*differences(old, tokens), (len(old), len(old), ())]:
        for kept in range(position, start):
            _start_line(laid, break_before.pop(kept, None))
            laid.append(old[kept])
        if new:
            replaced_starts = [break_before.pop(gone) for gone in range(start, end) if gone in break_before]
            _start_line(
                laid, replaced_starts[0] if replaced_starts and _is_between_statements(site, laid) else None
            )
            laid += new
        position = end
    return tuple(laid)


def _start_line(laid: list[str], line_break: str | None) -> None:
    if line_break and not is_break(laid[-1]):
        laid.append(line_break)


def _is_between_statements(site: BugSite, laid: list[str]) -> bool:
    return site.language.indented or laid[-1] in (";", "{", "}", ",", "(", ")")


def _by_statement(site: BugSite, tokens: Tokens) -> Tokens:
    """A line for each statement, indented by the blocks that the answer opens and closes."""
    base = expected_indent(site.bug)
    step = indent_step(site.bug)
    laid: list[str] = []
    depth = 0
    for line in _statements(site.language, tokens):
        if line[0] == "}" and laid:
            depth -= 1
        laid += [BREAK + shifted(base, step, depth), *line]
        if line[-1] == (":" if site.language.indented else "{"):
            depth += 1
    return tuple(laid)


def _statements(language: Language, tokens: Tokens) -> list[list[str]]:
    lines = [[tokens[0]]]
    for token in tokens[1:]:
        if _ends_before(language, lines[-1], token):
            lines.append([])
        lines[-1].append(token)
    return lines


def _ends_before(language: Language, line: list[str], token: str) -> bool:
    last = line[-1]
    if language.indented:
        return last == ":" and line[0] in _PYTHON_HEADERS and not nesting(line)[1]
    is_in_parentheses = line.count("(") > line.count(")")
    if is_in_parentheses:
        return False
    if last == "{":
        return len(line) == 1 or line[-2] in (")", "else", "try", "finally", "do")
    if last == "}":
        return line[0] == "}" and token not in _AFTER_A_BRACE
    return last == ";"
