"""A method's tokens, and where the value of each of its variables comes from: GraphCodeBERT's input."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ctxrepair.syntax.language import Language, text_of
from ctxrepair.syntax.parse import parse
from ctxrepair.syntax.tokens import tokenize
from ctxrepair.text import Unreadable

Reaching = dict[str, frozenset[int]]  # name -> the tokens that may have defined it last

WITH_DATA_FLOW = ("java", "python")
MOST_STEPS = 200_000  # loops are walked twice, so deep nests of them cost exponentially

# Node type -> the fields of what it defines and of the value. The names hold for both grammars.
DEFINITIONS = {
    "variable_declarator": ("name", "value"),
    "assignment_expression": ("left", "right"),
    "enhanced_for_statement": ("name", "value"),
    "assignment": ("left", "right"),
    "augmented_assignment": ("left", "right"),
    "named_expression": ("name", "value"),
    "default_parameter": ("name", "value"),
    "typed_default_parameter": ("name", "value"),
    "for_in_clause": ("left", "right"),
    "for_statement": ("left", "right"),  # Python's; Java's has neither field
}
LOOPS = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement")
TUPLES = ("pattern_list", "expression_list", "tuple_pattern", "tuple")


class Flow(NamedTuple):
    tokens: list[str]
    sources: dict[
        int, list[int]
    ]  # in source order, each token that has an edge -> those its value comes from


def data_flow(language: Language, method: str) -> Flow:
    """Where the analysis cannot be done, the tokens come alone."""
    if language.name not in WITH_DATA_FLOW:
        return Flow(tokenize(method), {})
    head, tail = _surroundings(language, method)
    try:
        parsed = parse(language, head + method + tail)
    except Unreadable:
        return Flow(tokenize(method), {})
    root, end = parsed.tree.root_node, len(parsed.code) - len(tail)
    leaves = [leaf for leaf in _leaves(root) if len(head) <= leaf.start_byte < end]
    walk = _Walk(leaves)
    try:
        walk.visit(root, {})
    except RecursionError:
        walk.edges.clear()
    nodes = sorted({token for edge in walk.edges for token in edge})
    sources: dict[int, list[int]] = {token: [] for token in nodes}
    for token, source in sorted(walk.edges):
        sources[token].append(source)
    return Flow([text_of(leaf) for leaf in leaves], sources)


def _surroundings(language: Language, method: str) -> tuple[str, str]:
    """What a method needs around it to parse alone."""
    if language.name == "java":
        return "class _ {\n", "\n}"
    # Its first line has lost its indentation, which must match that of `def` after a decorator.
    header = next((line for line in method.split("\n") if line.lstrip().startswith(("def ", "async "))), "")
    indent = header[: len(header) - len(header.lstrip())]
    return f"if True:\n{indent}" if indent else "", "\n"


def _leaves(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_extra and not node.is_error:  # a comment, or a backslash that continues a line
            continue
        if node.child_count and node.type not in ("string", "string_literal"):
            waiting += reversed(node.children)
        elif node.end_byte > node.start_byte:
            yield node


class _Walk:
    """Visits a tree in the order of execution. Each visit updates `reaching` in place."""

    def __init__(self, leaves: list[Node]) -> None:
        self.edges: set[tuple[int, int]] = set()  # (token, where its value comes from)
        # A keyword's or an operator's type is its own text.
        self._values = {leaf.id: n for n, leaf in enumerate(leaves) if leaf.type != text_of(leaf)}
        self._values |= {leaf.id: n for n, leaf in enumerate(leaves) if leaf.type == "identifier"}
        self._leaves = leaves
        self._steps = 0

    def visit(self, node: Node, reaching: Reaching) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise RecursionError
        if node.id in self._values:
            self._use(self._values[node.id], reaching)
        elif node.type == "if_statement":
            self._branch(node, reaching)
        elif node.type == "update_expression":
            self._define(node, node, reaching)
        elif node.type in LOOPS:
            self._statement(node, reaching)
            self._statement(node, reaching, without=node.children_by_field_name("init"))
        else:
            self._statement(node, reaching)

    def _use(self, token: int, reaching: Reaching) -> None:
        name = text_of(self._leaves[token])
        if name in reaching:
            self.edges.update((token, source) for source in reaching[name] if source != token)
        elif self._leaves[token].type == "identifier":  # a parameter, a field or a function
            reaching[name] = frozenset([token])

    def _statement(self, node: Node, reaching: Reaching, without: Sequence[Node] = ()) -> None:
        fields = DEFINITIONS.get(node.type)
        target, value = map(node.child_by_field_name, fields) if fields else (None, None)
        if target:
            self._define(target, value, reaching)
        rest = [child for child in node.children if child not in (target, value, *without)]
        # A comprehension's variables are bound by clauses that stand after their use.
        for child in sorted(rest, key=lambda child: child.type != "for_in_clause"):
            self.visit(child, reaching)

    def _define(self, target: Node, value: Node | None, reaching: Reaching) -> None:
        for child in [] if value is None else value.children if value == target else [value]:
            self.visit(child, reaching)
        pairs = [(target, value)]
        both_tuples = value and target.type in TUPLES and value.type in TUPLES
        if value and both_tuples and target.named_child_count == value.named_child_count:
            pairs = list(zip(target.named_children, value.named_children, strict=True))
        for defined, source in pairs:
            sources = self._values_in(source) if source else []
            for token in self._values_in(defined):
                self.edges.update((token, each) for each in sources)
                if self._leaves[token].type == "identifier":
                    reaching[text_of(self._leaves[token])] = frozenset([token])

    def _branch(self, node: Node, reaching: Reaching) -> None:
        """Java nests its `else if`; Python lists each `elif` as one more alternative."""
        ends, falls_through = [], True
        for arm in [node, *node.children_by_field_name("alternative")]:
            if arm == node or arm.type == "elif_clause":
                for condition in arm.children_by_field_name("condition"):
                    self.visit(condition, reaching)
                body = arm.child_by_field_name("consequence")
            else:
                body, falls_through = arm, False
            ends.append(dict(reaching))
            if body:
                self.visit(body, ends[-1])
        ends += [dict(reaching)] * falls_through
        for name in set[str]().union(*ends):
            reaching[name] = frozenset[int]().union(*(end.get(name, ()) for end in ends))

    def _values_in(self, node: Node) -> list[int]:
        return [self._values[leaf.id] for leaf in _leaves(node) if leaf.id in self._values]
