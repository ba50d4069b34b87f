"""Candidates that parse, but that a compiler or a reader would turn down at a glance."""

import re
from functools import cached_property
from itertools import pairwise

from ctxrepair.fix.members.edits.context.corpus import Corpus, lines_of
from ctxrepair.fix.members.edits.generators.statements import EXITS
from ctxrepair.fix.members.edits.ranking.shortlist_features import ShortlistFeatures
from ctxrepair.syntax.lexer import CLOSERS, OPENERS, Tokens, is_break, nesting

_BLOCK = re.compile("block|body|compound_statement|for_statement|catch_clause|lambda|resources_statement")
_MEMBER_MODIFIERS = ("public", "private", "protected")
_NUMBERS = ("int", "long", "short", "byte", "char", "float", "double")
_BOXED_NUMBERS = ("integer", "character")  # the others differ from their primitives only in case
_ARITHMETIC = ("<", "<=", ">=", "-", "*", "/", "%")  # `>` also ends a type, and `+` joins strings


class Screen:
    def __init__(self, clues: Corpus) -> None:
        self.site, self.inspector = clues.site, ShortlistFeatures(clues)
        self._already = self._flaws(self.site.tokens)

    def passes(self, candidate: Tokens) -> bool:
        """What is wrong with the original too is not held against a candidate."""
        return all(new <= old for new, old in zip(self._flaws(candidate), self._already, strict=True))

    def _flaws(self, tokens: Tokens) -> tuple[int, ...]:
        unqualified = {token for before, token in pairwise(tokens) if before != "."}
        declared = {
            token for before, token in pairwise(tokens) if self.site.is_name(before) or before in _NUMBERS
        }
        in_body = self.site.method is not None and ("{" in self.site.method_above or self.site.bug.insert)
        return (
            self.inspector.unbound_names(tokens),
            self.inspector.misfits(tokens),
            len(unqualified & (self._out_of_scope - declared)),
            len(self._needed_below - unqualified),
            sum(token in _MEMBER_MODIFIERS for token in tokens) * in_body,
            self._unreachable(tokens),
            self._dead_stores(tokens),
            self._repeated_operands(tokens),
            self._mistyped(tokens) if self.site.language.name == "java" else 0,
        )

    @cached_property
    def _out_of_scope(self) -> set[str]:
        """Locals of other methods, and of blocks that have ended. In Python a block is no scope."""
        site, parsed = self.site, self.site.outline.parsed
        if site.language.indented or not site.method:
            return set()
        here = parsed.line_starts[site.bug.line - 1 + site.bug.insert] - site.bug.insert
        others = (method for method in site.outline.methods if method not in site.enclosing_methods)
        ended = {each.name for method in others for each in method.variables}
        open_ = {
            *site.fields,
            *site.outline.imports,
            *self.inspector.clues.members_of(site.language.idioms.this),
        }
        open_ |= {each.name for each in site.siblings}
        ended -= {*site.method_above}  # a lambda's parameters are not in the outline
        for variable in (each for method in site.enclosing_methods for each in method.variables):
            node = parsed.tree.root_node.descendant_for_byte_range(variable.offset, variable.offset + 1)
            while node and not _BLOCK.search(node.type):
                node = node.parent
            (ended if node and node.end_byte <= here else open_).add(variable.name)
        return ended - open_

    @cached_property
    def _needed_below(self) -> set[str]:
        """The locals that only the bug's lines declare, and that later lines use."""
        site, starts = self.site, self.site.outline.parsed.line_starts
        start, end = starts[site.bug.line - 1], starts[site.bug.end_line]
        variables = site.method.variables if site.method else []
        own = {each.name for each in variables if start <= each.offset < end}
        own -= {each.name for each in variables if not start <= each.offset < end}
        used = {token for before, token in pairwise(site.method_below) if before != "."}
        return (own & used) - {*site.fields, *site.outline.imports}

    def _unreachable(self, tokens: Tokens) -> int:
        """Statements that follow a `return` or the like in its own block."""
        lines = [
            *lines_of(self.site.method_above)[-2:],
            *lines_of(tokens),
            *lines_of(self.site.method_below)[:1],
        ]
        return sum(
            first[1] in EXITS
            and first[0] == second[0]
            and nesting(first) == (0, 0)
            and second[1] not in ("}", "case", "default", "yield")
            for first, second in pairwise(line for line in lines if len(line) > 1)
        )

    def _dead_stores(self, tokens: Tokens) -> int:
        """Assignments to a local that nothing reads afterwards, not even the next round of a loop."""
        site = self.site
        outlives = not {"for", "while", "global", "nonlocal"}.isdisjoint(site.method_above)
        if outlives or not site.method or site.above[-1:] in (("(",), (",",)):  # the last is a named argument
            return 0
        below = {*site.method_below}
        return sum(
            line[2:3] == ("=",) and line[1] in site.variables and line[1] not in below
            for line in lines_of(tokens)[-1:]
        )

    def _repeated_operands(self, tokens: Tokens) -> int:
        """As in `a and a`, or `a and not a`."""
        language = self.site.language
        joints = (language.idioms.conjunction, language.idioms.disjunction)
        operands = [
            [
                tuple(each for each in _operand(tokens, at, step, joints) if each != language.idioms.negation)
                for step in (-1, 1)
            ]
            for at, token in enumerate(tokens)
            if token in joints
        ]
        return sum(left == right for left, right in operands)

    def _mistyped(self, tokens: Tokens) -> int:
        """A variable used as a truth value, an object or a number, against its declared type."""
        written = self.site.fields | self.site.variables
        padded, count = ("", *tokens, "", ""), 0
        for at, token in enumerate(tokens, 1):
            if (declared := written.get(token)) and declared != "var" and padded[at - 1] != ".":
                before, after = padded[at - 1], padded[at + 1]
                opens = before in ("&&", "||", "!") or (before == "(" and padded[at - 2] in ("if", "while"))
                count += opens and after in ("&&", "||", ")") and declared.lower() != "boolean"
                is_object = after == "." or (after in ("==", "!=") and padded[at + 2] == "null")
                count += is_object and declared in (*_NUMBERS, "boolean")
                is_number = after in _ARITHMETIC or (before in _ARITHMETIC and after not in (".", "[", "("))
                count += is_number and declared.lower() not in (*_NUMBERS, *_BOXED_NUMBERS)
        return count


def _operand(tokens: Tokens, joint: int, step: int, joints: tuple[str, str]) -> Tokens:
    found, depth = [], 0
    for token in tokens[joint + step :: step]:
        depth += step * ((token in OPENERS) - (token in CLOSERS))
        ends = token in (*joints, "if", "elif", "while", "return", "=", ":", ";", ",") or is_break(token)
        if depth < 0 or (ends and not depth):
            break
        found.append(token)
    return tuple(found[::step])
