"""What a file declares and refers to. Offsets are into `Parsed.code`."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from ctxrepair.syntax.language import Import, Parameter, dotted, plain_type

if TYPE_CHECKING:
    from ctxrepair.syntax.parse import Parsed

ANY_NUMBER = 255  # of arguments
TYPED_ARGUMENTS = 6  # how many of the first are compared by type
LONGEST_GAP = 100  # bytes of white space between a method and the comment above it
ELEMENT = "[]"

Span = tuple[int, int]


class Variable(NamedTuple):
    name: str
    type: str  # as written, or as its value suggests; empty if unknown
    offset: int
    value: Span | None = None  # of the expression that it is given
    part: str = ""  # it is given only this field of that value, or with ELEMENT each thing in it
    whole_type: str = ""  # in place of `value`, the type of which it is that part
    until: int | None = None  # where it goes out of scope, if that is known


class Call(NamedTuple):
    name: str  # of the type, when it constructs one
    receiver: str  # as written; empty if there is none
    arguments: int | None  # None where a method is referred to but not called
    offset: int
    constructs: bool
    span: Span
    receiver_span: Span | None
    argument_spans: tuple[Span, ...] = ()  # of the first few, where they tell overloads apart

    @property
    def argument_count(self) -> int:
        """As the index stores it, in one byte."""
        return ANY_NUMBER if self.arguments is None else min(self.arguments, ANY_NUMBER)


@dataclass(eq=False, slots=True)
class Scope:
    """The file's top level, a class, or a method that has classes or methods inside it."""

    name: str
    parent: Scope | None
    is_class: bool = False
    method: Method | None = None
    anonymous: bool = False  # a class that is named after what it extends
    structural: bool = False  # an interface that any type with its methods implements
    abstract: bool = False  # it need not implement what it inherits
    unscoped: bool = False  # its members are also members of the scope around it, as those of C's enums
    aliased: str = ""  # the type that it is another name for
    spans: list[Span] = field(default_factory=list)  # of the blocks that declare it or add to it
    supers: list[str] = field(default_factory=list)
    fields: dict[str, Variable] = field(default_factory=dict)

    @property
    def local_name(self) -> str:
        """`Outer.Inner`; empty for the top level."""
        return dotted(self.parent.local_name, self.name) if self.parent else ""

    def nearest_class(self) -> Scope | None:
        """This scope, or the innermost class around it."""
        scope: Scope | None = self
        while scope and not scope.is_class:
            scope = scope.parent
        return scope

    def outwards(self) -> list[Scope]:
        """This scope, and each one around it up to the top level."""
        scopes = [self]
        while parent := scopes[-1].parent:
            scopes.append(parent)
        return scopes


@dataclass(eq=False, slots=True)
class Method:
    name: str
    scope: Scope
    parameters: list[Parameter]
    returns: str
    is_constructor: bool
    is_test: bool
    start: int  # decorators and annotations included
    header_end: int  # where its parameters end
    end: int
    line: int
    end_line: int
    is_abstract: bool = False  # subclasses must implement it
    result: Span | None = None  # of the first expression that it returns
    variables: list[Variable] = field(default_factory=list)  # parameters and locals, in order
    calls: list[Call] = field(default_factory=list)
    nested: list[Span] = field(default_factory=list)  # the methods inside it

    @property
    def local_name(self) -> str:
        return dotted(self.scope.local_name, self.name)

    @property
    def signature(self) -> str:
        return f"({', '.join(plain_type(parameter.type) for parameter in self.parameters)})"

    @property
    def fewest_arguments(self) -> int:
        return fewest_arguments(self.parameters)

    @property
    def most_arguments(self) -> int:
        return most_arguments(self.parameters)


def fewest_arguments(parameters: Sequence[Parameter]) -> int:
    required = [parameter for parameter in parameters if not (parameter.optional or parameter.variadic)]
    return min(len(required), ANY_NUMBER)


def most_arguments(parameters: Sequence[Parameter]) -> int:
    variadic = any(parameter.variadic for parameter in parameters)
    return ANY_NUMBER if variadic else min(len(parameters), ANY_NUMBER)


class DeclarationKind(IntEnum):
    TYPE = 0
    FIELD = 1  # or a constant, a top-level variable or an enum's member
    PROTOTYPE = 2  # of a function that is defined elsewhere


@dataclass(frozen=True, eq=False, slots=True)
class Declaration:
    """Anything but a method that other code can name."""

    name: str
    scope: Scope  # the one around it
    kind: DeclarationKind
    start: int
    end: int
    line: int
    end_line: int
    parameters: tuple[Parameter, ...] = ()  # of a prototype

    @property
    def local_name(self) -> str:
        return dotted(self.scope.local_name, self.name)


@dataclass
class Outline:
    parsed: Parsed
    scopes: list[Scope]  # the top level first
    methods: list[Method] = field(default_factory=list)  # in the order in which they start
    comments: list[Span] = field(default_factory=list)  # docstrings too
    package: str = ""
    imports: dict[str, str] = field(default_factory=dict)  # local name -> dotted name
    wildcards: list[str] = field(default_factory=list)
    imported: list[Import] = field(default_factory=list)  # those two in full, and the re-exports
    declarations: list[Declaration] = field(default_factory=list)  # in the order in which they start
    initializers: dict[Scope, Method] = field(default_factory=dict)

    def initializer(self, scope: Scope) -> Method:
        """A stand-in for a method, which holds the calls that a scope makes outside its methods."""
        if scope not in self.initializers:
            self.initializers[scope] = Method("", scope, [], "", False, False, 0, 0, 0, 0, 0)
        return self.initializers[scope]

    def method_at(self, line: int) -> Method | None:
        """The innermost one."""
        for method in reversed(self.methods):
            if method.line <= line <= method.end_line:
                return method
        return None

    def method_around(self, offset: int) -> Method | None:
        """The innermost one."""
        for number in reversed(range(bisect_right(self.methods, offset, key=lambda method: method.start))):
            if offset < self.methods[number].end:
                return self.methods[number]
        return None

    def code_of(self, method: Method) -> str:
        """A method's own code. Its comments and nested methods leave only their line ends behind."""
        code = self.parsed.code
        pieces = []
        position = method.start
        for start, end in sorted(self.comments_in(method) + method.nested):
            if start >= position:
                line_ends = b"\n" * code.count(b"\n", start, end)
                pieces += [code[position:start], line_ends or b" "]
                position = end
        pieces.append(code[position : method.end])
        return b"".join(pieces).decode(errors="replace")

    def comments_of(self, method: Method) -> str:
        """Those inside it, and the one just above."""
        code = self.parsed.code
        spans = self.comments_in(method)
        if comments_before := bisect_left(self.comments, (method.start, 0)):
            start, end = self.comments[comments_before - 1]
            if method.start - end < LONGEST_GAP and not code[end : method.start].strip():
                spans.append((start, end))
        return b" ".join(code[start:end] for start, end in spans).decode(errors="replace")

    def comments_in(self, method: Method) -> list[Span]:
        first = bisect_left(self.comments, (method.start, 0))
        last = bisect_left(self.comments, (method.end, 0))
        return self.comments[first:last]
