"""Builds an `Outline` from the matches of a language's query."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from ctxrepair.syntax.captures import (
    captured_text,
    captured_type,
    declares_abstract_class,
    declares_abstract_method,
    parameter_list,
    read_call,
    read_parameters,
    read_variable,
    returns_from,
)
from ctxrepair.syntax.language import EVERYTHING, Language, field_text, text_of
from ctxrepair.syntax.limits import check_time, time_limit
from ctxrepair.syntax.matches import DECLARATIONS, Captures, Match, find_matches, start_of
from ctxrepair.syntax.outline import (
    Call,
    Declaration,
    DeclarationKind,
    Method,
    Outline,
    Scope,
    Span,
    Variable,
)
from ctxrepair.syntax.parse import Parsed, parse
from ctxrepair.syntax.spelling import NAME, name_parts, type_made_by, type_name
from ctxrepair.text import Unreadable, decode

MAX_NESTING = 100  # classes and methods, one inside another
LONGEST_SCOPE_NAME = 600  # characters, with those of the scopes around it; each method and call repeats it
LOOSE_CODE = "toplevel"  # the name of code that belongs to no named function


class _Enclosing(NamedTuple):
    """A namespace, class or method that the builder is inside."""

    end: int
    scope: Scope
    method: Method | None


@time_limit()
def outline_file(language: Language, path: str, content: bytes) -> Outline:
    return outline(parse(language, decode(content).text), path)


@time_limit()
def outline(parsed: Parsed, path: str) -> Outline:
    """Everything in a file. Broken code gives whatever could be recognised."""
    return _OutlineBuilder(parsed, path).run(find_matches(parsed, with_references=True))


@time_limit()
def definitions(parsed: Parsed, span: Span | None = None, path: str = "") -> Outline:
    """Only what is declared or imported, and comments. With `span`, little more than what overlaps it."""
    return _OutlineBuilder(parsed, path).run(find_matches(parsed, with_references=False, spans=[span]))


@time_limit()
def definitions_in(parsed: Parsed, sections: list[Span], path: str = "") -> Outline:
    """Like `definitions`, for some of the sections of a divided file."""
    return _OutlineBuilder(parsed, path).run(find_matches(parsed, with_references=False, spans=sections))


@time_limit()
def methods_in(parsed: Parsed, spans: Sequence[Span | None]) -> Outline:
    """Enough to tell methods apart and to compare them, and no fields or variables."""
    matches = find_matches(parsed, with_references=False, spans=spans)
    return _OutlineBuilder(parsed, "").run([match for match in matches if match[1] not in DECLARATIONS])


class _OutlineBuilder:
    """Visits matches in the order of the text, so that a stack tells what encloses each.

    A match of the kind K, as `matches.KINDS` lists them, goes to the method `_on_K`.
    """

    def __init__(self, parsed: Parsed, path: str) -> None:
        self.language, self.path = parsed.language, path
        self.outline = Outline(parsed, [Scope("", None)])
        self.stack = [_Enclosing(len(parsed.code) + 1, self.outline.scopes[0], None)]
        self.scopes: dict[tuple[Scope, str, Method | None], Scope] = {}
        self.tests_end = 0
        self.loose: Method | None = None  # unlike a function, it lends no name to what is inside it
        self.declared: set[tuple[Scope, str]] = set()
        self.mentions: dict[Method, list[Call]] = {}

    def run(self, matches: list[Match]) -> Outline:
        for start, kind, node, captures in matches:
            check_time()
            while start >= self.stack[-1].end:
                self.stack.pop()
            getattr(self, f"_on_{kind}")(node, captures)
        self._keep_mentions_of_methods()
        return self.outline

    def _keep_mentions_of_methods(self) -> None:
        """Most names that are passed along are data. Those that this file defines or imports may be code."""
        if not self.mentions:
            return
        known = set(self.outline.imports)
        called: set[int] = set()
        for method in self.outline.methods:
            known.add(method.name)
            called.update(call.offset for call in method.calls if not call.constructs)
        for method, mentions in self.mentions.items():
            local_names = {variable.name for variable in method.variables}
            for mention in mentions:
                is_local = not mention.receiver and mention.name in local_names
                if mention.name in known and mention.offset not in called and not is_local:
                    method.calls.append(mention)

    def _enter(self, node: Node, scope: Scope, method: Method | None) -> None:
        if len(self.stack) > MAX_NESTING:
            raise Unreadable(f"nests more than {MAX_NESTING} classes and methods")
        if not method:
            scope.spans.append(node.byte_range)
        self.stack.append(_Enclosing(node.end_byte, scope, method))

    def _scope(self, parent: Scope, name: str, method: Method | None = None, alone: bool = False) -> Scope:
        """Blocks that add to one class, as Rust's `impl` does, share a scope."""
        if alone or (parent, name, method) not in self.scopes:
            _check_name(f"{parent.local_name}.{name}")
            self.scopes[parent, name, method] = Scope(name, parent, method is None, method)
            self.outline.scopes.append(self.scopes[parent, name, method])
        return self.scopes[parent, name, method]

    def _current_scope(self) -> Scope:
        _, scope, method = self.stack[-1]
        if method and method is not self.loose:
            return self._scope(scope, method.name, method)
        return scope

    def _scope_within(self, names: list[str]) -> Scope:
        scope = self._current_scope()
        for name in names:
            if name not in self.language.self_names + self.language.transparent_types:
                scope = self._scope(scope, name)
        return scope

    def _declare(self, name: str, scope: Scope, kind: DeclarationKind, node: Node) -> None:
        """The first declaration of a name counts. What is local to a method does not."""
        if (scope, name) not in self.declared and not any(outer.method for outer in scope.outwards()):
            self.declared.add((scope, name))
            self.outline.declarations.append(self._declaration(name, scope, kind, node))

    def _declaration(self, name: str, scope: Scope, kind: DeclarationKind, node: Node) -> Declaration:
        start, line_at = start_of(self.language, node), self.outline.parsed.line_at
        last = max(start, node.end_byte - 1)
        return Declaration(name, scope, kind, start, node.end_byte, line_at(start), line_at(last))

    def _on_test(self, node: Node, _: Captures) -> None:
        self.tests_end = max(self.tests_end, node.end_byte)

    def _on_namespace(self, node: Node, captures: Captures) -> None:
        scope = self._current_scope()
        for name in NAME.findall(captured_text(captures, "name")):
            scope = self._scope(scope, name)
            scope.is_class = False
        self._enter(node, scope, None)

    def _on_class(self, node: Node, captures: Captures) -> None:
        name = captured_type(self.language, captures, "name") if captured_text(captures, "name") else ""
        anonymous = captures.get("super") == captures["name"]  # it is named after what it extends
        outer = name_parts(captured_text(captures, "owner")) if "owner" in captures else []
        around = self._scope_within(outer)
        if name and not anonymous and "continues" not in captures:
            self._declare(name, around, DeclarationKind.TYPE, node)
        scope = self._scope(around, name, alone=anonymous)
        scope.abstract |= declares_abstract_class(self.outline.parsed.code, node, captures)
        scope.aliased = captured_text(captures, "aliased")
        scope.unscoped |= "unscoped" in captures
        scope.anonymous = anonymous
        scope.structural |= "structural" in captures
        scope.supers += [type_name(self.language, text_of(base)) for base in captures.get("super", ())]
        self._enter(node, scope, None)

    def _on_method(self, node: Node, captures: Captures) -> None:
        written_name = self._written_name(captures)
        start = start_of(self.language, node)
        methods = self.outline.methods
        if not written_name:  # recovered from an error
            return
        if methods and methods[-1].start == start and methods[-1].end == node.end_byte:
            return  # a second pattern's match
        if "passed" in captures and (outer := self.stack[-1].method) and outer.name == written_name:
            return  # a factory named after the function that it makes is one thing to its callers
        *owners, name = name_parts(written_name)
        if "owner" in captures:
            owners = [captured_type(self.language, captures, "owner")]
        method = self._method(name, self._scope_within(owners), start, node, captures)
        for enclosing in reversed(self.stack):
            if enclosing.method:
                enclosing.method.nested.append((start, node.end_byte))
                break
        methods.append(method)
        self._enter(node, method.scope, method)

    def _method(self, name: str, scope: Scope, start: int, node: Node, captures: Captures) -> Method:
        function = captures.get("function", [node])[0]
        header = parameter_list(function, captures)
        parameters = read_parameters(self.language, header) if header else []
        returns = captured_text(captures, "returns") or field_text(function, "return_type").lstrip(": ")
        named_like_class = self.language.overloads and scope.is_class and name == scope.name and not returns

        header_end = start
        for part in filter(None, (header, *captures.get("name", ()))):
            header_end = max(header_end, part.end_byte)
        variables = [Variable(parameter.name, parameter.type, node.start_byte) for parameter in parameters]
        if "self" in captures:  # a receiver with a name of its own, as in Go
            variables.append(Variable(captured_text(captures, "self"), scope.name, node.start_byte))
        return Method(
            name,
            scope,
            parameters,
            returns,
            is_constructor="constructor" in captures
            or named_like_class
            or name in self.language.constructor_names,
            is_test=start < self.tests_end,
            start=start,
            header_end=header_end,
            end=node.end_byte,
            line=self.outline.parsed.line_at(start),
            end_line=self.outline.parsed.line_at(node.end_byte - 1),
            is_abstract=declares_abstract_method(self.outline.parsed.code[start:header_end], function),
            variables=variables,
        )

    _on_constructor = _on_method

    def _on_loose(self, node: Node, captures: Captures) -> None:
        self._on_method(node, captures)
        self.loose = self.stack[-1].method

    def _written_name(self, captures: Captures) -> str:
        if "name" in captures:
            return captured_text(captures, "name")
        return LOOSE_CODE if "loose" in captures else self.stack[-1].scope.name  # a constructor's class

    def _on_comment(self, node: Node, _: Captures) -> None:
        self.outline.comments.append(node.byte_range)

    def _on_package(self, node: Node, _: Captures) -> None:
        self.outline.package = self.outline.package or "".join(text_of(node).split())
        _check_name(self.outline.package)

    def _on_import(self, node: Node, _: Captures) -> None:
        inside_method = self.stack[-1].method not in (None, self.loose)
        for found in self.language.imports(node, self.path):
            imported = found._replace(span=node.byte_range, exports=found.exports and not inside_method)
            self.outline.imported.append(imported)
            if imported.binds and imported.local == EVERYTHING:
                self.outline.wildcards.append(imported.module)
            elif imported.binds and imported.local:
                self.outline.imports.setdefault(imported.local, imported.full_name)

    def _on_prototype(self, node: Node, captures: Captures) -> None:
        if self.stack[-1].method:  # C++'s `Lock lock(mutex);` reads like one
            return
        name = name_parts(captured_text(captures, "name") or "_")[-1]
        declaration = self._declaration(name, self.stack[-1].scope, DeclarationKind.PROTOTYPE, node)
        parameters = read_parameters(self.language, captures["parameters"][0])
        self.outline.declarations.append(replace(declaration, parameters=tuple(parameters)))

    def _on_super(self, node: Node, _: Captures) -> None:
        self.stack[-1].scope.supers.append(type_name(self.language, text_of(node)))

    def _on_extended(self, node: Node, _: Captures) -> None:
        if method := self.stack[-1].method:
            method.variables.append(Variable(self.language.self_names[0], text_of(node), node.start_byte))

    def _on_field(self, node: Node, captures: Captures) -> None:
        if "receiver" in captures and captured_text(captures, "receiver") not in self.language.self_names:
            return
        _, scope, method = self.stack[-1]
        if "owner" in captures:
            scope = self._scope_within([captured_text(captures, "owner")])
        variable = self._variable(node, captures)
        owner = scope.nearest_class() or self.outline.scopes[0]
        if variable.name not in owner.fields or not owner.fields[variable.name].type:
            owner.fields[variable.name] = variable

        is_the_method = method and method.name == variable.name and method.end == node.end_byte
        if ("field" in captures or "declares" in captures) and not is_the_method:
            statement = captures.get("declares", [node])[0]
            self._declare(variable.name, scope.nearest_class() or scope, DeclarationKind.FIELD, statement)

    def _on_variable(self, node: Node, captures: Captures) -> None:
        if not (method := self.stack[-1].method):
            self._on_field(node, captures)
        elif method.start != node.start_byte:  # or else the name is bound to this very function
            method.variables.append(self._variable(node, captures))

    def _variable(self, node: Node, captures: Captures) -> Variable:
        variable = read_variable(self.language, node, captures)
        written = variable.type
        if variable.value and not variable.part and not type_name(self.language, written):
            value = captured_text(captures, "value")
            written = type_made_by(self.language, value) or self._type_of_parameter(value)
        return variable._replace(type=written)

    def _type_of_parameter(self, name: str) -> str:
        if method := self.stack[-1].method:
            for parameter in method.parameters:
                if parameter.name == name:
                    return parameter.type
        return ""

    def _on_result(self, node: Node, _: Captures) -> None:
        if (method := self.stack[-1].method) and not method.result and returns_from(method.end, node):
            method.result = node.byte_range

    def _on_call(self, node: Node, captures: Captures) -> None:
        _, scope, method = self.stack[-1]
        caller = method or self.outline.initializer(scope)
        caller.calls.append(read_call(self.language, node, captures))

    _on_new = _on_call

    def _on_mention(self, node: Node, captures: Captures) -> None:
        if method := self.stack[-1].method:
            self.mentions.setdefault(method, []).append(read_call(self.language, node, captures))


def _check_name(qualified: str) -> None:
    if len(qualified) > LONGEST_SCOPE_NAME:
        raise Unreadable(f"has a class or namespace whose full name is over {LONGEST_SCOPE_NAME} characters")
