"""What a file declares and refers to. Offsets are into `Parsed.code`."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ctxrepair.syntax.language import Parameter, dotted, plain_type

if TYPE_CHECKING:
    from ctxrepair.syntax.parse import Parsed

ANY_NUMBER = 255  # of arguments
TYPED_ARGUMENTS = 4

Span = tuple[int, int]


class Variable(NamedTuple):
    name: str
    type: str  # as written, or as its value suggests; empty if unknown
    offset: int


class Call(NamedTuple):
    name: str  # of the type, when it constructs one
    receiver: str  # as written; empty if there is none
    arguments: int | None  # None where a method is referred to but not called
    offset: int
    constructs: bool
    values: tuple[str, ...] = ()  # the first few arguments as written, where they tell overloads apart


@dataclass(eq=False, slots=True)
class Scope:
    """The file's top level, a class, or a method that has classes or methods inside it."""

    name: str
    parent: Scope | None
    is_class: bool = False
    method: Method | None = None
    supers: list[str] = field(default_factory=list)
    fields: dict[str, Variable] = field(default_factory=dict)

    @property
    def local_name(self) -> str:
        """`Outer.Inner`; empty for the top level."""
        return dotted(self.parent.local_name, self.name) if self.parent else ""

    def outwards(self) -> list[Scope]:
        return [self, *(self.parent.outwards() if self.parent else ())]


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
        return min(sum(not (each.optional or each.variadic) for each in self.parameters), ANY_NUMBER)

    @property
    def most_arguments(self) -> int:
        variadic = any(parameter.variadic for parameter in self.parameters)
        return ANY_NUMBER if variadic else min(len(self.parameters), ANY_NUMBER)


@dataclass
class Outline:
    parsed: Parsed
    scopes: list[Scope]  # the top level first
    methods: list[Method] = field(default_factory=list)  # in the order in which they start
    comments: list[Span] = field(default_factory=list)  # docstrings too
    package: str = ""
    imports: dict[str, str] = field(default_factory=dict)  # local name -> dotted name
    wildcards: list[str] = field(default_factory=list)

    def method_at(self, line: int) -> Method | None:
        """The innermost one."""
        return next((each for each in reversed(self.methods) if each.line <= line <= each.end_line), None)

    def code_of(self, method: Method) -> str:
        """A method's own code. Its comments and nested methods leave only their line ends behind."""
        code, pieces, position = self.parsed.code, [], method.start
        for start, end in sorted(self.comments_in(method) + method.nested):
            if start >= position:
                pieces += [code[position:start], b"\n" * code.count(b"\n", start, end) or b" "]
                position = end
        return b"".join([*pieces, code[position : method.end]]).decode(errors="replace")

    def comments_of(self, method: Method) -> str:
        """Those inside it, and the one just above."""
        code, spans = self.parsed.code, self.comments_in(method)
        above = bisect_left(self.comments, (method.start, 0)) - 1
        if above >= 0 and method.start - self.comments[above][1] < 100:
            between = code[self.comments[above][1] : method.start]
            spans += [] if between.strip() else [self.comments[above]]
        return b" ".join(code[start:end] for start, end in spans).decode(errors="replace")

    def comments_in(self, method: Method) -> list[Span]:
        first, last = (bisect_left(self.comments, (offset, 0)) for offset in (method.start, method.end))
        return self.comments[first:last]
