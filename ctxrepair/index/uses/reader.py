"""One file's references to some names, each with the value in which to look the name up."""

from ctxrepair.index.receivers import CONSTRUCTOR
from ctxrepair.index.references import Question, questions_of_calls
from ctxrepair.index.types import UNKNOWN, type_code
from ctxrepair.index.uses.bindings import Bindings
from ctxrepair.index.uses.reference import Reference, Trait
from ctxrepair.index.values import NO_VALUE, Value, Values
from ctxrepair.syntax.intent import is_defined_member, is_optional, names_code
from ctxrepair.syntax.language import EVERYTHING, OWN_MODULE, dotted, text_of
from ctxrepair.syntax.languages.javascript_modules import DEFAULT
from ctxrepair.syntax.nodes import Arguments, ancestors, arguments_of, field_of, statement_around
from ctxrepair.syntax.occurrences import Occurrence, Role, find_occurrences
from ctxrepair.syntax.outline import Call, Method
from ctxrepair.syntax.sections import root_at
from ctxrepair.syntax.spelling import type_name


class ReferenceReader:
    """Each reference comes with the question that finds its meaning. One that has none asks of nothing."""

    def __init__(self, values: Values, names: set[str]) -> None:
        self._values = values
        self._receivers = values.receivers
        self._outline = values.receivers.outline
        self._language = values.language
        self._has_wildcards = self._language.name != "rust" and bool(self._outline.wildcards)

        aliases = {item.local for item in self._outline.imported if item.member in names and item.binds}
        self._names = (names | aliases) - {""}
        self._occurrences = list(find_occurrences(self._outline.parsed, self._names))
        self._bindings = Bindings(self._receivers, self._occurrences)

    def read(self) -> list[tuple[Reference, Question]]:
        """In the order of the text."""
        found = []
        called = set()
        for call, question in questions_of_calls(self._values).items():
            name = type_name(self._language, call.name).rpartition(".")[2] if call.constructs else call.name
            if name in self._names and (reference := self._of_call(name, call, question)):
                found.append((reference, question))
                if question.name != CONSTRUCTOR:  # whose name is a reference to its type as well
                    called.add((name, call.span[1] if call.receiver.endswith("::") else call.offset))

        for occurrence in self._occurrences:
            if occurrence.offset not in self._bindings.definitions and not self._is_called(
                occurrence, called
            ):
                found.append(self._of_occurrence(occurrence))
        return sorted(found, key=lambda pair: (pair[0].line, pair[0].column))

    def _is_called(self, occurrence: Occurrence, called: set[tuple[str, int]]) -> bool:
        """A call of a path, as in `a::f()`, is known by its end."""
        if (occurrence.name, occurrence.offset) in called:
            return True
        if occurrence.role != Role.MEMBER:
            return False
        calls_around = [outer for outer in ancestors(occurrence.node) if outer.type == "call_expression"]
        return any((occurrence.name, call.end_byte) in called for call in calls_around[:1])

    def _of_call(self, name: str, call: Call, question: Question) -> Reference | None:
        root = root_at(self._outline.parsed, call.offset)
        node = root.named_descendant_for_byte_range(*call.span) or root
        offset = self._outline.parsed.code.find(name.encode(), call.offset, call.span[1])
        is_local = self._bindings.is_local(name, call.offset) and not self._language.overloads
        in_macro = node.parent and node.parent.type == "token_tree"  # whose flat tokens hide a call's path
        if offset < 0 or in_macro or (is_local and not call.receiver):
            return None
        language = self._language
        arguments = arguments_of(node, bool(language.idioms.named_argument), language.trailing_arguments)
        traits = Trait.CALL | Trait.CONSTRUCTS if question.name == CONSTRUCTOR else Trait.CALL
        role = Role.MEMBER if call.receiver else Role.BARE
        named = root.named_descendant_for_byte_range(offset, offset + 1) or node
        reference = self._reference(Occurrence(name, named, offset, role), traits, question)
        places = tuple(self._place(keyword.offset) for keyword in arguments.keywords) if arguments else ()
        return reference._replace(arguments=arguments, keyword_places=places)

    def _of_occurrence(self, occurrence: Occurrence) -> tuple[Reference, Question]:
        method = self._bindings.code_at(occurrence.offset)
        prototype = self._bindings.prototypes.get(occurrence.offset)
        name, traits, alias = occurrence.name, Trait(0), ""
        value = Value()
        if imported := self._imported_at(occurrence):
            occurrence = occurrence._replace(role=Role.IMPORT)
            name, value, alias = imported
        elif prototype:
            traits = Trait.PROTOTYPE
            name, value = self._values.owner_of(method, name, None, occurrence.offset)
        elif occurrence.role == Role.KEY and occurrence.owner_type:
            value = self._values.of_type(occurrence.owner_type)
        elif occurrence.role == Role.MEMBER and occurrence.receiver:
            name, value = self._values.owner_of(method, name, occurrence.receiver, occurrence.offset)
        elif occurrence.role in (Role.BARE, Role.CASE) or names_code(occurrence):
            occurrence, name, value = self._of_bare(method, occurrence)
            alias = self._exported_as(name)

        if occurrence.role == Role.MEMBER and is_defined_member(occurrence):
            traits = Trait.ASSIGNED
        question = Question(method, name, self._values.number(value))
        reference = self._reference(occurrence, traits, question)._replace(alias=alias)
        if prototype:  # which must fit its function as a call must
            reference = reference._replace(arguments=Arguments(len(prototype.parameters), ()))
        return reference, question

    def _of_bare(self, method: Method, occurrence: Occurrence) -> tuple[Occurrence, str, Value]:
        name, offset = occurrence.name, occurrence.offset
        if not occurrence.is_type and self._bindings.is_local(name, offset):
            return occurrence._replace(role=Role.BINDING), name, Value()
        original, value = self._values.owner_of(method, name, None, offset)
        if occurrence.receiver:  # the subject of a case
            subject = self._values.of_expression(method, occurrence.receiver)
            value = subject._replace(keys=subject.keys + value.keys)
        return occurrence._replace(role=Role.BARE), original, value

    def _imported_at(self, occurrence: Occurrence) -> tuple[str, Value, str] | None:
        """The name that an import asks for, where it looks, and what it passes that on as."""
        name = occurrence.name
        for item in self._outline.imported:
            is_around = item.span[0] <= occurrence.offset < item.span[1]
            if not is_around or item.implied or item.module == OWN_MODULE or occurrence.role is Role.TEXT:
                continue
            if name == item.local != item.member and field_of(occurrence.node) in ("alias", "value"):
                continue  # the `b` of `a as b`
            if name == item.member or (name == item.local and item.member == DEFAULT):
                alias = item.local if item.exports and item.local != EVERYTHING else ""
                return item.member, Value(self._receivers.for_module(item.module)), alias

            parts = item.module.split(".")
            if name in parts[1:] and occurrence.role is Role.IMPORT:  # a type on the way to its member
                module = dotted(*parts[: parts.index(name, 1)])
                return name, Value(self._receivers.for_module(module)), ""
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
