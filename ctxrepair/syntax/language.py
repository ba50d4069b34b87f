"""What the rest of the program needs to know about one language."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ctxrepair.syntax.limits import check_time

if TYPE_CHECKING:
    from tree_sitter import Node

EVERYTHING = "*"  # the local name of an import that brings in all of a module or class
OWN_MODULE = "."  # as the module of an export: it renames something of the same file
PARAMETER = "#"  # `f#0` is the member of a type that stands for the first parameter of its `f`
GUESS = "*"  # in a key or a module's name: whatever is found under it is only a guess


class Parameter(NamedTuple):
    name: str
    type: str = ""
    optional: bool = False
    variadic: bool = False
    by_keyword: bool = False  # it cannot be given by position; if variadic, it gathers the other keywords


class Import(NamedTuple):
    """One name that a statement takes from another module. Modules have dotted names."""

    local: str  # what the name is called here; EVERYTHING; or empty if the module is only loaded
    module: str
    member: str = ""  # empty for the module itself
    binds: bool = True  # this file's own code can use it
    exports: bool = False  # other files can import it from this one
    implied: bool = False  # by the language, so that no statement spells it out
    span: tuple[int, int] = (0, 0)  # of the statement

    @property
    def full_name(self) -> str:
        return dotted(self.module, self.member)


def import_of(local: str, full_name: str, exports: bool = False) -> Import:
    """For a language that writes the module and its member as one dotted name."""
    if local == EVERYTHING:
        return Import(local, full_name, exports=exports)
    module, _, member = full_name.rpartition(".")
    if not module:
        return Import(local, member, exports=exports)
    return Import(local, module, member, exports=exports)


DOUBLE_QUOTED = r""" (?<!\\)"(?:[^"\\\n]|\\.)*+" """
SINGLE_QUOTED = r""" (?<!\\)'(?:[^'\\\n]|\\.)*+' """
NOTHING = "(?!)"  # a pattern that never matches


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Verbose patterns for the tokens in which languages differ. The defaults are those of C's family."""

    comments: str = r"//.* | /\*[\s\S]*?\*/"
    comment_to_line_end: str = r"// | /\*(?!.*\*/[ \t]*\S)"  # how one starts that no code follows
    docstrings: str = NOTHING
    # A quote before a word starts one of Rust's lifetimes.
    strings: str = rf'"""[\s\S]*?""" | {DOUBLE_QUOTED} | {SINGLE_QUOTED}(?!\w)'
    templates: str = r"`[^`]*`"
    # `>>` stays two tokens, as it may close two lists of type arguments.
    operators: str = r"[=!]== | && | \|\| | \+\+ | -- | => | :: | \?\. | \?\?"


@dataclass(frozen=True)
class Idioms:
    """How a language writes what fixes are made of. In a template, `$` stands for an expression."""

    null: str = "null"
    true: str = "true"
    false: str = "false"
    this: str = "this"
    negation: str = "!"
    conjunction: str = "&&"
    disjunction: str = "||"
    terminator: str = ";"
    dots: tuple[str, ...] = (".",)  # what may stand between a value and its member
    present: tuple[str, ...] = ("$ != null",)  # conditions under which a value can be used
    absent: tuple[str, ...] = ("$ == null",)
    guard: tuple[str, str] = ("if ($) {", "}")  # the lines before and after a guarded block
    named_argument: str = ""  # what stands between an argument's name and its value


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    grammar: str  # "module.function" in the grammar's wheel
    query: str  # a file beside the spec; docs/languages.md lists its captures
    family: str  # languages of one family can call each other
    # (path, declared package) -> the dotted names that the file's top level goes by; the first is shown.
    modules: Callable[[str, str], tuple[str, ...]]
    imports: Callable[[Node, str], Iterable[Import]]  # given an @import node and the file's path
    # A child of @parameters -> what it declares, or None for what a caller does not pass.
    parameter: Callable[[Node], Parameter | list[Parameter] | None]
    test_paths: str  # a pattern for where tests live, beyond the folders common to all languages
    keywords: frozenset[str]  # the words that `fix` never takes for names
    idioms: Idioms
    builtins: frozenset[str] = frozenset()  # the names that need no import
    line_comment: str = "//"
    lexicon: Lexicon = Lexicon()
    more_queries: tuple[str, ...] = ()  # files shared with a related language
    # Code -> as many bytes, without what is known to derail the grammar. Only outlines are read from them.
    simplify: Callable[[bytes], bytes] | None = None
    # For code inside another format: a file's text -> its language, and only the code, on the same lines.
    embedded: Callable[[str], tuple[Language, str]] | None = None
    ending: bytes = b""  # put after the code, for a grammar that could look for it forever
    # An import's dotted name -> the other names under which it may be found, best first.
    import_aliases: Callable[[str], Iterable[str]] = lambda _name: ()
    # A pattern for an expression that makes an object. Its groups, joined, name the type.
    made_by: str = r"(?:new |&)?((?:\w+(?:\.|::))*_?[A-Z]\w*)(?:::new)?(?:<.*>)? ?[({]"
    # A field -> the methods that may read it without being written anywhere.
    accessors: Callable[[str], Iterable[str]] = lambda _field: ()
    # (a function, its untyped parameter) -> the type that the function must have, and its member for that.
    expected_type: Callable[[Node, Node], tuple[str, str]] | None = None
    # A method's header -> whether it is read as a field is.
    is_getter: Callable[[bytes], bool] = lambda _header: False
    field_names: str = ""  # a pattern for what is a field by convention, wherever it is declared
    self_names: tuple[str, ...] = ("this",)
    super_names: tuple[str, ...] = ("super",)
    constructor_names: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()  # parent nodes that belong to a method, such as its decorators
    prefixes: tuple[str, ...] = ()  # likewise, where they are the siblings before it
    transparent_types: tuple[str, ...] = ()  # words to look past for the type whose methods are called
    class_aliases: tuple[str, ...] = ()  # members through which other code reaches a class's own methods
    trailing_arguments: tuple[str, ...] = ()  # nodes after a call's brackets that are arguments too
    implicit_self: bool = False  # members can be named without a receiver
    overloads: bool = False  # parameters are part of a method's identity
    dynamic: bool = False  # a member can be added at run time
    assigning_declares: bool = False  # so a variable keeps its type when it is given another value
    constructs_by_call: bool = False  # `Foo()` makes a Foo
    reexports: bool = False  # an import may name a package that merely passes the thing on
    guesses_receivers: bool = False  # types often go unwritten, so a telling name is enough for a call
    trailing_commas: tuple[str, ...] = (")", "]", "}")  # the brackets before which a last comma means nothing
    one_tuples: tuple[str, ...] = ()  # but for nodes of these types, when it is their only one
    line_ends_matter: bool = False  # a line's end can end a statement
    # Operators that start a new statement at the start of a line, though the grammar carries on the last.
    statement_starters: tuple[str, ...] = ()
    preprocessed: bool = False  # a line that starts with `#` is a directive
    indented: bool = False  # indentation has meaning


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def dotted(*parts: str) -> str:
    return ".".join(filter(None, parts))


@lru_cache(maxsize=10_000)
def plain_type(text: str) -> str:
    """A type as a signature shows it: `java.util.List<String> []` gives `List[]`."""
    replaced = 1
    while replaced:
        check_time()
        text, replaced = re.subn(r"<[^<>]*>|@[\w.]+(?:\([^()]*\))?", "", text)
    text = re.sub(r"\b\w+(?:\.|::)(?=\w)", "", text)
    return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(text.split()))
