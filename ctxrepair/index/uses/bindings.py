"""Which occurrences of some names define them, and where a local variable hides them."""

from ctxrepair.index.receivers import Receivers
from ctxrepair.syntax.intent import is_defined_member
from ctxrepair.syntax.occurrences import Occurrence, Role
from ctxrepair.syntax.outline import Declaration, DeclarationKind, Method


class Bindings:
    def __init__(self, receivers: Receivers, occurrences: list[Occurrence]) -> None:
        self._outline = receivers.outline
        self._variables = receivers.variables
        # Both go by the offset of the name.
        self.definitions: set[int] = set()
        self.prototypes: dict[int, Declaration] = {}
        self._locals: set[tuple[Method | None, str]] = set()

        unnamed: dict[str, list[Method | Declaration]] = {}  # those whose name is yet to come, the first last
        things: list[Method | Declaration] = [*self._outline.methods, *self._outline.declarations]
        for thing in sorted(things, key=lambda thing: -thing.start):
            unnamed.setdefault(thing.name, []).append(thing)
        for occurrence in occurrences:
            self._note(occurrence, unnamed.get(occurrence.name, []))

    def _note(self, occurrence: Occurrence, unnamed: list[Method | Declaration]) -> None:
        """A thing's name is the first place in it that could define one. Any other binding is a local."""
        offset = occurrence.offset
        can_define = occurrence.role in (Role.BINDING, Role.KEY) or is_defined_member(occurrence)
        named = None
        while can_define and unnamed and unnamed[-1].start <= offset:
            named = unnamed.pop()

        if isinstance(named, Declaration) and named.kind == DeclarationKind.PROTOTYPE:
            self.prototypes[offset] = named
        elif named:
            self.definitions.add(offset)
        elif occurrence.role is Role.BINDING:
            self._locals.add((self._outline.method_around(offset), occurrence.name))

    def is_local(self, name: str, offset: int) -> bool:
        method = self._method_at(offset)
        if not method:
            return (None, name) in self._locals
        if self._variables.local(method, name, offset):
            return True
        around = [method, *(scope.method for scope in method.scope.outwards() if scope.method)]
        return any((outer, name) in self._locals for outer in around)

    def code_at(self, offset: int) -> Method:
        """The method around a place, or else the initializer of the innermost scope."""
        if method := self._method_at(offset):
            return method
        innermost = self._outline.scopes[0]
        for scope in self._outline.scopes:  # which come after those around them
            if any(start <= offset < end for start, end in scope.spans):
                innermost = scope
        return self._outline.initializer(innermost)

    def _method_at(self, offset: int) -> Method | None:
        """Python works out a function's decorators and defaults in the scope around it."""
        method = self._outline.method_around(offset)
        if method and self._outline.parsed.language.family == "python" and offset < method.header_end:
            return method.scope.method
        return method
