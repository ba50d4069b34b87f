"""Reading the captures of one match, as far as that needs nothing of what is around it."""

import re

from tree_sitter import Node

from ctxrepair.syntax.language import Language, Parameter, text_of
from ctxrepair.syntax.limits import check_time
from ctxrepair.syntax.matches import Captures
from ctxrepair.syntax.nodes import ancestors
from ctxrepair.syntax.outline import ELEMENT, TYPED_ARGUMENTS, Call, Span, Variable
from ctxrepair.syntax.spelling import name_parts, type_name

LONGEST_RECEIVER = 120  # bytes; of a longer one only the place is kept

_ABSTRACT_CLASS = re.compile(rb"\b(abstract|interface|trait|sealed|expect|declare|type|typealias|typedef)\b")
_BODIES = ("function_body", "arrow_expression_clause", "accessor_list", "block", "getter", "macro_rule")
# A method with one of these marks may have no body, and still need none from a subclass.
_PROVIDED_ELSEWHERE = re.compile(rb"\b(native|extern|external|expect|partial|constructor)\b|\w\?[(<]")


def captured_text(captures: Captures, name: str) -> str:
    return text_of(captures[name][0]) if name in captures else ""


def captured_span(captures: Captures, name: str) -> Span | None:
    return captures[name][0].byte_range if name in captures else None


def captured_type(language: Language, captures: Captures, name: str) -> str:
    """Its simple name, without package or type arguments."""
    written = captured_text(captures, name)
    return type_name(language, written).rpartition(".")[2] or name_parts(written or "_")[-1]


def declares_abstract_class(code: bytes, node: Node, captures: Captures) -> bool:
    before_name = code[node.start_byte : captures["name"][0].start_byte]
    return "alias" in captures or "structural" in captures or bool(_ABSTRACT_CLASS.search(before_name))


def declares_abstract_method(header: bytes, function: Node) -> bool:
    if function.child_by_field_name("body"):
        return b"abstractmethod" in header
    if any(child.type in _BODIES for child in function.children):
        return False
    if "constructor" in function.type or not header.endswith(b")"):  # the second is a property or a macro
        return False
    return not _PROVIDED_ELSEWHERE.search(header)


def parameter_list(function: Node, captures: Captures) -> Node | None:
    if "parameters" in captures:
        return captures["parameters"][0]
    return function.child_by_field_name("parameters") or function.child_by_field_name("parameter")


def read_parameters(language: Language, header: Node) -> list[Parameter]:
    parameters: list[Parameter] = []
    for declared in filter(None, map(language.parameter, header.named_children or [header])):
        check_time()
        parameters += declared if isinstance(declared, list) else [declared]
    return parameters


def read_variable(language: Language, node: Node, captures: Captures) -> Variable:
    name = captured_text(captures, "name").lstrip("#")  # as JavaScript's private names start
    within = captures["within"][0] if "within" in captures else None
    variable = Variable(
        name, captured_text(captures, "type"), node.start_byte, captured_span(captures, "value")
    )
    variable = variable._replace(until=within.end_byte if within else None)
    if "each" in captures:
        return variable._replace(value=captured_span(captures, "each"), part=ELEMENT)
    if "whole" in captures:
        return variable._replace(value=captured_span(captures, "whole"), part=name)
    if whole_type := captured_text(captures, "whole_type"):
        spelled_out = re.search(rf"[{{;,\n]\s*{re.escape(name)}\??: *([^;,\n}}]+)", whole_type)
        return variable._replace(type=spelled_out[1] if spelled_out else "", whole_type=whole_type, part=name)
    if within and language.expected_type and not variable.type:
        whole_type, part = language.expected_type(within, node)
        return variable._replace(whole_type=whole_type, part=part)
    return variable


def returns_from(method_end: int, result: Node) -> bool:
    """Whether a value is returned by a method itself, and not by a callback inside it."""
    for outer in ancestors(result):
        if outer.type.endswith(("function", "function_expression", "_definition", "function_declaration")):
            return outer.end_byte == method_end
    return False


def read_call(language: Language, node: Node, captures: Captures) -> Call:
    receiver = _receiver_text(captures)
    name = captured_text(captures, "name")
    constructs = "new" in captures
    if name and not name.isidentifier() and not constructs:
        *path, name = name_parts(name)
        receiver = receiver or "".join(f"{part}::" for part in path)
    count, argument_spans = _arguments(language, node, captures)
    return Call(
        name,
        receiver,
        count,
        offset=captures["name"][0].start_byte,
        constructs=constructs,
        span=node.byte_range,
        receiver_span=captured_span(captures, "receiver"),
        argument_spans=argument_spans,
    )


def _receiver_text(captures: Captures) -> str:
    start, end = captured_span(captures, "receiver") or (0, 0)
    return captured_text(captures, "receiver") if end - start <= LONGEST_RECEIVER else "(...)"


def _arguments(language: Language, call: Node, captures: Captures) -> tuple[int | None, tuple[Span, ...]]:
    """How many there are, and where the first few stand if their types matter."""
    if "arguments" not in captures:
        return None, ()
    arguments = [child for child in captures["arguments"][0].named_children if not child.is_extra]
    count = len(arguments)
    trailing = language.trailing_arguments
    if trailing and (following := call.next_sibling) and following.type in trailing:
        count += 1
    if not language.overloads:
        return count, ()
    return count, tuple(argument.byte_range for argument in arguments[:TYPED_ARGUMENTS])
