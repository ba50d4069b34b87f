"""Flaws of logic: code that can never run, or that has no effect."""

from itertools import pairwise

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.guards import EXITS
from ctxrepair.fix.members.edits.generators.templates import connectives
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import Tokens, is_break, without_breaks
from ctxrepair.syntax.sequences import DEPTH_CHANGE, is_balanced, lines_of, token_at

_MAY_FOLLOW_EXIT = ("}", "case", "default")
_MAY_READ_LATER = frozenset(("for", "while", "global", "nonlocal"))
_ENDS_OPERAND = ("if", "elif", "while", "return", "=", ":", ";", ",")
_LOOPS = ("for", "foreach", "while", "do", "loop")
_SWITCHES = ("switch", "select")
_MUST_RETURN = ("java", "c", "cpp", "csharp", "go", "kotlin")
_NO_VALUE = ("void", "Unit", "Task", "ValueTask")
_LEFTWARDS = -1
_RIGHTWARDS = 1


def count_unreachable(site: BugSite, candidate: Tokens) -> int:
    """The statements that follow a `return` or the like in its own block."""
    lines = lines_of(site.method_above)[-2:] + lines_of(candidate) + lines_of(site.method_below)[:1]
    lines_with_code = [line for line in lines if len(line) > 1]
    count = 0
    for line, following in pairwise(lines_with_code):
        leaves = line[1] in EXITS and is_balanced(line)
        same_indent = line[0] == following[0]
        if leaves and same_indent and following[1] not in _MAY_FOLLOW_EXIT:
            count += 1
    return count


def count_stray_jumps(site: BugSite, candidate: Tokens) -> int:
    """`break` and `continue` in a method that has started no loop."""
    if not site.method or site.method_rows.start >= site.method.line:  # its start is out of reach
        return 0
    code = {*site.method_above, *candidate}
    if not code.isdisjoint(_LOOPS) or site.language.preprocessed:  # a macro may be a loop
        return 0
    return candidate.count("continue") + (0 if code.intersection(_SWITCHES) else candidate.count("break"))


def count_dead_stores(site: BugSite, candidate: Tokens) -> int:
    """1 if its last line assigns to a local that nothing reads later, not even a loop's next round."""
    lines = lines_of(candidate)
    if not lines or not site.method or token_at(lines[-1], 2) != "=":
        return 0
    is_named_argument = site.above and site.above[-1] in ("(", ",")
    if is_named_argument or not _MAY_READ_LATER.isdisjoint(site.method_above):
        return 0
    target = lines[-1][1]
    return int(target in site.variables and target not in site.method_below)


def count_repeated_operands(site: BugSite, candidate: Tokens) -> int:
    """As in `a and a`, or `a and not a`."""
    language = site.language
    count = 0
    for at, token in enumerate(candidate):
        if token in connectives(language):
            left = _operand(language, candidate, at, _LEFTWARDS)
            right = _operand(language, candidate, at, _RIGHTWARDS)
            if left == right:
                count += 1
    return count


def _operand(language: Language, tokens: Tokens, connective: int, direction: int) -> list[str]:
    """The tokens on one side of an `and` or an `or`, without negations."""
    operand = []
    depth = 0
    for token in tokens[connective + direction :: direction]:
        depth += direction * DEPTH_CHANGE.get(token, 0)
        is_boundary = token in _ENDS_OPERAND or token in connectives(language) or is_break(token)
        if depth < 0 or (depth == 0 and is_boundary):
            break
        if token != language.idioms.negation:
            operand.append(token)
    return operand[::direction]


def count_overwritten(site: BugSite, candidate: Tokens) -> int:
    """The assignments whose value the very next line replaces unread, as in `a.x = 1` and `a.x = 2`."""
    lines = lines_of(site.method_above)[-1:] + lines_of(candidate) + lines_of(site.method_below)[:1]
    count = 0
    for line, following in pairwise(lines):
        if "=" not in line or not is_balanced(line) or not is_balanced(following):
            continue
        start = line[: line.index("=") + 1]  # the indentation, the target and the sign
        is_plain = "(" not in line + following and "[" not in start  # a call or an index may have effects
        if is_plain and following[: len(start)] == start and start[-2] not in following[len(start) :]:
            count += 1
    return count


def count_open_ends(site: BugSite, candidate: Tokens) -> int:
    """1 if it stands at the end of a method that owes a value, and can end without giving one."""
    if site.language.name not in _MUST_RETURN or not site.method or site.bug.insert:
        return 0
    owes_value = bool(site.method.returns) and site.method.returns not in _NO_VALUE
    if not owes_value or token_at(site.tokens, 1) != "return" or "else" in candidate:
        return 0
    if without_breaks(site.method_below) != ("}",):
        return 0
    outermost = [line for line in lines_of(candidate) if line[0] == site.tokens[0]]
    return int(not any(token_at(line, 1) in EXITS for line in outermost))
