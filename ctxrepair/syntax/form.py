"""What the syntax tree knows of some code that its tokens do not show.

`(x,)` and `(x)`, `'a'` and `"a"`, or `return x` on one line and on two, have the same tokens once a
formatter's choices are taken away. Whether they mean the same depends on the language and the place.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from tree_sitter import Node

from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import tokenize
from ctxrepair.syntax.limits import check_time
from ctxrepair.syntax.outline import Span
from ctxrepair.syntax.parse import Parsed
from ctxrepair.syntax.sections import is_divided, root_at

# The grammars agree on these words in the names of their nodes. Every space inside such a node counts.
_LITERAL = re.compile(
    r"(?!concatenated).*string.*|char(acter)?_literal|regex|template_literal_type|interpolation_format_clause"
)
_NOT_CODE = ("comment", "line_comment", "block_comment", "html_comment", "line_continuation")
_JSX_TEXT = ("jsx_text", "html_character_reference")
_JSX_LINE_END = re.compile(r"(?<![ \t\n])[ \t]*+\n[ \t\n]*+")
_DIRECTIVE = re.compile(r"^[ \t]*+#(?:\\\n|.)*+", re.MULTILINE)
# Where a space would change the meaning, though the lexer splits there: a macro's name and its bracket,
# and some operators.
_JOINED = re.compile(r"(^\s*#\s*define\s+\w+\(|##|>>=?|\.\.\.)")
_OPENERS, _CLOSERS = ("(", "[", "{", "${"), (")", "]", "}")
# What a call's brackets follow among a Rust macro's bare tokens. After anything else they make a tuple.
_CALLEES = ("identifier", "!", ">", "token_tree", "metavariable")


@dataclass
class Form:
    leaves: list[str] = field(default_factory=list)
    # The rest is kept only where a line's end can end a statement.
    shape: list[tuple[str, int, int]] = field(default_factory=list)  # each node's type and span of leaves
    line_starts: list[int] = field(default_factory=list)  # the leaves that start a line
    broken: bool = False

    def same_as(self, other: "Form", renamed: dict[str, str] | None = None) -> bool:
        leaves = [renamed.get(leaf, leaf) for leaf in self.leaves] if renamed else self.leaves
        if leaves != other.leaves:
            return False
        # The shape that the parser gives to broken code proves nothing.
        if self.broken or other.broken:
            return self.line_starts == other.line_starts
        return self.shape == other.shape


def form_of(parsed: Parsed, span: Span, left_out: Iterable[Span] = ()) -> Form:
    """Of the code in a span, without its comments and the nodes that lie in the spans left out."""
    builder = _FormBuilder(parsed, span, left_out)
    builder.read(root_at(parsed, span[0]) if is_divided(parsed) else parsed.tree.root_node)
    return builder.form


def directives_in(language: Language, code: str) -> list[str]:
    """The tokens of each preprocessor line, where spaces and the line's end have meanings of their own."""
    lines = []
    for line in _DIRECTIVE.findall(code):
        check_time()
        joined = ["".join(piece.split()) for piece in _JOINED.findall(line)]
        lines.append(" ".join(tokenize(language, line) + joined))
    return lines


def with_double_quotes(string: str) -> str:
    """`r'a'` gives `r"a"`."""
    return string[:-1].replace("'", '"', 1) + '"'


class _FormBuilder:
    def __init__(self, parsed: Parsed, span: Span, left_out: Iterable[Span]) -> None:
        self.code, self.language, self.form = parsed.code, parsed.language, Form()
        self.start, self.end = span
        self.left_out = dict(left_out)
        self.position = self.start  # what lies before it has been read
        self.last_leaf_end = self.start
        self.brackets: list[str] = []  # those that are open

    def read(self, root: Node) -> None:
        """With a stack of its own, as a tree may be deeper than Python's."""
        stack = [(root, self._children(root), 0)]
        while stack:
            check_time()
            parent, children, first_leaf = stack[-1]
            node = next(children, None)
            self._read_gap(parent, min(node.start_byte if node else parent.end_byte, self.end))
            if node is None:
                stack.pop()
                self._note_shape(parent, first_leaf)
            elif self._is_passed_over(node, parent):
                self.position = max(self.position, node.end_byte)
            elif node.child_count and node.type != "string":
                stack.append((node, self._children(node), len(self.form.leaves)))
            else:
                self._read_leaf(node, parent)

    def _children(self, node: Node) -> Iterator[Node]:
        """Those in the span. JSX text is left to be read as the gap between the others."""
        cursor = node.walk()
        if node.start_byte < self.start:
            found = cursor.goto_first_child_for_byte(self.start) is not None
        else:
            found = cursor.goto_first_child()
        while found and (child := cursor.node) and child.start_byte < self.end:
            self.form.broken |= child.is_error or child.is_missing
            if child.type not in _JSX_TEXT or node.type != "jsx_element":
                yield child
            found = cursor.goto_next_sibling()

    def _is_passed_over(self, node: Node, parent: Node) -> bool:
        if node.type in _NOT_CODE:
            return not _is_literal(parent.type)
        self.position = max(self.position, self.left_out.get(node.start_byte, 0))
        if node.end_byte <= self.position:
            return True
        return node.type == "," and self._is_optional_comma(node, parent)

    def _is_optional_comma(self, comma: Node, parent: Node) -> bool:
        """A formatter adds one after the last item when it gives each item a line."""
        if self.code[comma.end_byte : comma.end_byte + 1] not in b" \t\n#/\\)]}":
            return False  # plainly not the last
        closer = _next_token(comma)
        if closer not in _CLOSERS or closer not in self.language.trailing_commas:
            return False
        if _previous_sibling(comma) in (",", *_OPENERS):
            return False  # it stands for a hole, as in an array
        if parent.type == "token_tree":
            if closer != ")" or _previous_sibling(parent) in _CALLEES:
                return True
        elif parent.type not in self.language.one_tuples or _holds_items_of_with(parent):
            return True
        return sum(child.type == "," for child in parent.children) > 1

    def _read_gap(self, parent: Node, end: int) -> None:
        """Between its children a node has spaces, and the tokens that its grammar hides."""
        if end <= self.position:
            return
        start, text = self.position, self._take(end)
        if parent.type == "jsx_element":
            self._add(start, _rendered(text))
        elif _is_literal(parent.type):
            self._add(start, [f"`{text}"])  # marked, lest it pass for a name
        elif not text.isspace():
            self._add(end - len(text.lstrip().encode()), tokenize(self.language, text))

    def _read_leaf(self, node: Node, parent: Node) -> None:
        start, text = self.position, self._take(min(node.end_byte, self.end))
        if node.type == "string" and text.endswith("'"):  # Python's and JavaScript's take either quote
            text = with_double_quotes(text)
        if _is_literal(node.type) or _is_literal(parent.type):
            self._add(start, [f"`{text}"])
        elif node.is_named:
            self._add(
                start, tokenize(self.language, text)
            )  # such as the `-1` of C, which may be written `- 1`
        elif text.strip():
            if self._ends_the_statement_before(node, parent):
                self._add(start, ["\n"])
            self._add(start, ["".join(text.split())])
            if node.type in _OPENERS:
                self.brackets.append(node.type)
            elif node.type in _CLOSERS:
                del self.brackets[-1:]

    def _ends_the_statement_before(self, operator: Node, parent: Node) -> bool:
        return (
            operator.type in self.language.statement_starters
            and parent.start_byte < operator.start_byte
            and self.brackets[-1:] not in (["("], ["["])
            and self.code.find(b"\n", self.last_leaf_end, operator.start_byte) >= 0
        )

    def _take(self, end: int) -> str:
        start, self.position = self.position, end
        return self.code[start:end].decode(errors="replace")

    def _add(self, start: int, leaves: list[str]) -> None:
        if not leaves:
            return
        if self.language.line_ends_matter and self.code.find(b"\n", self.last_leaf_end, start) >= 0:
            self.form.line_starts.append(len(self.form.leaves))
        self.form.leaves += leaves
        self.last_leaf_end = self.position

    def _note_shape(self, node: Node, first_leaf: int) -> None:
        if not self.language.line_ends_matter or len(self.form.leaves) == first_leaf:
            return
        # Within a statement, Python's grammar may read `with (a as b):` in either of two ways.
        if not self.language.indented or node.type.endswith(("block", "statement")):
            self.form.shape.append((node.type, first_leaf, len(self.form.leaves)))


@lru_cache(maxsize=1000)
def _is_literal(node_type: str) -> bool:
    return bool(_LITERAL.fullmatch(node_type))


def _holds_items_of_with(node: Node) -> bool:
    """Python's grammar takes the brackets of `with (a as b,):` for a tuple."""
    return node.type == "tuple" and node.parent is not None and node.parent.type == "with_item"


def _previous_sibling(node: Node) -> str:
    """Its type, comments aside."""
    before = node.prev_sibling
    while before and before.type in _NOT_CODE:
        before = before.prev_sibling
    return before.type if before else ""


def _next_token(node: Node) -> str:
    """The type of what comes after a node, comments aside."""
    current: Node | None = node
    while current:
        following = current.next_sibling
        while following and following.type in _NOT_CODE:
            following = following.next_sibling
        if following:
            return following.type
        current = current.parent
    return ""


def _rendered(jsx_text: str) -> list[str]:
    """JSX drops a line's end, with the spaces around it, beside a tag. Between words it makes one space."""
    text = " ".join(filter(None, _JSX_LINE_END.split(jsx_text)))
    return [f"`{text}"] if text else []
