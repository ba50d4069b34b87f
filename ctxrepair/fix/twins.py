"""The same bug elsewhere: the methods that `impact` ties to a fixed one, searched for its faulty code."""

from collections.abc import Iterator

from ctxrepair.errors import CtxError
from ctxrepair.fix.locate.embedded import bug_at, wrapped_lines
from ctxrepair.fix.locate.places import Locator
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.render import render
from ctxrepair.fix.patch import Patch, SourceFile
from ctxrepair.fix.report import Twin
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.impact.query import ImpactQuery, find_impact
from ctxrepair.impact.ranker import RankingOptions
from ctxrepair.index.places import Place
from ctxrepair.index.project import Project
from ctxrepair.index.targets import Target
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.lexer import Tokens, is_break, lex, unindented
from ctxrepair.syntax.sequences import Span, is_balanced, positions_of, triples

METHODS_SEARCHED = 60
MOST_TWINS = 10
MOST_RENAMES = 2  # of variables; with more, the two lines have only their shape in common
# A part of a line is the same code only with so many tokens around the edit, and so many names in all.
FEWEST_TOKENS_AROUND = 3
FEWEST_NAMES = 2


def find_twins(project: Project, patch: Patch) -> tuple[Twin, ...]:
    """To be called while the file still holds the bug."""
    site = BugSite(bug_at(patch.file, patch.line, patch.end_line))
    if not site.method or not site.tokens or patch.replacement == patch.old:
        return ()
    methods = _related_methods(project, patch, site.method.name)
    locator = Locator(project, project.snapshot(), on_disk=True)
    fixed = lex(site.language, patch.replacement)

    patched_lines = _lines_of(patch)
    twins = []
    for method in methods:
        if language_in(locator.snapshot, method.path) not in (site.language, patch.file.language):
            continue
        try:
            file = patch.file if method.path == patch.file.path else locator.file(method.path)
        except CtxError:
            continue
        for twin in _twins_in(file, method, site, fixed):
            if patched_lines.isdisjoint(_lines_of(twin)):
                patched_lines |= _lines_of(twin)
                twins.append(Twin(twin, method.symbol))
    return tuple(twins[:MOST_TWINS])


def _related_methods(project: Project, patch: Patch, method_name: str) -> list[Place]:
    """The patched method itself, and then those most closely tied to it."""
    target = Target(method_name, patch.file.path, lines=(patch.line, patch.line))
    # The faulty code itself is what matters here, so neither history nor a neural encoder is worth its time.
    options = RankingOptions(encoder="lexical", history=False)
    report = find_impact(
        project, ImpactQuery([target], top=METHODS_SEARCHED, options=options, only_methods=True)
    )
    return [*report.targets, *(result.method for result in report.results)]


def _lines_of(patch: Patch) -> set[tuple[str, int]]:
    lines: set[tuple[str, int]] = set()
    for edit in patch.edits:
        lines.update((edit.path, line) for line in range(edit.line, edit.end_line + 1))
    return lines


def _twins_in(file: SourceFile, method: Place, site: BugSite, fixed: Tokens) -> Iterator[Patch]:
    """Try each stretch of the method that has as many lines as the bug."""
    further_lines = len(site.bug.text) - 1
    wrapped = wrapped_lines(file)
    for line in range(method.line, method.end_line - further_lines + 1):
        end_line = line + further_lines
        if not wrapped.isdisjoint(range(line, end_line + 1)):
            continue
        tokens = lex(site.language, file.lines[line - 1 : end_line])
        edited = _fix_with_renames(site, fixed, tokens)
        if edited is None:
            edited = _fix_same_expression(site, fixed, tokens)
        if edited is None:
            continue

        twin_site = BugSite(bug_at(file, line, end_line))
        if _is_added_already(twin_site, edited) or _uses_unknown_variable(twin_site, edited):
            continue
        replacement = render(twin_site, edited)
        parses = SyntaxCheck(twin_site.bug, twin_site.outline.parsed).passes(replacement)
        if parses and file.can_hold(replacement):
            yield Patch(file, line, end_line, replacement)


def _fix_with_renames(site: BugSite, fixed: Tokens, tokens: Tokens) -> Tokens | None:
    """The fix for lines that are the faulty ones with other variables; None for any others."""
    renames = _renames(site, tokens)
    if renames is None:
        return None
    faulty_indent, twin_indent = site.tokens[0], tokens[0]
    edited = []
    for token in fixed:
        if is_break(token):
            edited.append(twin_indent + token[len(faulty_indent) :])
        else:
            edited.append(renames.get(token, token))
    return tuple(edited)


def _renames(site: BugSite, tokens: Tokens) -> dict[str, str] | None:
    """The few variables to rename, one to one, that turn the faulty lines into these; None if none do."""
    if len(tokens) != len(site.tokens):
        return None
    counterparts: dict[str, str] = {}
    for old, new in zip(unindented(site.tokens), unindented(tokens), strict=True):
        if counterparts.setdefault(old, new) != new:
            return None
    if len(set(counterparts.values())) < len(counterparts):
        return None

    renames = {}
    shares_a_name = False
    for old, new in counterparts.items():
        if old != new:
            if old not in site.variables or not site.is_name(new):
                return None
            renames[old] = new
        elif site.is_name(old) and old != site.language.idioms.this:
            shares_a_name = True
    return renames if shares_a_name and len(renames) <= MOST_RENAMES else None


def _fix_same_expression(site: BugSite, fixed: Tokens, tokens: Tokens) -> Tokens | None:
    """The fix for a line that holds the faulty expression among other code; None for any other."""
    start, end, new = difference(site.tokens, fixed)
    span = _expression_around(site, start, end)
    if span is None or any(map(is_break, new)):
        return None
    first, last = span
    faulty = site.tokens[first:last]
    names = list(filter(site.is_name, faulty))
    if len(names) < FEWEST_NAMES or not is_balanced(faulty):
        return None

    mended = site.tokens[first:start] + new + site.tokens[end:last]
    if len(mended) > len(faulty) and positions_of(mended, tokens):  # it has been mended already
        return None
    for at in positions_of(faulty, tokens):
        if tokens[at - 1] != ".":
            return tokens[:at] + mended + tokens[at + len(faulty) :]
    return None


def _expression_around(site: BugSite, start: int, end: int) -> Span | None:
    """The smallest expression that holds an edit and enough tokens around it."""
    wide_enough = []
    for first, last in site.expressions:
        tokens_around = (start - first) + (last - end)
        if first <= start and end <= last and tokens_around >= FEWEST_TOKENS_AROUND:
            wide_enough.append((first, last))
    return min(wide_enough, key=lambda span: span[1] - span[0], default=None)


def _is_added_already(site: BugSite, edited: Tokens) -> bool:
    """Whether the fix only adds lines, and those stand beside this place as it is."""
    start, end, new = difference(site.tokens, edited)
    if start < end or not any(map(is_break, new)):
        return False
    reach = len(new) + 1
    around = site.method_above[-reach:] + site.tokens + site.method_below[:reach]
    return bool(positions_of(unindented(new), unindented(around)))


def _uses_unknown_variable(site: BugSite, edited: Tokens) -> bool:
    """Whether the fix reads a plain name that this place does not know."""
    known = {*site.above, *site.below}
    for method in site.outline.methods:
        known.difference_update(variable.name for variable in method.variables)
    known.update(site.tokens, site.variables, site.fields)
    for before, token, after in triples((*edited, "")):
        is_plain_read = site.is_name(token) and before != "." and after not in ("(", ".", "=")
        if is_plain_read and token not in known:
            return True
    return False
