"""Which methods differ between two versions of a file, comments and formatting aside."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.form import Form, directives_in, form_of
from ctxrepair.syntax.limits import check_time, time_limit
from ctxrepair.syntax.outline import Method, Outline, Span
from ctxrepair.syntax.parse import Parsed
from ctxrepair.syntax.tokens import TOKEN, tokenize

_F_STRING = re.compile(rb"r?[ft]", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Version:
    """A method as it stands in one version of its file."""

    outline: Outline
    method: Method

    @property
    def written(self) -> bytes:
        return self.outline.parsed.code[self.method.start : self.method.end]

    @cached_property
    def code(self) -> str:
        return self.outline.code_of(self.method)

    @cached_property
    def tokens(self) -> list[str]:
        return tokenize(self.code)

    @cached_property
    def form(self) -> Form:
        method, code = self.method, self.outline.parsed.code
        # A string on its own counts as a comment, but an f-string runs what it holds.
        comments = [span for span in self.outline.comments_in(method) if not _F_STRING.match(code, span[0])]
        form = form_of(self.outline.parsed, (method.start, method.end), comments + method.nested)
        if self.outline.parsed.language.preprocessed:
            form.leaves += directives_in(self.code)
        return form

    @property
    def essence(self) -> "Essence":
        return Essence(self)

    @cached_property
    def plain_tokens(self) -> tuple[str, ...]:
        """Without the choices that a formatter may have made: quotes, trailing commas and spaces."""
        indented = self.outline.parsed.language.indented
        tokens = _with_block_depths(self.code) if indented else self.tokens
        return tuple(
            f'"{token[1:-1]}"' if token[0] == "'" else token
            for token, following in zip(tokens, [*tokens[1:], ""], strict=False)
            if not (token == "," and following in (")", "]", "}"))
        )


@dataclass(frozen=True, eq=False)
class Essence:
    """Equal for two versions that differ only in comments and formatting.

    Tokens tell most edits, and quickly. The syntax tree is read only where they see none.
    """

    version: Version

    def __hash__(self) -> int:
        return hash(self.version.plain_tokens)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Essence):
            return NotImplemented
        check_time()
        first, second = self.version, other.version
        if first.written == second.written:
            return True
        return first.plain_tokens == second.plain_tokens and first.form.same_as(second.form)


@dataclass(frozen=True)
class MethodChange:
    """An added method has no `old` version, and a removed one no `new`."""

    old: Version | None
    new: Version | None


@time_limit()
def compare(old: Parsed, new: Parsed) -> list[MethodChange]:
    """A method that merely moved within its class has not changed."""
    if old.code == new.code:
        return []
    before, after = _versions_where_different(old, new)
    _pair_off(before, after, lambda each: (each.method.local_name, each.written))
    _pair_off(before, after, lambda each: (each.method.local_name, each.essence))
    _pair_off(before, after, lambda each: each.essence)  # its class was renamed
    edited = _pair_off(before, after, lambda each: (each.method.local_name, each.method.signature))
    edited += _pair_off(before, after, lambda each: each.method.local_name)
    return (
        edited + [MethodChange(each, None) for each in before] + [MethodChange(None, each) for each in after]
    )


def _versions_where_different(old: Parsed, new: Parsed) -> tuple[list[Version], list[Version]]:
    """The methods between the texts' common start and end. Most edits touch a sliver of a large file."""
    prefix, suffix = common_ends(old.code, new.code)
    # Widen the stretch to whole methods. One that grew at its end crosses an edge in only one version.
    while True:
        edges = [(each, edge) for each in (old, new) for edge in (prefix, len(each.code) - suffix)]
        crossing = [
            (start, len(each.code) - end) for each, edge in edges for start, end in _across(each, edge)
        ]
        wider = tuple(map(min, zip((prefix, suffix), *crossing, strict=True)))
        if wider == (prefix, suffix):
            break
        prefix, suffix = wider
    sides = (definitions(each, (prefix, max(len(each.code) - suffix, prefix + 1))) for each in (old, new))
    before, after = (
        [Version(side, method) for method in side.methods if method.start < len(side.parsed.code) - suffix]
        for side in sides
    )
    return before, after


def _across(parsed: Parsed, edge: int) -> list[Span]:
    """The methods that start before an offset and end after it."""
    spans = [(method.start, method.end) for method in definitions(parsed, (edge, edge + 1)).methods]
    # A query at a decorator does not reach the method below it.
    node: Node | None = parsed.tree.root_node
    while node and parsed.language.wrappers and node.start_byte <= edge:
        if node.type in parsed.language.wrappers and edge < node.children[-1].start_byte:
            spans.append(node.byte_range)
        node = node.first_child_for_byte(edge) if node.child_count else None
    return [(start, end) for start, end in spans if start < edge < end]


def _pair_off(
    before: list[Version], after: list[Version], key: Callable[[Version], Hashable]
) -> list[MethodChange]:
    """Take the versions with equal keys out of both lists, in pairs."""
    if not before or not after:
        return []
    waiting: dict[Hashable, list[Version]] = {}
    for version in reversed(before):
        waiting.setdefault(key(version), []).append(version)
    pairs = [MethodChange(match.pop(), version) for version in after if (match := waiting.get(key(version)))]
    paired = {version for pair in pairs for version in (pair.old, pair.new)}
    before[:] = [version for version in before if version not in paired]
    after[:] = [version for version in after if version not in paired]
    return pairs


def _with_block_depths(code: str) -> list[str]:
    """The tokens, with a mark before each statement for how deep its block is."""
    tokens: list[str] = []
    indents: list[int] = []
    brackets = previous_end = 0
    continued = False
    for match in TOKEN.finditer(code):
        token, line_start = match[0], code.rfind("\n", previous_end, match.start()) + 1
        if line_start and not brackets and not continued:
            indent = len(code[line_start : match.start()].expandtabs())
            indents = [*(outer for outer in indents if outer < indent), indent]
            tokens.append(f"\n{len(indents)}")
        brackets += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        continued, previous_end = token == "\\", match.end()
        if not continued:
            tokens.append(token)
    return tokens
