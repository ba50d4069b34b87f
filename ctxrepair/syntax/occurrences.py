"""The places where some names stand in a file's code, and what each of them does there.

The grammars name their nodes alike, so one set of rules reads all languages.
"""

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from ctxrepair.syntax.language import field_text, text_of
from ctxrepair.syntax.limits import check_time
from ctxrepair.syntax.nodes import ancestors, field_of
from ctxrepair.syntax.outline import Span
from ctxrepair.syntax.parse import Parsed
from ctxrepair.syntax.sections import root_at


class Role(Enum):
    BARE = auto()  # `price`
    MEMBER = auto()  # `cart.price`, `Cart::price`
    KEY = auto()  # `Cart{price: 1}`, `f(price=1)`
    CASE = auto()  # `case SMALL:`, which may be a member of the subject's enum
    BINDING = auto()  # it is declared here
    IMPORT = auto()
    TEXT = auto()  # in a string or in the body of a macro


class Occurrence(NamedTuple):
    name: str
    node: Node
    offset: int
    role: Role
    receiver: Span | None = None  # of a member, or the subject of a case
    owner_type: str = ""  # of a key, where it is written

    @property
    def is_type(self) -> bool:
        return self.node.type == "type_identifier"


_ACCESS = (".", "?.", "::", "optional_chain")
_WITH_TYPE_ARGUMENTS = (
    "generic_name",
    "generic_type",
    "template_type",
    "template_function",
    "template_method",
)
_IMPORTS = re.compile(r"import(_\w+)?|use_declaration|using_(directive|declaration)|package_\w+")
_DECLARING = re.compile(
    r"declar|definition|parameter|pattern|_spec$|_item$|signature|enumerator|^enum_|^class$|function_expression"
    r"|method_elem|^preproc_\w*def$|^preproc_params|^type_alias$|labeled_statement|namespace_export"
    r"|(enhanced_for|for_in|foreach)_statement|^catch_|^resource$|^for_expression$|^arrow_function$"
    r"|lambda_expression|^global_statement|^nonlocal|^for_range_loop|^instanceof_expression|mapped_type|infer_type"
)
_NAMING_FIELDS = (
    "name",
    "declarator",
    "pattern",
    "parameter",
    "parameters",
    "left",
    "label",
    "alias",
    "property",
)
_ASSIGNING = ("assignment", "for_statement", "for_in_clause", "named_expression")
_KEY_FIELDS = {
    "keyword_argument": "name",
    "pair": "key",
    "pair_pattern": "key",
    "argument": "name",
    "element_value_pair": "key",
    "field_initializer": "field",
    "field_pattern": "name",
    "type_binding": "name",
}
_WITH_KEYS = {  # a node that makes an object -> the field that names its type
    "composite_literal": "type",
    "struct_expression": "name",
    "struct_pattern": "type",
    "object_creation_expression": "type",
    "call": "function",
    "annotation": "name",
}
_TEXTS = ("string_content", "string_fragment", "preproc_arg")


def find_occurrences(
    parsed: Parsed, names: Collection[str], within: Span | None = None
) -> Iterator[Occurrence]:
    """In order. Comments are left out."""
    if not names:
        return
    code = parsed.code
    for match in _whole_words(names).finditer(code, *(within or (0, len(code)))):
        check_time()
        node = root_at(parsed, match.start()).named_descendant_for_byte_range(*match.span())
        name = match[0].decode()
        if node and node.type in _TEXTS:
            yield Occurrence(name, node, match.start(), Role.TEXT)
        elif node and "identifier" in node.type and text_of(node).lstrip("#@") == name:
            yield _read(name, node, match.start(), parsed.language.assigning_declares)


def _whole_words(names: Collection[str]) -> re.Pattern[bytes]:
    """It looks behind a name only once it has found one, which is many times as quick as looking first."""
    words = [re.escape(name.encode()) for name in names]
    alternatives = b"|".join(rb"%b(?<![\w$]%b)" % (word, word) for word in words)
    return re.compile(rb"(?:%b)(?![\w$])" % alternatives)


def _read(name: str, node: Node, offset: int, assigning_declares: bool) -> Occurrence:
    if any(map(_is_import, ancestors(node))):
        return Occurrence(name, node, offset, Role.IMPORT)
    whole = node
    if node.parent and node.parent.type in _WITH_TYPE_ARGUMENTS and not node.prev_sibling:
        whole = node.parent

    if (access := whole.prev_sibling) and _is_access(access):
        receiver = _receiver_before(access)
        if receiver or access.type != "::":  # Kotlin's `::price` and C++'s are bare
            return Occurrence(name, node, offset, Role.MEMBER, receiver)
    if _is_key(node):
        return Occurrence(name, node, offset, Role.KEY, owner_type=_type_with_key(node))
    if _is_bound(whole, assigning_declares):
        return Occurrence(name, node, offset, Role.BINDING)
    if node.parent and node.parent.type == "switch_label":
        return Occurrence(name, node, offset, Role.CASE, _subject_of_switch(node))
    return Occurrence(name, node, offset, Role.BARE)


def _is_import(node: Node) -> bool:
    is_re_export = node.type == "export_statement" and node.child_by_field_name("source") is not None
    return is_re_export or bool(_IMPORTS.fullmatch(node.type))


def _is_access(token: Node) -> bool:
    if token.type == "->":  # it also comes before a result's type, or a lambda's body
        return bool(token.parent and token.parent.type == "field_expression")
    return token.type in _ACCESS


def _receiver_before(access: Node) -> Span | None:
    last, whole = access.prev_sibling, access.parent
    if not last or not whole:
        return None
    if whole.type == "token_tree":  # a macro's arguments are a flat list
        first = last
        while (before := first.prev_sibling) and before.type in _ACCESS and before.prev_sibling:
            first = before.prev_sibling
        return first.start_byte, last.end_byte
    while whole.type == "qualified_identifier" and whole.parent and whole.parent.type == whole.type:
        whole = whole.parent  # C++ nests `a::b::c` to the right
    return whole.start_byte, last.end_byte


def _is_key(node: Node) -> bool:
    parent = node.parent
    if not parent:
        return False
    if parent.type in _KEY_FIELDS:
        return field_of(node) == _KEY_FIELDS[parent.type]
    outer_type = parent.parent.type if parent.parent else ""
    if parent.type == "literal_element":  # Go's, unless it is the key of a map
        is_first = outer_type == "keyed_element" and not parent.prev_sibling
        return is_first and not _type_with_key(node).startswith(("map[", "["))
    in_initializer = parent.type == "assignment_expression" and outer_type.endswith("initializer_expression")
    is_before_equals = bool(node.next_sibling and node.next_sibling.type == "=")
    return is_before_equals and (in_initializer or parent.type in ("value_argument", "attribute_argument"))


def _type_with_key(node: Node) -> str:
    """Empty where the object's type is left to be inferred."""
    lists_passed = 0
    for outer in ancestors(node):
        if outer.type in _WITH_KEYS:
            return field_text(outer, _WITH_KEYS[outer.type])
        lists_passed += outer.type.endswith(("_list", "literal_value", "initializer_expression", "object"))
        if lists_passed > 1:
            break
    return ""


def _is_bound(node: Node, assigning_declares: bool) -> bool:
    parent = node.parent
    if not parent:
        return False
    field = field_of(node)
    if node.type == "shorthand_property_identifier_pattern" or field == "alias":
        return True
    # TypeScript's grammar takes `using file = open()` for an assignment.
    if node.prev_sibling and node.prev_sibling.type == "using":
        return parent.type == "assignment_expression"
    if assigning_declares and parent.type in _ASSIGNING:
        return field in ("left", "name")
    if parent.type == "expression_list" and parent.parent:  # Go's `a, b := ...`
        return field_of(parent) in ("left", "alias") and parent.parent.type != "assignment_statement"
    if parent.type.endswith("_specifier"):  # `struct Cart` only mentions it
        return field == "name" and bool(parent.child_by_field_name("body"))
    if not _DECLARING.search(parent.type):
        return False
    if parent.type == "pair_pattern":  # `const { client: Client } = options`
        return field == "value"
    if field:
        return field in _NAMING_FIELDS and (field != "left" or parent.type != "instanceof_expression")

    if node.type == "type_identifier":
        return parent.type.startswith(("type_parameter", "infer_type"))
    if node.prev_sibling and node.prev_sibling.type in ("=", ":"):
        return False
    is_constant = text_of(node)[:1].isupper() and parent.type not in ("array_pattern", "pattern_list")
    return not ("pattern" in parent.type and is_constant)


def _subject_of_switch(label: Node) -> Span | None:
    for outer in ancestors(label):
        if outer.type.startswith("switch") and (subject := outer.child_by_field_name("condition")):
            return subject.byte_range
    return None
