"""A method's tokens, and where the value of each of its variables comes from: GraphCodeBERT's input."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ctxrepair.syntax.language import Language, text_of
from ctxrepair.syntax.lexer import tokenize
from ctxrepair.syntax.parse import parse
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
    # In source order, each token that has an edge -> those that its value comes from.
    sources: dict[int, list[int]]


def data_flow(language: Language, method: str) -> Flow:
    """Where the analysis cannot be done, the tokens come alone."""
    if language.name not in WITH_DATA_FLOW:
        return Flow(tokenize(language, method), {})
    head, tail = _surroundings(language, method)
    try:
        parsed = parse(language, head + method + tail)
    except Unreadable:
        return Flow(tokenize(language, method), {})
    root = parsed.tree.root_node
    method_end = len(parsed.code) - len(tail)
    leaves = [leaf for leaf in _leaves(root) if len(head) <= leaf.start_byte < method_end]
    tokens = [text_of(leaf) for leaf in leaves]
    walk = _FlowWalk(leaves)
    try:
        walk.visit(root, {})
    except RecursionError:
        return Flow(tokens, {})
    sources: dict[int, list[int]] = {}
    for token, source in sorted(walk.edges):
        sources.setdefault(token, []).append(source)
        sources.setdefault(source, [])
    return Flow(tokens, dict(sorted(sources.items())))


def _surroundings(language: Language, method: str) -> tuple[str, str]:
    """What a method needs around it to parse alone."""
    if language.name == "java":
        return "class _ {\n", "\n}"
    # Its first line has lost its indentation, which must match that of `def` after a decorator.
    for line in method.split("\n"):
        code = line.lstrip()
        if code.startswith(("def ", "async ")):
            if indent := line.removesuffix(code):
                return f"if True:\n{indent}", "\n"
            break
    return "", "\n"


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


class _FlowWalk:
    """Visits a tree in the order of execution. Each visit updates `reaching` in place."""

    def __init__(self, leaves: list[Node]) -> None:
        self.edges: set[tuple[int, int]] = set()  # (token, where its value comes from)
        self._leaves = leaves
        self._values = {}  # the node id of each name or literal -> its number among the tokens
        for token, leaf in enumerate(leaves):
            # A keyword's or an operator's type is its own text.
            if leaf.type == "identifier" or leaf.type != text_of(leaf):
                self._values[leaf.id] = token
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
            # Twice, so that a definition late in the body reaches a use early in it.
            self._statement(node, reaching)
            self._statement(node, reaching, without=node.children_by_field_name("init"))
        else:
            self._statement(node, reaching)

    def _use(self, token: int, reaching: Reaching) -> None:
        name = text_of(self._leaves[token])
        if name in reaching:
            for source in reaching[name] - {token}:
                self.edges.add((token, source))
        elif self._leaves[token].type == "identifier":  # a parameter, a field or a function
            reaching[name] = frozenset([token])

    def _statement(self, node: Node, reaching: Reaching, without: Sequence[Node] = ()) -> None:
        target = value = None
        if node.type in DEFINITIONS:
            target, value = map(node.child_by_field_name, DEFINITIONS[node.type])
        if target:
            self._define(target, value, reaching)
        rest = [child for child in node.children if child not in (target, value, *without)]
        # A comprehension's variables are bound by clauses that stand after their use.
        for child in sorted(rest, key=lambda child: child.type != "for_in_clause"):
            self.visit(child, reaching)

    def _define(self, target: Node, value: Node | None, reaching: Reaching) -> None:
        if value == target:  # as in `count++`
            for child in target.children:
                self.visit(child, reaching)
        elif value:
            self.visit(value, reaching)
        for defined, assigned in _assignments(target, value):
            sources = self._values_in(assigned) if assigned else []
            for token in self._values_in(defined):
                for source in sources:
                    self.edges.add((token, source))
                if self._leaves[token].type == "identifier":
                    reaching[text_of(self._leaves[token])] = frozenset([token])

    def _branch(self, node: Node, reaching: Reaching) -> None:
        """Java nests its `else if`; Python lists each `elif` as one more alternative."""
        paths = []  # what reaches the end of each way through the statement
        has_else = False
        for arm in [node, *node.children_by_field_name("alternative")]:
            if arm == node or arm.type == "elif_clause":
                for condition in arm.children_by_field_name("condition"):
                    self.visit(condition, reaching)
                body = arm.child_by_field_name("consequence")
            else:
                body = arm
                has_else = True
            through_arm = dict(reaching)
            if body:
                self.visit(body, through_arm)
            paths.append(through_arm)
        if not has_else:
            paths.append(dict(reaching))

        reaching.clear()
        for path in paths:
            for name, definitions in path.items():
                reaching[name] = reaching.get(name, frozenset()) | definitions

    def _values_in(self, node: Node) -> list[int]:
        return [self._values[leaf.id] for leaf in _leaves(node) if leaf.id in self._values]


def _assignments(target: Node, value: Node | None) -> list[tuple[Node, Node | None]]:
    """`a, b = c, d` is two assignments."""
    both_tuples = value and target.type in TUPLES and value.type in TUPLES
    if value and both_tuples and target.named_child_count == value.named_child_count:
        return list(zip(target.named_children, value.named_children, strict=True))
    return [(target, value)]
