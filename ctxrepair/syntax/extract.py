"""Builds an `Outline` from the matches of a language's query."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from ctxrepair.syntax.language import EVERYTHING, Language, text_of
from ctxrepair.syntax.outline import TYPED_ARGUMENTS, Call, Method, Outline, Scope, Span, Variable
from ctxrepair.syntax.parse import Parsed, grammar, parse
from ctxrepair.syntax.source import Unreadable, decode

MAX_NESTING = 100  # classes and methods, one inside another
LONGEST_EXPRESSION = 120  # bytes; a longer one has no type that could be looked up

# The capture that says what a match is. Of those that start together, the earlier ones enclose the later.
KINDS = ("test", "class", "constructor", "method", "comment", "package", "import", "super")
KINDS += ("field", "variable", "new", "call")

_TYPE_WORD = re.compile(r"(?<!['@\w])[^\W\d]\w*(?:(?:\.|::)\w+)*")
_MADE_BY = re.compile(r"(?:new |&)?((?:\w+(?:\.|::))*_?[A-Z]\w*)(?:::new)?(?:<.*>)? ?[({]")

Captures = dict[str, list[Node]]


class _Open(NamedTuple):
    """A class or method that the sweep is inside."""

    end: int
    scope: Scope
    method: Method | None


def outline_file(language: Language, path: str, content: bytes) -> Outline:
    return outline(parse(language, decode(content).text), path)


def outline(parsed: Parsed, path: str) -> Outline:
    """Everything in a file. Broken code gives whatever could be recognised."""
    return _Sweep(parsed, path).run(_query(parsed.language, True), None)


def definitions(parsed: Parsed, span: Span | None = None) -> Outline:
    """Only the classes, methods and comments, and with `span` only those that overlap it."""
    return _Sweep(parsed, "").run(_query(parsed.language, False), span)


@lru_cache(maxsize=10_000)
def type_name(language: Language, written: str) -> str:
    """The dotted name of the type whose methods a value has: `Optional[a.Foo]` gives `a.Foo`."""
    names = (name.replace("::", ".") for name in _TYPE_WORD.findall(written))
    return next((name for name in names if name.rpartition(".")[2] not in language.transparent_types), "")


def type_made_by(expression: str) -> str:
    """`Foo` for `new Foo(1)` or `Foo(1)`; empty for anything else, such as `Foo(1).size()`."""
    made = _MADE_BY.match(expression)
    return made[1] if made and not re.search(r"[)}]\s*[.\[]", expression) else ""


@cache
def _query(language: Language, with_references: bool) -> Query:
    text = (Path(__file__).with_name("languages") / language.query).read_text(encoding="utf-8")
    return Query(grammar(language), text if with_references else text.partition("\n; References\n")[0])


class _Sweep:
    """Visits matches in the order of the text, so that a stack tells what encloses each."""

    def __init__(self, parsed: Parsed, path: str) -> None:
        self.language, self.path = parsed.language, path
        self.found = Outline(parsed, [Scope("", None)])
        self.stack = [_Open(len(parsed.code) + 1, self.found.scopes[0], None)]
        self.scopes: dict[tuple[Scope, str, Method | None], Scope] = {}
        self.tests_end = 0

    def run(self, query: Query, span: Span | None) -> Outline:
        cursor = QueryCursor(query)
        if span:
            cursor.set_byte_range(*span)
        kinds: dict[int, int] = {}
        matches = []
        for pattern, captures in cursor.matches(self.found.parsed.tree.root_node):
            if pattern not in kinds:
                kinds[pattern] = next(rank for rank, kind in enumerate(KINDS) if kind in captures)
            kind = KINDS[kinds[pattern]]
            node = self._with_wrappers(captures[kind][0]) if kind in KINDS[:4] else captures[kind][0]
            matches.append((node.start_byte, kinds[pattern], -node.end_byte, len(matches), node, captures))
        for start, rank, _, _, node, captures in sorted(matches):
            while start >= self.stack[-1].end:
                self.stack.pop()
            getattr(self, f"_on_{KINDS[rank]}")(node, captures)
        return self.found

    def _with_wrappers(self, node: Node) -> Node:
        while self.language.wrappers and (parent := node.parent) and parent.type in self.language.wrappers:
            node = parent
        return node

    def _enter(self, node: Node, scope: Scope, method: Method | None) -> None:
        if len(self.stack) > MAX_NESTING:
            raise Unreadable(f"nests more than {MAX_NESTING} classes and methods")
        self.stack.append(_Open(node.end_byte, scope, method))

    def _scope(self, parent: Scope, name: str, method: Method | None = None, alone: bool = False) -> Scope:
        """Blocks that add to one class, as Rust's `impl` does, share a scope."""
        if alone or (parent, name, method) not in self.scopes:
            self.scopes[parent, name, method] = Scope(name, parent, method is None, method)
            self.found.scopes.append(self.scopes[parent, name, method])
        return self.scopes[parent, name, method]

    def _current_scope(self) -> Scope:
        _, scope, method = self.stack[-1]
        return self._scope(scope, method.name, method) if method else scope

    def _simple_type(self, captures: Captures, name: str) -> str:
        return type_name(self.language, _text(captures, name)).rpartition(".")[2]

    def _on_test(self, node: Node, _: Captures) -> None:
        self.tests_end = max(self.tests_end, node.end_byte)

    def _on_class(self, node: Node, captures: Captures) -> None:
        name = self._simple_type(captures, "name") or _text(captures, "name")
        anonymous = captures.get("super") == captures["name"]  # it is named after what it extends
        scope = self._scope(self._current_scope(), name, alone=anonymous)
        scope.supers += [type_name(self.language, text_of(each)) for each in captures.get("super", ())]
        self._enter(node, scope, None)

    def _on_method(self, node: Node, captures: Captures) -> None:
        name, methods = _text(captures, "name"), self.found.methods
        if not name or (methods and (methods[-1].start, methods[-1].end) == node.byte_range):
            return  # recovered from an error, or matched by a second pattern
        scope = self._current_scope()
        if "owner" in captures:  # defined outside its class
            scope = self._scope(scope, self._simple_type(captures, "owner"))
        header = captures.get("parameters", captures["name"])[0]
        listed = (header.named_children or [header]) if "parameters" in captures else []
        parameters = [each for each in map(self.language.parameter, listed) if each]
        line_at = self.found.parsed.line_at
        method = Method(
            name,
            scope,
            parameters,
            _text(captures, "returns"),
            is_constructor="constructor" in captures or name in self.language.constructor_names,
            is_test=node.start_byte < self.tests_end,
            start=node.start_byte,
            header_end=max(header.end_byte, captures["name"][0].end_byte),
            end=node.end_byte,
            line=line_at(node.start_byte),
            end_line=line_at(node.end_byte - 1),
            variables=[Variable(each.name, each.type, node.start_byte) for each in parameters],
        )
        if "self" in captures:  # a receiver with a name of its own, as in Go
            method.variables.append(Variable(_text(captures, "self"), scope.name, node.start_byte))
        if outer := next((each.method for each in reversed(self.stack) if each.method), None):
            outer.nested.append(node.byte_range)
        methods.append(method)
        self._enter(node, scope, method)

    _on_constructor = _on_method

    def _on_comment(self, node: Node, _: Captures) -> None:
        self.found.comments.append(node.byte_range)

    def _on_package(self, node: Node, _: Captures) -> None:
        self.found.package = self.found.package or "".join(text_of(node).split())

    def _on_import(self, node: Node, _: Captures) -> None:
        for local, name in self.language.imports(node, self.path):
            if local == EVERYTHING:
                self.found.wildcards.append(name)
            else:
                self.found.imports.setdefault(local, name)

    def _on_super(self, node: Node, _: Captures) -> None:
        self.stack[-1].scope.supers.append(type_name(self.language, text_of(node)))

    def _on_field(self, node: Node, captures: Captures) -> None:
        if "receiver" in captures and _text(captures, "receiver") not in self.language.self_names:
            return
        scopes = self.stack[-1].scope.outwards()
        owner = next((scope for scope in scopes if scope.is_class), scopes[-1])
        variable = self._variable(node, captures)
        if variable.name not in owner.fields or not owner.fields[variable.name].type:
            owner.fields[variable.name] = variable

    def _on_variable(self, node: Node, captures: Captures) -> None:
        if method := self.stack[-1].method:
            method.variables.append(self._variable(node, captures))
        else:
            self._on_field(node, captures)

    def _variable(self, node: Node, captures: Captures) -> Variable:
        written = _text(captures, "type")
        if not written and "value" in captures:
            value, method = _text(captures, "value"), self.stack[-1].method
            copied = (each.type for each in method.parameters if each.name == value) if method else iter(())
            written = type_made_by(value) or next(copied, "")
        return Variable(_text(captures, "name"), written, node.start_byte)

    def _on_call(self, _: Node, captures: Captures) -> None:
        if not (method := self.stack[-1].method):
            return
        count, values = None, []
        if "arguments" in captures:
            arguments = [child for child in captures["arguments"][0].named_children if not child.is_extra]
            count, values = len(arguments), arguments[:TYPED_ARGUMENTS] if self.language.overloads else []
        receiver = _expression(captures["receiver"][0]) if "receiver" in captures else ""
        name, texts = captures["name"][0], tuple(map(_expression, values))
        method.calls.append(Call(text_of(name), receiver, count, name.start_byte, "new" in captures, texts))

    _on_new = _on_call


def _text(captures: Captures, name: str) -> str:
    return text_of(captures[name][0]) if name in captures else ""


def _expression(node: Node) -> str:
    return text_of(node) if node.end_byte - node.start_byte <= LONGEST_EXPRESSION else "(...)"
