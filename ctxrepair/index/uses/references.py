"""One file's references to some names, each with the value in which to look the name up."""

import re
from enum import Flag, auto
from typing import NamedTuple

from tree_sitter import Node

from ctxrepair.index.receivers import CONSTRUCTOR
from ctxrepair.index.references import Question
from ctxrepair.index.types import UNKNOWN, type_code
from ctxrepair.index.values import NO_VALUE, Value, Values
from ctxrepair.syntax.language import EVERYTHING, OWN_MODULE, dotted, text_of
from ctxrepair.syntax.languages.javascript_modules import DEFAULT
from ctxrepair.syntax.nodes import Arguments, ancestors, arguments_of, field_of, statement_around
from ctxrepair.syntax.occurrences import Occurrence, Role, find_occurrences
from ctxrepair.syntax.outline import Call, DeclarationKind, Method
from ctxrepair.syntax.recovery import readable
from ctxrepair.syntax.spelling import type_name

_EXPECTS_FAILURE = re.compile(
    r"except\b[^:]*\b(Import|ModuleNotFound|Attribute|Name|Type)Error|[rR]aises\w*\("
)


class Trait(Flag):
    CALL = auto()
    CONSTRUCTS = auto()  # the reference to the constructor; the one to its type is another
    ASSIGNED = auto()  # as in `cart.price = 1`
    PROTOTYPE = auto()
    OPTIONAL = auto()  # the code copes with its being absent, as under `typeof` or `except ImportError`
    TYPED_RECEIVER = auto()  # the class of its receiver is written down
    IMPORTED = auto()  # an import gives the name its meaning
    WILDCARD = auto()  # or else one that imports everything may
    MACRO_BODY = auto()
    SHORTHAND = auto()  # as in `{price}`, where it is a key as well
    WHOLE_STRING = auto()
    LOOSE = auto()  # outside any method


class Reference(NamedTuple):
    path: str
    name: str
    role: Role
    traits: Trait
    line: int
    column: int  # in bytes
    statement: tuple[int, int]  # its first and last line
    arguments: Arguments | None = None
    keyword_places: tuple[tuple[int, int], ...] = ()  # the line and column of each keyword argument
    alias: str = ""  # under which an import or an export passes it on


class ReferenceReader:
    """Each reference comes with the question that finds its meaning. One that has none asks of nothing."""

    def __init__(self, values: Values, questions: dict[Call, Question]) -> None:
        self._values = values
        self._receivers = values.receivers
        self._outline = values.receivers.outline
        self._language = values.language
        self._root = readable(self._outline.parsed).parsed.tree.root_node
        self._calls = questions
        self._has_wildcards = self._language.name != "rust" and bool(self._outline.wildcards)
        self._locals: set[tuple[Method | None, str]] = set()

    def read(self, names: set[str]) -> list[tuple[Reference, Question]]:
        names = names | self._aliases_of(names)
        occurrences = list(find_occurrences(self._outline.parsed, names))
        defining = self._defining_offsets(occurrences)
        for occurrence in occurrences:
            if occurrence.role == Role.BINDING and occurrence.offset not in defining:
                self._locals.add((self._outline.method_around(occurrence.offset), occurrence.name))

        found = []
        called = set()
        for call, question in self._calls.items():
            name = type_name(self._language, call.name).rpartition(".")[2] if call.constructs else call.name
            if name in names and (reference := self._of_call(name, call, question)):
                found.append((reference, question))
                if question.name != CONSTRUCTOR:
                    called.add((name, call.span[1] if call.receiver.endswith("::") else call.offset))
        for occurrence in occurrences:
            if not self._is_called(occurrence, called) and defining.get(occurrence.offset, True):
                found.append(self._of_occurrence(occurrence, is_prototype=occurrence.offset in defining))
        return sorted(found, key=lambda pair: (pair[0].line, pair[0].column))

    def _aliases_of(self, names: set[str]) -> set[str]:
        return {item.local for item in self._outline.imported if item.member in names and item.binds} - {""}

    def _defining_offsets(self, occurrences: list[Occurrence]) -> dict[int, bool]:
        """Where the outline's own things are named, and whether each is a prototype."""
        waiting: dict[str, list[tuple[int, bool]]] = {}
        for method in self._outline.methods:
            waiting.setdefault(method.name, []).append((method.start, False))
        for declared in self._outline.declarations:
            is_prototype = declared.kind == DeclarationKind.PROTOTYPE
            waiting.setdefault(declared.name, []).append((declared.start, is_prototype))
        for starts in waiting.values():
            starts.sort(reverse=True)

        defining = {}
        for occurrence in occurrences:
            starts = waiting.get(occurrence.name, [])
            can_define = occurrence.role in (Role.BINDING, Role.KEY) or _is_defined_member(occurrence)
            while can_define and starts and starts[-1][0] <= occurrence.offset:
                defining[occurrence.offset] = starts.pop()[1]
        return defining

    def _is_called(self, occurrence: Occurrence, called: set[tuple[str, int]]) -> bool:
        """A call of a path, as in `a::f()`, is known by its end."""
        if (occurrence.name, occurrence.offset) in called:
            return True
        if occurrence.role != Role.MEMBER:
            return False
        calls_around = [outer for outer in ancestors(occurrence.node) if outer.type == "call_expression"]
        return any((occurrence.name, call.end_byte) in called for call in calls_around[:1])

    def _of_call(self, name: str, call: Call, question: Question) -> Reference | None:
        node = self._root.named_descendant_for_byte_range(*call.span) or self._root
        offset = self._outline.parsed.code.find(name.encode(), call.offset, call.span[1])
        is_local = self._is_local(name, call.offset) and not self._language.overloads
        in_macro = node.parent and node.parent.type == "token_tree"  # whose flat tokens hide a call's path
        if offset < 0 or in_macro or (is_local and not call.receiver):
            return None
        language = self._language
        arguments = arguments_of(node, bool(language.idioms.named_argument), language.trailing_arguments)
        traits = Trait.CALL | Trait.CONSTRUCTS if question.name == CONSTRUCTOR else Trait.CALL
        role = Role.MEMBER if call.receiver else Role.BARE
        named = self._root.named_descendant_for_byte_range(offset, offset + 1) or node
        reference = self._reference(Occurrence(name, named, offset, role), traits, question)
        places = tuple(self._place(keyword.offset) for keyword in arguments.keywords) if arguments else ()
        return reference._replace(arguments=arguments, keyword_places=places)

    def _of_occurrence(self, occurrence: Occurrence, is_prototype: bool) -> tuple[Reference, Question]:
        method = self._method_at(occurrence.offset) or self._initializer_at(occurrence.offset)
        name, traits, alias = occurrence.name, Trait(0), ""
        value = Value()
        if imported := self._imported_at(occurrence):
            occurrence = occurrence._replace(role=Role.IMPORT)
            name, value, alias = imported
        elif is_prototype:
            traits = Trait.PROTOTYPE
            name, value = self._values.owner_of(method, name, None, occurrence.offset)
        elif occurrence.role == Role.KEY and occurrence.owner_type:
            value = self._values.of_type(occurrence.owner_type)
        elif occurrence.role == Role.MEMBER and occurrence.receiver:
            name, value = self._values.owner_of(method, name, occurrence.receiver, occurrence.offset)
        elif occurrence.role in (Role.BARE, Role.CASE) or _names_code(occurrence):
            occurrence, name, value = self._of_bare(method, occurrence)
            alias = self._exported_as(name)

        if occurrence.role == Role.MEMBER and _is_defined_member(occurrence):
            traits = Trait.ASSIGNED
        question = Question(method, name, self._values.number(value))
        reference = self._reference(occurrence, traits, question)._replace(alias=alias)
        if is_prototype:
            reference = reference._replace(arguments=self._parameters_at(occurrence.offset))
        return reference, question

    def _parameters_at(self, offset: int) -> Arguments | None:
        """A prototype must fit its function as a call must."""
        for declared in self._outline.declarations:
            if declared.kind == DeclarationKind.PROTOTYPE and declared.start <= offset < declared.end:
                return Arguments(len(declared.parameters), ())
        return None

    def _of_bare(self, method: Method, occurrence: Occurrence) -> tuple[Occurrence, str, Value]:
        name, offset = occurrence.name, occurrence.offset
        if not occurrence.is_type and self._is_local(name, offset):
            return occurrence._replace(role=Role.BINDING), name, Value()
        original, value = self._values.owner_of(method, name, None, offset)
        if occurrence.receiver:  # the subject of a case
            subject = self._values.of_expression(method, occurrence.receiver)
            value = subject._replace(keys=subject.keys + value.keys)
        return occurrence._replace(role=Role.BARE), original, value

    def _is_local(self, name: str, offset: int) -> bool:
        method = self._method_at(offset)
        if not method:
            return (None, name) in self._locals
        if self._receivers.variables.local(method, name, offset):
            return True
        around = [method, *(scope.method for scope in method.scope.outwards() if scope.method)]
        return any((outer, name) in self._locals for outer in around)

    def _method_at(self, offset: int) -> Method | None:
        """Python works out a function's decorators and defaults in the scope around it."""
        method = self._outline.method_around(offset)
        if method and self._language.indented and offset < method.header_end:
            return method.scope.method
        return method

    def _initializer_at(self, offset: int) -> Method:
        """Of the innermost scope around a place that is in no method."""
        scopes = [scope for scope in self._outline.scopes if any(a <= offset < b for a, b in scope.spans)]
        innermost = max(scopes, key=lambda scope: len(scope.outwards()), default=self._outline.scopes[0])
        return self._outline.initializer(innermost)

    def _imported_at(self, occurrence: Occurrence) -> tuple[str, Value, str] | None:
        """The name that an import asks for, where it looks, and what it passes that on as."""
        for item in self._outline.imported:
            if (
                item.implied
                or item.module == OWN_MODULE
                or not item.span[0] <= occurrence.offset < item.span[1]
            ):
                continue
            is_alias = field_of(occurrence.node) in ("alias", "value") and item.local != item.member
            if occurrence.role == Role.TEXT or (is_alias and occurrence.name == item.local):
                continue
            alias = item.local if item.exports and item.local != EVERYTHING else ""
            if occurrence.name == item.member or (occurrence.name == item.local and item.member == DEFAULT):
                return item.member, Value(self._receivers.for_module(item.module)), alias
            parts = item.module.split(".")
            if (
                occurrence.name in parts[1:] and occurrence.role == Role.IMPORT
            ):  # a type on the way to a member
                module = dotted(*parts[: parts.index(occurrence.name, 1)])
                return occurrence.name, Value(self._receivers.for_module(module)), ""
        return None

    def _exported_as(self, name: str) -> str:
        for item in self._outline.imported:
            if item.module == OWN_MODULE and item.member == name != item.local:
                return item.local
        return ""

    def _reference(self, occurrence: Occurrence, traits: Trait, question: Question) -> Reference:
        parsed = self._outline.parsed
        receiver = self._values.all[question.receiver]
        if question.receiver != NO_VALUE and receiver.type not in (UNKNOWN, type_code("Object")):
            traits |= Trait.TYPED_RECEIVER
        if occurrence.role == Role.BARE and occurrence.name in self._receivers.imports:
            traits |= Trait.IMPORTED
        if self._has_wildcards and not occurrence.name[:1].isupper():
            traits |= Trait.WILDCARD
        if occurrence.node.type == "preproc_arg":
            traits |= Trait.MACRO_BODY
        if "shorthand" in occurrence.node.type + (occurrence.node.parent or occurrence.node).type:
            traits |= Trait.SHORTHAND
        if occurrence.role == Role.TEXT and text_of(occurrence.node) == occurrence.name:
            traits |= Trait.WHOLE_STRING
        if is_optional(occurrence.node):
            traits |= Trait.OPTIONAL
        if not self._outline.method_around(occurrence.offset):
            traits |= Trait.LOOSE
        start, end = statement_around(occurrence.node)
        statement = parsed.line_at(start), parsed.line_at(max(end - 1, occurrence.offset))
        line, column = self._place(occurrence.offset)
        return Reference(
            self._receivers.path, occurrence.name, occurrence.role, traits, line, column, statement
        )

    def _place(self, offset: int) -> tuple[int, int]:
        parsed = self._outline.parsed
        line = parsed.line_at(offset)
        return line, offset - parsed.line_starts[line - 1]


def _is_defined_member(occurrence: Occurrence) -> bool:
    """As in `self.price = 1` and `int Cart::price() {`."""
    whole = occurrence.node.parent
    if occurrence.role != Role.MEMBER or not whole or not whole.parent:
        return False
    if whole.type == "qualified_identifier":
        return any(field_of(outer) == "declarator" for outer in (whole, whole.parent))
    is_assignment = whole.parent.type in ("assignment", "assignment_expression", "pattern_list")
    return is_assignment and field_of(whole) != "right"


def _names_code(occurrence: Occurrence) -> bool:
    """C does so in the body of a macro, and Python in the strings of `__all__` and of annotations."""
    if occurrence.node.type == "preproc_arg":
        before = (occurrence.node.text or b"")[: occurrence.offset - occurrence.node.start_byte]
        return not before.rstrip().endswith((b".", b"->", b"#")) and before.count(b'"') % 2 == 0
    if occurrence.role != Role.TEXT or occurrence.node.type != "string_content":
        return False
    for outer in ancestors(occurrence.node):
        if outer.type == "type":
            is_alone = text_of(occurrence.node) == occurrence.name
            return is_alone and "Literal" not in text_of(outer.parent and outer.parent.parent)
        if outer.type in ("assignment", "augmented_assignment"):
            return text_of(outer).startswith("__all__") and text_of(occurrence.node) == occurrence.name
    return False


def is_optional(node: Node) -> bool:
    for outer in ancestors(node):
        if outer.type in ("try_statement", "with_statement") and _EXPECTS_FAILURE.search(text_of(outer)):
            return True
        if outer.type == "unary_expression" and text_of(outer).startswith("typeof"):
            return True
    return False
