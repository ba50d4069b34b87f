"""The index's tables and their columns.

Each column is one numpy array, stored under `table.column`. A row refers to another by its number within
the same file, so a file's rows are the same in every snapshot. Names are stored as hashes.
"""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from ctxrepair.store.arrays import Arrays, starts_of

Row = dict[str, int]


class Column:
    """Reads as its array: `tables.methods.line`."""

    def __init__(self, dtype: str = "", stored_as: str = "") -> None:
        self.dtype = dtype  # empty unless it is filled by `Table.from_rows`
        self.name = stored_as

    def __set_name__(self, table: type["Table"], name: str) -> None:
        self.name = self.name or name
        self.key = f"{table.NAME}.{self.name}"

    def __get__(self, table: "Table", _: object = None) -> np.ndarray:
        return table.arrays[self.key]


class Table:
    NAME: ClassVar[str]

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays

    @classmethod
    def from_rows(cls, rows: Sequence[Row]) -> Arrays:
        """Each row has a cell for every column that has a type."""
        arrays = {}
        for column in vars(cls).values():
            if isinstance(column, Column) and column.dtype:
                arrays[column.key] = np.array([row[column.name] for row in rows], column.dtype)
        return arrays

    @classmethod
    def from_columns(cls, **cells: Sequence[int]) -> Arrays:
        arrays = {}
        for name, values in cells.items():
            column = vars(cls)[name]
            arrays[column.key] = np.array(values, column.dtype)
        return arrays


class Entry(NamedTuple):
    """A file. The `entry` table holds these as text."""

    path: str
    blob: str
    context: str  # a digest of its language and its placement, on which its rows depend too
    module: str = ""
    problem: str = ""  # why the file was skipped, if it was


class FileTable(Table):
    """For every other table T, the column `file.T` says how many of its rows each file has."""

    NAME = "file"
    generated = Column()  # its first comments say that a tool wrote it
    unread_line = Column()  # the first with syntax that the grammar lacks, or 0
    method_count = Column(stored_as="method")
    scope_count = Column(stored_as="scope")
    declaration_count = Column(stored_as="declaration")
    call_count = Column(stored_as="call")


class MethodTable(Table):
    NAME = "method"
    line = Column("i4")
    end_line = Column("i4")
    scope = Column("i4")
    name = Column("u4")
    lookup = Column("u4")  # the name that calls use
    signature = Column("u4")
    returns = Column("u4")
    symbol = Column("u4")
    history = Column("u4")  # see `identity.history_key`
    fewest = Column("u1")  # arguments
    most = Column("u1")
    overloadable = Column("?")
    constructor = Column("?")
    test = Column("?")
    hidden = Column("?")  # private or protected
    static = Column("?")
    abstract = Column("?")
    tokens = Column("i4")  # how many it has; likewise the next two
    branches = Column("i4")
    logic = Column("i4")
    label = Column("i4")  # how many bytes of the label table are its


class Label(NamedTuple):
    """The name of a method or a declaration, as text."""

    scope: str  # within the file
    separator: str
    name: str
    signature: str  # empty in a language without overloads


class LabelTable(Table):
    """The methods' labels, end to end, with a NUL between the parts of each."""

    NAME = "label"
    byte = Column()


class DeclarationTable(Table):
    """Types, fields, constants, the members of enums, and prototypes."""

    NAME = "declaration"
    line = Column("i4")
    end_line = Column("i4")
    scope = Column("i4")  # the one around it
    kind = Column("u1")  # a `DeclarationKind`
    name = Column("u4")
    lookup = Column("u4")
    symbol = Column("u4")
    fewest = Column("u1")  # arguments, of a prototype
    most = Column("u1")
    label = Column("i4")  # how many bytes of the next table are its


class DeclarationLabelTable(LabelTable):
    NAME = "declaration_label"
    byte = Column()


class ScopeTable(Table):
    """Modules, namespaces, classes, and methods that hold others."""

    NAME = "scope"
    key = Column("u4")  # its own, which no other scope has
    qualified = Column("u4")
    name = Column("u4")
    is_class = Column("?")
    structural = Column("?")
    abstract = Column("?")
    type = Column("u4")


class AliasTable(Table):
    """The keys under which other code can find a scope."""

    NAME = "alias"
    scope = Column("i4")
    key = Column("u4")
    parent = Column("u4")  # the key of all but its last part
    name = Column("u4")  # and that of its last part


class ForwardTable(Table):
    """Re-exports. What is found under `from_key` and `from_name` is also found under `key` and `name`."""

    NAME = "forward"
    key = Column("u4")
    name = Column("u4")
    from_key = Column("u4")
    from_name = Column("u4")
    everything = Column("?")  # any name is passed on as it is


class ValueTable(Table):
    """Receivers, arguments and types: see `values.Value`. Each file's first row is the unknown value."""

    NAME = "value"
    choices = Column("i4")  # how many rows of the choice table are its
    type = Column("u4")
    element = Column("i4")
    owner = Column("i4")
    member = Column("u4")
    called = Column("?")
    arguments = Column("u1")
    fallback = Column("u1")
    depth = Column("u1")


class MemberTable(Table):
    """The fields and methods whose type or result is declared, or follows from their code."""

    NAME = "member"
    scope = Column("i4")
    name = Column("u4")
    called = Column("?")  # it is a method
    fewest = Column("u1")
    most = Column("u1")
    value = Column("i4")
    generic = Column("?")  # its type is a type variable


class ArgumentTable(Table):
    """The first few of each call, where they tell overloads apart."""

    NAME = "argument"
    call = Column("i4")
    position = Column("u1")
    value = Column("i4")


class ParameterTable(Table):
    """Their counterparts. A variadic parameter has a row for each position that it covers."""

    NAME = "parameter"
    method = Column("i4")
    position = Column("u1")
    type = Column("u4")
    spread = Column("u4")  # the type of each of the values that a variadic one gathers


class ChoiceTable(Table):
    """The keys to try for each value, the likeliest first."""

    NAME = "choice"
    key = Column("u4")
    guess = Column("?")


class CallTable(Table):
    """Calls as they are written, before they are resolved."""

    NAME = "call"
    method = Column("i4")  # the caller
    receiver = Column("i4")  # a value
    name = Column("u4")
    arguments = Column("u1")
    line = Column("i4")


class SuperTable(Table):
    """What each class says that it extends."""

    NAME = "super"
    scope = Column("i4")
    value = Column("i4")


class GraphTable(Table):
    """Three lists of resolved links. Unlike the other tables, it numbers rows across the whole project."""

    NAME = "graph"
    caller = Column()  # sorted
    callee = Column()
    line = Column()
    certain = Column()  # else the link rests on a guess, or the call may be of another overload

    override = Column()
    overridden = Column()

    subclass = Column()
    superclass = Column()  # indirect ones too


class Tables:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.files = FileTable(arrays)
        self.methods = MethodTable(arrays)
        self.labels = LabelTable(arrays)
        self.declarations = DeclarationTable(arrays)
        self.declaration_labels = DeclarationLabelTable(arrays)
        self.forwards = ForwardTable(arrays)
        self.scopes = ScopeTable(arrays)
        self.aliases = AliasTable(arrays)
        self.values = ValueTable(arrays)
        self.members = MemberTable(arrays)
        self.arguments = ArgumentTable(arrays)
        self.parameters = ParameterTable(arrays)
        self.choices = ChoiceTable(arrays)
        self.calls = CallTable(arrays)
        self.supers = SuperTable(arrays)
        self.graph = GraphTable(arrays)

    def project_wide(self, references: np.ndarray, source: Table, target: Table) -> np.ndarray:
        """A column of `source` that names rows of `target`, renumbered from each file to the whole."""
        first_rows = starts_of(self.arrays[f"file.{target.NAME}"])[:-1]
        return np.asarray(references + np.repeat(first_rows, self.arrays[f"file.{source.NAME}"]))
