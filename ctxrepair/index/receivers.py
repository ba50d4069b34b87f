"""Where a call's method might be declared, as far as one file can tell.

Every scope goes by a few keys, and every call lists the keys to try, best first. `graph` matches the two.
"""

import re
from collections import Counter
from itertools import chain

from ctxrepair.index.imports.placement import Placement
from ctxrepair.index.keys import ANY_CLASS, ANY_EXTENSION
from ctxrepair.index.variables import VariableTypes
from ctxrepair.syntax.language import EVERYTHING, Import, dotted
from ctxrepair.syntax.outline import Call, Method, Outline, Scope
from ctxrepair.syntax.spelling import type_name
from ctxrepair.syntax.words import words

CONSTRUCTOR = "<new>"  # the name under which constructors are looked up
ARRAY = "[]"  # a key that no scope has

MOST_SUPERS = 64  # of one class; each of its methods and calls is tried against every one

Keys = tuple[str, ...]

_DOTTED_NAME = re.compile(r"[\w$]+(\.[\w$]+)*")
_ARRAY = re.compile(r"[&*]*(mut )?\[.*|.*(\[\]|\.\.\.)\??", re.DOTALL)
_NULL_CHECK = re.compile(r"[?!]+(?=\.|$)")
# Standard libraries are full of one-word names and of these, so a project's own namesake proves nothing.
_LIBRARY_NAME = re.compile(
    r"\w*|(to|as|into|is|has|for|push|pop|try|starts|ends|index|contains) \w+"
    r"|find (last )?index|find last|last index of|flat map|reduce right|char (code )?at|pad (start|end)"
    r"|replace all|to (lower|upper) case|has own property"
)


class Receivers:
    def __init__(self, outline: Outline, path: str, placement: Placement) -> None:
        self.outline = outline
        self.path = path
        self.language = outline.parsed.language
        self.modules = self.language.modules(path, outline.package)
        if placement.modules:
            self.modules = tuple(dict.fromkeys((self.modules[0], *placement.modules)))
        self.placement = placement
        self.imports: dict[str, Import] = {}
        self.wildcards: list[str] = []
        for imported in outline.imported:
            if imported.binds and imported.local == EVERYTHING:
                self.wildcards += self.modules_meant_by(imported.module)
            elif imported.binds and imported.local:
                self.imports.setdefault(imported.local, imported)
        self.names = _distinct_names(outline.scopes)
        self.classes = {
            scope.name: scope for scope in reversed(outline.scopes) if scope.is_class and not scope.anonymous
        }
        self.namespaces = [self.names[scope] for scope in reversed(outline.scopes) if _is_namespace(scope)]
        self.variables = VariableTypes(outline)
        self.extended: dict[Scope, list[str]] = {}  # the types to which a scope's methods add themselves
        for method in outline.methods:
            if written := self._extended_by(method):
                self.extended.setdefault(method.scope, []).append(type_name(self.language, written))
        self._types: dict[str, Keys] = {}

    def own_key(self, scope: Scope) -> str:
        """The key that no other scope has."""
        return f"{self.path}#{self.names[scope]}"

    def key_inside(self, method: Method) -> str:
        """That of the scope of the methods that it holds."""
        return f"{self.path}#{dotted(self.names[method.scope], method.name)}"

    def keys_of(self, scope: Scope) -> Keys:
        """All the keys under which a scope can be found."""
        if any(outer.method for outer in scope.outwards()):  # nothing outside a method can name it
            return (self.own_key(scope),)
        keys = [dotted(module, self.names[scope]) for module in self.modules]
        if self.language.reexports:
            keys += [_anywhere_below(module, scope.name) for module in self.modules]
        if scope.is_class:
            keys += [f"{keys[0]}.{alias}" for alias in self.language.class_aliases]
            keys.append(ANY_CLASS + scope.name)
            if self.language.guesses_receivers:
                keys.append(ANY_CLASS)
            if scope.name in self.imports and not scope.anonymous:  # it adds to another file's class
                keys += self._full_names(self.imports[scope.name])
        if scope.unscoped and scope.parent:
            keys += self.keys_of(scope.parent)
        if scope in self.extended:
            keys.append(ANY_EXTENSION)
            keys += [ANY_EXTENSION + name for name in self.extended[scope]]
        return self.own_key(scope), *dict.fromkeys(keys)

    def for_type(self, written: str) -> Keys:
        if written not in self._types:
            if _ARRAY.fullmatch(written):  # which has none of its elements' methods
                return (ARRAY,)
            self._types[written] = self._look_up_type(type_name(self.language, written))
        return self._types[written]

    def for_supers(self, scope: Scope) -> list[Keys]:
        return [self.for_type(name) for name in scope.supers[:MOST_SUPERS]]

    def for_call(self, method: Method, call: Call) -> tuple[str, Keys]:
        """The name to look for, and where. No keys means that the receiver's type is unknown."""
        language = self.language
        receiver = _with_dots(call.receiver)
        if call.constructs:
            if call.name in language.self_names + language.super_names:
                return CONSTRUCTOR, self.for_value(method, call.name, 0)
            return CONSTRUCTOR, self.for_type(call.name)
        if language.constructs_by_call and call.name.lstrip("_")[:1].isupper():
            class_name = dotted(receiver, call.name)
            return CONSTRUCTOR, self.for_type(class_name) if _DOTTED_NAME.fullmatch(class_name) else ()
        if receiver:
            keys = self.for_member(method, call.name, call.receiver, call.offset)
            return CONSTRUCTOR if call.name in language.constructor_names else call.name, keys
        if not language.implicit_self and self.variables.local(method, call.name, call.offset):
            return call.name, ()  # a callback
        return self.for_bare_name(method, call.name)

    def for_member(self, method: Method, name: str, written_receiver: str, offset: int) -> Keys:
        receiver = _with_dots(written_receiver)
        if written_receiver.endswith("::") and receiver not in self.language.self_names:  # a type or a module
            return self.for_type(receiver)
        keys = self.for_value(method, receiver, offset)
        guesses = _guesses(keys, name) if self.language.guesses_receivers else ()
        may_be_package = not keys and self.language.family == "jvm" and _DOTTED_NAME.fullmatch(receiver)
        if may_be_package and not self.variables.find(method, receiver.partition(".")[0], offset):
            keys = (receiver,)
        return keys + guesses

    def _extended_by(self, method: Method) -> str:
        """The type to which an extension method adds itself."""
        if self.language.guesses_receivers:
            for variable in method.variables:
                if variable.name in self.language.self_names[:1]:
                    return variable.type
        return ""

    def _shared_key(self, scope: Scope) -> str:
        """The key that a scope shares with its continuations in other files."""
        return dotted(self.modules[0], self.names[scope])

    def for_bare_name(self, method: Method, name: str) -> tuple[str, Keys]:
        keys = self._enclosing_keys(method)
        if name not in self.imports:
            return name, (*keys, self.modules[0], *self.wildcards)
        imported = self.imports[name]
        if not imported.member:  # a whole module
            return name, (*keys, *self.modules_meant_by(imported.module))
        if imported.member != name:  # nothing around the call goes by the original name
            keys = []
        return imported.member, (*keys, *self.for_module(imported.module))

    def for_module(self, module: str) -> Keys:
        """Where to look for the members of a module that an import names."""
        modules = self.modules_meant_by(module)
        if not self.language.reexports:
            return tuple(modules)
        return *modules, _anywhere_below(module, "")

    def modules_meant_by(self, module: str) -> list[str]:
        return [*self.placement.candidates(module), *self.language.import_aliases(module)]

    def _enclosing_keys(self, method: Method) -> list[str]:
        """Of the scopes whose methods can be called from here without a receiver, the innermost first."""
        keys = []
        if not method.name:  # code in the body of a class
            keys.append(self.own_key(method.scope))
        if method.nested:
            keys.append(self.key_inside(method))
        scopes = method.scope.outwards()
        if not self.language.implicit_self:
            return keys + [self.own_key(scope) for scope in scopes if not scope.is_class]
        keys += map(self.own_key, scopes)
        keys += [self._shared_key(scope) for scope in scopes if scope.is_class or _is_namespace(scope)]
        keys += self.for_type(self._extended_by(method))
        return keys

    def for_value(self, method: Method, expression: str, offset: int) -> Keys:
        """Where the methods of an expression's value are declared."""
        own_keys = self._for_own_object(method, expression)
        if own_keys is not None:
            return own_keys
        if not _DOTTED_NAME.fullmatch(expression):
            return self.for_type(self.variables.type_of_expression(expression))
        first, _, rest = expression.partition(".")
        if variable := self.variables.find(method, first, offset):
            written = self.variables.bound_of(method, variable.type)
            return self.for_type(self._type_of_field(written, rest) if rest else written)
        if rest in self.language.self_names:  # Outer.this
            return self.for_type(first)
        if first in self.imports or expression.rpartition(".")[2][0].isupper():
            return self.for_type(expression)
        return ()

    def _for_own_object(self, method: Method, expression: str) -> Keys | None:
        """For `this`, `super` and `this.field`; None for any other expression."""
        language = self.language
        if expression in language.self_names and (extended := self._extended_by(method)):
            return self.for_type(extended)
        owner = method.scope.nearest_class()
        if owner is None:
            return None
        if expression in language.self_names:
            keys = self.own_key(owner), self._shared_key(owner)
            return (*keys, ANY_CLASS + owner.name) if language.guesses_receivers else keys
        if expression in language.super_names or expression.startswith("super("):
            return tuple(chain.from_iterable(self.for_supers(owner)))
        first, _, rest = expression.partition(".")
        if first in language.self_names and rest in owner.fields:
            return self.for_type(owner.fields[rest].type)
        return None

    def _type_of_field(self, holder_type: str, name: str) -> str:
        """Known only if the holder's class is in this file."""
        holder = self.classes.get(type_name(self.language, holder_type))
        if holder and name in holder.fields:
            return holder.fields[name].type
        return ""

    def _look_up_type(self, name: str) -> Keys:
        if not name:
            return ()
        first, _, rest = name.partition(".")
        if first in self.imports:
            return self._imported(name)
        if first in self.classes:
            local = dotted(self.names[self.classes[first]], rest)
            return f"{self.path}#{local}", dotted(self.modules[0], local)
        modules_in_view = (*self.namespaces, self.modules[0], *self.wildcards)
        keys = [dotted(module, name) for module in modules_in_view]
        keys += self.placement.candidates(name) if self.language.reexports else [name]
        if not rest:
            keys.append(ANY_CLASS + name)
        return tuple(keys)

    def _imported(self, name: str) -> Keys:
        first, _, rest = name.partition(".")
        imported = self.imports[first]
        full_names = self._full_names(imported)
        for full_name in list(full_names):
            full_names += self.language.import_aliases(full_name)
        keys = [dotted(full_name, rest) for full_name in dict.fromkeys(full_names)]
        if self.language.reexports:  # by means that cannot be followed, such as a macro or a loop
            simple = name.rpartition(".")[2]
            keys.append(_anywhere_below(imported.module, simple if simple[:1].isupper() else ""))
        return tuple(keys)

    def _full_names(self, imported: Import) -> list[str]:
        return [dotted(module, imported.member) for module in self.placement.candidates(imported.module)]


def _with_dots(receiver: str) -> str:
    """`a?.b->c` gives `a.b.c`, and `a::b::` gives `a.b`."""
    plain = _NULL_CHECK.sub("", receiver.replace("::", ".").replace("->", ".").replace(".#", "."))
    return plain.removesuffix(".") if receiver.endswith("::") else plain


def _guesses(keys: Keys, name: str) -> Keys:
    """Where else to look for a method. A guess that fits two classes finds nothing."""
    is_telling = not _LIBRARY_NAME.fullmatch(" ".join(words(name)))
    if not keys:
        return (ANY_CLASS,) if is_telling else ()
    type_names = dict.fromkeys(re.split(r"[.#*]", key)[-1] for key in keys)
    guesses = [ANY_EXTENSION + known for known in type_names if known]
    if is_telling:
        guesses.append(ANY_EXTENSION)
    return tuple(guesses)


def _is_namespace(scope: Scope) -> bool:
    return bool(scope.parent) and not (scope.is_class or scope.method)


def _anywhere_below(module: str, class_name: str) -> str:
    return f"{module.partition('.')[0]}.*{class_name}"


def _distinct_names(scopes: list[Scope]) -> dict[Scope, str]:
    """Dotted names within the file. A second anonymous `Runnable` in a method is `Runnable-2`."""
    names: dict[Scope, str] = {}
    classes_named: Counter[str] = Counter()
    for scope in scopes:
        name = dotted(names[scope.parent], scope.name) if scope.parent else ""
        if scope.is_class:
            classes_named[name] += 1
            if classes_named[name] > 1:
                name = f"{name}-{classes_named[name]}"
        names[scope] = name
    return names
