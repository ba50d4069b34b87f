"""One place where a name is written, as a value that outlives the syntax tree."""

from enum import Flag, auto
from typing import NamedTuple

from ctxrepair.syntax.nodes import Arguments
from ctxrepair.syntax.occurrences import Role


class Trait(Flag):
    CALL = auto()
    CONSTRUCTS = auto()  # the reference to the constructor; the one to its type is another
    ASSIGNED = auto()  # as in `cart.price = 1`
    PROTOTYPE = auto()
    OPTIONAL = auto()  # the code copes with its being absent, as under `typeof` or `except ImportError`
    TYPED_RECEIVER = auto()  # the class of its receiver is written down
    IMPORTED = auto()  # an import gives the name its meaning
    WILDCARD = auto()  # or else one that imports everything may
    MACRO_BODY = auto()
    SHORTHAND = auto()  # as in `{price}`, where it is a key as well
    WHOLE_STRING = auto()
    LOOSE = auto()  # outside any method


class Reference(NamedTuple):
    path: str
    name: str
    role: Role
    traits: Trait
    line: int
    column: int  # in bytes
    statement: tuple[int, int]  # its first and last line
    arguments: Arguments | None = None
    keyword_places: tuple[tuple[int, int], ...] = ()  # the line and column of each keyword argument
    alias: str = ""  # under which an import or an export passes it on
