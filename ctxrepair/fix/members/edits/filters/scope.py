"""Flaws of scope: a local used where it does not live, or a declaration lost or out of place."""

import re
from itertools import pairwise

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.filters.types import NUMBER_TYPES
from ctxrepair.syntax.lexer import BREAK, CLOSERS, Tokens
from ctxrepair.syntax.parse import Parsed
from ctxrepair.syntax.sequences import unqualified

# The nodes at whose end a local's life ends.
_BLOCK = re.compile("block|body|compound_statement|for_statement|catch_clause|lambda|resources_statement")
_MODIFIERS = ("public", "private", "protected", "abstract", "static", "final")


class ScopeChecks:
    def __init__(self, context: BugContext) -> None:
        site = context.site
        self.site = site
        self._dots = site.language.idioms.dots
        self._out_of_scope = _out_of_scope(context)
        self._needed_below = _needed_below(site)
        self._is_in_body = site.method is not None and ("{" in site.method_above or site.bug.insert)

    def count_out_of_scope(self, candidate: Tokens) -> int:
        """The locals of other methods and of ended blocks that it uses without declaring them anew."""
        used = self._out_of_scope.intersection(unqualified(candidate, self._dots))
        for before, token in pairwise(candidate):
            follows_type = self.site.is_name(before) or before in NUMBER_TYPES
            if follows_type:
                used.discard(token)
        return len(used)

    def count_lost_declarations(self, candidate: Tokens) -> int:
        """The locals that later lines use, and that it no longer declares."""
        return len(self._needed_below.difference(unqualified(candidate, self._dots)))

    def count_misplaced_modifiers(self, candidate: Tokens) -> int:
        """`private` and the like inside a method's body, and any modifier that nothing follows."""
        count = 0
        for token, after in pairwise((*candidate, BREAK)):
            if token not in _MODIFIERS or token not in self.site.language.keywords:
                continue
            may_be_local = token == "final" or (token == "static" and self.site.language.name != "java")
            if after in (*CLOSERS, ";") or (self._is_in_body and not may_be_local):
                count += 1
        return count


def _out_of_scope(context: BugContext) -> set[str]:
    """The locals of other methods, and of blocks that have ended. In Python a block is no scope."""
    site, parsed = context.site, context.site.outline.parsed
    if site.language.indented or not site.method:
        return set()

    ended: set[str] = set()
    for method in site.outline.methods:
        if method not in site.enclosing_methods:
            ended.update(variable.name for variable in method.variables)
    ended.difference_update(site.method_above)  # a lambda's parameters are not in the outline

    visible = {*site.fields, *site.outline.imports, *context.names.members_of(site.language.idioms.this)}
    visible.update(method.name for method in site.siblings)
    edit_offset = _edit_offset(site)
    for method in site.enclosing_methods:
        for variable in method.variables:
            if _block_ends_before(parsed, variable.offset, edit_offset):
                ended.add(variable.name)
            else:
                visible.add(variable.name)
    return ended - visible


def _edit_offset(site: BugSite) -> int:
    """The byte at which new code starts: the end of the line for an insertion, or else its start."""
    line_starts = site.outline.parsed.line_starts
    if site.bug.insert:
        return line_starts[site.bug.line] - 1
    return line_starts[site.bug.line - 1]


def _block_ends_before(parsed: Parsed, declared_at: int, offset: int) -> bool:
    node = parsed.tree.root_node.descendant_for_byte_range(declared_at, declared_at + 1)
    while node and not _BLOCK.search(node.type):
        node = node.parent
    return node is not None and node.end_byte <= offset


def _needed_below(site: BugSite) -> set[str]:
    """The locals that only the bug's lines declare, and that later lines use."""
    if not site.method:
        return set()
    line_starts = site.outline.parsed.line_starts
    bug_bytes = range(line_starts[site.bug.line - 1], line_starts[site.bug.end_line])
    declared_here = set()
    declared_elsewhere = {*site.fields, *site.outline.imports}
    for variable in site.method.variables:
        if variable.offset in bug_bytes:
            declared_here.add(variable.name)
        else:
            declared_elsewhere.add(variable.name)
    return (declared_here - declared_elsewhere).intersection(
        unqualified(site.method_below, site.language.idioms.dots)
    )
