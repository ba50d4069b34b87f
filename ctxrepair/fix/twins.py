"""The same bug elsewhere: the methods that `impact` ties to a fixed one, searched for its faulty code."""

from collections.abc import Iterator

from ctxrepair.errors import CtxError
from ctxrepair.fix.locate.places import Locator
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.render import render
from ctxrepair.fix.patch import Patch, SourceFile
from ctxrepair.fix.report import Twin
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.impact.query import ImpactQuery, find_impact
from ctxrepair.impact.ranker import RankingOptions
from ctxrepair.index.index import MethodInfo
from ctxrepair.index.project import Project
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.lexer import Tokens, is_break, lex, nesting, unindented

METHODS_SEARCHED = 60
MOST_TWINS = 10
MOST_RENAMES = 2  # of variables; with more, the two lines have only their shape in common
CONTEXT = 3  # tokens on each side of an edit, which make a part of a line the same code


def find_twins(project: Project, patch: Patch) -> tuple[Twin, ...]:
    """To be called while the file still holds the bug."""
    site = BugSite(patch.file.bug(patch.line, patch.end_line))
    if not site.method or not site.tokens:
        return ()
    # The faulty code itself is what matters here, so neither history nor a neural encoder is worth its time.
    approach = RankingOptions(encoder="lexical", history=False)
    target = f"{project.repo.shown_path(patch.file.path)}:{patch.line}"
    related = find_impact(project, ImpactQuery([target], top=METHODS_SEARCHED, approach=approach))
    finder = Locator(project, project.snapshot(), on_disk=True)
    fixed = lex(site.language, patch.replacement)
    taken = {(patch.file.path, line) for line in range(patch.line, patch.end_line + 1)}
    twins = []
    for method in (*related.targets, *(result.method for result in related.results)):
        if language_of(method.path) is not site.language:
            continue
        try:
            file = patch.file if method.path == patch.file.path else finder.file(method.path)
        except CtxError:
            continue
        for twin in _twins_in(file, method, site, fixed):
            lines = {(file.path, line) for line in range(twin.line, twin.end_line + 1)}
            if taken.isdisjoint(lines):
                taken |= lines
                twins.append(Twin(twin, method.symbol))
    return tuple(twins[:MOST_TWINS])


def _twins_in(file: SourceFile, method: MethodInfo, site: BugSite, fixed: Tokens) -> Iterator[Patch]:
    size = len(site.bug.text)
    for line in range(method.line, method.end_line - size + 2):
        tokens = lex(site.language, file.lines[line - 1 : line - 1 + size])
        edited = _renamed(site, fixed, tokens)
        if edited is None and (edited := _same_piece(site, fixed, tokens)) is None:
            continue
        there = BugSite(file.bug(line, line + size - 1))
        replacement = render(there, edited)
        parses = SyntaxCheck(there.bug, there.outline.parsed).passes(replacement)
        if parses and _suits(there, edited) and file.can_hold(replacement):
            yield Patch(file, line, line + size - 1, replacement)


def _renamed(site: BugSite, fixed: Tokens, tokens: Tokens) -> Tokens | None:
    """The fix for lines that are the faulty ones with other variables."""
    faulty = site.tokens
    if len(tokens) != len(faulty):
        return None
    pairs = set(zip(unindented(faulty), unindented(tokens), strict=True))
    renames = {old: new for old, new in pairs if old != new}
    one_to_one = len(pairs) == len({old for old, _ in pairs}) == len({new for _, new in pairs})
    only_variables = all(old in site.variables and site.is_name(new) for old, new in renames.items())
    anchored = any(
        old == new and site.is_name(old) and old != site.language.idioms.this for old, new in pairs
    )
    if not (one_to_one and only_variables and anchored) or len(renames) > MOST_RENAMES:
        return None
    return tuple(
        tokens[0] + token[len(faulty[0]) :] if is_break(token) else renames.get(token, token)
        for token in fixed
    )


def _same_piece(site: BugSite, fixed: Tokens, tokens: Tokens) -> Tokens | None:
    """The fix for a line that holds the faulty expression among other code."""
    start, end, new = difference(site.tokens, fixed)
    around = (span for span in site.expressions if span[0] <= start and end <= span[1])
    first, last = min(
        (span for span in around if span[1] - span[0] >= end - start + CONTEXT),
        key=lambda span: span[1] - span[0],
        default=(0, 0),
    )
    piece = site.tokens[first:last]
    if sum(map(site.is_name, piece)) < 2 or any(map(is_break, new)) or nesting(piece) != (0, 0):
        return None
    mended = site.tokens[first:start] + new + site.tokens[end:last]
    at = next((at for at in _places(piece, tokens) if tokens[at - 1] != "."), None)
    if at is None or (len(mended) > len(piece) and _places(mended, tokens)):  # it has been mended already
        return None
    return tokens[:at] + mended + tokens[at + len(piece) :]


def _places(piece: Tokens, tokens: Tokens) -> list[int]:
    return [at for at in range(len(tokens)) if tokens[at : at + len(piece)] == piece]


def _suits(there: BugSite, edited: Tokens) -> bool:
    """The fix must be made of names that this file knows, and must not have been made here already."""
    start, end, new = difference(there.tokens, edited)
    around = there.method_above[-len(new) - 1 :] + there.tokens + there.method_below[: len(new) + 1]
    if start == end and any(map(is_break, new)) and _places(unindented(new), unindented(around)):
        return False
    locals_ = {each.name for method in there.outline.methods for each in method.variables}
    known = {*there.tokens, *there.variables, *there.fields} | ({*there.above, *there.below} - locals_)
    triples = zip(edited, edited[1:], (*edited[2:], ""), strict=False)
    return all(
        token in known or before == "." or after in ("(", ".", "=") or not there.is_name(token)
        for before, token, after in triples
    )
