"""Which methods differ between two versions of a file, comments and formatting aside."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node

from ctxrepair.syntax.abridging import abridged
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.embedded import code_in
from ctxrepair.syntax.extract import definitions, definitions_in, methods_in
from ctxrepair.syntax.form import Form, directives_in, form_of, with_double_quotes
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import CLOSERS, OPENERS, find_tokens, tokenize
from ctxrepair.syntax.limits import check_time, time_limit
from ctxrepair.syntax.outline import Method, Outline, Span
from ctxrepair.syntax.parse import Parsed, parse
from ctxrepair.syntax.sections import differing_sections, root_at

_F_STRING = re.compile(rb"r?[ft]", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Version:
    """A method as it stands in one version of its file."""

    outline: Outline
    method: Method

    @property
    def language(self) -> Language:
        return self.outline.parsed.language

    @property
    def written(self) -> bytes:
        return self.outline.parsed.code[self.method.start : self.method.end]

    @cached_property
    def code(self) -> str:
        return self.outline.code_of(self.method)

    @cached_property
    def tokens(self) -> list[str]:
        return tokenize(self.language, self.code)

    @cached_property
    def form(self) -> Form:
        method, code = self.method, self.outline.parsed.code
        # A string on its own counts as a comment, but an f-string runs what it holds.
        comments = [span for span in self.outline.comments_in(method) if not _F_STRING.match(code, span[0])]
        form = form_of(self.outline.parsed, (method.start, method.end), comments + method.nested)
        if self.language.preprocessed:
            form.leaves += directives_in(self.language, self.code)
        return form

    @property
    def essence(self) -> "Essence":
        return Essence(self)

    @cached_property
    def plain_tokens(self) -> tuple[str, ...]:
        """Without the choices that a formatter may have made: quotes, trailing commas and spaces."""
        tokens = _with_block_depths(self.language, self.code) if self.language.indented else self.tokens
        plain = []
        for token, following in pairwise([*tokens, ""]):
            if token[-1] == "'":
                plain.append(with_double_quotes(token))
            elif token != "," or following not in CLOSERS:
                plain.append(token)
        return tuple(plain)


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
    """The methods that were edited, removed or added. One that merely moved has not changed."""
    if old.code == new.code:
        return []
    if sections := differing_sections(old, new):
        before, after = definitions_in(old, sections[0]), definitions_in(new, sections[1])
        return _changes_among(_versions_of(before), _versions_of(after))
    prefix, suffix = _unchanged_ends(old, new)
    return _changes_among(_versions_between(old, prefix, suffix), _versions_between(new, prefix, suffix))


@time_limit()
def compare_texts(language: Language, old: str, new: str) -> list[MethodChange]:
    """For when the methods' lines do not matter. A long file then costs little more than its edit."""
    old_code, new_code = code_in(language, old), code_in(language, new)
    old_text, new_text = abridged(old_code.text, new_code.text)
    before, after = parse(old_code.language, old_text), parse(new_code.language, new_text)
    whole: list[Span | None] = [None]
    old_spans, new_spans = differing_sections(before, after) or (whole, whole)
    return _changes_among(
        _versions_of(methods_in(before, old_spans)), _versions_of(methods_in(after, new_spans))
    )


def _changes_among(before: list[Version], after: list[Version]) -> list[MethodChange]:
    # What is the same is paired off and forgotten, by the cheapest test first.
    _pair_off(before, after, lambda version: (version.method.local_name, version.written))
    _pair_off(before, after, lambda version: (version.method.local_name, version.essence))
    _pair_off(before, after, lambda version: version.essence)  # its class was renamed

    changes = _pair_off(before, after, lambda version: (version.method.local_name, version.method.signature))
    changes += _pair_off(before, after, lambda version: version.method.local_name)
    changes += [MethodChange(removed, None) for removed in before]
    changes += [MethodChange(None, added) for added in after]
    return changes


def _unchanged_ends(old: Parsed, new: Parsed) -> tuple[int, int]:
    """How many bytes at the start and at the end hold no part of a changed method.

    Most edits touch a sliver of a large file, and only that sliver is outlined.
    """
    ends = common_ends(old.code, new.code)
    while (narrower := _without_cut_methods(old, new, *ends)) != ends:
        ends = narrower
    return ends


def _without_cut_methods(old: Parsed, new: Parsed, prefix: int, suffix: int) -> tuple[int, int]:
    """Both versions count, as a method that grew at its end crosses an edge in only one of them."""
    new_prefix, new_suffix = prefix, suffix
    for parsed in (old, new):
        for start, end in _across(parsed, prefix) + _across(parsed, len(parsed.code) - suffix):
            new_prefix = min(new_prefix, start)
            new_suffix = min(new_suffix, len(parsed.code) - end)
    return new_prefix, new_suffix


def _versions_between(parsed: Parsed, prefix: int, suffix: int) -> list[Version]:
    end = len(parsed.code) - suffix
    outline = definitions(parsed, (prefix, max(end, prefix + 1)))
    return [Version(outline, method) for method in outline.methods if method.start < end]


def _versions_of(outline: Outline) -> list[Version]:
    return [Version(outline, method) for method in outline.methods]


def _across(parsed: Parsed, edge: int) -> list[Span]:
    """The methods that start before an offset and end after it."""
    spans = [(method.start, method.end) for method in definitions(parsed, (edge, edge + 1)).methods]
    # A query at a decorator does not reach the method below it.
    node: Node | None = root_at(parsed, edge)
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
    pairs, unpaired = [], []
    for version in after:
        if matches := waiting.get(key(version)):
            pairs.append(MethodChange(matches.pop(), version))
        else:
            unpaired.append(version)
    paired = {pair.old for pair in pairs}
    before[:] = [version for version in before if version not in paired]
    after[:] = unpaired
    return pairs


def _with_block_depths(language: Language, code: str) -> list[str]:
    """The tokens, with a mark before each statement for how deep its block is."""
    tokens: list[str] = []
    indents: list[int] = []  # of the open blocks
    open_brackets = 0
    previous_end = 0
    continued = False  # by a backslash
    for match in find_tokens(language, code):
        token = match[0]
        line_start = code.rfind("\n", previous_end, match.start()) + 1
        if line_start and not open_brackets and not continued:
            indent = len(code[line_start : match.start()].expandtabs())
            while indents and indents[-1] >= indent:
                indents.pop()
            indents.append(indent)
            tokens.append(f"\n{len(indents)}")
        if token in OPENERS:
            open_brackets += 1
        elif token in CLOSERS:
            open_brackets -= 1
        previous_end = match.end()
        continued = token == "\\"
        if not continued:
            tokens.append(token)
    return tokens
